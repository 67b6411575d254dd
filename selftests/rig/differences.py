# SPDX-License-Identifier: GPL-2.0
"""Expected failures. Each names the assertions that must fail, and nothing else may go wrong."""
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from .guest import Guest
from .outcome import Outcome, Verdict, judge
from .programs import GUEST_TESTS
from .steps import TOP, RigError

QEMU, STOCK, DEBUG = LISTS = [TOP / f"selftests/{kind}-differences.txt"
                              for kind in ("qemu", "stock", "debug")]
MOST_ON_DEBUG_KERNELS = 15

# What kselftest_harness.h and MUST() print, what perf_test.sh does, and what unittest does
IN_C = re.compile(r"^# (\S+\.[ch]):(\d+):(?:\w+:Expected | not true: )", re.MULTILINE)
IN_SHELL = re.compile(r"^# not true: ([^(\n]+) \(", re.MULTILINE)
IN_PYTHON = re.compile(r"^    (self\.assert.*)\n(?:    [ ^~]+\n)?AssertionError", re.MULTILINE)
CRASH = re.compile(r"^# \w+: (Test (?:terminated|ended|exited).*)", re.MULTILINE)
# The harness says this of any abort(), which is also how a failed ASSERT ends its test.
ABORTED = "Test terminated by assertion"


@dataclass(frozen=True)
class Entry:
    listed_in: Path
    test: str
    # The targets and CPUs to which it is limited, if any
    places: tuple[str, ...]
    # For each assertion, a part of its first line in the source
    assertions: tuple[str, ...]

    @property
    def program(self) -> str:
        return self.test.partition(":")[0]

    def holds_in(self, guest: Guest, places: Iterable[str] = ()) -> bool:
        places = set(places or self.places)
        return {QEMU: True, STOCK: guest.driver == "stock", DEBUG: guest.debug}[self.listed_in] \
            and (not places or bool(places & {guest.cpu, guest.target.name}))


def parse(text: str, listed_in: Path) -> list[Entry]:
    """Several tests may stand above the indented assertions that fail in each of them."""
    lines = "".join(f"{line}\n" for line in text.splitlines() if not line.startswith("#"))
    entries = []
    for tests, assertions in re.findall(r"((?:^\S.*\n)+)((?:^\t.+\n)*)", lines, re.MULTILINE):
        if not assertions:
            raise RigError(f"{listed_in.name}: {tests.split()[0]} names no assertion")
        entries += [Entry(listed_in, test, tuple(places),
                          tuple(map(str.strip, assertions.splitlines())))
                    for test, *places in map(str.split, tests.splitlines())]
    return entries


def entries() -> list[Entry]:
    return [entry for file in LISTS for entry in parse(file.read_text(), file)]


def what_failed(detail: str) -> set[str]:
    """The first line of each assertion that a test's output reports, and any crash."""
    in_c = [(GUEST_TESTS / file).read_text().splitlines()[int(line) - 1].strip()
            for file, line in IN_C.findall(detail)]
    failed = set(in_c).union(*(pattern.findall(detail) for pattern in (IN_SHELL, IN_PYTHON, CRASH)))
    return failed - {ABORTED} if in_c and in_c[-1].startswith("ASSERT_") else failed


def _fails_as_listed(outcome: Outcome, named: set[str]) -> Outcome:
    failed = what_failed(outcome.detail) if outcome.verdict is Verdict.FAILED else set()
    remarks = [f"listed, and did not fail: {text}" for text in sorted(named)
               if not any(text in line for line in failed)]
    remarks += [f"failed, and is not listed: {line}" for line in sorted(failed)
                if not any(text in line for text in named)]
    return judge(f"{outcome.name} fails as listed", not remarks,
                 "\n".join([*remarks, outcome.detail]))


def apply(expected: list[Entry], outcomes: list[Outcome], prefix: str = "") -> list[Outcome]:
    """Each of `expected` is for a test that must be among the outcomes, once it has `prefix`."""
    named: dict[str, set[str]] = {}
    for entry in expected:
        named.setdefault(entry.test.removeprefix(prefix), set()).update(entry.assertions)

    return [_fails_as_listed(outcome, named[outcome.name]) if outcome.name in named else outcome
            for outcome in outcomes] + [
        judge(test, False, "it is in one of selftests/*-differences.txt, and did not run")
        for test in sorted(named.keys() - {outcome.name for outcome in outcomes})]


def _source_of(program: str) -> str:
    files = [*GUEST_TESTS.rglob(program), *GUEST_TESTS.rglob(f"{program}.c"),
             *TOP.glob(f"selftests/system/{program}.py")]
    return "".join(file.read_text() for file in files)


def _is_ambiguous(entry: Entry) -> bool:
    """Whether one of its assertions could be either of two in its C test."""
    name = re.escape(re.split("[:.]", entry.test)[-1])
    return any(body.count(text) > 1 for text in entry.assertions for body in re.findall(
        rf"^TEST[^\n]*\b{name}\b.*?^}}", _source_of(entry.program), re.MULTILINE | re.DOTALL))


def check(runs: list[tuple[Guest, list[str]]]) -> list[Outcome]:
    """What can be told to be stale without booting anything. `runs` are all that there are."""
    def is_run(entry: Entry, *places: str) -> bool:
        return entry.program.startswith("guest_") or any(
            entry.holds_in(guest, places) and line.split()[0] == entry.program
            for guest, programs in runs for line in programs)

    stale = [entry.test for entry in entries()
             if not any(re.search(rf"(\b|test_){word}\b", _source_of(entry.program))
                        for word in entry.test.partition(":")[2].split(".")[-1:])
             or not all(is_run(entry, place) for place in entry.places) or not is_run(entry)]
    ambiguous = [entry.test for entry in entries() if _is_ambiguous(entry)]
    on_debug_kernels = [entry for entry in entries() if entry.listed_in == DEBUG]
    return [judge("each is for a test that runs", not stale, "\n".join(stale)),
            judge("each names its assertions beyond doubt", not ambiguous, "\n".join(ambiguous)),
            judge("debug kernels have few", len(on_debug_kernels) <= MOST_ON_DEBUG_KERNELS)]

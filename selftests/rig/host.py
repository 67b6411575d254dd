# SPDX-License-Identifier: GPL-2.0
"""Tests that need no guest."""
import io
import subprocess
import threading
import unittest
from collections.abc import Iterator
from pathlib import Path

from . import kernel
from .outcome import Outcome, Verdict, from_tap, judge
from .steps import JOBS, TOP, Command, run

OUTPUT = TOP / "build/selftests"
SANITIZE = "-fsanitize=address,undefined -fno-sanitize-recover=all"
FUZZ_RUNS = 25000

_BUILDING = threading.Lock()


def sanitized_xpmu(*tables: str) -> Path:
    """The command, under ASan and UBSan, with these tables of selftests/kernel added."""
    build = TOP / "-".join(["build/sanitized", *tables])
    with _BUILDING:
        run(["make", "-s", "-C", TOP, JOBS, f"BUILD={build}", f"CFLAGS=-O1 -g -Werror {SANITIZE}",
             "TABLES=" + " ".join(f"selftests/kernel/{table}.c" for table in tables),
             build / "xpmu"])
    return build / "xpmu"


def check_tables() -> list[Outcome]:
    said = run([sanitized_xpmu("test-constraints"), "check"])
    return [judge(line, ": ok; " in line) for line in said.splitlines()]


def _fuzz(name: str, library: Path, sources: Command, options: Command) -> Outcome:
    """A fixed seed and number of runs, so that a failure repeats."""
    program, source = library.with_name(name), TOP / "selftests/fuzz"
    run(["clang", "-O1", "-g", "-D_GNU_SOURCE", "-Wall", "-Wextra", "-Werror",
         "-Wno-missing-field-initializers", *SANITIZE.split(), "-fsanitize=fuzzer", f"-I{TOP}",
         f"-I{TOP}/tools/lib", "-o", program, source / f"{name}.c", library, *sources])
    said = run([program, "-seed=1", f"-runs={FUZZ_RUNS}", "-len_control=0", "-timeout=10",
                f"-dict={source}/{name}.dict", *options], cwd=library.parent)
    return judge(name, f"Done {FUZZ_RUNS} runs" in said, said[-2000:])


def fuzz() -> list[Outcome]:
    library = TOP / "build/fuzz/libxpmu.o"
    run(["make", "-s", "-C", TOP, JOBS, f"BUILD={library.parent}", "CC=clang",
         f"CFLAGS=-O1 -g -Werror {SANITIZE} -fsanitize=fuzzer-no-link",
         "TABLES=selftests/kernel/test-constraints.c", library])

    importer: Command = [*sorted(TOP.glob("tools/import/*.c")), TOP / "tools/cmd/command.c",
                         "-ljansson"]
    samples = ",".join(map(str, sorted(TOP.glob("selftests/fuzz/import-samples/*"))))
    return [_fuzz("events", library, [], ["-max_len=200"]),
            _fuzz("import", library, importer, ["-max_len=2000", f"-seed_inputs={samples}"])]


def c_programs() -> Path:
    """The folder that has those of selftests/host."""
    with _BUILDING:
        run(["make", "-s", "-C", TOP / "selftests/host", JOBS, f"OUTPUT={OUTPUT}",
             f"KDIR={kernel.source()}"])
    return OUTPUT


def c_tests() -> list[Outcome]:
    c_programs()
    outcomes = []
    for source in sorted((TOP / "selftests/host").rglob("*_test.c")):
        done = subprocess.run([OUTPUT / source.stem], stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, text=True, errors="replace")
        outcomes += from_tap(source.stem, done.stdout, done.returncode)
    return outcomes


def _cases(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for item in suite:
        if isinstance(item, unittest.TestSuite):
            yield from _cases(item)
        else:
            yield item


def python_tests(file: Path) -> list[Outcome]:
    outcomes = []
    for case in _cases(unittest.TestLoader().loadTestsFromName(f"system.{file.stem}")):
        kind, method = case.id().split(".")[-2:]
        name, report = f"{kind}.{method.removeprefix('test_')}", io.StringIO()
        result = unittest.TextTestRunner(report).run(unittest.TestSuite([case]))
        if result.skipped:
            outcomes.append(Outcome(name, Verdict.SKIPPED, result.skipped[0][1]))
        else:
            outcomes.append(judge(name, result.wasSuccessful(), report.getvalue()))
    return outcomes

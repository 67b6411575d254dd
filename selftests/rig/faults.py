# SPDX-License-Identifier: GPL-2.0
"""Plant the faults of selftests/planted-faults.toml, to see that the tests can fail."""
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from . import kernel, targets
from .guest import Guest, capture
from .outcome import Outcome, Verdict, from_tap, judge
from .steps import JOBS, TOP, run

LIST = TOP / "selftests/planted-faults.toml"
BUILD_KERNEL = ("import sys; from rig import kernel, targets; "
                "print(kernel.images(targets.find(sys.argv[1])))")
# A fault may hang its test.
SECONDS = 180


@dataclass(frozen=True)
class Fault:
    file: str
    was: str
    becomes: str
    test: str
    on: str = ""


def _faults() -> dict[str, Fault]:
    return {name: Fault(**fields) for name, fields in tomllib.loads(LIST.read_text()).items()}


def check_list() -> list[Outcome]:
    stale = [name for name, fault in _faults().items()
             if (TOP / fault.file).read_text().count(fault.was) != 1]
    return [judge("each fault has its one place", not stale, "\n".join(stale))]


def _on_the_host(tree: Path, program: str) -> list[Outcome]:
    built = tree / "build" / program
    run(["make", "-s", "-C", tree / "selftests/host", JOBS, f"OUTPUT={built.parent}",
         f"KDIR={kernel.source()}", built])
    done = subprocess.run(["timeout", str(SECONDS), built], stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, text=True, errors="replace")
    return from_tap(program, done.stdout, done.returncode)


def _in_a_guest(tree: Path, command: str, on: str) -> list[Outcome]:
    """The kernel is that of `tree`; the programs are this checkout's."""
    name, _, machine = on.partition("/")
    cpu, *properties = machine.split(",")
    images = run([sys.executable, "-B", "-c", BUILD_KERNEL, name], cwd=tree / "selftests")
    output, result = capture(Guest(targets.find(name), cpu, command=command, timeout=SECONDS,
                                   cpu_properties=tuple(properties),
                                   images=Path(images.splitlines()[-1])))
    return from_tap(command.split()[0], output, result.status) + \
        [judge("kernel is healthy", not result.fault)]


def _failures(tree: Path, test: str, on: str) -> list[str]:
    outcomes = _in_a_guest(tree, test, on) if on else _on_the_host(tree, test)
    return [outcome.name for outcome in outcomes if outcome.verdict is Verdict.FAILED]


_failures_with_no_fault = cache(_failures)


def _plant(tree: Path, fault: Fault) -> list[Outcome]:
    if failures := _failures_with_no_fault(tree, fault.test, fault.on):
        return [judge("its test passes without it", False, "\n".join(failures))]

    file = tree / fault.file
    sound = file.read_text()
    file.write_text(sound.replace(fault.was, fault.becomes))
    try:
        return [judge("is caught", bool(_failures(tree, fault.test, fault.on)),
                      f"{fault.test} passes with it")]
    finally:
        file.write_text(sound)


def suites(work: Path) -> dict[str, Callable[[], list[Outcome]]]:
    """They share one copy of the tree, and so must take turns."""
    tree = work / "xpmu"
    shutil.copytree(TOP, tree, ignore=shutil.ignore_patterns(".git", "build"))
    return {f"faults/{fault.on.partition('/')[0] or 'host'}/{name}": partial(_plant, tree, fault)
            for name, fault in _faults().items()}

# SPDX-License-Identifier: GPL-2.0
"""Tests that need no guest."""
import io
import subprocess
import unittest
from collections.abc import Iterator
from pathlib import Path

from . import kernel
from .outcome import Outcome, Verdict, from_tap, judge
from .steps import TOP, run

OUTPUT = TOP / "build/selftests"


def c_tests() -> list[Outcome]:
    run(["make", "-s", "-C", TOP])
    run(["make", "-s", "-C", TOP / "selftests/host", f"OUTPUT={OUTPUT}", f"KDIR={kernel.source()}"])

    outcomes = []
    for source in sorted((TOP / "selftests/host").glob("*_test.c")):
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
        name, report = case.id().rpartition(".")[2].removeprefix("test_"), io.StringIO()
        result = unittest.TextTestRunner(report).run(case)
        if result.skipped:
            outcomes.append(Outcome(name, Verdict.SKIPPED, result.skipped[0][1]))
        else:
            outcomes.append(judge(name, result.wasSuccessful(), report.getvalue()))
    return outcomes

# SPDX-License-Identifier: GPL-2.0
"""The rig must not take silence, or half a run, for success."""
import unittest

from rig.bench_costs import Cost
from rig.bench_rows import OPERATIONS, Row
from rig.bench_suites import regressions
from rig.console import Console
from rig.kselftests import against_list
from rig.outcome import Outcome, Verdict, from_tap
from rig.targets import ARMV7

PASSED, FAILED, SKIPPED = Verdict
GOOD_RUN = b"boot\n\x1expmu:begin\x1eout\x1eput\x1expmu:end 3\x1elog\n\x1expmu:tainted 0\x1e"


def verdicts(output, status):
    return [outcome.verdict for outcome in from_tap("program", output, status)]


def watch(data, chunk=4096):
    output = bytearray()
    console = Console(output.extend)
    for start in range(0, len(data), chunk):
        console.feed(data[start:start + chunk])
    console.close()
    return console, bytes(output)


class Tap(unittest.TestCase):
    def test_each_verdict_is_read(self):
        output = "1..3\nok 1 a\nnot ok 2 b\nok 3 c # SKIP why\n"
        self.assertEqual(verdicts(output, 1), [PASSED, FAILED, SKIPPED])

    def test_no_result_is_a_failure(self):
        self.assertEqual(verdicts("", 0), [FAILED])
        self.assertEqual(verdicts("1..0\n", 0), [FAILED])

    def test_missing_results_are_a_failure(self):
        self.assertEqual(verdicts("1..2\nok 1 a\n", 0), [PASSED, FAILED])
        self.assertEqual(verdicts("ok 1 a\n", 0), [PASSED, FAILED])

    def test_bad_exit_is_a_failure(self):
        self.assertEqual(verdicts("1..1\nok 1 a\n", 1), [PASSED, FAILED])
        self.assertEqual(verdicts("1..1\nok 1 a\n", None), [PASSED, FAILED])

    def test_listed_difference_must_fail_on_stock(self):
        for name, verdict, wanted in [("listed", FAILED, PASSED), ("listed", PASSED, FAILED),
                                      ("listed", SKIPPED, SKIPPED), ("other", FAILED, FAILED)]:
            self.assertEqual(against_list(Outcome(name, verdict), {"listed"}).verdict, wanted)


class Marks(unittest.TestCase):
    def test_output_is_whole_however_it_arrives(self):
        for chunk in range(1, len(GOOD_RUN) + 1):
            console, output = watch(GOOD_RUN, chunk)
            self.assertEqual((output, console.status, console.fault()), (b"out\x1eput", 3, ""))

    def test_unfinished_run_is_a_fault(self):
        for length in range(len(GOOD_RUN)):
            self.assertTrue(watch(GOOD_RUN[:length])[0].fault())


class Benchmark(unittest.TestCase):
    RECORDED = {"Total": 5000, "Share": 1000, "Accesses": 10, "Barriers": 4}

    def row(self, share, accesses=10):
        return Row(ARMV7, OPERATIONS["full/switch"], Cost(4000 + share, accesses, 4, {}, None),
                   Cost(7000, 80, 30, {}, None), Cost(4000, 0, 0, {}, None))

    def test_over_a_tenth_more_is_a_regression(self):
        self.assertEqual(regressions(self.row(1100), self.RECORDED), [])
        self.assertRegex(*regressions(self.row(1101), self.RECORDED), "^Share: 1101")
        self.assertRegex(*regressions(self.row(1000, 12), self.RECORDED), "^Accesses: 12")

    def test_a_figure_that_is_not_recorded_fails(self):
        self.assertEqual(len(regressions(self.row(1000), {})), 4)

    def test_a_limit_goes_by_the_share(self):
        self.assertEqual(self.row(1200).misses(), [])
        self.assertRegex(*self.row(1230).misses(), "instructions 0.410, over 0.4")

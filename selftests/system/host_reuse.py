# SPDX-License-Identifier: GPL-2.0
"""What the rig runs again and what it reuses, with made-up suites and a cache of their own."""
import os
import select
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from rig.steps import TOP, environment

# Each suite prints its name if it really runs, and fails or stops the run if a file says so.
RIG = """
import os, signal, sys
from functools import partial
from pathlib import Path
from rig import reuse, steps, suites, testing
from rig.outcome import judge
from rig.suite import Suite, Tier

def work(name):
    print("ran", name, flush=True)
    if Path(f"{name}-hangs").exists():
        steps.run(["sh", "-c", "sh -c 'echo $$ >pid; mv pid running; exec sleep 1000'; :"])
    return not Path(f"{name}-fails").exists()

def repeating():
    return [judge("it", reuse.result([Path("input").resolve()], partial(work, "repeating")))]

def build():
    if Path("build-fails").exists():
        raise steps.RigError("the build broke")

os.sched_getaffinity = lambda _: {0}
signal.signal(signal.SIGTERM, signal.default_int_handler)
testing.TOP = Path("tree").resolve()
testing._builds = lambda *_: [build]
suites.everything = lambda: {
    "repeating": Suite(repeating, Tier.TEST),
    "racing": Suite(lambda: [judge("it", work("racing"))], Tier.CI),
    "last": Suite(lambda: [judge("it", work("last"))], Tier.ALL)}
sys.exit(getattr(testing, sys.argv[1])())
"""


class Reuse(unittest.TestCase):
    def setUp(self):
        self.work = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.work / "tree").mkdir()
        (self.work / "input").write_text("1")

    def start(self, goal, **variables):
        settings = {f"XPMU_{name}": value for name, value in variables.items()}
        return subprocess.Popen(
            [sys.executable, "-B", "-c", RIG, goal], cwd=self.work, text=True,
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
            env=environment() | settings | {"XDG_CACHE_HOME": str(self.work),
                                            "PYTHONPATH": str(TOP / "selftests")})

    def assert_runs(self, goal, names, status=0, **variables):
        with self.start(goal, **variables) as rig:
            lines = rig.stdout.read().splitlines()
        self.assertEqual(([line[4:] for line in lines if line.startswith("ran ")], rig.returncode),
                         (names.split(), status), lines)
        return lines[-1]

    def test_result_is_reused_until_an_input_changes(self):
        self.assertEqual(self.assert_runs("test", "repeating"),
                         "1 passed, 0 failed, 0 skipped, 0 reused")
        self.assertEqual(self.assert_runs("test", "racing", CI="1"),
                         "2 passed, 0 failed, 0 skipped, 1 reused")
        (self.work / "input").write_text("2")
        self.assert_runs("test", "repeating")

    def test_fresh_runs_it_again_and_a_failure_is_not_kept(self):
        self.assert_runs("test", "repeating")
        (self.work / "repeating-fails").touch()
        self.assert_runs("test", "repeating", status=1, FRESH="1")
        self.assert_runs("test", "repeating", status=1)

    def test_broken_build_fails_once(self):
        (self.work / "build-fails").touch()
        self.assertIn("the build broke", self.assert_runs("test", "", status=1))

    def test_interrupted_run_leaves_no_process_and_goes_on_where_it_was(self):
        (self.work / "last-hangs").touch()
        with self.start("test_all") as rig:
            while not (self.work / "running").exists():
                self.assertRaises(subprocess.TimeoutExpired, rig.wait, 0.01)
            grandchild = os.pidfd_open(int((self.work / "running").read_text()))
            rig.send_signal(signal.SIGTERM)
            rig.communicate()
        self.assertTrue(select.select([grandchild], [], [], 600)[0])
        os.close(grandchild)

        (self.work / "last-hangs").unlink()
        self.assertEqual(self.assert_runs("test_all", "last"),
                         "3 passed, 0 failed, 0 skipped, 2 reused")
        self.assert_runs("test_all", "racing last")

    def test_unfinished_run_starts_over_after_an_edit(self):
        (self.work / "last-fails").touch()
        self.assert_runs("test_all", "repeating racing last", status=1)
        self.assert_runs("test_all", "last", status=1)
        (self.work / "tree/file").touch()
        self.assert_runs("test_all", "racing last", status=1)

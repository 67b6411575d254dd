# SPDX-License-Identifier: GPL-2.0
"""docs/porting.md, followed in a copy of the checkout. One kernel has all that it adds."""
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from rig import kernel
from rig.steps import JOBS, TOP, environment, run
from rig.suite import Tier, in_tier

from .builds import sanitized_xpmu

EXAMPLES = TOP / "examples"
# One that no table of ours will ever be called
NAME = "my-cortex-a55"


@in_tier(Tier.ALL)
class Porting(unittest.TestCase):
    def shell(self, line):
        done = subprocess.run(line, shell=True, cwd=self.clone, env=environment(),
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def boot(self, command, *options):
        return run(["make", "-s", "-C", self.clone, "run", f"CMD=echo @@; {command}",
                    *options]).partition("@@\n")[2]

    def import_a_table(self):
        folder = kernel.source() / "tools/perf/pmu-events/arch/arm64/arm/cortex-a55"
        self.shell(f"{sanitized_xpmu()} import --name {NAME} {folder} "
                   f">events/arm/{NAME}.c")

    def add_the_examples(self):
        shutil.copy(EXAMPLES / "cortex-a12.c", self.clone / "events/arm")
        self.shell("cp -r examples/new-family/*/ . && cat examples/new-family/Kbuild >>Kbuild")

    def ask_offline(self):
        self.shell(f"make {JOBS} CFLAGS=-Werror build/xpmu")
        self.assertEqual(self.shell(f"build/xpmu check {NAME} cortex-a12 acme-1").count(": ok;"), 3)
        self.assertRegex(self.shell(f"build/xpmu list --cpu {NAME} br_retired"),
                         r"^BR_RETIRED +0x21")
        self.assertIn("PMEVTYPER1", self.shell(f"build/xpmu plan --cpu {NAME} branches,r8"))
        self.assertRegex(self.shell("build/xpmu plan --cpu acme-1 slow_ticks,cycles"),
                         r"SELECT0 +0x1\b(?s:.*)SELECT1 +0x2\b")

    def boot_the_imported_table(self):
        said = self.boot("cat /sys/bus/event_source/devices/armv8*/caps/xpmu_table\n"
                         "perf stat -x, -e inst_retired:u workload", f"APPEND=xpmu.cpu={NAME}")
        self.assertRegex(said, rf"^{NAME}\n400\d{{6}},,inst_retired")

    def boot_the_examples(self):
        said = self.boot("perf stat -x, -e '{acme/ticks/,acme/slow_ticks/}' workload\n"
                         "perf record -q -e acme/ticks/ -c 1000003 workload; perf report -q\n"
                         "dmesg | grep acme", "APPEND=xpmu.acme=1")
        ticks, slow = map(int, re.findall(r"^(\d+),,acme", said, re.M))
        self.assertAlmostEqual(ticks / 400e6, 1, delta=0.01)
        self.assertAlmostEqual(ticks / slow, 16, delta=0.01)
        self.assertRegex(said, r"7[3-6]\.\d+% .* three_quarters")
        self.assertRegex(said, "acme.*passed the self-test")

        self.shell("PYTHONPATH=selftests /usr/bin/python3 -B -m unittest -k test_cortex_a12 "
                   "system.guest_tables 2>&1 | tr '\\n' ' ' | grep 'Ran 1 test .* OK'")

    def test_a_table_is_one_file_and_the_examples_work(self):
        work = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.clone = shutil.copytree(TOP, work / "xpmu",
                                     ignore=shutil.ignore_patterns(".git", "build"))
        for step in (self.import_a_table, self.add_the_examples, self.ask_offline,
                     self.boot_the_imported_table, self.boot_the_examples):
            step()

# SPDX-License-Identifier: GPL-2.0
"""`xpmu plan`, `list` and `check` beside the real perf and a running kernel."""
import json
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from rig.guest import Guest, capture
from rig.targets import ARMV7

from .batch import Batch
from .builds import sanitized_xpmu_with

SPELLINGS = ("cpu-cycles:u, Instructions:k ,R0X1D:h,0x11:uk,l1d-read-miss,L2-write,Data-TLB-miss,"
             "cpu/event=0X10/u,ARMV7_CORTEX_A15/Inst_Retired,name=x/:k,cpu/config=20/,cpu/r17/,"
             "bpu-miss,cycles/name=y/k,l1i_cache/name=z/,{r1,r2:k}:u,{r3,r4}:D,r5:e,cs,r12:P,"
             "duration_time")


def register_dump(registers):
    """What selftests/kernel/arm/registers.c shows for these values."""
    started = int(registers["PMCNTENSET"], 16)
    return "".join(
        f"{n} {registers.get('PMCCFILTR' if n == 31 else f'PMEVTYPER{n}', '0x0')}\n"
        for n in range(32) if started >> n & 1)


class Pasting(unittest.TestCase):
    def shell(self, cpu, command, **options):
        output, result = capture(Guest(ARMV7, cpu, command=command, **options))
        self.assertEqual((result.fault, result.status), ("", 0), output + result.report())
        return output, result.kernel_log

    def assert_perf_programs_the_plan(self, cpu, events):
        passes = json.loads(self.shell(cpu, f'xpmu plan --json "{events}"')[0])["passes"]
        dumps, _ = self.shell(cpu, "set -e\n" + "\n".join(
            f"{one['command']} -o /dev/null cat /sys/kernel/debug/xpmu_registers; echo"
            for one in passes))
        self.assertEqual(dumps, "".join(register_dump(one["registers"]) + "\n" for one in passes))
        return sum(len(one["events"]) for one in passes)

    def test_perf_takes_every_listed_name(self):
        for cpu in ARMV7.machines:
            nr = self.assert_perf_programs_the_plan(cpu, "$(xpmu list | sed 's/ .*/,/')")
            self.assertGreater(nr, 50)

    def test_perf_reads_every_spelling_as_plan_does(self):
        self.assertEqual(self.assert_perf_programs_the_plan("cortex-a15", SPELLINGS), 22)

    def test_kernel_refuses_a_faulty_table_in_the_same_words(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        xpmu = sanitized_xpmu_with(folder, "selftests/kernel/test-faulty.c")
        check = subprocess.run([xpmu, "check", "test-faulty"], capture_output=True, text=True)
        self.assertEqual((check.returncode, len(check.stdout.splitlines())), (1, 4))

        output, log = self.shell("cortex-a15", "ls /sys/bus/event_source/devices/*/caps || true",
                                 append="xpmu.cpu=test-faulty")
        self.assertIn("No such file", output)
        self.assertEqual(re.findall(r"\] xpmu: (.*)", log), check.stdout.splitlines() +
                         ["standing aside: the test-faulty table is faulty"])


class RunningCpu(Batch):
    cpu = "cortex-a7"

    def test_it_is_the_default(self):
        """xpmu plan --json cycles; xpmu cpus | grep running"""
        answer, running = self.said.splitlines()
        self.assertEqual((json.loads(answer)["cpu"], running.split()[0]), ("cortex-a7",) * 2)
        self.assertNotIn("notes", answer)

    def test_pinned_events_are_mentioned_to_any_user(self):
        """perf stat -a -e cycles:D,r8:D,r3 su user -c 'xpmu plan r1,r1,r1,r1,r2' | grep ^Note"""
        self.assertEqual(self.said.splitlines(), [
            "Note: the pinned event cycles holds PMCCNTR on CPU 0",
            "Note: the pinned event r8 (INST_RETIRED) holds PMN0 on CPU 0",
            "Note: '{r1,r1,r1,r1}' would open, but not run on CPU 0 while that lasts: "
            "5 events compete for 4 counters (PMN0 PMN1 PMN2 PMN3): "
            "r8 (INST_RETIRED), 4 x r1 (L1I_CACHE_REFILL)"])

    def test_a_frequency_takes_perf_record(self):
        """eval "$(xpmu plan 'cycles/freq=999/' | tail -n 1) true" && perf evlist -F"""
        self.assertIn("sample_freq=999", self.said)

    def test_a_named_cpu_is_an_idle_one(self):
        """perf stat -a -e cycles:D xpmu plan --cpu cortex-a7 cycles"""
        self.assertIn("fits at once", self.said)
        self.assertNotIn("Note", self.said)


class ForcedTable(Batch):
    options = {"append": "xpmu.cpu=cortex-a7"}

    def test_the_hardware_says_how_many_counters(self):
        """for cpu in '' '-c cortex-a7'; do xpmu plan $cpu '{r1,r2,r3,r4,r5}' | head -1; done"""
        self.assertEqual(self.said, "cortex-a7: fits at once\ncortex-a7: does not fit\n")


class Stock(Batch):
    options = {"driver": "stock"}

    def test_the_pmus_name_gives_the_cpu_away(self):
        """xpmu plan cycles"""
        self.assertRegex(self.said, "(?s)^cortex-a15: fits.*Note: xpmu is not driving this CPU")

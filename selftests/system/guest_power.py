# SPDX-License-Identifier: GPL-2.0
"""Real perf on POWER, and xpmu's registers beside the stock driver's."""
import json
import tempfile
import unittest
from pathlib import Path

from rig import kernel
from rig.guest import Guest, capture
from rig.suite import Tier, in_tier
from rig.targets import PPC64LE

from .batch import UNTHROTTLED, Batch
from .workload import LENGTH, assert_count, assert_profile, assert_share


class Power9(Batch):
    target = PPC64LE
    cpu = "power9"
    prelude = UNTHROTTLED

    def test_it_has_its_table(self):
        """cd /sys/bus/event_source/devices/cpu; cat type caps/xpmu_table caps/pmu_name; echo"""
        self.assertEqual(self.said.split(), ["4", self.cpu, self.cpu.upper()])

    def test_perf_stat(self):
        """perf stat -x, -e cycles,instructions,cpu/pm_inst_cmpl/ workload 2>&1 | cut -d, -f1"""
        for count in self.said.split():
            assert_count(self, int(count), LENGTH, 0.005)
        self.assertEqual(len(self.said.split()), 3)

    def test_perf_record(self):
        """xpmu why -- perf record -q -g -d workload; perf report -q --no-children -g none"""
        self.assertRegex(self.said, "^xpmu: all is well")
        assert_profile(self, self.said)

    def test_unprivileged_samples_have_no_kernel_address(self):
        """su user -c 'perf record -q -c 20011 -o /tmp/users ls -R /sys/devices >/dev/null'
           perf script -f -i /tmp/users -F ip"""
        self.assertGreater(len(self.said.split()), 20)
        self.assertEqual([ip for ip in self.said.split() if int(ip, 16) >> 63], [])


@in_tier(Tier.CI)
class Power8(Power9):
    cpu = "power8"


class Power10(Power9):
    cpu = "power10"

    def test_perf_record_branches(self):
        """perf record -q -b workload; perf report --stdio -q --sort symbol_from,symbol_to"""
        assert_share(self, self.said, "three_quarters .* three_quarters", 75)


class Stock(unittest.TestCase):
    def shell(self, cpu, command, **options):
        output, result = capture(Guest(PPC64LE, cpu, command=command, **options))
        self.assertEqual((result.fault, result.status), ("", 0), output + result.report())
        return output, result.kernel_log

    @in_tier(Tier.ALL)
    def test_encodings_and_sysfs_include_the_stock_drivers(self):
        """For every event that perf knows by name."""
        for cpu in PPC64LE.machines:
            lists = (kernel.source() / "tools/perf/pmu-events/arch/powerpc" / cpu).glob("*.json")
            codes = {event["EventCode"] for file in lists for event in json.loads(file.read_text())
                     if "EventCode" in event}
            with tempfile.TemporaryDirectory() as work:
                Path(work, "codes").write_text("".join(f"{code}\n" for code in sorted(codes)))
                ours, stocks = (set(self.shell(cpu, "describe_pmu </files/codes", driver=driver,
                                               files=(Path(work, "codes"),))[0].splitlines())
                                for driver in ("xpmu", "stock"))
            self.assertGreater(sum("MMCR1" in line for line in stocks), 250)
            self.assertEqual(sorted(stocks - ours), [], cpu)

    def test_unsuitable_table_leaves_it_the_cpu(self):
        for cpu, append, why in [("power9", "xpmu.cpu=power10", "lacks registers that the power10"),
                                 ("power9", "xpmu.cpu=power4", "lacks registers that the power4")]:
            output, log = self.shell(cpu, "ls /sys/bus/event_source/devices/cpu/caps; xpmu cpus | "
                                     "grep running", append=append)
            self.assertRegex(output, "^pmu_name\npower9 ")
            self.assertIn(why, log)

# SPDX-License-Identifier: GPL-2.0
"""Real perf on POWER, and xpmu's registers beside the stock driver's."""
import json
import re
import tempfile
import unittest
from pathlib import Path

from rig import kernel, power_staging
from rig.guest import Guest, capture
from rig.power_staging import CUE
from rig.powerpc import UNKNOWN_CPUS
from rig.suite import Tier, in_tier
from rig.targets import PPC64LE

from .batch import UNTHROTTLED, Batch
from .workload import LENGTH, assert_count, assert_profile, assert_share

CAPS = "/sys/bus/event_source/devices/cpu/caps"


class Power9(Batch):
    target = PPC64LE
    cpu = "power9"
    names = ["power9", "POWER9"]
    prelude = UNTHROTTLED

    def test_it_has_its_table(self):
        """cd /sys/bus/event_source/devices/cpu; cat type caps/xpmu_table caps/pmu_name; echo"""
        self.assertEqual(self.said.split(), ["4", *self.names])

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
    names = ["power8", "POWER8"]


@in_tier(Tier.ALL)
class Power8E(Power8):
    cpu = "power8e"


@in_tier(Tier.ALL)
class PowerNV9(Power9):
    cpu = "powernv9"


class Power10(Power9):
    cpu = "power10"
    names = ["power10", "POWER10"]

    def test_perf_record_branches(self):
        """perf record -q -b workload; perf report --stdio -q --sort symbol_from,symbol_to"""
        assert_share(self, self.said, "three_quarters .* three_quarters", 75)


@in_tier(Tier.ALL)
class Power11(Power10):
    cpu = "power11"
    names = ["power11", "Power11"]


@in_tier(Tier.CI)
class Power9Mode(Power10):
    cpu = "power9-compat"


@in_tier(Tier.ALL)
class Power8Mode(Power10):
    cpu = "power8-compat"


class Boots(unittest.TestCase):
    maxDiff = None

    def shell(self, cpu, command, staging=None, **options):
        guest = Guest(PPC64LE, cpu, command=command, **options)
        output, result = power_staging.staged(staging, guest, capture) if staging else \
            capture(guest)
        self.assertEqual((result.fault, result.status), ("", 0), output + result.report())
        return output, result.kernel_log


class Stock(Boots):
    def describe(self, cpu, lists, driver, **options):
        """For every event that perf knows by name in the folder `lists`."""
        files = (kernel.source() / "tools/perf/pmu-events/arch/powerpc" / lists).glob("*.json")
        codes = {event["EventCode"] for file in files for event in json.loads(file.read_text())
                 if "EventCode" in event}
        with tempfile.TemporaryDirectory() as work:
            Path(work, "codes").write_text("".join(f"{code}\n" for code in sorted(codes)))
            lines = self.shell(cpu, "describe_pmu </files/codes", driver=driver,
                               files=(Path(work, "codes"),), **options)[0].splitlines()
        self.assertGreater(sum("MMCR1" in line for line in lines), 150)
        return set(lines)

    @in_tier(Tier.ALL)
    def test_encodings_and_sysfs_include_the_stock_drivers(self):
        for cpu, lists in {"power8": "power8", "power8e": "power8", "power9": "power9",
                           "powernv9": "power9", "power10": "power10",
                           "power11": "power10"}.items():
            with self.subTest(cpu):
                ours, stocks = (self.describe(cpu, lists, driver) for driver in ("xpmu", "stock"))
                self.assertGreater(sum("MMCR1" in line for line in stocks), 250)
                self.assertEqual(sorted(stocks - ours), [])

    @in_tier(Tier.ALL)
    def test_older_modes_have_the_real_cpus_encodings(self):
        """There, stock has POWER10's codes too, but encodes them as for the mode's CPU."""
        def comparable(line):
            """An older mode leaves MMCR0[PMCCEXT] clear."""
            return re.sub(r"MMCR0 (\w+)", lambda mmcr0: f"MMCR0 {int(mmcr0[1], 16) & ~0x200:#x}",
                          line)

        def opened(lines):
            return {line.partition(": ")[0] for line in lines if not line.endswith("refused")}

        native = set(map(comparable, self.describe("power10", "power10", "stock")))
        for cpu in "power9-compat", "power8-compat":
            with self.subTest(cpu):
                ours, stocks = (self.describe(cpu, "power10", driver)
                                for driver in ("xpmu", "stock"))
                self.assertEqual(sorted(native - ours), [])
                self.assertEqual(sorted(opened(stocks) - opened(ours)), [])
                self.assertEqual(set(map(comparable, ours)), ours)

    @in_tier(Tier.ALL)
    def test_unknown_cpus_have_the_stock_drivers_encodings_and_sysfs(self):
        for table, cpu in UNKNOWN_CPUS.items():
            with self.subTest(table):
                ours, stocks = (self.describe(cpu, "power9", driver,
                                              staging=power_staging.unknown_cpu)
                                for driver in ("xpmu", "stock"))
                self.assertEqual(sorted(stocks - ours), [])

    @in_tier(Tier.ALL)
    def test_perf_agrees_under_both_drivers(self):
        command = f"""{UNTHROTTLED}cat {CAPS}/pmu_name; echo; echo @@
            perf stat -x, -e cycles,instructions workload 2>&1 | cut -d, -f1; echo @@
            perf record -q -c 400009 workload; perf script -F ip,sym | grep -c _quarter; echo @@
            perf record -q -I true 2>/dev/null; perf evlist -v | grep -o 'sample_regs_intr: .*'"""
        guests = [(cpu, None) for cpu in ("power11", "power9-compat", "powernv9")] + \
            [(cpu, power_staging.unknown_cpu) for cpu in UNKNOWN_CPUS.values()]
        for cpu, staging in guests:
            with self.subTest(cpu=cpu, unknown=bool(staging)):
                ours, stocks = (self.shell(cpu, command, staging, driver=driver)[0].split("@@")
                                for driver in ("xpmu", "stock"))
                self.assertEqual((ours[0], ours[3]), (stocks[0], stocks[3]))
                self.assertEqual("ISAv3" in ours[0], bool(staging))
                for count in ours[1].split() + stocks[1].split():
                    assert_count(self, int(count), LENGTH, 0.005)
                assert_count(self, int(ours[2]), LENGTH / 400009, 0.01)

    def test_unsuitable_table_leaves_it_the_cpu(self):
        for cpu, append, why in [("power9", "xpmu.cpu=power10", "lacks registers that the power10"),
                                 ("power9", "xpmu.cpu=power4", "lacks registers that the power4")]:
            output, log = self.shell(cpu, "ls /sys/bus/event_source/devices/cpu/caps; xpmu cpus | "
                                     "grep running", append=append)
            self.assertRegex(output, "^pmu_name\npower9 ")
            self.assertIn(why, log)


@in_tier(Tier.ALL)
class Partition(Boots):
    def test_unknown_cpu_gets_the_table_of_its_mode(self):
        for table, cpu in *UNKNOWN_CPUS.items(), ("isav3.1", "power11"):
            output, _ = self.shell(cpu, f"cat {CAPS}/xpmu_table {CAPS}/cpu_id",
                                   power_staging.unknown_cpu)
            self.assertEqual(output.split(), [table, f"{power_staging.UNKNOWN_PVR:#010x}"])

    def test_stock_keeps_what_has_no_table(self):
        """It has no PMU for an unknown CPU in POWER8's mode."""
        for cpu, pvr, name in ("power10", 0x00800100, "POWER10"), ("power8-compat", 0x00ff0200, ""):
            output, log = self.shell(cpu, f"cat {CAPS}/* 2>/dev/null; true",
                                     power_staging.posing_as(pvr))
            self.assertEqual(output, name)
            self.assertIn(f"no table for PVR {pvr:#010x}", log)

    def test_migration_is_reported_once_if_the_events_differ(self):
        stat = "perf stat -x, -e cycles,instructions workload 2>&1 | cut -d, -f1"
        for cpu, pvr, warnings in ("power9", 0x00801200, 1), ("power9-compat", 0x004e1202, 1), \
                ("power10", 0x00821200, 0):
            output, log = self.shell(cpu, f"{CUE}; {stat}; {stat}", power_staging.migration(pvr))
            self.assertEqual(len(re.findall(f"has moved from PVR .* to {pvr:#010x}", log)),
                             warnings, cpu)
            self.assertEqual(len(output.split()), 4)
            for count in output.split():
                assert_count(self, int(count), LENGTH, 0.005)


@in_tier(Tier.ALL)
class BareMetal(Boots):
    def across_deep_stops(self, driver):
        """The CPU's instructions, and its MMCR1 at the end. r1c042 needs the upper half."""
        output, _ = self.shell("powernv9", f"""{CUE}
            perf stat -a -x, -e '{{r1c042,r20002}}' -o counts sh -c '
                for i in 1 2 3; do workload; sleep 0.05; done
                grep MMCR1 /sys/kernel/debug/xpmu_registers'
            grep r20002 counts""", power_staging.deep_stop, driver=driver)
        mmcr1, count = re.search(r"MMCR1 (\w+)\n(\d+),", output).groups()
        return int(count), int(mmcr1, 16)

    def test_deep_stop_in_the_idle_loop_loses_nothing(self):
        count, mmcr1 = self.across_deep_stops("xpmu")
        assert_count(self, count, 3 * LENGTH, 0.01)
        self.assertEqual(mmcr1, 0xc000000042020000)

    def test_stock_shows_that_the_state_is_really_lost(self):
        count, mmcr1 = self.across_deep_stops("stock")
        self.assertGreater(abs(count - 3 * LENGTH), LENGTH)
        self.assertEqual(mmcr1, 0x42020000)

    def test_pmu_override_keeps_every_driver_away(self):
        output, log = self.shell("powernv9", "ls /sys/bus/event_source/devices",
                                 append="pmu_override=0x1e000000")
        self.assertIn("disabling perf due to pmu_override", log)
        self.assertNotIn("cpu", output.split())

# SPDX-License-Identifier: GPL-2.0
"""Only the tables of the CPUs that are present outlast the boot."""
import re
import tempfile
import unittest
from pathlib import Path

from rig.guest import Guest, capture
from rig.steps import run
from rig.suite import Tier, in_tier
from rig.targets import ARMV7, TARGETS

FOOTPRINT = "cat /sys/kernel/debug/xpmu_footprint"

# A bus that waits for a clock, which gets its driver only from START_CLOCK.
LATE_BUS = ("-ts /pmu status disabled", "-ts /clock compatible unknown", "-tu /clock phandle 999",
            "-tu /clock #clock-cells 0", "-tu /clock clock-frequency 1",
            "-ts /bus compatible simple-pm-bus", "-tu /bus clocks 999",
            "-ts /bus/pmu compatible arm,cortex-a15-pmu", "-tu /bus/pmu interrupts 1 7 260")
START_CLOCK = """ls /sys/bus/event_source/devices | grep -c armv7
cd /sys/bus/platform; echo of_fixed_clk >devices/clock/driver_override; echo clock >drivers_probe
sleep 1; cat /sys/bus/event_source/devices/armv7_*/caps/xpmu_table
perf stat -x, -e cycles workload 2>&1"""


class InitData(unittest.TestCase):
    def boot(self, command, target=ARMV7, **options):
        output, result = capture(Guest(target, target.default_cpu, command=command, **options))
        self.assertEqual((result.fault, result.status), ("", 0), output + result.report())
        return output

    def tables(self, target=ARMV7, **options):
        """But for those of selftests/kernel, which are not init data."""
        return re.findall(r"^table=(?!test)(\S+)$", self.boot(FOOTPRINT, target, **options), re.M)

    @in_tier(Tier.ALL)
    def test_each_target_keeps_one(self):
        for target in TARGETS.values():
            self.assertEqual(self.tables(target), [target.default_cpu])

    def test_a_forced_table_is_kept_instead(self):
        self.assertEqual(self.tables(append="xpmu.cpu=cortex-a7"), ["cortex-a7"])

    def test_none_is_kept_for_the_stock_driver(self):
        self.assertEqual(self.tables(driver="stock"), [])

    def test_a_device_that_comes_after_boot_finds_its_table(self):
        with tempfile.NamedTemporaryFile() as file:
            dtb = Path(file.name)
            dtb.write_bytes(bytes.fromhex(self.boot("xxd -p /sys/firmware/fdt")))
            for edit in LATE_BUS:
                run(["fdtput", "--auto-path", dtb, *edit.split()])

            self.assertRegex(self.boot(START_CLOCK, dtb=dtb), r"^0\ncortex-a15\n4\d{8},")
            self.assertRegex(self.boot(START_CLOCK, dtb=dtb, append="xpmu.cpu=cortex-a7"),
                             r"^0\ncortex-a7\n4\d{8},")

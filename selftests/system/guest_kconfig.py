# SPDX-License-Identifier: GPL-2.0
"""What the Kconfig options leave out of a kernel, and that the tables outlast the boot."""
import tempfile
import unittest
from pathlib import Path

from rig import bench_sizes, kernel
from rig.guest import Guest, capture
from rig.steps import run
from rig.suite import Tier, in_tier
from rig.targets import ARMV7

MOST_BYTES_OF_CODE = 20_000

# A bus that waits for a clock, which gets its driver only from START_CLOCK.
LATE_BUS = ("-ts /pmu status disabled", "-ts /clock compatible unknown", "-tu /clock phandle 999",
            "-tu /clock #clock-cells 0", "-tu /clock clock-frequency 1",
            "-ts /bus compatible simple-pm-bus", "-tu /bus clocks 999",
            "-ts /bus/pmu compatible arm,cortex-a15-pmu", "-tu /bus/pmu interrupts 1 7 260")
START_CLOCK = """ls /sys/bus/event_source/devices | grep -c armv7
cd /sys/bus/platform; echo of_fixed_clk >devices/clock/driver_override; echo clock >drivers_probe
sleep 1; cat /sys/bus/event_source/devices/armv7_*/caps/xpmu_table
perf stat -x, -e cycles workload 2>&1"""


class Booting(unittest.TestCase):
    def boot(self, command, **options):
        output, result = capture(Guest(ARMV7, ARMV7.default_cpu, command=command, **options))
        self.assertEqual((result.fault, result.status), ("", 0), output + result.report())
        return output


class Tables(Booting):
    def test_a_device_that_comes_after_boot_finds_its_table(self):
        with tempfile.NamedTemporaryFile() as file:
            dtb = Path(file.name)
            dtb.write_bytes(bytes.fromhex(self.boot("xxd -p /sys/firmware/fdt")))
            for edit in LATE_BUS:
                run(["fdtput", "--auto-path", dtb, *edit.split()])

            self.assertRegex(self.boot(START_CLOCK, dtb=dtb), r"^0\ncortex-a15\n4\d{8},")
            self.assertRegex(self.boot(START_CLOCK, dtb=dtb, append="xpmu.cpu=cortex-a7"),
                             r"^0\ncortex-a7\n4\d{8},")


@in_tier(Tier.ALL)
class WithoutDiagnostics(Booting):
    def boot(self, command, **options):
        return super().boot(command, images=kernel.images(ARMV7, flavour="small"), **options)

    def test_code_is_small(self):
        sections = kernel.driver_listing(ARMV7, "size", "-A", flavour="small")
        code = bench_sizes.of_objects(sections)[0]
        self.assertGreater(code, MOST_BYTES_OF_CODE // 2)
        self.assertLess(code, MOST_BYTES_OF_CODE)

    def test_counts_samples_and_refuses(self):
        for program in "counting_test", "groups_test", "sampling_test", "sysfs_test":
            self.assertRegex(self.boot(program), r"# Totals: pass:[1-9]\d* fail:0 .* error:0")

    def test_why_names_the_option(self):
        output = self.boot("test ! -e /proc/driver/xpmu && ! xpmu why 2>&1")
        self.assertIn("CONFIG_XPMU_DIAG", output)

    def test_a_family_that_is_off_has_no_tables(self):
        symbols = kernel.driver_listing(ARMV7, "nm", flavour="small")
        self.assertRegex(symbols, r"(?m) r cortex_a15$")
        self.assertNotRegex(symbols, r"(?m) [rRT] (arm1176|armv6_\w+)$")

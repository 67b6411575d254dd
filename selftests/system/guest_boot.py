# SPDX-License-Identifier: GPL-2.0
"""Which driver gets an ARMv7 PMU, and how its interrupts are bound."""
import tempfile
import unittest
from pathlib import Path

from rig.guest import Guest, capture
from rig.steps import run
from rig.suite import Tier, in_tier
from rig.targets import ARMV7

WHO_DRIVES = """cd /sys/bus/event_source/devices/armv7_* || exit
echo "$(basename "$PWD") $(cat caps/xpmu_table 2>/dev/null || echo stock)" """

# QEMU wires the PMU to a PPI only. So these SPIs are raised by hand, in the GIC's
# set-pending register, long after the counter has overflowed.
SPIS = "u interrupts 0 100 4 0 101 4"
BY_HAND = {"smp": 2, "append": "xpmu.selftest=0"}
SAMPLE_BY_SPI = """sample() {
    perf record -q -C $1 -e cycles -c 1000000 -o data -- \\
        sh -c "sleep 0.2; devmem 0x8000210 32 $((1 << ($2 - 96))); sleep 0.2"
    echo $(perf script -i data -F cpu 2>/dev/null)
}
"""


class Boot(unittest.TestCase):
    def boot(self, command=WHO_DRIVES, cpu="cortex-a15", **options):
        output, result = capture(Guest(ARMV7, cpu, command=command, **options))
        self.assertEqual((result.fault, result.status), ("", 0), output + result.report())
        return output, result.kernel_log

    def assert_stands_aside(self, why, **options):
        output, log = self.boot(**options)
        self.assertEqual(output, "armv7_cortex_a15 stock\n")
        self.assertIn(why, log)

    def test_each_cpu_gets_its_table(self):
        for cpu in ARMV7.machines:
            self.assertEqual(self.boot(cpu=cpu)[0], f"armv7_{cpu.replace('-', '_')} {cpu}\n")

    def test_midr_decides_and_not_the_node(self):
        output, _ = self.boot(pmu_node=("s compatible arm,cortex-a7-pmu",))
        self.assertEqual(output, "armv7_cortex_a15 cortex-a15\n")

    def test_node_on_a_bus_that_probes_late(self):
        with tempfile.NamedTemporaryFile() as dtb:
            Path(dtb.name).write_bytes(bytes.fromhex(self.boot("xxd -p /sys/firmware/fdt")[0]))
            for edit in ("-ts /pmu status disabled", "-ts /bus compatible simple-pm-bus",
                         "-ts /bus/pmu compatible arm,cortex-a15-pmu",
                         "-tu /bus/pmu interrupts 1 7 260"):
                run(["fdtput", "--auto-path", dtb.name, *edit.split()])
            self.assertEqual(self.boot(dtb=Path(dtb.name))[0], "armv7_cortex_a15 cortex-a15\n")

    def test_disabled_node_is_no_node(self):
        _, log = self.boot("true", pmu_node=("s status disabled",))
        self.assertIn("the device tree has no ARM11 or ARMv7 PMU node", log)

    def test_enable_0_hands_everything_back(self):
        output, log = self.boot(WHO_DRIVES + "; ! ls /proc/driver/xpmu 2>/dev/null",
                                append="xpmu.enable=0")
        self.assertEqual(output, "armv7_cortex_a15 stock\n")
        self.assertNotIn("xpmu:", log)

    def test_forced_table_keeps_the_hardwares_counters(self):
        output, _ = self.boot(WHO_DRIVES + "; cat caps/counters", append="xpmu.cpu=cortex-a7")
        self.assertEqual(output, "armv7_cortex_a7 cortex-a7\n7\n")

    def test_unknown_table_lists_the_choices(self):
        self.assert_stands_aside("xpmu.cpu=z80 is not one of: armv7 ", append="xpmu.cpu=z80")

    def test_unknown_cpu_is_left_to_stock(self):
        self.assert_stands_aside("no table for MIDR 0x410fcff0",
                                 cpu_properties=("midr=0x410fcff0",))

    def test_armv8_node_is_left_alone(self):
        output, log = self.boot("grep -c xpmu /proc/interrupts || true",
                                pmu_node=("s compatible arm,cortex-a53-pmu",))
        self.assertEqual(output, "0\n")
        self.assertRegex(log, "MIDR 0x41.fc0f.: the device tree has no ARM11 or ARMv7 PMU node")

    def test_wiring_that_makes_no_sense_is_left_to_stock(self):
        _, log = self.boot("true", smp=2, pmu_node=("u interrupts 1 7 772 0 100 4",))
        self.assertRegex(log, "standing aside from /pmu .*: a PPI is among several interrupts")
        self.assertIn("armv7-pmu pmu: hw perfevents:", log)

    def test_each_cpu_has_its_spi(self):
        hotplug = "for on in 0 1; do echo $on >/sys/devices/system/cpu/cpu1/online; done"
        output, _ = self.boot(f"{SAMPLE_BY_SPI}sample 0 100; sample 1 101; {hotplug}; sample 1 101",
                              pmu_node=(SPIS,), **BY_HAND)
        self.assertEqual(output, "[000]\n[001]\n[001]\n")

    def test_interrupt_affinity_is_followed(self):
        phandles, _ = self.boot("cd /sys/firmware/devicetree/base/cpus; "
                                "xxd -p cpu@1/phandle; xxd -p cpu@0/phandle", smp=2)
        output, _ = self.boot(f"{SAMPLE_BY_SPI}sample 0 101; sample 1 100", **BY_HAND,
                              pmu_node=(SPIS, f"x interrupt-affinity {phandles}"))
        self.assertEqual(output, "[000]\n[001]\n")

    def test_pmu_on_some_cpus_only(self):
        phandle, _ = self.boot("xxd -p /sys/firmware/devicetree/base/cpus/cpu@1/phandle", smp=2)
        stat = "perf stat -x, -e armv7_cortex_a15/event=0xff/ true 2>&1 | cut -d, -f1"
        output, _ = self.boot(f"cat /sys/devices/*/*/armv7_*/cpus; taskset 1 {stat}; "
                              f"taskset 2 {stat}", smp=2,
                              pmu_node=("u interrupts 0 100 4", f"x interrupt-affinity {phandle}"))
        self.assertRegex(output, r"^1\n<not counted>\n[1-9]\d+\n$")

    @in_tier(Tier.ALL)
    def test_encodings_and_sysfs_include_the_stock_drivers(self):
        for cpu in ARMV7.machines:
            ours, stocks = (set(self.boot("describe_pmu", cpu, driver=driver)[0].splitlines())
                            for driver in ("xpmu", "stock"))
            self.assertGreater(len(stocks), 300)
            # The stock driver opens this event, which an erratum makes wrong.
            refused = ["type 4 config 0x74,0x0"] if cpu == "cortex-a9" else []
            self.assertEqual([line.split(" exclude")[0] for line in stocks - ours], refused, cpu)

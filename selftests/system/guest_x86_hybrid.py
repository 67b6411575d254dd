# SPDX-License-Identifier: GPL-2.0
"""Boots of hybrid CPUs of which a hypervisor or the firmware keeps a part."""
from rig.suite import Tier, in_tier

from .workload import LENGTH, assert_count
from .x86_shell import Shell

PMUS = "/sys/bus/event_source/devices"


def counted_on(cpu, pmu, members):
    """A command that prints the count of each member of a group, for the workload on `cpu`."""
    group = ",".join([f"{pmu}/event=0xc0,umask=0/u"] * members)
    return f"taskset {1 << cpu} perf stat -x, -e '{{{group}}}' workload 2>&1 | cut -d, -f1\n"


@in_tier(Tier.ALL)
class Boot(Shell):
    def assert_counts(self, counts, members):
        self.assertEqual(len(counts), members, counts)
        for count in counts:
            assert_count(self, int(count), LENGTH, 0.005)

    def test_counters_that_a_hypervisor_hides_are_not_used(self):
        """A P-core has more counters than CPUID says, but here those fault."""
        output, log = self.shell(
            f"cat {PMUS}/cpu_core/caps/counters {PMUS}/cpu_atom/caps/counters\n" +
            counted_on(0, "cpu_core", 5) + counted_on(1, "cpu_atom", 5),
            "alderlake", "pmu-counters=4", "pmu-fixed=0x7", smp=2)
        self.assertEqual(output.split()[:2], ["7", "7"])
        self.assert_counts(output.split()[2:], 10)
        self.assertNotIn("unchecked MSR access", log)

    def test_one_kind_of_core_can_be_left_without_a_pmu(self):
        """The firmware has all six counters of an E-core, and so six of a P-core's eight."""
        online = "/sys/devices/system/cpu/cpu1/online"
        output, log = self.shell(
            f"echo 0 >{online}; echo 1 >{online}; echo cpus: $(cat {PMUS}/cpu_atom/cpus)\n"
            "taskset 2 perf stat -x, -e cpu_core/instructions/ true 2>&1 | cut -d, -f1\n"
            "taskset 2 perf record -q -a -e cpu_core/cycles/ true\n" +
            counted_on(0, "cpu_core", 3), "alderlake", "pmu-firmware=0x3f", smp=2)
        cpus, on_e_core, *counts = output.splitlines()
        self.assertEqual((cpus, on_e_core), ("cpus:", "<not counted>"))
        self.assert_counts(counts, 3)
        self.assertRegex(log, r"no general counter of \S+ can be used")

# SPDX-License-Identifier: GPL-2.0
"""The patched QEMU's ARM PMUs and their faults, as Linux's own driver sees them."""
import re
import tempfile
import unittest
from itertools import pairwise
from pathlib import Path

from rig.guest import Guest, Pmu, capture
from rig.steps import RigError, run
from rig.suite import Tier, in_tier
from rig.targets import ARMV6, ARMV7

ROUNDS = 10_000_000
CALLS = 10_000
PERIOD = 1_000_000
PROGRAMS = {"loop": ["-marm", f"-DROUNDS={ROUNDS}"],
            "thumb-loop": ["-mthumb", f"-DROUNDS={ROUNDS}"],
            "calls": ["-marm", f"-DROUNDS={CALLS}", "-DSYSCALLS"]}

# What known-loop.S does
INSTRUCTIONS = 11 * ROUNDS + 6
LOADS = 3 * ROUNDS + 1
STORES = 2 * ROUNDS
BRANCHES = 4 * ROUNDS
DIRECT = 3 * ROUNDS
TAKEN = 3 * ROUNDS - 1

ARMV7_EVENTS = {"r06": LOADS, "r07": STORES, "r0c": TAKEN, "r0d": DIRECT, "r12": BRANCHES,
                "r04": LOADS + STORES}
A7_EVENTS = {"r08": INSTRUCTIONS, **ARMV7_EVENTS}
A15_EVENTS = {"r08": INSTRUCTIONS, "r70": LOADS, "r71": STORES, "r76": TAKEN, "r78": DIRECT}


def stat(events, program="loop", options=""):
    return f"perf stat -x, {options} -e {','.join(events)} {program}\n"


def record(event, prefix=""):
    """Prints the number of samples."""
    return (f"{prefix} perf record -q -B -e {event} -c {PERIOD} -o data loop\n"
            "echo $(perf script -i data -F ip 2>/dev/null | wc -l),,samples\n")


@in_tier(Tier.ALL)
class Models(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.files = tuple(folder / name for name in PROGRAMS)
        for file in cls.files:
            run([f"{ARMV7.cross_compile}gcc", "-nostdlib", "-static", *PROGRAMS[file.name],
                 "-o", file, Path(__file__).with_name("known-loop.S")])

    def counts(self, cpu, command, **options):
        """The first number of each line that has one."""
        target = ARMV6 if cpu in ARMV6.machines else ARMV7
        output, result = capture(Guest(target, cpu, command=command, driver="stock",
                                       files=self.files, **options))
        self.assertEqual((result.fault, result.status), ("", 0), output + result.report())
        return [int(count) for count in re.findall(r"^(\d+),", output, re.MULTILINE)]

    def assert_near(self, counts, expected):
        """Without privilege filters, the kernel's work for the process is counted too."""
        self.assertEqual(len(counts), len(expected), counts)
        for count, least in zip(counts, expected):
            self.assertTrue(least <= count <= least * 1.03, f"{counts} are not near {expected}")

    def test_user_counts_are_exact(self):
        for cpu, events in (("cortex-a7", A7_EVENTS), ("cortex-a15", A15_EVENTS)):
            names = [f"{event}:u" for event in events]
            command = "".join(stat(names[:4], program) + stat(names[4:], program)
                              for program in ("loop", "thumb-loop"))
            for smp in (1, 2):
                self.assertEqual(self.counts(cpu, command, pmu=Pmu(), smp=smp),
                                 2 * list(events.values()), (cpu, smp))

    def test_cortex_a8_counts_four_events_and_cycles(self):
        self.assert_near(self.counts("cortex-a8", stat(["r06", "r07", "r08", "r0c", "rff"])),
                         [LOADS, STORES, INSTRUCTIONS, TAKEN, INSTRUCTIONS])

    def test_cortex_a9_counts_six_events_and_instructions_only_as_0x68(self):
        self.assert_near(self.counts("cortex-a9", stat(ARMV7_EVENTS) + stat(["r68", "r08", "rff"])),
                         [*ARMV7_EVENTS.values(), INSTRUCTIONS, 0, INSTRUCTIONS])

    def test_arm11_has_its_own_codes(self):
        command = stat(["r07", "r05", "rff"]) + stat(["r0a", "r0d"]) + stat(["r20"])
        for cpu in ARMV6.machines:
            self.assert_near(self.counts(cpu, command),
                             [INSTRUCTIONS, BRANCHES, INSTRUCTIONS, LOADS + STORES, ROUNDS, 0])

    def test_exceptions_and_their_returns(self):
        counts = self.counts("cortex-a8", stat(["r09", "r0a"], "calls"))
        self.assert_near(counts, [CALLS, CALLS])

    def test_counters_interrupt_on_time(self):
        for cpu, instructions, loads, expected in (
                ("arm1176", "r07", "r0a", LOADS + STORES), ("cortex-a8", "r08", "r06", LOADS),
                ("cortex-a9", "r68", "r06", LOADS), ("cortex-a15", "r08", "r70", LOADS)):
            counts = self.counts(cpu, record("rff") + record(instructions) + record(loads),
                                 pmu=Pmu(wired=True))
            self.assert_near(counts, [INSTRUCTIONS // PERIOD] * 2 + [expected // PERIOD])

    def test_interrupts_carry_cycles_over_wraps(self):
        counts = self.counts("arm1176", stat(["rff"], "sleep 10", "-a"), pmu=Pmu(wired=True))
        self.assert_near(counts, [10**10])

    def test_raspberry_pi_has_no_interrupt(self):
        counts = self.counts("arm1176", "echo $(grep -c pmu /proc/interrupts),")
        self.assertEqual(counts, [0])

    def test_secure_debug(self):
        flag = ("s secure-reg-access",)
        for setting, node, expected in (("off", (), 0), ("sder", (), 0),
                                        ("sder", flag, INSTRUCTIONS)):
            counts = self.counts("cortex-a8", stat(["rff", "r08"]), pmu_node=node,
                                 pmu=Pmu(secure_debug=setting))
            self.assert_near(counts, [INSTRUCTIONS, expected])

    def test_suniden_that_allows_only_user_space(self):
        counts = self.counts("cortex-a7", stat(["r08:u", "r08:k"]), pmu=Pmu(secure_debug="user"),
                             pmu_node=("s secure-reg-access",))
        self.assert_near(counts, [INSTRUCTIONS, 0])

    def test_one_cpu_without_an_interrupt(self):
        counts = self.counts("cortex-a7", record("r08:u", "taskset 1") +
                             record("r08:u", "taskset 2"), smp=2, pmu=Pmu(no_irq=(1,)))
        self.assertEqual(counts, [INSTRUCTIONS // PERIOD, 0])

    def test_late_interrupt(self):
        command = (f"perf record -q -B -e r08:u -c {PERIOD} -o data loop\n"
                   "perf script -i data -F time --ns | tr -d ' .' | tr : ,")
        times = self.counts("cortex-a7", command, pmu=Pmu(irq_delay=10 * PERIOD))
        # The driver starts a period afresh once it is more than a period behind.
        self.assert_near([min(later - earlier for earlier, later in pairwise(times))],
                         [11 * PERIOD])

    def test_dropped_overflow_ends_sampling(self):
        counts = self.counts("cortex-a7", record("r08:u"),
                             pmu=Pmu(drop_overflow=5, healthy_overflows=20))
        self.assertEqual(counts, [24])

    def test_shared_interrupt_is_one_spi(self):
        command = record("r08:u") + "echo $(grep -c ' 212 Level .*pmu' /proc/interrupts),"
        self.assertEqual(self.counts("cortex-a7", command, pmu=Pmu(shared_irq=True)),
                         [INSTRUCTIONS // PERIOD, 1])

    def test_two_clusters(self):
        command = "echo $(grep -c 'part.*0xc07' /proc/cpuinfo),\n"
        for mask, core in ((1, "a15"), (2, "a7")):
            event = f"armv7_cortex_{core}/event=8/u"
            command += f"taskset {mask} " + stat([event])
            command += record(event, f"taskset {mask}")
        self.assertEqual(self.counts("cortex-a15", command, smp=2, pmu=Pmu(little_cpus=(1,))),
                         [1, *2 * [INSTRUCTIONS, INSTRUCTIONS // PERIOD]])

    def test_counts_survive_the_idle_state(self):
        command = stat(["r08:u"], "sh -c 'loop; sleep 1; loop'") + stat(["rff"], "sleep 1", "-a")
        command += "echo $(cat /sys/devices/system/cpu/cpu0/cpuidle/state1/usage),"
        instructions, cycles, sleeps = self.counts("cortex-a7", command, pmu=Pmu(power_loss=True))
        self.assert_near([instructions], [2 * INSTRUCTIONS])
        self.assertLess(cycles, 10**8)
        self.assertGreater(sleeps, 0)

    def test_idle_state_loses_the_registers(self):
        # No driver may put them back, so the PMU has no node.
        show = "echo $(($(sed -n 's/^0 //p' xpmu_registers))),"
        command = f"cd /sys/kernel/debug; echo 8 >xpmu_poke/PMEVTYPER0; {show}; sleep 1; {show}"
        before, after = self.counts("cortex-a7", command, no_pmu_node=True,
                                    pmu=Pmu(power_loss=True))
        self.assertEqual(before, 8)
        self.assertNotEqual(after, 8)

    def test_impossible_faults_are_refused(self):
        for cpu, pmu, why in (("cortex-a8", Pmu(shared_irq=True), "need a Cortex-A7 or A15"),
                              ("cortex-a15", Pmu(no_irq=(1,)), "only CPUs 0 to 0"),
                              ("cortex-a15", Pmu(little_cpus=(0,)), "leaves no CPU"),
                              ("cortex-a15", Pmu(secure_debug="maybe"), "on, off, sder or user")):
            with self.assertRaisesRegex(RigError, why):
                self.counts(cpu, "true", pmu=pmu)

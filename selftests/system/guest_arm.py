# SPDX-License-Identifier: GPL-2.0
"""ARM boards, and the ways in which they go wrong, under real perf."""
import re
import subprocess
import unittest

from rig.guest import Guest, Pmu, capture, kernel_cost
from rig.steps import TOP, run
from rig.suite import Tier, in_tier
from rig.targets import ARMV6, ARMV7, PPC64LE, X86_64

from .workload import LENGTH, assert_count, assert_profile

PERIOD = 1_000_000
CAPS = "/sys/bus/event_source/devices/*/caps"
PROFILE = "perf record -q workload; perf report -q\n"
INTERRUPTS = "grep xpmu /proc/interrupts\n"
ALARM = r"xpmu: .*(?:do not move|did not interrupt).*"


def stat(events, command="workload", options=""):
    return f"perf stat -x, {options} -e {events} {command} 2>&1\n"


def samples(event, prefix=""):
    return (f"{prefix} perf record -q -B -e {event} -c {PERIOD} -o data workload\n"
            "echo samples=$(perf script -i data -F ip 2>/dev/null | wc -l)\n")


class Board(unittest.TestCase):
    maxDiff = None

    def boot(self, cpu, command, **options):
        target, = (target for target in (ARMV6, ARMV7, PPC64LE, X86_64) if cpu in target.machines)
        self.output, result = capture(Guest(target, cpu, command=f"{command}\ntrue", **options))
        self.assertEqual((result.fault, result.status), ("", 0), self.output + result.report())
        self.log = re.findall(r"xpmu: .*\S", result.kernel_log)
        self.alarms = re.findall(ALARM, "\n".join(self.log))
        self.counts = [int(count) for count in re.findall(r"^(\d+),", self.output, re.M)]
        self.samples = [int(count) for count in re.findall(r"^samples=(\d+)", self.output, re.M)]
        self.interrupts = [sum(map(int, line.split())) for line in
                           re.findall(r"^ *\d+: ([ \d]+) .*xpmu$", self.output, re.M)]

    def assert_near(self, counts, expected, share=0.01):
        self.assertEqual(len(counts), len(expected), self.output)
        for count, wanted in zip(counts, expected):
            assert_count(self, count, wanted, share, self.output)

    def assert_cycles_are_nanoseconds(self, at_least):
        """Re-arming pauses the counter for a moment; a lost wrap would be four billion."""
        cycles, running = map(int, re.search(r"^(\d+),,rff,(\d+),", self.output, re.M).groups())
        self.assertGreater(cycles, at_least)
        self.assertAlmostEqual(cycles, running, delta=50_000 * kernel_cost())


class SelfTest(Board):
    @in_tier(Tier.ALL)
    def test_healthy_guests_pass_at_once_with_one_line(self):
        for target in ARMV6, ARMV7, PPC64LE, X86_64:
            for cpu in target.machines:
                self.boot(cpu, f"cat {CAPS}/dead_counters")
                times = re.findall(r"CPU 0 passed the self-test in (\d+) us", "\n".join(self.log))
                self.assertEqual((len(times), self.alarms, self.output), (1, [], "0x0\n"), cpu)
                self.assertLess(int(times[0]), 10_000)

    def test_cpu_is_tested_when_it_first_comes_online_and_only_then(self):
        online = "echo %d >/sys/devices/system/cpu/cpu1/online\n"
        self.boot("cortex-a7", f"cat {CAPS}/polled_cpus\n" + online % 1 + online % 0 + online % 1 +
                  f"cat {CAPS}/polled_cpus\n" + samples("r08:u", "taskset 2"), smp=2,
                  append="maxcpus=1", pmu=Pmu(no_irq=(1,)))
        self.assertRegex(self.output, r"^\n1\n")
        self.assertEqual(self.alarms, ["xpmu: armv7_cortex_a7: CPU 1: an overflow did not "
                                       "interrupt; a timer takes its place"])
        self.assertGreater(self.samples[0], 100)

    @in_tier(Tier.ALL)
    def test_no_pmu_node_takes_one_line(self):
        for cpu in "arm1176", "cortex-a8":
            self.boot(cpu, "true", no_pmu_node=True)
            self.assertRegex("\n".join(self.log), r"^.*the device tree has no .* PMU node$")

    def test_secure_debug_off_is_noticed_and_named(self):
        self.boot("cortex-a8", stat("cycles") + "xpmu why -- " + stat("r08", "true") +
                  "xpmu plan r08", pmu=Pmu(secure_debug="off"))
        self.assert_near(self.counts, [LENGTH])
        self.assertRegex(self.alarms[0], r"secure debug may be off.*: PMN0 PMN1 PMN2 PMN3$")
        self.assertIn("refused with EOPNOTSUPP: config: its counters do not move: secure debug",
                      self.output)
        self.assertRegex(self.output, "does not fit(?s:.*)do not move")

    def test_suniden_is_set_on_each_cpu_if_the_node_asks(self):
        command = stat("r08:u", "taskset 1 workload") + stat("r08:u", "taskset 2 workload")
        self.boot("cortex-a7", command, smp=2, pmu=Pmu(secure_debug="sder"),
                  pmu_node=("s secure-reg-access",))
        self.assert_near(self.counts, [LENGTH] * 2)

    def test_kernel_cycles_stay_on_the_cycle_counter_with_suniden(self):
        self.boot("cortex-a7", "xpmu why -- " + stat("'{cycles,cycles}'", "true") +
                  stat("'{cycles,cycles:u}'"), pmu=Pmu(secure_debug="sder"),
                  pmu_node=("s secure-reg-access",))
        self.assertRegex(self.output, "refused with EINVAL: .*PMCCNTR")
        self.assert_near(self.counts[-2:], [LENGTH] * 2)

    def test_suniden_is_not_set_otherwise(self):
        self.boot("cortex-a7", f"cat {CAPS}/dead_counters", pmu=Pmu(secure_debug="sder"))
        self.assertEqual(self.output, "0x1e\n")

    def test_counters_are_used_once_they_move_on_every_cpu(self):
        """In this model, SUNIDEN does all that enabling secure debug does."""
        sder = "taskset %d sh -c 'echo 2 >/sys/kernel/debug/xpmu_poke/SDER'\n"
        attempt = stat("r08:u") + f"cat {CAPS}/dead_counters\n"
        self.boot("cortex-a7", attempt + sder % 1 + attempt + sder % 2 + attempt, smp=2,
                  pmu=Pmu(secure_debug="sder"))
        self.assertEqual(re.findall("^0x.*", self.output, re.M), ["0x1e", "0x1e", "0x0"])
        self.assert_near(self.counts, [LENGTH])
        self.assertIn("4 counters that did not move are given events now", self.log[-1])

    def test_suniden_that_somebody_else_has_set_keeps_the_counters(self):
        """They stay still in the kernel, as they do on a real core."""
        dead = f"cat {CAPS}/dead_counters\n"
        self.boot("cortex-a9", dead, pmu=Pmu(secure_debug="off"), append="xpmu_sder=2")
        self.assertEqual(self.output, "0x0\n")
        self.assertIn("do not move count user space at most", self.alarms[0])

        self.boot("cortex-a9", dead + "echo 2 >/sys/kernel/debug/xpmu_poke/SDER\n" +
                  stat("r68", "true") + dead, pmu=Pmu(secure_debug="off"))
        self.assertRegex(self.output, r"^0x7e\n\d+,,r68,.*\n0x0\n$")

    def test_kernels_event_is_refused_where_only_user_space_is_counted(self):
        self.boot("cortex-a7", "xpmu why -- " + stat("r08:k", "true") + stat("cycles:k", "true") +
                  stat("r08:u"), pmu=Pmu(secure_debug="user"), append="xpmu_sder=2")
        self.assertIn("EOPNOTSUPP: exclude_user: its counters do not move in the kernel",
                      self.output)
        self.assertRegex(self.output, r"(?m)^[1-9]\d*,,cycles:k")
        self.assert_near(self.counts[-1:], [LENGTH])

    def test_secure_reg_access_does_no_harm_outside_the_secure_state(self):
        self.boot("cortex-a15", stat("r08:u"), pmu_node=("s secure-reg-access",))
        self.assert_near(self.counts, [LENGTH])
        self.assertIn("ignoring secure-reg-access", "".join(self.log))

    def test_wrong_interrupt_number(self):
        self.boot("cortex-a15", PROFILE + "xpmu why", pmu_node=("u interrupts 0 100 4",))
        self.assertRegex(self.alarms[0], "CPU 0: an overflow did not interrupt")
        self.assertIn("no interrupt on CPU 0; samples are timer-driven", self.output)
        assert_profile(self, self.output)

    def test_interrupt_that_is_another_drivers(self):
        """PPI 11 is the timer's."""
        self.boot("cortex-a15", PROFILE, pmu_node=("u interrupts 1 11 260",))
        self.assertRegex(self.log[0], "cannot have interrupt .* a timer takes its place")
        assert_profile(self, self.output)

    def test_counters_that_suniden_does_not_move_are_named_but_kept(self):
        self.boot("cortex-a9", f"cat {CAPS}/dead_counters", pmu=Pmu(secure_debug="off"),
                  pmu_node=("s secure-reg-access",))
        self.assertEqual(self.output, "0x0\n")
        self.assertIn("do not move count user space at most", self.alarms[0])

    def test_x86_whose_nmi_never_comes(self):
        """Timers have only a tick's resolution until the TSC has been calibrated."""
        self.boot("westmere", f"sleep 2; {PROFILE} xpmu why -- perf record -q -e cycles:pp true",
                  cpu_properties=("pmu-lose-pmi=1",))
        self.assertRegex(self.alarms[0], "CPU 0: an overflow did not interrupt")
        self.assertIn("precise_ip: CPU 0 has no overflow interrupt", self.output)
        assert_profile(self, self.output)


class Interrupts(Board):
    @in_tier(Tier.ALL)
    def test_raspberry_pi_counts_cycles(self):
        self.boot("arm1176", stat("rff", "sleep 1", "-a"))
        self.assert_near(self.counts, [10**9])

    @in_tier(Tier.ALL)
    def test_raspberry_pi_total_is_exact_over_ten_wraps(self):
        self.boot("arm1176", stat("rff", "sleep 45", "-a"))
        self.assert_cycles_are_nanoseconds(10 << 32)

    @in_tier(Tier.ALL)
    def test_raspberry_pi_profile_is_timer_driven(self):
        self.boot("arm1176", "xpmu why -- " + PROFILE + INTERRUPTS)
        assert_profile(self, self.output)
        self.assertRegex(self.output, "all is well.*\n.*samples are timer-driven")
        self.assertEqual(self.interrupts, [])

    @in_tier(Tier.ALL)
    def test_raspberry_pi_samples_a_task_that_mostly_sleeps(self):
        self.boot("arm1176", "timer_test -t task_that_sleeps_after_each_short_turn_is_sampled")
        self.assertIn("PASSED: 1 / 1 tests passed", self.output)

    @in_tier(Tier.ALL)
    def test_arm1176_uses_an_interrupt_that_is_wired(self):
        self.boot("arm1176", samples("instructions") + INTERRUPTS + PROFILE + "xpmu why",
                  pmu=Pmu(wired=True))
        self.assert_near(self.samples + self.interrupts, [LENGTH // PERIOD] * 2, 0.02)
        assert_profile(self, self.output)
        self.assertNotIn("timer-driven", self.output)

    def test_shared_line_serves_each_overflow_once_on_its_own_cpu(self):
        """The period is long, as the host may hold up the CPU that has the line."""
        record = f"perf record -q -B --sample-cpu -e r08:u -c {LENGTH * 2 // 21}"
        tally = "perf script -F comm,cpu | grep workload | sort | uniq -c"
        self.boot("cortex-a7", f"{record} sh -c 'for mask in 1 2 4; do taskset $mask workload & "
                  f"done; wait'; {tally}\n"
                  "for on in 0 1; do echo $on >/sys/devices/system/cpu/cpu1/online; done\n"
                  f"{record} taskset 2 workload; {tally}; cat /proc/irq/*/xpmu/../spurious",
                  smp=3, pmu=Pmu(shared_irq=True))
        self.assertEqual(re.findall(r"(\d+) +workload +\[00(\d)\]", self.output),
                         [("10", "0"), ("10", "1"), ("10", "2"), ("10", "1")])
        self.assertLess(int(re.search(r"^unhandled (\d+)", self.output, re.M)[1]), 5)
        self.assertEqual(self.alarms, [])

    def test_cpus_beyond_the_nodes_interrupts_are_polled(self):
        self.boot("cortex-a7", f"cat {CAPS}/polled_cpus", smp=3, pmu=Pmu(),
                  pmu_node=("u interrupts 0 181 4 0 182 4",))
        self.assertEqual((self.output, self.alarms), ("2\n", []))

    def test_late_interrupt_loses_nothing_over_ten_wraps(self):
        self.boot("cortex-a7", stat("rff", "sleep 45", "-a"),
                  pmu=Pmu(irq_delay=2**31 - 10**6, healthy_overflows=1))
        self.assert_cycles_are_nanoseconds(10 << 32)

    def test_dropped_flags_lose_nothing_on_the_cores_that_drop_them(self):
        for cpu in "cortex-a8", "cortex-a9":
            self.boot(cpu, stat("rff", "sleep 45", "-a"),
                      pmu=Pmu(drop_overflow=1, healthy_overflows=1))
            self.assert_cycles_are_nanoseconds(10 << 32)

    def test_sampling_resumes_after_a_dropped_flag(self):
        self.boot("cortex-a9", f"perf record -q -B -P -e cycles -c {PERIOD} workload\n"
                  "perf script -F period", pmu=Pmu(drop_overflow=50, healthy_overflows=1))
        periods = list(map(int, self.output.split()))
        self.assertGreater(max(periods), 2 * PERIOD)
        self.assertIn(PERIOD, periods[periods.index(max(periods)):])
        self.assertGreater(sum(periods), 0.8 * LENGTH)


@in_tier(Tier.CI)
class Cores(Board):
    def test_cortex_a8_neon_event_by_code_and_by_name(self):
        for event in "r4c", "armv7_cortex_a8/neon_l1d_hit/", "neon_l1d_hit":
            self.boot("cortex-a8", stat(event, "cat /sys/kernel/debug/xpmu_registers"))
            self.assertRegex(self.output, r"^0 0x4c\n0,", event)

    @in_tier(Tier.ALL)
    def test_arm11_encodings_include_the_stock_drivers(self):
        for cpu in ARMV6.machines:
            lines = {}
            for driver in "xpmu", "stock":
                self.boot(cpu, "describe_pmu", driver=driver, pmu=Pmu(wired=True))
                lines[driver] = set(self.output.splitlines())
            self.assertGreater(len(lines["stock"]), 300)
            self.assertEqual(lines["stock"] - lines["xpmu"], set())

    def test_two_clusters_have_a_pmu_each_and_counts_add_up(self):
        hop = "sh -c 'workload & for mask in 1 4 2 8 1 4; do taskset -p $mask $! >/dev/null; " \
              "usleep 30000; done 2>/dev/null; wait'"
        events = "armv7_cortex_a15/event=8/u,armv7_cortex_a7/event=8/u"
        self.boot("cortex-a15", "cd /sys/bus/event_source/devices\n"
                  "for pmu in armv7*; do echo $pmu $(cd $pmu; cat cpus caps/xpmu_table "
                  "caps/counters); done\n" + stat(events, hop, "--no-scale"), smp=4,
                  pmu=Pmu(little_cpus=(2, 3)))
        self.assertRegex(self.output, "^armv7_cortex_a15 0-1 cortex-a15 7\n"
                                      "armv7_cortex_a7 2-3 cortex-a7 5\n")
        self.assertGreater(min(self.counts), LENGTH // 100)
        self.assert_near([sum(self.counts)], [LENGTH])
        self.assertEqual(self.alarms, [])

    def test_two_clusters_with_one_table_have_different_names(self):
        self.boot("cortex-a15", "cd /sys/bus/event_source/devices; grep . armv7*/cpus", smp=2,
                  pmu=Pmu(little_cpus=(1,)), append="xpmu.cpu=armv7")
        self.assertRegex(self.output, r"^armv7_pmu/cpus:\d\narmv7_pmu_(\d)/cpus:\1\n$")

    def test_idle_state_that_loses_the_registers(self):
        naps = "sh -c 'workload; sleep 1; workload'"
        self.boot("cortex-a7", stat("r08:u", naps, "-a") + INTERRUPTS +
                  f"perf record -q -B -a -e r08:u -c {300 * PERIOD} {naps}\n"
                  "echo samples=$(perf script -F ip | wc -l)\n" + INTERRUPTS +
                  "echo $(cat /sys/devices/system/cpu/cpu0/cpuidle/state1/usage),",
                  pmu=Pmu(power_loss=True))
        self.assert_near(self.counts[:1], [2 * LENGTH])
        self.assertGreater(self.counts[1], 1)
        # The first interrupt is the self-test's.
        self.assertEqual((self.samples, self.interrupts), ([2], [1, 3]))

    def test_log_suggests_the_architectural_table_which_works(self):
        unknown = {"cpu_properties": ("midr=0x410fcff0",)}
        self.boot("cortex-a15", "true", **unknown)
        self.assertIn("xpmu.cpu=armv7 would count", self.log[-1])
        self.boot("cortex-a15", stat("instructions:u") + PROFILE, append="xpmu.cpu=armv7",
                  **unknown)
        self.assert_near(self.counts, [LENGTH])
        assert_profile(self, self.output)

    def test_architectural_table_has_no_filters_where_the_core_has_none(self):
        self.boot("cortex-a8", stat("instructions") + "xpmu why -- " + stat("cycles:k", "true"),
                  append="xpmu.cpu=armv7")
        self.assert_near(self.counts, [LENGTH])
        self.assertIn("exclude_user: armv7-pmuv1 has no such filter", self.output)
        self.boot("cortex-a8", "true", append="xpmu.cpu=cortex-a7")
        self.assertIn("the table has privilege filters, and this core has none", self.log[0])


@in_tier(Tier.CI)
class BringUp(Board):
    def verdicts(self):
        return {name: verdict or "ok" for name, verdict in re.findall(
            r"^(?:not )?ok \d+ (\S+): (dead|implausible|refused|)", self.output, re.M)}

    def make_board(self, cross_compile):
        return subprocess.run(["make", "-s", "-C", TOP, "board", f"CROSS_COMPILE={cross_compile}"],
                              capture_output=True, text=True)

    @in_tier(Tier.ALL)
    def test_board_programs_are_static_and_run(self):
        made = self.make_board(ARMV6.cross_compile)
        self.assertEqual(made.returncode, 0, made.stderr)
        files = (TOP / "build/board/xpmu", TOP / "build/board/events_test")
        for file in files:
            self.assertNotIn("INTERP", run(["readelf", "--program-headers", file]))
        self.boot("arm1176", "/files/xpmu plan cycles; /files/events_test", files=files)
        self.assertRegex(self.output, "^arm1176: fits")
        self.assertEqual({name for name, verdict in self.verdicts().items() if verdict == "ok"},
                         {"cycles", "instructions", "branches", "L1-dcache-loads",
                          "L1-dcache-stores"})

    def test_board_needs_a_compiler(self):
        self.assertIn("set CROSS_COMPILE", self.make_board("").stderr)
        self.assertIn("there is no z80-gcc", self.make_board("z80-").stderr)

    def test_every_mapped_event_gets_a_verdict(self):
        """The emulator has no caches, so their misses are dead."""
        self.boot("cortex-a8", "events_test; describe_pmu | grep '^type [03] .*exclude 000000' | "
                  "grep -vc refused")
        verdicts = self.verdicts()
        self.assertEqual(len(verdicts), int(self.output.split()[-1]))
        self.assertEqual({verdicts[name] for name in verdicts if "misses" in name}, {"dead"})
        self.assertEqual({verdicts[name] for name in ("instructions", "L1-dcache-loads")}, {"ok"})

    def test_wrong_table_is_dead_and_a_storm_of_interrupts_implausible(self):
        self.boot("cortex-a8", "events_test", append="xpmu.cpu=cortex-a9")
        self.assertEqual(self.verdicts()["instructions"], "dead")
        self.boot("cortex-a8", "perf record -q -c 500 events_test",
                  append="sysctl.kernel.perf_event_max_sample_rate=100000000")
        self.assertEqual(self.verdicts()["instructions"], "implausible")

# SPDX-License-Identifier: GPL-2.0
"""The words of `xpmu why`, for each kind of refusal and of zero."""
import re

from rig.guest import Guest, Pmu, capture, kernel_cost
from rig.suite import Tier, in_tier
from rig.targets import ARMV7, X86_64

from .batch import Batch

SEVEN_ON_SIX = "7 events compete for 6 counters (PMN0 PMN1 PMN2 PMN3 PMN4 PMN5): "
NO_TURN = "never got its turn: too many events, and too little time to multiplex"


class Why(Batch):
    def assert_problems(self, *lines):
        self.assertEqual(re.findall(r"^  (.*)", self.said, re.M), list(lines), self.said)
        self.assertRegex(self.said, r"^xpmu: \d+ of \d+ hardware events? gave no result:\n")

    def assert_all_well(self, events):
        self.assertEqual((self.said, self.status), (f"xpmu: all is well: {events} counted\n", 0))

    def assert_report(self, *lines):
        said = re.sub(r"pid \d+", "pid N", re.sub(r"\d+ s ago", "N s ago", self.said))
        self.assertEqual((said.splitlines(), self.status), (list(lines), 0))


class Refusals(Why):
    def test_reserved_bits(self):
        """xpmu why -- perf stat -e r108,cycles,armv7_cortex_a15/config=0x10008/ true"""
        self.assert_problems(
            "r108: refused with EINVAL: config: bits 0x100 are reserved on cortex-a15",
            "r10008: refused with EINVAL: config: bits 0x10000 are reserved on cortex-a15")
        self.assertIn("2 of 3 hardware events", self.said)
        self.assertEqual(self.status, 0)

    def test_missing_generic_and_cache_events(self):
        """xpmu why -- perf stat -e ref-cycles,node-loads true"""
        self.assert_problems(*(f"{name}: refused with ENOENT: config: cortex-a15 has no such event"
                               for name in ("ref-cycles", "node-loads")))

    def test_missing_filters(self):
        """xpmu why -- perf stat -a -e cycles:I,cycles:G true"""
        self.assert_problems(
            "cycles:I: refused with EOPNOTSUPP: exclude_idle: cortex-a15 has no such filter",
            "cycles:G: refused with EOPNOTSUPP: exclude_host: cortex-a15 has no such filter")

    def test_precision_that_the_cpu_lacks_is_mentioned(self):
        """xpmu why -- perf record -e cycles:pp,instructions:ppp,r8 workload"""
        self.assertEqual(self.said.splitlines(), ["xpmu: all is well: 3 hardware events counted", *(
            f"xpmu: {name}: cortex-a15 cannot sample it precisely; no sample is exact"
            for name in ("cycles:pp", "instructions:ppp"))])

    def test_branch_stack_and_a_failing_command(self):
        """xpmu why -- perf record -b -e cycles true"""
        self.assert_problems(
            "cycles: refused with EOPNOTSUPP: sample_type: cortex-a15 records no branch stack")
        self.assertIn("xpmu: perf exited with status 255\n", self.said)
        self.assertEqual(self.status, 1)

    def test_group_too_big_is_not_excused_by_the_same_event_alone(self):
        """xpmu why -- perf stat -e '{r8,r8,r8,r8,r8,r8,r8},r8' workload"""
        self.assert_problems(
            f"r8 (INST_RETIRED): refused with EINVAL: {SEVEN_ON_SIX}7 x r8 (INST_RETIRED)")
        self.assertIn("perf shows no count for the rest of its group\n", self.said)

    def test_bare_event_is_not_excused_by_any_sampling_one(self):
        """xpmu why -- opener refused-then-sampling"""
        self.assert_problems(
            "ref-cycles: refused with ENOENT: config: cortex-a15 has no such event")

    def test_process_that_cannot_be_read(self):
        """su user -c 'xpmu why -- opener not-dumpable'"""
        self.assertRegex(self.said, "^xpmu: no hardware event could be watched\n.*not dumpable")

    def test_pinned_member(self):
        """xpmu why -- perf stat -e '{cycles,instructions:D}' true"""
        self.assert_problems("instructions:D: refused with EINVAL: "
                             "only a group's leader can be pinned or exclusive")

    def test_what_perf_never_sends(self):
        """xpmu why -- opener bad-attributes"""
        self.assert_problems(
            "type 0 config 0x63: refused with EINVAL: config: perf defines no such event",
            "r2 (L1I_TLB_REFILL): refused with EINVAL: "
            "exclude_user: every other privilege level is excluded too",
            "r4 (L1D_CACHE): refused with EBADF: "
            "Bad file descriptor; that came from perf's core, not from xpmu")

    def test_more_than_the_log_holds(self):
        """xpmu why -- opener many-refusals"""
        self.assert_problems(*(f"r{i:x}00: refused with EINVAL: config: bits 0x{i:x}00 are "
                               "reserved on cortex-a15" for i in range(1, 101)))

    def test_without_root(self):
        """su user -c 'xpmu why -- perf stat -e cycles,r108,r3 true'"""
        self.assert_problems(
            "r108:u: refused with EINVAL: config: bits 0x100 are reserved on cortex-a15",
            "r3:u (L1D_CACHE_REFILL): ran and saw nothing")

    def test_kernel_forbidden(self):
        """su user -c 'xpmu why -- perf stat -e cycles:k true'"""
        self.assert_problems("cycles:k: refused with EACCES: kernel.perf_event_paranoid is 2; "
                             "counting in the kernel takes 1 or less, or CAP_PERFMON")

    def test_system_wide_forbidden(self):
        """su user -c 'xpmu why -- perf stat -a -e cycles:u true'"""
        self.assert_problems("cycles:u: refused with EACCES: kernel.perf_event_paranoid is 2; "
                             "counting on a whole CPU takes 0 or less, or CAP_PERFMON")


class Zeros(Why):
    def test_saw_nothing(self):
        """xpmu why -- perf stat -e r3,cycles,page-faults,cpu-migrations true"""
        self.assert_problems("r3 (L1D_CACHE_REFILL): ran and saw nothing")

    def test_absent_codes(self):
        """xpmu why -- perf stat -e ld_retired,rfe true"""
        self.assert_problems(*(f"r{code}: a code that this CPU does not have: 0x{code} is not in "
                               "the cortex-a15 table" for code in ("6", "fe")))

    def test_never_enabled(self):
        """xpmu why -- perf stat -D -1 -e cycles true"""
        self.assert_problems("cycles: never enabled: it was opened disabled, and stayed so")

    def test_never_enabled_with_no_times_to_read(self):
        """xpmu why -- opener never-enabled"""
        self.assert_problems(
            "cycles: never enabled: it was opened disabled, and stayed so",
            "instructions: never enabled: its group's leader stayed disabled",
            "r8 (INST_RETIRED): never enabled: it waited for an exec that did not come")

    def test_starved_by_the_commands_own_pinned_event(self):
        """xpmu why -- perf stat -e 'r8:D,{r1,r1,r1,r1,r1,r1}' workload"""
        self.assert_problems(f"6 x r1 (L1I_CACHE_REFILL): starved: {SEVEN_ON_SIX}"
                             "pinned r8 (INST_RETIRED), 6 x r1 (L1I_CACHE_REFILL)")

    def test_starved_by_roots_pinned_event(self):
        """perf stat -a -e r8:D su user -c "xpmu why -- perf stat -e '{r1,r1,r1,r1,r1,r1}' true" """
        self.assert_problems(f"6 x r1:u (L1I_CACHE_REFILL): starved: {SEVEN_ON_SIX}"
                             "pinned r8 (INST_RETIRED), 6 x r1:u (L1I_CACHE_REFILL)")

    def test_pinned_events_that_do_not_fit(self):
        """xpmu why -- perf stat -e '{r8,r8,r8,r8,r8,r8}:D,instructions:D,branches:D' true"""
        reason = f"{SEVEN_ON_SIX}pinned r8 (INST_RETIRED), 5 x r8 (INST_RETIRED), " \
                 "pinned instructions"
        self.assert_problems(
            f"instructions:D: starved: {reason}",
            f"branches:D: starved: perf got no further than instructions, which did not fit: "
            f"{reason}")

    def test_starved_by_an_exclusive_event(self):
        """perf stat -a -e cycles:De su user -c 'xpmu why -- perf stat -e instructions true'"""
        self.assert_problems(
            "instructions:u: starved: the exclusive event cycles has the PMU to itself")

    def test_exclusive_event_is_starved(self):
        """xpmu why -- perf stat -e cycles:D,instructions:De true"""
        self.assert_problems("instructions:De: starved: it is exclusive, and cycles has a counter")

    def test_starved_by_another_perfs_exclusive_event(self):
        """perf stat -e r8:De xpmu why -- perf stat -e instructions true"""
        self.assert_problems("instructions: starved: "
                             "the exclusive event r8 (INST_RETIRED) has the PMU to itself")

    def test_pinned_event_is_knocked_off(self):
        """(until test -e began; do sleep 0.1; done
            perf stat -a -e '{r8,r8,r8,r8,r8,r8}:D' sleep 0.05; touch ended) &
           xpmu why -- perf stat -e instructions:D \
               sh -c 'touch began; until test -e ended; do :; done'"""
        self.assert_problems(f"instructions:D: stopped when it lost its counter: {SEVEN_ON_SIX}"
                             "pinned r8 (INST_RETIRED), 5 x r8 (INST_RETIRED), pinned instructions")

    def test_reset_before_read(self):
        """xpmu why -- opener reset-before-read"""
        self.assert_problems("instructions: counted, but was reset before it was read")

    def test_many_events_take_no_time(self):
        """time -f '%e %U %S' -o took \
               xpmu why -- perf stat -a -e "$(printf 'r3,%.0s' $(seq 399))r3" true >/dev/null
           cat took"""
        elapsed, user, system = map(float, self.said.split())
        self.assertLess(user + system, 2 * kernel_cost())
        self.assertLess(elapsed, 2)

    def test_no_turn(self):
        """xpmu why -- perf stat -e "$(printf 'r8,%.0s' $(seq 60))instructions" true"""
        self.assertIn(f"\n  instructions: {NO_TURN}\n", self.said)

    def test_task_asleep(self):
        """sleep 999 & sleep 0.1; xpmu why -- perf stat -p $! -e cycles sleep 0.1; kill $!"""
        self.assert_problems("cycles: never ran: nor did its task, while it was enabled")

    def test_opened_by_a_thread(self):
        """xpmu why -- opener in-a-thread"""
        self.assert_problems("r3 (L1D_CACHE_REFILL): ran and saw nothing")

    def test_command_is_killed(self):
        """xpmu why -- opener killed"""
        self.assert_problems("r3 (L1D_CACHE_REFILL): ran and saw nothing")
        self.assertIn("xpmu: opener was ended by signal 9\n", self.said)

    def test_interrupt_reaches_the_command(self):
        """timeout -s INT "${KERNEL_COST:-1}" xpmu why -- perf stat -a -e r3"""
        self.assert_problems("r3 (L1D_CACHE_REFILL): ran and saw nothing")


class Precision(Why):
    target, cpu = X86_64, "westmere"

    def test_descent_from_the_top_is_no_problem(self):
        """xpmu why -- perf record -e cycles:P workload; xpmu why"""
        self.assertEqual(self.said.splitlines(),
                         ["xpmu: all is well: 1 hardware event counted", "Nothing to report."])

    def test_precise_event_is_not_excused_by_a_plain_one(self):
        """xpmu why -- perf stat -e r13c:p,r13c,instructions:ppp,instructions true"""
        self.assert_problems(
            "r13c:p (UNHALTED_REFERENCE_CYCLES): refused with EOPNOTSUPP: "
            "precise_ip: westmere has no PEBS for it",
            "instructions:ppp: refused with EOPNOTSUPP: precise_ip: this westmere goes up to 2")


class BeforeAnyRotation(Why):
    """A plain event comes first, so the driver sees only groups that wait their turn."""
    # A 32-bit kernel cannot take so long an interval.
    target, cpu = X86_64, "westmere"
    prelude = "echo 1000000 >/sys/devices/cpu/perf_event_mux_interval_ms\n"
    starved = "4 x branches: starved: 5 events compete for 4 counters (PMC0 PMC1 PMC2 PMC3): " \
              "pinned branches, 4 x branches"
    waiting = f"3 x branch-misses: {NO_TURN}"

    def test_only_the_group_that_can_never_fit_is_starved(self):
        """xpmu why -- perf stat -e branches,branches:D -e '{branches,branches,branches,branches}' \
               -e '{branch-misses,branch-misses,branch-misses}' true"""
        self.assert_problems(self.starved, self.waiting)

    def test_starved_by_a_pinned_event_of_the_cpu(self):
        """perf stat -a -e branches:D \
               xpmu why -- perf stat -e 'branches,{branches,branches,branches,branches}' true"""
        self.assert_problems(self.starved)

    def test_starved_by_a_plain_event_of_the_cpu(self):
        """perf stat -a -e branches \
               xpmu why -- perf stat -e 'branches,{branches,branches,branches,branches}' true"""
        self.assert_problems("4 x branches: starved: 5 events compete for 4 counters "
                             "(PMC0 PMC1 PMC2 PMC3): 5 x branches")

    def test_group_that_perf_has_not_even_tried(self):
        """xpmu why -- perf stat -e branches:D,branches,branches \
               -e '{branch-misses,branch-misses,branch-misses}' \
               -e '{branches,branches,branches,branches}' true"""
        self.assert_problems(self.waiting, self.starved)

    def test_group_of_a_sleeping_task_is_not_starved(self):
        """
        sleep 999 & sleep 0.1
        perf stat -a -e branches:D xpmu why -- \
            perf stat -p $! -e '{branches,branches,branches,branches}' sleep 0.1; kill $!
        """
        self.assert_problems("4 x branches: never ran: nor did its task, while it was enabled")

    def test_only_a_leader_is_called_pinned(self):
        """xpmu why -- perf stat -e 'branches,{branches,branches}:D' \
               -e '{branch-misses,branch-misses,branch-misses}' true"""
        self.assert_problems("3 x branch-misses: starved: 5 events compete for 4 counters "
                             "(PMC0 PMC1 PMC2 PMC3): pinned branches, branches, 3 x branch-misses")

    def test_disabled_events_are_not_in_the_way(self):
        """xpmu why -- opener waiting-beside-disabled-events"""
        self.assertRegex(self.said, rf"\n  3 x rc5 \S+: {NO_TURN}\n")
        self.assertNotIn("starved", self.said)

    def test_pinned_events_of_other_tasks_are_not_in_the_way(self):
        """
        yes >/dev/null & one=$!; yes >/dev/null &
        # They must not run while perf disables the events one by one.
        xpmu why -- perf stat -p $one,$! -e branches,branches:D \
            -e '{branch-misses,branch-misses,branch-misses}' \
            sh -c "sleep 0.1; kill -STOP $one $!; sleep 0.1"; kill -KILL $one $!
        """
        self.assert_problems(self.waiting)


@in_tier(Tier.CI)
class BeforeAnyRotationOnTwoCpus(Why):
    target, cpu = X86_64, "westmere"
    options = {"smp": 2}
    prelude = BeforeAnyRotation.prelude

    def test_starved_on_the_cpu_that_its_task_keeps_to(self):
        """perf stat -C 0 -e branches:D taskset 1 \
               xpmu why -- perf stat -e 'branches,{branches,branches,branches,branches}' true"""
        self.assert_problems(BeforeAnyRotation.starved)

    def test_not_starved_by_a_cpu_that_its_task_keeps_off(self):
        """perf stat -C 1 -e branches:D taskset 1 \
               xpmu why -- perf record -e 'branches,{branches,branches,branches,branches}' true"""
        self.assert_problems(f"4 x branches: {NO_TURN}")


class NoProblem(Why):
    def test_perf_record(self):
        """xpmu why -- perf record workload"""
        self.assert_all_well("1 hardware event")

    def test_perf_record_without_root(self):
        """su user -c 'xpmu why -- perf record -g --user-callchains -o /tmp/users workload'"""
        self.assert_all_well("1 hardware event")

    def test_weak_group(self):
        """xpmu why -- perf stat -e '{r8,r8,r8,r8,r8,r8,r8}:W' workload"""
        self.assert_all_well("7 hardware events")

    def test_repeated_runs(self):
        """xpmu why -- perf stat -r 3 -e cycles,cycles:P,instructions true"""
        self.assert_all_well("3 hardware events")

    def test_reset_before_close(self):
        """xpmu why -- opener reset-before-close"""
        self.assert_all_well("1 hardware event")

    def test_enabled_through_a_copy(self):
        """xpmu why -- opener enabled-through-a-copy"""
        self.assert_all_well("1 hardware event")

    def test_closed_by_dup2(self):
        """xpmu why -- opener closed-by-dup2"""
        self.assert_all_well("1 hardware event")

    def test_probe_is_no_event(self):
        """xpmu why -- opener just-probing"""
        self.assertEqual(self.said, "xpmu: the command used no hardware event\n")

    def test_user_counts_are_not_disturbed(self):
        """for why in '' 'xpmu why --'; do
               $why perf stat -x, -e instructions:u workload 2>&1 | grep instructions | cut -d, -f1
           done"""
        plain, watched = map(int, self.said.split())
        self.assertAlmostEqual(plain, watched, delta=1000)

    def test_command_that_cannot_run(self):
        """xpmu why -- no-such-program 2>&1"""
        self.assertEqual((self.said, self.status),
                         ("xpmu: cannot run no-such-program: No such file or directory\n", 2))

    def test_all_that_left_nothing_to_report(self):
        """grep -c verdict=refused /proc/driver/xpmu >/dev/null && xpmu why"""
        self.assert_report("Nothing to report.")


class Machine(Why):
    def test_refusal_outlasts_a_later_success(self):
        """perf stat -e cycles:G,cycles true; perf record true; xpmu why"""
        self.assert_report("Recently, oldest first:",
                           "  cycles: refused with EOPNOTSUPP: exclude_host: "
                           "cortex-a15 has no such filter  [pid N, N s ago]")

    def test_users_see_only_their_own(self):
        """su user -c 'perf stat -e r208 true; perf stat -e r208 true; xpmu why'"""
        self.assert_report("Recently, oldest first:",
                           "  r208:u: refused with EINVAL: config: bits 0x200 are reserved on "
                           "cortex-a15  [pid N, N s ago, 2 times]")

    def test_one_reason_for_many_events_is_one_line(self):
        """perf stat -e ref-cycles,node-loads,node-stores true; xpmu why | grep node"""
        self.assert_report("  ref-cycles, node-loads, node-stores: refused with ENOENT: "
                           "config: cortex-a15 has no such event  [pid N, N s ago]")

    def test_list_shows_only_that_others_hold_a_counter(self):
        """perf stat -a -e cycles:D,r8 su user -c 'cat /proc/driver/xpmu_events'"""
        self.assertRegex(self.said, r"^id=\d+ group=\d+ pmu=armv7_cortex_a15 cpu=0 task=0 "
                                    r"counter=0 type=0 config=0x0 .* pinned=1 exclusive=0\n$")

    def test_group_that_is_kept_off_now(self):
        """perf stat -a -e 'branches:D,{instructions,cycles,r1,r1,r1,r1,r1}' xpmu why | tail -n 2"""
        self.assert_report("Open now, and kept off the PMU:",
                           f"  {{instructions,cycles{',r1 (L1I_CACHE_REFILL)' * 5}}}: starved: "
                           f"{SEVEN_ON_SIX}pinned branches, instructions, "
                           "5 x r1 (L1I_CACHE_REFILL)  [pid N, CPU 0]")

    def test_group_that_was_kept_off_and_runs_now(self):
        """perf stat -a -e r8:D sleep 0.5 &
           sleep 0.2
           perf stat -a -e '{r8,r8,r8,r8,r8,r8}' sh -c 'xpmu why; sleep 1; xpmu why' |
               grep -o '^[A-Z][a-z]*'"""
        self.assertEqual(self.said.split(), ["Recently", "Open", "Recently"])

    def test_multiplexing_is_no_problem(self):
        """perf stat -a -e "$(printf 'r8,%.0s' $(seq 20))r8" xpmu why | grep -c ^Open"""
        self.assertEqual(self.said, "0\n")


class Constraints(Why):
    options = {"append": "xpmu.cpu=test-constraints"}

    def test_resources(self):
        """xpmu why -- perf stat -e '{r1008,r1108},{r2008,r2008,r2008},{r3008,r3108,r3208}' \
               -e '{r108,r108},{r8,r4008}' workload"""
        self.assert_problems(
            "r1108: refused with EINVAL: MUX cannot hold two values: r1008 (MUX_A), r1108",
            "r2008: refused with EINVAL: POOL has room for only 2: 3 x r2008",
            "r3208: refused with EINVAL: no GROUP suits them all: r3008, r3108, r3208",
            "r108: refused with EINVAL: 2 events compete for 1 counter (PMN0): 2 x r108",
            "r4008: refused with EINVAL: SERVICE is needed and missing: r4008")

    def test_counter_cannot_filter(self):
        """xpmu why -- perf stat -e r308:u true"""
        self.assert_problems("r308:u: refused with EOPNOTSUPP: "
                             "exclude_kernel: no counter that suits it can filter")

    def test_counter_cannot_sample(self):
        """xpmu why -- perf record -e r308 true"""
        self.assert_problems("r308: refused with EOPNOTSUPP: "
                             "sample_period: no counter that counts it can sample")

    def test_period_too_short(self):
        """xpmu why -- perf record -c 999 -e r8 true"""
        self.assert_problems("r8: refused with EINVAL: "
                             "sample_period: 999 is below test-constraints's minimum of 1000")

    def test_need_never_met(self):
        """xpmu why -- perf stat -e r4008 true"""
        self.assert_problems("r4008: refused with EINVAL: SERVICE is needed and missing: r4008")

    def test_stranded(self):
        """xpmu why -- opener stranded"""
        self.assert_problems("r4008: stopped when an event that it needs left: "
                             "SERVICE is needed and missing: r4008")


class NoFilters(Why):
    cpu = "cortex-a8"

    def test_probes_of_perf_record_are_not_reported(self):
        """xpmu why -- perf record true; grep -c instructions:u /proc/driver/xpmu; xpmu why"""
        self.assertEqual(self.said.splitlines(),
                         ["xpmu: all is well: 1 hardware event counted", "1", "Nothing to report."])

    def test_filter_that_perf_added(self):
        """su user -c 'xpmu why -- perf stat -e cycles true'"""
        self.assert_problems("cycles:u: refused with EOPNOTSUPP: exclude_kernel: cortex-a8 has no "
                             "such filter (perf added :u for kernel.perf_event_paranoid's sake)")


@in_tier(Tier.CI)
class Clusters(Why):
    @classmethod
    def boot_options(cls):
        command = "xxd -p /sys/firmware/devicetree/base/cpus/cpu@1/phandle"
        phandle, _ = capture(Guest(ARMV7, cls.cpu, command=command, smp=2))
        # The emulator raises SPI 182 for CPU 1.
        return {"smp": 2, "pmu": Pmu(),
                "pmu_node": ("u interrupts 0 182 4", f"x interrupt-affinity {phandle}")}

    def test_task_on_the_wrong_cluster(self):
        """taskset 1 xpmu why -- perf stat -e armv7_cortex_a15/cpu_cycles/ true"""
        self.assert_problems("r11 (CPU_CYCLES): on the wrong cluster: its task ran on CPU 0, "
                             "but armv7_cortex_a15 is on CPUs 1")

    def test_cpu_on_the_wrong_cluster(self):
        """taskset 1 xpmu why -- perf stat -C 0 -e cycles true"""
        self.assert_problems("cycles: on the wrong cluster: it is for CPU 0, "
                             "but armv7_cortex_a15 is on CPUs 1")

    def test_task_on_the_right_cluster(self):
        """taskset 2 xpmu why -- perf stat -e armv7_cortex_a15/cpu_cycles/ true"""
        self.assert_all_well("1 hardware event")

    def test_plan_says_where_the_pmu_is(self):
        """taskset 1 xpmu plan cycles"""
        self.assertIn("\nNote: only CPUs 1 have this PMU\n", self.said)


@in_tier(Tier.CI)
class TwoCpus(Why):
    options = {"smp": 2}

    def test_counting_on_one_cpu_is_enough(self):
        """taskset 2 xpmu why -- perf record true"""
        self.assert_all_well("1 hardware event")

    def test_event_on_every_cpu_is_one_event(self):
        """taskset 2 xpmu why -- perf stat -a -e r3,r3,cycles true"""
        self.assert_problems("2 x r3 (L1D_CACHE_REFILL): ran and saw nothing")
        self.assertIn("2 of 3 hardware events", self.said)

    def test_cpu_wide_event_is_starved_on_one_cpu(self):
        """taskset 2 perf stat -C 0 -e '{cycles,r1,r1,r1,r1,r1,r1}:D' \
               xpmu why -- perf stat -a -e r11 true"""
        self.assertRegex(self.said, r"\n  r11 \(CPU_CYCLES\): starved on CPU 0: 8 events compete")

    def test_group_being_tried_on_another_cpu_has_not_run(self):
        """
        taskset 1 perf stat -C 0 -e r8:D perf stat -i -e '{r3,r3,r3,r3,r3,r3}' \
            perf bench sched pipe -l 100000000 >/dev/null &
        until pidof sched-pipe >/dev/null || ! kill -0 $!; do sleep 0.1; done
        taskset 2 cat $(yes /proc/driver/xpmu_events | head -n 1000) |
            grep 'config=0x3 ' | grep -o 'state=.* past=[a-z]*' | sort -u
        killall sched-pipe; wait
        """
        self.assertEqual(self.said, "state=starved past=waited\nstate=waiting past=waited\n")


class Stock(Why):
    options = {"driver": "stock"}

    def test_alone(self):
        """xpmu why"""
        self.assertRegex(self.said, "^xpmu is not driving ")
        self.assertEqual(self.status, 1)

    def test_with_a_command(self):
        """xpmu why -- perf stat -e r108 true"""
        self.assertRegex(self.said, "(?s)^xpmu is not driving .*perf was not started")

# SPDX-License-Identifier: GPL-2.0
"""`xpmu pages`, by each method, on programs that know which pages they have used."""
import re

from rig.suite import Tier, in_tier
from rig.targets import PPC32, X86_64

from .batch import Batch
from .pages import HELPERS, Checks

HUGE = 512
# With so little memory, the kernel starts with transparent huge pages off.
X86 = HELPERS + """echo 6 >/proc/sys/vm/nr_hugepages
echo madvise >/sys/kernel/mm/transparent_hugepage/enabled
"""


class Pages(Checks, Batch):
    target = X86_64
    cpu = "westmere"
    prelude = X86


class Scans:
    """What holds for each method that reads page tables. $MODE may have options in it."""

    def test_command(self):
        """xpmu pages $MODE --json -- page_user everything"""
        self.assert_everything()
        self.assertEqual((self.report["method"], self.report["exit_status"]), (self.method, 0))
        unmapped = hex(self.region("unmapped")[2])
        self.assertEqual([mapping["unmapped"] for mapping in self.mappings(slice(1))
                          if mapping["start"] == unmapped], [True])

    def test_after_a_delay(self):
        """xpmu pages $MODE --json --delay 300 -- page_user everything sleep"""
        self.assert_everything()

    def test_running_process(self):
        """watch "$MODE" everything"""
        self.assert_everything()

    def test_transparent_huge_pages(self):
        """xpmu pages $MODE --json --delay 300 -- page_user transparent sleep"""
        self.assert_exact(2)

    def test_killed(self):
        """xpmu pages $MODE --json -- page_user crash"""
        self.assert_exact(1, status=1)
        self.assertEqual(self.report["signal"], 9)

    def test_exec_by_a_thread_whose_leader_has_left(self):
        """xpmu pages $MODE --json -- page_user exec"""
        self.assert_missed()
        before, many = self.region("before"), self.region("many")
        self.assertEqual(self.found(before, process=slice(0, 1)), self.used(before))
        self.assertEqual(len(self.found(many, process=slice(1, 2))), 4096)

    def test_vfork(self):
        """xpmu pages $MODE --json -- page_user spawn"""
        self.assert_exact(1)
        self.assertEqual([one["command"] for one in self.report["processes"]], ["page_user", "sh"])

    def test_child_that_outlives_the_command(self):
        """outlive "$MODE" spawn"""
        self.assert_exact(1)

    def test_remapping(self):
        """xpmu pages $MODE --json -- page_user remap"""
        self.assert_exact(4)

    def test_remapping_what_was_there(self):
        """watch "$MODE" remap"""
        self.assert_exact(4)

    def test_cost_of_realloc(self):
        """cost "$MODE" grow-sparsely 100 800"""
        self.assert_grows_in_one_row()

    def test_cost_of_threads(self):
        """cost "$MODE" threads-in-turn 80 320"""
        self.assertIn("This report is complete.", self.assert_linear()[1].headline)

    def test_out_of_descriptors(self):
        """ulimit -n 16; xpmu pages $MODE --json -- page_load children 12"""
        remedies = {one["kind"]: one["remedy"] for one in self.report["missed"]}
        self.assertIn("ulimit -n", remedies["descriptors"])
        self.assertNotIn("root", " ".join(remedies.values()))

    def test_threads_that_map_during_forks(self):
        """xpmu pages $MODE --json -- page_user churn"""
        self.assert_exact(3)

    def test_busy_process_goes_on(self):
        """rm -f ready; page_user spin & until_true test -e ready
           xpmu pages $MODE --json --pid $! --duration 5 &&
               grep -q 'TracerPid:.0$' /proc/$!/status && ! grep -q 'VmFlags.* uw' /proc/$!/smaps &&
               grep -q 'State:.R' /proc/$!/status && kill $!"""
        self.assert_exact(1)


class WriteProtect(Scans, Pages):
    method = "write-protect"
    prelude = X86 + "MODE=dirty\n"

    def test_without_root(self):
        """su user -c 'xpmu pages dirty --json -- page_user everything'"""
        self.assert_everything()
        self.assertEqual(self.report["method"], self.method)

    def test_huge_pages_that_were_there(self):
        """watch dirty transparent"""
        self.assertRegex(self.said, "AnonHugePages: +4096 kB")
        self.assert_exact(2)

    def test_hugetlb(self):
        """watch dirty hugetlb"""
        self.assert_missed()
        self.assertEqual(self.found(self.region("hugetlb")), set(range(HUGE)))
        self.assertIn(HUGE * 4096, [mapping["page_size"] for mapping in self.mappings()])

    def test_programs_own_userfaultfd(self):
        """xpmu pages dirty --json -- page_user own-uffd"""
        self.assert_honest("untracked")

    def test_another_users_process(self):
        """su user -c 'xpmu pages dirty --pid 1' 2>&1"""
        self.assertEqual((self.said, self.status),
                         ("xpmu: cannot trace process 1: it is another user's\n", 2))


@in_tier(Tier.CI)
class SoftDirty(Scans, Pages):
    method = "soft-dirty"
    prelude = X86 + "MODE='dirty --method soft-dirty'\n"

    def test_without_root(self):
        """su user -c "xpmu pages $MODE --json -- page_user everything" """
        self.assert_everything()

    def test_huge_pages_that_were_there(self):
        """watch "$MODE" transparent"""
        self.assert_honest("huge-page")

    def test_hugetlb(self):
        """xpmu pages $MODE --json -- page_user hugetlb"""
        self.assert_honest("hugetlb")

    def test_programs_own_userfaultfd(self):
        """xpmu pages $MODE --json -- page_user own-uffd"""
        self.assert_exact(1)


@in_tier(Tier.CI)
class Idle(Scans, Pages):
    method = "idle"
    prelude = X86 + "MODE=touched\n"

    def test_without_root(self):
        """su user -c 'xpmu pages touched -- echo ran' 2>&1"""
        self.assertIn("  idle: Permission denied; it needs root, with CAP_SYS_ADMIN\n", self.said)
        self.assertEqual((self.said.splitlines()[-1], self.status), ("echo was not started.", 1))

    def test_too_few_descriptors_to_begin(self):
        """exec 2>&1; ulimit -n 5; xpmu pages touched -- true"""
        self.assertRegex(self.said, "^xpmu: out of file descriptors: .* the limit is 5; ")
        self.assertEqual(self.status, 2)

    def test_huge_pages_that_were_there(self):
        """watch touched transparent"""
        self.assert_honest("huge-page")
        self.assertEqual(self.found(self.region("early"), "uncertain"), set(range(HUGE)))

    def test_hugetlb(self):
        """watch touched hugetlb"""
        self.assert_missed("hugetlb")
        region = self.region("hugetlb")
        self.assertEqual(self.found(region), {*range(HUGE), *range(2 * HUGE, 3 * HUGE)})
        self.assertEqual(self.found(region, "uncertain"), set(range(4 * HUGE, 5 * HUGE)))

    def test_others_use_the_same_code(self):
        """rm -f ready said; page_user many signal >/dev/null & target=$!; until_true test -e ready
           xpmu pages touched --json --pid $target 2>said & until_true test -s said
           page_user many >/dev/null; kill -INT $!; wait $! && kill $target"""
        self.assert_missed()
        # Its blocked call is restarted, which takes one page of code and one of stack.
        self.assertEqual([(one["permissions"], one["pages"]) for one in self.mappings()],
                         [("r-xp", 1), ("rw-p", 1)])
        self.assertEqual(self.status, 0)

    def test_dynamic_program(self):
        """xpmu pages touched --json -- perf --version"""
        self.assert_missed()
        self.assertIn("__libc_start_main", [symbol["name"] for mapping in self.mappings()
                                            if mapping["name"] == "/lib/libc.so.6"
                                            for symbol in mapping["symbols"]])


@in_tier(Tier.CI)
class TwoCpus(Pages):
    options = {"smp": 2}

    def test_touched(self):
        """watch touched everything"""
        self.assert_everything()

    def test_touched_with_threads_that_run(self):
        """xpmu pages touched --json -- page_user churn"""
        self.assert_exact(3)

    def test_soft_dirty_with_threads_that_run(self):
        """xpmu pages dirty --method soft-dirty --json -- page_user churn"""
        self.assert_exact(3)


class HotSpots:
    may_miss = ()

    def test_loads(self):
        """xpmu pages hot --json -- page_user loads"""
        self.assert_hot_spot("hot_loads", self.method, self.may_miss)

    def test_stores(self):
        """xpmu pages hot --json -- page_user stores"""
        self.assert_hot_spot("hot_stores", self.method, self.may_miss)


class Hot(HotSpots, Pages):
    method = "pebs"

    def test_running_process(self):
        """watch hot loads"""
        self.assert_hot_spot("hot_loads", self.method)

    def test_after_a_delay_and_without_root(self):
        """su user -c 'xpmu pages hot --json --delay 300 -- page_user stores sleep'"""
        self.assert_hot_spot("hot_stores", self.method)

    def test_child_that_outlives_the_command(self):
        """outlive hot loads"""
        self.assert_hot_spot("hot_loads", self.method, process=slice(-1, None))

    def test_cost_of_mappings(self):
        """cost hot mappings 1000 8000"""
        self.assert_linear()

    def test_cost_of_mappings_that_the_kernel_merges(self):
        """cost hot merged-mappings 500 4000"""
        self.assert_linear()

    def test_out_of_descriptors(self):
        """rm -f ready; page_load threads 8 wait >/dev/null & until_true test -e ready
           (exec 2>&1; ulimit -n 20; xpmu pages hot --pid $!); kill $!"""
        self.assertRegex(self.said, "out of file descriptors: it takes 3 for each thread and CPU, "
                                    "and the limit is 20; raise ulimit -n\n$")

    def test_text(self):
        """xpmu pages hot -- page_user loads | grep -v ^@"""
        self.assertRegex(self.said, r"^hot: \d+ samples, one in 503 .*\nThis report is statistical")
        self.assertRegex(self.said, r"INSTRUCTION .*\n.*%  hot_loads\S* in /selftests/page_user\n")
        # The C library's variables are at the ends of that mapping, and can get a sample too.
        self.assertRegex(self.said,
                         r" -?\.+[-+*]?#[-+*]?\.+-?  rw-p .*\n +\d+ +\d+ +hot_table\n")

    def test_throttling_and_its_remedy(self):
        """sysctl -qw kernel.perf_event_max_sample_rate=1000
           xpmu pages hot --period 101 -- page_user loads >first; grep -A2 ^This first
           $(sed -n 's/.*To mend: //p' first) >/dev/null
           xpmu pages hot --period 101 -- page_user loads | grep -ce ^This -e stopped"""
        self.assertRegex(self.said, r"^This report is statistical, and incomplete:\n"
                                    r"  \d+ times? the kernel stopped sampling .*\n.*\n1\n$")


@in_tier(Tier.ALL)
class HotUnderStock(HotSpots, Pages):
    method = "pebs"
    options = {"driver": "stock"}
    # It drops a record that may belong to either event.
    may_miss = ("unsampled",)


@in_tier(Tier.CI)
class HotOnSandyBridge(HotSpots, Pages):
    method = "pebs"
    cpu = "sandybridge"
    # Its two events take turns, and the program lasts only three of the usual length. Timers have
    # only a tick's resolution until the TSC has been calibrated.
    prelude = X86 + "sleep 2; echo 1 >/sys/devices/cpu/perf_event_mux_interval_ms\n"


@in_tier(Tier.CI)
class HotOnSkylake(HotSpots, Pages):
    method = "pebs"
    cpu = "skylake"


class NoAddresses(Pages):
    cpu = "nehalem"

    def test_hot(self):
        """xpmu pages hot -- true 2>&1"""
        self.assertTrue(re.search("pebs: nehalem has no known event that gives the address",
                                  self.said), self.said)
        self.assertEqual(self.status, 1)


@in_tier(Tier.ALL)
class SoftwareTlb(HotSpots, Checks, Batch):
    target = PPC32
    cpu = "e500mc"
    method = "swtlb"
    prelude = HELPERS + """echo 3 >/proc/sys/vm/nr_hugepages
        xpmu pages touched -- page_user many >first; $(sed -n 's/.*To mend: //p' first) >/dev/null
    """

    def test_incomplete_until_mended(self):
        """grep -A1 ^This first"""
        self.assertRegex(self.said, r"^This report is incomplete:\n  \d+ times? the kernel stopped")

    def test_4096_pages(self):
        """xpmu pages touched --json -- page_user many"""
        self.assert_exact(2)
        self.assertEqual((len(self.found(self.region("many"))), self.report["method"]),
                         (4096, self.method))

    def test_4096_resident_pages(self):
        """watch touched many"""
        self.assert_exact(2)
        self.assertEqual(len(self.found(self.region("many"))), 4096)

    def test_command(self):
        """xpmu pages touched --json -- page_user everything"""
        self.assert_everything()

    def test_after_a_delay(self):
        """xpmu pages touched --json --delay 300 -- page_user everything sleep"""
        self.assert_everything()

    def test_child_that_outlives_the_command(self):
        """outlive touched many"""
        self.assert_exact(2)

    def test_realloc_is_incomplete_until_mended(self):
        """cost touched grow 4096; export $(grep -o 'MALLOC_[A-Z_]*=0' report)
           cost touched grow 4096"""
        moved, mended = (line.split(maxsplit=4)[3:] for line in self.said.splitlines())
        self.assertRegex(moved[1], "This report is incomplete:")
        self.assertRegex(mended[1], r"^touched: 4[12]\d\d pages .* This report is complete")
        self.assertLess(int(moved[0]), int(mended[0]) + 16)

    def test_pages_that_stay_in_the_tlb(self):
        """rm -f ready; page_user spin & until_true test -e ready
           xpmu pages touched --json --pid $! --duration 30 && kill $!"""
        self.assert_exact(1)

    def test_hugetlb(self):
        """xpmu pages touched --json -- page_user hugetlb"""
        self.assert_missed()
        self.assertEqual(len(self.found(self.region("hugetlb"))), 3 * 1024)

    def test_without_root(self):
        """su user -c 'xpmu pages touched --json -- page_user many'"""
        self.assert_missed("kernel-accesses")
        self.assertEqual(len(self.found(self.region("many"))), 4096)

    def test_full_buffer(self):
        """rm -f ready said; ulimit -l 0; su user -c '
               page_user loads signal >/dev/null & target=$!
               until test -e ready; do sleep 0.1; done
               xpmu pages touched --json --pid $target 2>said & sleep 0.1
               kill -STOP $!; kill -USR1 $target; wait $target; kill -CONT $!; wait'"""
        self.assert_missed("lost", "kernel-accesses")
        self.assertGreater(self.report["missed"][0]["count"], 40000)

    def test_no_dirty(self):
        """xpmu pages dirty -- true 2>&1"""
        self.assertIn("  soft-dirty: it is only for x86-64\n", self.said)
        self.assertEqual(self.status, 1)

# SPDX-License-Identifier: GPL-2.0
"""Real perf and the xpmu command on the e500mc, and the stock driver beside swtlb."""
import re

from rig.suite import Tier, in_tier
from rig.targets import PPC32

from .batch import Batch

PAGES = 4096


@in_tier(Tier.CI)
class E500mc(Batch):
    target = PPC32
    cpu = "e500mc"

    def counts(self):
        return [int(line.split(",")[0]) for line in self.said.splitlines()]

    def test_sysfs(self):
        """cd /sys/bus/event_source/devices/swtlb; cat caps/xpmu_table events/* format/*; ls"""
        self.assertEqual(self.said.split()[:5],
                         ["e500mc", "event=0x00", "event=0x01", "config:0", "config:1"])
        # perf would take it for a cluster of the CPUs.
        self.assertNotIn("cpus", self.said.split())

    def test_perf_stat(self):
        """perf stat -x, -e dTLB-load-misses:u,iTLB-load-misses,swtlb/dtlb_miss/u walker 2>&1"""
        data, instructions, named = self.counts()
        # Laying out the pages stores to each, and runs it.
        self.assertAlmostEqual(data, 41 * PAGES, delta=41 * PAGES / 200)
        # Code shares the TLB: one page in 128 falls into the set that holds the walk's own.
        self.assertIn(instructions - PAGES, range(41 * PAGES // 128 + 300))
        self.assertEqual(named, data)

    def test_perf_stat_without_root(self):
        """su user -c 'perf stat -x, -e "{dTLB-load-misses,page-faults}" walker' 2>&1"""
        self.assertAlmostEqual(self.counts()[0], 41 * PAGES, delta=41 * PAGES / 200)

    def test_perf_record(self):
        """perf record -q -e dTLB-load-misses -d -g -c 97 walker
        perf report -q --no-children -g none -s symbol; perf script -F addr,ip,sym -G | tail -99"""
        loads, stores = (float(re.search(rf"([\d.]+)%.* {symbol}\b", self.said)[1])
                         for symbol in ("walk_loading", "walk_storing"))
        self.assertAlmostEqual(loads / stores, 3, delta=0.05)
        addresses = re.findall(r"^ *(\w+) +\w+ walk_storing$", self.said, re.M)
        self.assertGreater(len(addresses), 90)
        self.assertEqual({address[-3:] for address in addresses}, {"248"})

    def test_perf_record_by_frequency(self):
        """perf record -q -a -e dTLB-load-misses:u,iTLB-load-misses -d walker
        perf script -F event,ip,sym"""
        self.assertRegex(self.said, r"dTLB-load-misses\S* +\w+ walk_loading")
        # The only instruction misses that it is sure to have are from running each page once.
        self.assertGreater(len(re.findall(r"iTLB-load-misses\S* +\w+248 ", self.said)), 20)

    def test_why_speaks_of_swtlb_alone(self):
        """xpmu why -- perf stat -e cycles,dTLB-load-misses,swtlb/config=4/ true"""
        self.assertIn("1 of 2 hardware events", self.said)
        self.assertIn("config: bits 0x4 are reserved on e500mc", self.said)

    def test_plan_prints_a_line_that_counts(self):
        """eval "$(xpmu plan DTLB_MISS:u,swtlb/event=1/ | tail -1) -x, walker" 2>&1"""
        self.assertAlmostEqual(self.counts()[0], 41 * PAGES, delta=41 * PAGES / 200)

    def test_plan_leaves_raw_codes_to_the_hardware(self):
        """xpmu plan r0 2>&1; xpmu plan cpu/event=0/ 2>&1"""
        self.assertEqual(self.said.count("is for the hardware's PMU"), 2)


@in_tier(Tier.CI)
class BesideTheStockDriver(Batch):
    """QEMU lacks the stock driver's registers, so only what that refuses can be asked of it."""
    target = PPC32
    cpu = "e500mc-with-cpu-pmu"

    def test_xpmu_finds_no_registers_and_stands_aside(self):
        """dmesg | grep 'xpmu\\|performance monitor'"""
        self.assertRegex(self.said, "xpmu: standing aside: the CPU has no performance monitor "
                                    "registers\n.*e500 family performance monitor hardware")

    def test_it_gives_up_two_events(self):
        """swtlb_test -t data_misses_are_counted -t instruction_misses_are_counted"""
        self.assertIn("PASSED: 2 / 2", self.said)

    def test_it_keeps_the_others(self):
        """cat /sys/bus/event_source/devices/cpu/type
        for e in cycles:I dTLB-loads:I; do perf stat -vv -e $e true; done 2>&1 | grep 'failed, er'
        """
        # Once it has mapped an event, it refuses exclude_idle with an errno that is all its own.
        self.assertEqual(self.said.split()[0], "4")
        self.assertEqual(re.findall(r"error (-\d+)", self.said), ["-524", "-524"])


@in_tier(Tier.CI)
class Disabled(Batch):
    target = PPC32
    cpu = "e500mc-with-cpu-pmu"
    options = {"driver": "stock"}

    def test_stock_driver_has_its_event_back(self):
        """ls /sys/bus/event_source/devices; perf stat -vv -e dTLB-load-misses:I true 2>&1"""
        self.assertNotIn("swtlb", self.said)
        self.assertIn("failed, error -524", self.said)

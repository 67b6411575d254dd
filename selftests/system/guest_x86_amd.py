# SPDX-License-Identifier: GPL-2.0
"""Real perf on Zen 3 to 5, and each AMD family and Hygon beside the stock driver."""
import re
from collections import Counter

from rig.suite import Tier, in_tier
from rig.targets import X86_64
from rig.x86_amd import HYGON

from . import guest_x86
from .batch import Batch
from .workload import LENGTH, assert_count, assert_profile
from .x86_shell import Shell

PMUS = "/sys/bus/event_source/devices"
STOCK = {"driver": "stock"}


class Zen4(Batch):
    target = X86_64
    cpu = "amd-zen4"
    # perf would lower its limit on the rate of samples from one test to the next.
    prelude = "sysctl -qw kernel.perf_cpu_time_max_percent=0\n"

    def test_driver_has_all_three_pmus_or_none(self):
        """cd /sys/bus/event_source/devices; cat cpu/caps/xpmu_table ibs_*/caps/xpmu_table
           ls -d ibs_*"""
        tables = [] if self.options == STOCK else [self.cpu, "ibs-fetch", "ibs-op"]
        self.assertEqual(self.said.split(), [*tables, "ibs_fetch", "ibs_op"])

    def test_perf_stat(self):
        """perf stat -x, -e '{cycles,instructions,r76,rc0,r1000076,cpu/event=0xc0,cmask=1/}' \\
               workload 2>&1 | cut -d, -f1"""
        self.assertEqual(len(self.said.split()), 6)
        for count in self.said.split():
            assert_count(self, int(count), LENGTH, 0.005)

    def test_perf_record(self):
        """perf record -q -g -e cycles workload; perf report -q --no-children -g none"""
        assert_profile(self, self.said)

    def test_precise_cycles(self):
        """perf record -q -e cycles:p workload; perf report -q"""
        assert_profile(self, self.said)

    def test_precise_cycles_with_call_chains(self):
        """perf record -q -g -e cycles:pp workload; perf report -q --no-children -g none"""
        assert_profile(self, self.said)

    def test_fetches(self):
        """perf record -q -e ibs_fetch// -c 100000 workload; perf report -q"""
        assert_profile(self, self.said)

    def test_branch_stacks(self):
        """perf record -q -b -e cycles workload; perf report -q --sort symbol_from,symbol_to"""
        assert_profile(self, self.said)

    def test_data_addresses(self):
        """perf record -q -d -W -e cycles:pp -c $((12000 * ${KERNEL_COST:-1})) \\
               ls -lR /sys/bus /sys/bus >/dev/null
           perf script -F addr,data_src"""
        self.assert_loads_and_stores()

    def test_perf_mem(self):
        """perf mem record -a -c $((12000 * ${KERNEL_COST:-1})) -- ls -lR /sys/bus >/dev/null
           perf script -F addr,data_src"""
        self.assert_loads_and_stores()

    def test_raw_samples_can_be_dumped(self):
        """perf record -q -R -e ibs_op/cnt_ctl=1/ -c 100000 true
           perf report -D | grep ibs_op_ctl"""
        self.assertRegex(self.said, r"ibs_op_ctl:\s+\w+ MaxCnt +100\d\d\d .*En 1 Val 1 CntCtl 1")

    def test_unprivileged_samples_have_no_kernel_address(self):
        """su user -c 'perf record -q -b -I -e rc4:u -c 503 -o /tmp/users ls -R /sys/bus >/dev/null'
           perf script -f -i /tmp/users -F ip,brstack,iregs"""
        self.assertGreater(self.said.count("IP:0x"), 50)
        self.assertEqual(re.findall(r"(?:/0x| 0x)(ffff[0-9a-f]{12})/", self.said), [])

    def assert_loads_and_stores(self):
        found = Counter(re.findall(r"^ *[1-9a-f]\w+ +\w+ \|OP (LOAD|STORE)\|LVL L", self.said,
                                   re.M))
        self.assertEqual({kind for kind, nr in found.items() if nr > 50}, {"LOAD", "STORE"}, found)


@in_tier(Tier.ALL)
class Zen5(Zen4):
    cpu = "amd-zen5"


@in_tier(Tier.ALL)
class Zen3(Zen4):
    cpu = "amd-zen3"

    def test_branch_stacks(self):
        """perf record -q -b -e cpu/branch-brs/u -c 10007 workload
           perf report -q --sort symbol_from,symbol_to"""
        assert_profile(self, self.said)


@in_tier(Tier.ALL)
class Zen3UnderStock(Zen3):
    options = STOCK


@in_tier(Tier.ALL)
class Zen4UnderStock(Zen4):
    options = STOCK


@in_tier(Tier.ALL)
class Zen5UnderStock(Zen5):
    options = STOCK


@in_tier(Tier.ALL)
class Boot(Shell):
    def test_zen_6_stays_with_stock_and_so_does_its_ibs(self):
        tables = f"ls -d {PMUS}/ibs_op >/dev/null && cat {PMUS}/*/caps/xpmu_table 2>/dev/null; true"
        output, log = self.shell(tables, "amd-zen5", "model=0x50")
        self.assertEqual(output, "")
        self.assertIn("xpmu.cpu=amd-zen5", log)

        output, _ = self.shell(tables, "amd-zen5", "model=0x50", append="xpmu.cpu=amd-zen5")
        self.assertEqual(output.split(), ["amd-zen5", "ibs-fetch", "ibs-op"])

    def test_firmwares_counter_stays_enabled_in_the_global_control(self):
        count = "dd if=/dev/cpu/0/msr bs=8 count=1 skip=$((0xc0010201)) iflag=skip_bytes " \
                "2>/dev/null | od -An -td8"
        output, log = self.shell(f"perf stat -e cycles true 2>/dev/null; {count}; {count}",
                                 "amd-zen4", "pmu-firmware=1")
        self.assertIn("leaving PERF_CTR0 alone: the firmware has it counting", log)
        before, after = map(int, output.split())
        self.assertGreater(after, before)

    def test_lockup_detector_runs_beside_ibs(self):
        output, log = self.shell("perf record -q -e cycles:pp,instructions workload\n"
                                 "perf report -q", "amd-zen4",
                                 append="nmi_watchdog=1 watchdog_thresh=1")
        self.assertIn("NMI watchdog: Enabled", log)
        assert_profile(self, output)

    def test_why_gives_ibss_reasons(self):
        output, _ = self.shell("xpmu why -- perf stat -e ibs_op// true 2>&1\n"
                               "xpmu why -- perf record -e cycles:upp true 2>&1\n"
                               "xpmu why -- perf record -q -e cycles:pp true 2>&1\n"
                               "xpmu plan cycles/period=100000/pp", "amd-zen4")
        self.assertIn("sample_period: IBS only samples", output)
        self.assertRegex(output, "cycles:upp: .*only IBS is precise, and it has no filters")
        self.assertIn("xpmu: all is well", output)
        self.assertIn("IBS_OP", output)


@in_tier(Tier.ALL)
class Families(Shell):
    """sysfs, and what the registers are set to for each generic and cache event"""
    SCRIPT = f"""cat {PMUS}/cpu/caps/xpmu_table 2>/dev/null || echo stock
                 describe_pmu </dev/null
                 for file in {PMUS}/ibs_*/format/* {PMUS}/ibs_*/caps/*; do
                     [ ! -f $file ] || echo $file $(cat $file)
                 done
                 ls {PMUS}/ibs_* 2>/dev/null | xargs echo /ibs"""
    # The caps that xpmu has on every architecture, and events under their vendor's name
    ADDED = r"/caps/(xpmu_table|counters|counter_mask|dead_counters|polled_cpus|cpu_id|features|" \
        r"optional_levels|m.._period)$|/cpu/events/\w+_[\w.]+$"
    # Every privilege level excluded, and the filter no_tx; the docs have a row for each.
    DIFFERENT = r"exclude 110000|branches 0x200$"

    def describe(self, driver, cpu, *properties):
        who, *lines = self.shell(self.SCRIPT, cpu, *properties, driver=driver)[0].splitlines()
        return who, {key: value for key, value in map(guest_x86.without_placement, lines)
                     if not re.search(f"{self.ADDED}|{self.DIFFERENT}", key)}

    def compare(self, table, cpu, *properties):
        (who, ours), (other, stocks) = (self.describe(driver, cpu, *properties)
                                        for driver in ("xpmu", "stock"))
        self.assertEqual((who, other), (table, "stock"))
        self.assertGreater(sum(value != "refused" for value in stocks.values()), 35)
        self.assertEqual(ours, stocks)

    def test_k8(self):
        """With SVM on, either driver would set HostOnly, which the emulated K8 lacks."""
        self.compare("amd-10h", "amd-10h", "pmu-model=k8", "family=15", "svm=off")

    def test_10h(self):
        self.compare("amd-10h", "amd-10h")

    def test_11h(self):
        self.compare("amd-11h", "amd-10h", "pmu-ibs=off", "family=0x11")

    def test_12h(self):
        self.compare("amd-12h", "amd-10h", "family=0x12")

    def test_14h(self):
        self.compare("amd-14h", "amd-10h", "family=0x14")

    def test_15h(self):
        self.compare("amd-15h", "amd-15h")

    def test_16h(self):
        self.compare("amd-16h", "amd-10h", "family=0x16")

    def test_zen(self):
        self.compare("amd-zen", "amd-zen")

    def test_zen2(self):
        self.compare("amd-zen2", "amd-zen2")

    def test_zen3(self):
        self.compare("amd-zen3", "amd-zen3")

    def test_zen4(self):
        self.compare("amd-zen4", "amd-zen4")

    def test_zen5(self):
        self.compare("amd-zen5", "amd-zen5")

    def test_hygon(self):
        self.compare("hygon", "amd-zen", *HYGON)

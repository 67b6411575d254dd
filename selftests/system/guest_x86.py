# SPDX-License-Identifier: GPL-2.0
"""Real perf on x86, taking the PMU over, and xpmu beside the stock driver."""
import re
from collections import Counter

from rig.guest import Guest
from rig.kselftests import run_programs
from rig.outcome import Verdict
from rig.suite import Tier, in_tier
from rig.targets import X86_64

from .batch import UNTHROTTLED, Batch
from .workload import LENGTH, assert_count, assert_profile
from .x86_shell import Shell

SYSFS = "/sys/bus/event_source/devices/cpu"

# Where docs/x86.md says that xpmu differs.
DIFFERENT = "|".join([
    r"branches 0x(80|100|200)$",  # TSX filters on a CPU without it: stock records nothing
    r"^(nehalem|westmere|silvermont) .* branches 0x2000$",  # direct calls: stock records nothing
    r"exclude 110000",  # every privilege level excluded
    r"^core2 .*/format/any$",  # stock lists this bit, which Core 2 reserves
    r"^silvermont .*/format/ldlat$",  # and this field, which no event takes
])


class Westmere(Batch):
    target = X86_64
    cpu = "westmere"
    prelude = UNTHROTTLED

    def test_perf_stat(self):
        """perf stat -x, -e cycles,instructions,r5300c0,cpu/event=0xc0,cmask=1/ workload 2>&1 |
           cut -d, -f1"""
        self.assertEqual(len(self.said.split()), 4)
        for count in self.said.split():
            assert_count(self, int(count), LENGTH, 0.005)

    def test_perf_record(self):
        """xpmu why -- perf record -q -g -d workload; perf report -q --no-children -g none"""
        self.assertRegex(self.said, "^xpmu: all is well")
        assert_profile(self, self.said)

    def test_precise_cycles(self):
        """perf record -q -e cycles:pp workload; perf report -q"""
        assert_profile(self, self.said)

    def test_precise_branches_are_all_on_branches(self):
        """perf record -q -e branches:upp -c 3001 workload; perf script -F misc,ip,sym,symoff"""
        places = re.findall(r"(?:three_quarters|one_quarter)\+0x\w+", self.said)
        self.assertGreater(len(places), 1900)
        self.assertEqual(len(set(places)), 2, set(places))

    def test_branch_stacks(self):
        """perf record -q -b workload; perf report -q --sort symbol_from,symbol_to"""
        assert_profile(self, self.said)

    def test_data_addresses(self):
        """perf record -q -d -W -e cpu/mem-loads,ldlat=3,period=1009/upp ls -R /sys/bus >/dev/null
           perf script -F addr,weight,data_src"""
        rows = re.findall(r"^ *([1-9a-f]\w+) +\w+ \|OP LOAD\|LVL L[13].* (\d+)$", self.said, re.M)
        self.assertGreater(len(rows), 20, self.said[:500])
        self.assertEqual(len(rows), len(self.said.splitlines()))
        self.assertLessEqual({weight for _, weight in rows}, {"4", "64"})

    def test_unprivileged_samples_have_no_kernel_address(self):
        """su user -c 'perf record -q -b -I -e cycles:u,instructions:upp -c 2003 -o /tmp/users \\
               ls -R /sys/bus >/dev/null'
           perf script -f -i /tmp/users -F ip,brstack,iregs"""
        self.assertGreater(self.said.count("IP:0x"), 200)
        self.assertEqual(re.findall(r"(?:^\s*|/0x| 0x|[IS]P:0x)(ffff[0-9a-f]{12})\b", self.said,
                                    re.M), [])


class HaswellThreads(Batch):
    """With SMT on, as these machines mostly have it."""
    target = X86_64
    cpu = "haswell"
    options = {"smp": 2, "hyperthreads": True}
    prelude = UNTHROTTLED

    def test_loads_are_counted_on_both_threads_and_leak_nowhere(self):
        """taskset 1 perf stat -a -A -x, -e L1-dcache-loads:u,r8c4:u -- \\
               taskset 1 sh -c 'ls -R /sys/bus /sys/devices/system >/dev/null' 2>&1"""
        rows = [line.split(",") for line in self.said.splitlines()]
        counts = {(row[0], row[3]): int(row[1]) for row in rows}
        self.assertGreater(counts["CPU0", "L1-dcache-loads"], 100000)
        self.assertEqual([count < 10000 for (cpu, _), count in counts.items() if cpu == "CPU1"],
                         [True] * 2, self.said)

    def test_perf_mem(self):
        """perf mem record --ldlat 3 -a -c $((1009 * ${KERNEL_COST:-1})) -- sh -c '
               for i in 1 2 3 4; do
               ls -R /sys/devices/system >/dev/null & ls -R /sys/bus >/dev/null; wait; done'
           perf script -F cpu,addr,data_src"""
        self.assert_loads_and_stores()

    def test_perf_c2c(self):
        """perf c2c record --ldlat 3 -a -c $((1009 * ${KERNEL_COST:-1})) -- sh -c '
               for i in 1 2 3 4; do
               ls -R /sys/devices/system >/dev/null & ls -R /sys/bus >/dev/null; wait; done'
           perf script -F cpu,addr,data_src"""
        self.assert_loads_and_stores()

    def assert_loads_and_stores(self):
        found = Counter(re.findall(r"^\[00(\d)\] +[1-9a-f]\w+ +\w+ \|OP (LOAD|STORE)", self.said,
                                   re.M))
        self.assertEqual({kind for kind, nr in found.items() if nr > 50},
                         {(cpu, op) for cpu in "01" for op in ("LOAD", "STORE")}, found)


@in_tier(Tier.ALL)
class HaswellThreadsUnderStock(HaswellThreads):
    options = HaswellThreads.options | {"driver": "stock"}


class Boot(Shell):
    def test_unknown_cpu_is_left_to_stock_unless_forced(self):
        who = f"cat {SYSFS}/caps/xpmu_table 2>/dev/null; perf stat -e instructions true 2>&1"
        output, log = self.shell(who, "skylake", "model=0xfe")
        self.assertRegex(output, r"^\n Perf(?s:.*)\d{5} +instructions")
        self.assertIn("no table for CPUID signature 0x000f06e3", log)
        self.assertIn("boot with xpmu.cpu=intel-arch", log)

        output, _ = self.shell(who, "skylake", "model=0xfe", append="xpmu.cpu=intel-arch")
        self.assertRegex(output, r"^intel-arch\n(?s:.*)\d{5} +instructions")

    @in_tier(Tier.CI)
    def test_unknown_hybrid_can_be_tried_as_one_pmu(self):
        newer = "alderlake", "model=0xfe"
        _, log = self.shell(f"! test -e {SYSFS}*/caps/xpmu_table", *newer, smp=2)
        self.assertIn("boot with xpmu.cpu=intel-arch", log)

        output, _ = self.shell(
            f"cat {SYSFS}*/caps/xpmu_table; for cpus in 1 2; do\n"
            "taskset $cpus perf stat -x, -e instructions:u workload 2>&1 | cut -d, -f1; done",
            *newer, smp=2, append="xpmu.cpu=intel-arch")
        table, *counts = output.split()
        self.assertEqual((table, len(counts)), ("intel-arch", 2))
        for count in counts:
            assert_count(self, int(count), LENGTH, 0.005)

    def test_version_1_is_left_to_stock(self):
        _, log = self.shell(f"! test -e {SYSFS}/caps/xpmu_table", "core2", "pmu-model=core")
        self.assertIn("no performance monitoring of version 2 or later", log)

    def test_k8_has_the_table_of_family_10h(self):
        output, _ = self.shell(f"cat {SYSFS}/caps/xpmu_table", "amd-10h", "pmu-model=k8",
                               "family=15")
        self.assertEqual(output, "amd-10h\n")

    def test_counters_come_from_cpuid(self):
        group = ",".join(["branches"] * 8)
        output, _ = self.shell(f"xpmu plan '{{{group}}}' >/dev/null && "
                               f"perf stat -x, -e '{{{group}}}' true 2>&1 | cut -d, -f1 | uniq -c",
                               "skylake", "pmu-counters=8")
        self.assertRegex(output, r"^ *8 [1-9]\d+\n$")

    @in_tier(Tier.CI)
    def test_errata_turn_pebs_and_the_lbr_off(self):
        for cpu, property_, precise, why in [("core2", "model=15", 0, "PEBS is off"),
                                             ("sandybridge", "ucode-rev=0x100000000", 0, "PEBS is"),
                                             ("bonnell", "stepping=2", 1, "the LBR is off")]:
            output, log = self.shell(f"cat {SYSFS}/caps/max_precise", cpu, property_)
            self.assertEqual(output, f"{precise}\n")
            self.assertIn(why, log)

    def test_missing_lbr_is_named(self):
        for fault in "fault", "zero":
            output, _ = self.shell("perf record -b true 2>/dev/null; xpmu why", "westmere",
                                   f"pmu-lbr={fault}")
            self.assertIn("sample_type: this westmere has no LBR that works", output)

    def test_firmwares_counters_are_left_alone(self):
        registers = "cat /sys/kernel/debug/xpmu_registers"
        output, log = self.shell(f"{registers}; perf stat -e cycles,branches,branches,branches "
                                 f"-x, true 2>&1 | cut -d, -f5; {registers}", "westmere",
                                 "pmu-firmware=0x200000001")
        before, shares, after = re.fullmatch(r"(.*?CTRL 0x2\w+\n)([\d.\n]+)(.*)", output,
                                             re.S).groups()
        self.assertIn("IA32_PERFEVTSEL0", before)
        self.assertEqual((shares.split().count("100.00") < 4, after), (True, before))
        for counter in "PMC0", "FIXED_CTR1":
            self.assertIn(f"leaving {counter} alone: the firmware has it counting", log)

    def test_lockup_detector_runs_moves_and_is_named(self):
        """r200 is for the fixed counter that it is on."""
        output, log = self.shell(
            "echo 1 >/proc/sys/kernel/watchdog_thresh; grep PMI /proc/interrupts\n"
            "perf stat -x, -e r200 sh -c 'workload; workload; workload' 2>&1 | cut -d, -f5\n"
            "grep PMI /proc/interrupts\n"
            "xpmu why -- perf stat -e '{cycles,rc4,rc4,rc4,rc4}' true 2>/dev/null",
            append="nmi_watchdog=1")
        self.assertIn("NMI watchdog: Enabled", log)
        before, after = map(int, re.findall(r"PMI: +(\d+)", output))
        self.assertGreater(after, before)
        self.assertIn("\n100.00\n", output)
        self.assertRegex(output, "starved.*pinned cycles")

    @in_tier(Tier.ALL)
    def test_late_freeze_misleads_it_no_more_than_stock(self):
        reports = {driver: re.findall(r"exact=(\d+) exact_and_wrong=(\d+)", self.shell(
            "precise_report", "westmere", "pmu-late-freeze=on", driver=driver)[0])
            for driver in ("xpmu", "stock")}
        print(f"late LBR freeze, (exact, exact and wrong): {reports}")
        self.assertEqual(len(reports["xpmu"]), 4)
        for ours, stocks in zip(reports["xpmu"], reports["stock"], strict=True):
            self.assertGreater(int(ours[0]), 200)
            self.assertLessEqual(int(ours[1]), int(stocks[1]))

    @in_tier(Tier.CI)
    def test_delayed_record_leaves_instructions_without_samples(self):
        """The one after MOV SS; and as the periods shift, a few more can go unvisited."""
        for switch, missed in ("off", False), ("on", True):
            output, _ = self.shell("precise_report", "haswell", f"pmu-pebs-shadow={switch}")
            self.assertEqual([steps != "0" for steps in re.findall(r"steps_missed=(\d+)", output)],
                             [missed] * 4)

    @in_tier(Tier.CI)
    def test_rewound_address_is_exact_only_if_it_is_certain(self):
        """Only Sandy Bridge has doubts about fused pairs, and Core 2's LBR has no filter."""
        for cpu in "westmere", "sandybridge", "core2":
            outcomes = run_programs(Guest(X86_64, cpu, cpu_properties=("pmu-pebs-shadow=on",)),
                                    ["rewind_test"])
            self.assertEqual([f"{outcome.name}\n{outcome.detail}" for outcome in outcomes
                              if outcome.verdict is not Verdict.PASSED], [], cpu)

    def call_chains(self, cpu, driver):
        """Of two programs at once on two CPUs, which a shell has forked, and a third moves."""
        output, _ = self.shell(
            UNTHROTTLED + "perf record -q --call-graph lbr -e instructions:u -c 2000003 -- sh -c "
            "'workload & workload & for i in 1 2 1 2 1; do usleep 30000; taskset -p $i $!; done; "
            "wait' >/dev/null; perf script --comms workload -F ip,sym", cpu, driver=driver, smp=2)
        chains = [re.findall(r"^\s+\w+ (\S+)$", sample, re.M) for sample in output.split("\n\n")]
        return Counter(tuple(chain) for chain in chains if chain and "quarter" in chain[0])

    @in_tier(Tier.CI)
    def test_lbr_call_graphs_are_the_stock_drivers(self):
        true = {(leaf, "main", "__libc_start_call_main")
                for leaf in ("three_quarters", "one_quarter")}
        for cpu in "haswell", "skylake":
            ours, stocks = (self.call_chains(cpu, driver) for driver in ("xpmu", "stock"))
            self.assertEqual({chain[:3] for chain in ours}, true)
            # The stock driver can keep the callers of a task that has exited, as call_stack_test
            # shows. Such a sample still counts for the function that it fell in.
            self.assertEqual(set(ours), {chain for chain in stocks if chain[:3] in true})
            for chain, samples in ours.items():
                in_function = sum(stocks[other] for other in stocks if other[0] == chain[0])
                self.assertAlmostEqual(samples, in_function, delta=20)


def without_placement(line):
    """A line of describe_pmu as a key and a value, less what depends on the counter chosen."""
    if line.startswith("/"):
        path, _, text = line.partition(" ")
        if "/events/" in path and "=" in text:
            terms = (term.partition("=") for term in text.split(","))
            text = {name: int(value or "1", 0) for name, _, value in terms if value != "0x0"}
        return path, text

    key, _, dump = line.partition(": ")
    words = dump.split()
    registers = {name.rstrip("0123456789") if "MSR" not in name else name: int(value, 16)
                 for name, value in zip(words[::2], words[1::2])}
    registers.pop("IA32_PERF_GLOBAL_CTRL", None)
    # A driver may ask for more fields in a record than the event needs.
    registers.pop("MSR_PEBS_DATA_CFG", None)
    if pebs := registers.get("IA32_PEBS_ENABLE"):
        registers["IA32_PEBS_ENABLE"] = (pebs & 0xf != 0, pebs >> 32 & 0xf != 0, pebs >> 63)
    return key, registers or dump

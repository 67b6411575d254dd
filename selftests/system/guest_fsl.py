# SPDX-License-Identifier: GPL-2.0
"""The e500's hardware counters under real perf. QEMU has none, so each access to one of their
registers traps into the model in selftests/kernel/ppc/fsl. guest_swtlb.py boots without it."""
import re
import subprocess
import tempfile
import unittest
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from rig import kernel, qemu
from rig.guest import Guest, capture
from rig.steps import run
from rig.suite import Tier, in_tier
from rig.targets import PPC32

from .batch import UNTHROTTLED, Batch

CPU = "e500mc-with-cpu-pmu"
EMULATE = "xpmu.emulate_pmrs=0x8023"
# The model's cycles are ticks of QEMU's time base. Some other events come at a fraction of that.
CYCLES_PER_MS = 400_000
WHO_DRIVES = ("cd /sys/bus/event_source/devices; "
              "cat cpu/caps/xpmu_table cpu/caps/counters swtlb/caps/xpmu_table 2>/dev/null; true")


@in_tier(Tier.ALL)
class OnTheModel(Batch):
    target = PPC32
    cpu = CPU
    options = {"append": EMULATE}
    prelude = UNTHROTTLED

    def counts(self) -> list[float]:
        return [float(line.split(",")[0]) for line in self.said.splitlines()]

    def test_it_takes_the_pmu_from_the_stock_driver(self) -> None:
        """dmesg | grep 'xpmu\\|performance monitor'"""
        self.assertIn("cpu: table e500mc-pmu, 4 counters, CPUs 0", self.said)
        self.assertIn("cpu: CPU 0 passed the self-test", self.said)
        self.assertIn("swtlb: table e500mc", self.said)
        self.assertNotRegex(self.said, "did not|do not|support registered")

    def test_sysfs(self) -> None:
        """cd /sys/bus/event_source/devices/cpu; cat type format/* events/l2_hits"""
        self.assertEqual(self.said.split(),
                         ["4", "config:0-7", "config:40-42", "config:32-37", "event=0x6f"])

    def test_perf_stat(self) -> None:
        """t=dlfb_load_miss_cycles,threshmul=1,threshold
        perf stat -x, -e task-clock,cycles,instructions,cpu/$t=49/,cpu/$t=50/ walker 2>&1"""
        ms, cycles, instructions, over_98, over_100 = self.counts()
        self.assertAlmostEqual(cycles / ms / CYCLES_PER_MS, 1, delta=0.02)
        self.assertAlmostEqual(cycles / instructions, 2, delta=0.001)
        # Each of the model's lasts 100 cycles.
        self.assertAlmostEqual(cycles / over_98, 8, delta=0.01)
        self.assertEqual(over_100, 0)

    def test_perf_record(self) -> None:
        """perf record -q -e cycles -c 100000 walker; perf script -F period | wc -l
        perf stat -x, -e cycles walker 2>&1"""
        samples, cycles = self.counts()
        self.assertAlmostEqual(samples * 100_000 / cycles, 1, delta=0.1)

    def test_tlb_misses_go_to_swtlb(self) -> None:
        """swtlb_test -t data_misses_are_counted -t instruction_misses_are_counted"""
        self.assertIn("PASSED: 2 / 2", self.said)

    def test_tlb_misses_stay_in_a_hardware_group(self) -> None:
        """for leader in cycles cs,cycles; do
            perf stat -x, -e "{$leader,dTLB-load-misses}" true 2>&1 | tail -2
        done"""
        counts = self.counts()
        self.assertEqual([round(counts[i] / counts[i + 1], 1) for i in (0, 2)], [4, 4])

    def test_why_speaks_of_both_pmus(self) -> None:
        """xpmu why -- perf stat -e cycles,r100,dTLB-load-misses,swtlb/config=4/ true"""
        self.assertIn("2 of 4 hardware events", self.said)
        self.assertRegex(self.said, r"bits 0x100 are reserved on e500mc-pmu")
        self.assertRegex(self.said, r"bits 0x4 are reserved on e500mc\b(?!-)")

    def test_plan_chooses_the_pmu_that_the_kernel_would(self) -> None:
        """for events in cycles r42 dTLB-load-misses DTLB_MISS swtlb/config=4/; do
            xpmu plan $events | head -1
        done"""
        self.assertEqual([line.split(":")[0] for line in self.said.splitlines()],
                         ["e500mc-pmu", "e500mc-pmu", "e500mc", "e500mc", "e500mc"])

    def test_plan_notes_an_event_of_the_other_pmu(self) -> None:
        """xpmu plan cycles,dTLB-load-misses; xpmu plan cycles,iTLB-load-misses:u; xpmu plan r42"""
        self.assertEqual(re.findall(r"(\S+) goes to swtlb", self.said),
                         ["dTLB-load-misses", "iTLB-load-misses"])


@in_tier(Tier.ALL)
class TwoCpus(Batch):
    target = PPC32
    cpu = CPU
    options = {"append": EMULATE, "smp": 2, "parallel": True}

    def test_cpu_counts_after_it_has_been_offline(self) -> None:
        """set -e
        hotplug='for on in 0 1 0 1; do echo $on >/sys/devices/system/cpu/cpu1/online; done'
        perf record -q -a -e cycles -c 1000000 sh -ec "$hotplug"; sh -ec "$hotplug"
        perf stat -x, -C 1 -e '{cycles,instructions}' sleep 0.1 2>&1"""
        cycles, instructions = (int(line.split(",")[0]) for line in self.said.splitlines())
        self.assertGreater(cycles, 90 * CYCLES_PER_MS)
        self.assertAlmostEqual(cycles / instructions, 2, delta=0.001)


@in_tier(Tier.ALL)
class Choosing(unittest.TestCase):
    def boot(self, append: str = "", driver: str = "xpmu", **machine: str) -> tuple[list[str], str]:
        """The two tables, with the hardware's number of counters between; and the kernel's log."""
        target = replace(PPC32, machines={CPU: replace(PPC32.machine(CPU), **machine)})
        output, result = capture(Guest(target if machine else PPC32, CPU, command=WHO_DRIVES,
                                       driver=driver, timeout=60,
                                       append=f"{EMULATE} {append}"))
        self.assertEqual((result.fault, result.status), ("", 0), result.report())
        return output.split(), result.kernel_log

    def test_name_of_a_software_table_forces_only_swtlb(self) -> None:
        self.assertEqual(self.boot("xpmu.cpu=e500")[0], ["e500mc-pmu", "4", "e500"])

    def test_forced_table_keeps_the_hardwares_counters(self) -> None:
        self.assertEqual(self.boot("xpmu.cpu=e6500-pmu")[0], ["e6500-pmu", "4", "e500mc"])

    def test_unknown_name_lists_the_choices_of_both(self) -> None:
        tables, log = self.boot("xpmu.cpu=z80")
        self.assertEqual(tables, [])
        self.assertIn("is not one of: e500-pmu e500mc-pmu e6500-pmu\n", log)
        self.assertIn("is not one of: e500 e500mc mpc8xx\n", log)

    def test_disabled_it_leaves_the_pmu_to_the_stock_driver(self) -> None:
        tables, log = self.boot(driver="stock")
        self.assertEqual(tables, [])
        self.assertIn("e500 family performance monitor hardware support registered", log)

    def test_e5500(self) -> None:
        self.assertEqual(self.boot(qemu_cpu="e5500")[0], ["e500mc-pmu", "4", "e500mc"])

    def test_six_counters_pass_the_self_test(self) -> None:
        """This kernel does not boot on QEMU's e6500, so an e500mc gets that core's registers."""
        tables, log = self.boot("xpmu.emulate_pmrs=0x8040 xpmu.cpu=e6500-pmu")
        self.assertEqual(tables, ["e6500-pmu", "6", "e500mc"])
        self.assertIn("cpu: CPU 0 passed the self-test", log)

    def test_it_stands_aside_under_kvm(self) -> None:
        """Only the device tree says so. QEMU puts no initramfs into a given one: no init runs."""
        command = ["timeout", "60", *qemu.command(PPC32), "-machine", "ppce500", "-accel", "tcg",
                   "-cpu", "e500mc", "-nic", "none", "-display", "none", "-serial", "stdio",
                   "-kernel", kernel.images(PPC32) / PPC32.image,
                   "-append", f"console={PPC32.console} {EMULATE}"]
        with tempfile.TemporaryDirectory() as work:
            dtb = Path(work, "guest.dtb")
            run([*command, "-machine", f"dumpdtb={dtb}"])
            run(["fdtput", "--auto-path", "--type=s", dtb, "/hypervisor", "compatible",
                 "linux,kvm"])
            with subprocess.Popen([*command, "-dtb", dtb], stdin=subprocess.DEVNULL, text=True,
                                  stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as guest:
                log = "".join(takewhile(lambda line: "Kernel panic" not in line, guest.stdout))
                guest.terminate()

        self.assertRegex(log, "standing aside: KVM gives its guests no performance monitor "
                              "registers\n.*e500 family performance monitor hardware")
        self.assertIn("swtlb: table e500mc", log)

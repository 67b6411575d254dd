# SPDX-License-Identifier: GPL-2.0
"""Boots of x86 by kexec; and those that xpmu.boot_as= stages: after a crash, and under Xen."""
import re
import unittest

from rig import kernel
from rig.guest import Guest, capture, kernel_cost
from rig.suite import Tier, in_tier
from rig.targets import X86_64

CAPS = "/sys/bus/event_source/devices/cpu/caps"

# The second kernel gets a copy of this file system, and so runs this command too.
KEXEC = """
if [ -z "$SECOND" ]; then
    cd / && (find bin init command trust-entropy selftests usr; echo busybox dev proc sys tmp |
             tr ' ' '\\n') | cpio -o -H newc >/tmp/initrd 2>/dev/null
    kexec_busy {owner} /files/bzImage /tmp/initrd \\
        "$(sed s/xpmu.enable=0// /proc/cmdline) SECOND=1 xpmu.enable={enable}"
    exit 1
fi
echo second: $(cut -d' ' -f2 /sys/kernel/debug/xpmu_nmi) $(cat {caps}/counters 2>/dev/null)
counting_test >/tmp/log 2>&1 || cat /tmp/log
"""


class Kexec(unittest.TestCase):
    def kexec(self, cpu, owner, first, second):
        """Returns how many counters xpmu has in the second kernel, in a list, if it drives."""
        images = kernel.images(X86_64, flavour="debug" * (kernel_cost() > 1))
        command = KEXEC.format(owner=owner, enable=int(second == "xpmu"), caps=CAPS)
        output, result = capture(Guest(X86_64, cpu, command=command, driver=first, smp=2,
                                       files=(images / "bzImage",)))
        self.assertEqual((result.fault, result.status), ("", 0), output + result.report())
        self.assertEqual(re.findall("leaving .* alone|unknown reason|Broken|corrupted hw-PMU",
                                    result.kernel_log), [])
        self.assertRegex(output, r"second: 0( \d+)?\n$")
        return output.rpartition("second: 0")[2].split()

    @in_tier(Tier.CI)
    def test_next_kernel_finds_the_counters_idle(self):
        for cpu, counters in ("skylake", "7"), ("amd-zen", "6"):
            for owner in "cpus", "task":
                self.assertEqual(self.kexec(cpu, owner, "xpmu", "xpmu"), [counters])

    @in_tier(Tier.ALL)
    def test_from_and_to_the_stock_driver(self):
        for cpu, counters in ("skylake", "7"), ("amd-zen", "6"):
            self.assertEqual(self.kexec(cpu, "cpus", "stock", "stock"), [])
            self.assertEqual(self.kexec(cpu, "cpus", "stock", "xpmu"), [counters])
            self.assertEqual(self.kexec(cpu, "task", "xpmu", "stock"), [])


class Staged(unittest.TestCase):
    def boot(self, cpu, boot_as, command):
        output, result = capture(Guest(X86_64, cpu, command=command,
                                       append=f"xpmu.boot_as={boot_as}"))
        self.assertEqual((result.fault, result.status), ("", 0), output + result.report())
        return output, result.kernel_log

    def test_crashed_kernels_counters_are_taken_over(self):
        """The workload would take the lockup detector's counter past its overflow."""
        for cpu, counters in ("westmere", 7), ("amd-15h", 6), ("amd-zen", 6), ("amd-zen4", 6):
            output, log = self.boot(cpu, "kdump", f"workload; cat {CAPS}/counters; "
                                    "cut -d' ' -f2 /sys/kernel/debug/xpmu_nmi")
            self.assertEqual(output.split(), [str(counters), "0"])
            self.assertEqual(re.findall("leaving .* alone|unknown reason", log), [])

    def test_xen_pv_guest_is_left_to_stock(self):
        output, log = self.boot("westmere", "xen-pv", f"! test -e {CAPS}/xpmu_table && "
                                "perf stat -x, -e instructions true 2>&1")
        self.assertRegex(output, r"^\d{5,},,instructions")
        self.assertIn("xpmu: standing aside: Xen", log)

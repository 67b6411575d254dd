# SPDX-License-Identifier: GPL-2.0
"""A guest whose clock counts instructions repeats exactly, whatever the host does meanwhile."""
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from rig.guest import Guest, Pmu, boot
from rig.suite import Tier, in_tier
from rig.targets import ARMV7, PPC32, PPC64LE, X86_64

# The numbers are more than a pipe holds, and the last line puts the time into the kernel's log.
COMMAND = """set -e
perf stat -a -e cycles,instructions,dTLB-load-misses sh -c '
    for i in 1 2 3; do ls -R /sys/devices | md5sum & done
    for i in $(seq 30); do usleep 1000; done
    wait'
seq 15000 >/dev/console
echo the end >/dev/kmsg
"""
STALL_SECONDS = 3


def transcript(guest, stall):
    """The output and the kernel's log. The reader stalls when the numbers begin."""
    output = bytearray()

    def read(data):
        nonlocal stall
        output.extend(data)
        if stall and b"\n100\n" in output:
            time.sleep(stall)
            stall = 0

    result = boot(guest, read)
    return output.decode(), result


@in_tier(Tier.ALL)
class Repeats(unittest.TestCase):
    def assert_repeats(self, guest, counted=r"\d{5,} +cycles", stall=STALL_SECONDS):
        guest = replace(guest, command=COMMAND)
        # Side by side, the two also disturb each other.
        with ThreadPoolExecutor(2) as pool:
            runs = list(pool.map(transcript, [guest, guest], [0, stall]))

        for output, result in runs:
            self.assertEqual((result.fault, result.status), ("", 0), output[-2000:])
            self.assertRegex(output, counted)
            self.assertRegex(result.kernel_log, r"\[ +\d+\.\d{6}\] the end")
        first, second = ((output + result.kernel_log).splitlines() for output, result in runs)
        self.assertEqual([pair for pair in zip(first, second) if pair[0] != pair[1]][:5], [])
        self.assertEqual(len(first), len(second))

    def test_arm_with_qemus_own_pmu(self):
        self.assert_repeats(Guest(ARMV7, "cortex-a15", smp=2))

    def test_arm_with_the_model(self):
        self.assert_repeats(Guest(ARMV7, "cortex-a15", smp=4, pmu=Pmu()))

    def test_x86_with_one_cpu(self):
        self.assert_repeats(Guest(X86_64, "westmere"))

    def test_x86_with_two_cpus(self):
        self.assert_repeats(Guest(X86_64, "westmere", smp=2))

    def test_power(self):
        self.assert_repeats(Guest(PPC64LE, "power9", smp=2))

    def test_e500(self):
        """Its QEMU lacks the patch that makes a slow reader harmless; see TEST_PIPE_BYTES."""
        self.assert_repeats(Guest(PPC32, "e500mc"), counted=r"\d{3,} +dTLB-load-misses", stall=0)

# SPDX-License-Identifier: GPL-2.0
"""make run, demo and bench, as a user types them."""
import os
import pty
import subprocess
import tempfile
import unittest
from pathlib import Path

from rig.steps import TOP, environment
from rig.suite import Tier, in_tier

from .command import TIMEOUT

MAKE = ["make", "-s", "-C", TOP]


def make(*words):
    return subprocess.run(MAKE + list(words), env=environment(), stdin=subprocess.DEVNULL,
                          capture_output=True, text=True)


@in_tier(Tier.CI)
class Run(unittest.TestCase):
    def assert_fails(self, message, *words):
        done = make("run", *words)
        self.assertNotEqual(done.returncode, 0)
        self.assertIn(message, done.stderr)

    def test_prints_only_what_the_command_prints(self):
        done = make("run", "TARGET=armv7", "CMD=echo out; echo err >&2; printf no-newline")
        self.assertEqual((done.returncode, done.stdout), (0, "out\nerr\nno-newline"))

    def test_command_arrives_intact(self):
        line = r'''x='a  "b"'; printf '%s\n' "$x" $(echo c) `echo d` '$(error e)' \#f,% '$('  '''
        self.assertEqual(make("run", f"CMD={line}").stdout, 'a  "b"\nc\nd\n$(error e)\n#f,%\n$(\n')

    def test_options_reach_the_guest(self):
        with tempfile.TemporaryDirectory() as work:
            Path(work, "greet").write_text("#!/bin/sh\necho hello\n")
            Path(work, "other").touch()
            done = make("run", "CPU=cortex-a7", "SMP=2", "DRIVER=stock", "APPEND=a=1 b=2",
                        f"FILES={work}/greet {work}/other",
                        "CMD=greet; nproc; grep -o 'xpmu.*' /proc/cmdline; "
                        "grep -c c07 /proc/cpuinfo")
        self.assertEqual(done.stdout, "hello\n2\nxpmu.enable=0 a=1 b=2\n2\n")

    def test_threads_pair_the_cpus(self):
        siblings = "CMD=cat /sys/devices/system/cpu/cpu?/topology/thread_siblings_list | xargs"
        for words, wanted in [(["SMP=4", "THREADS=2"], "0-1 0-1 2-3 2-3\n"),
                              (["THREADS=2"], "0-1 0-1\n"), (["SMP=2"], "0 1\n")]:
            self.assertEqual(make("run", "TARGET=x86_64", siblings, *words).stdout, wanted)
        self.assert_fails("come in pairs", "TARGET=x86_64", "SMP=3", "THREADS=2")

    def test_own_device_tree_is_used(self):
        with tempfile.TemporaryDirectory() as work:
            dtb = Path(work, "my.dtb")
            dtb.write_bytes(bytes.fromhex(make("run", "CMD=xxd -p /sys/firmware/fdt").stdout))
            subprocess.run(["fdtput", "--type", "s", dtb, "/", "model", "my-board"], check=True)
            done = make("run", f"DTB={dtb}", "CMD=cat /sys/firmware/devicetree/base/model")
        self.assertEqual(done.stdout, "my-board\0")

    def test_plain_perf_record_and_report_work(self):
        done = make("run", "CMD=perf record workload && perf report")
        self.assertRegex(done.stdout, r"\n +7\d\.\d+% +workload +workload +\[.\] three_quarters")

    def test_runs_repeat(self):
        first, second = (make("run", "CMD=perf stat -e cycles ls /") for _ in range(2))
        self.assertRegex(first.stdout, r"\d{5,} +cycles")
        self.assertEqual(first.stdout, second.stdout)

    def test_background_job_does_not_hold_it_up(self):
        self.assertEqual(make("run", "CMD=yes >/dev/null &").returncode, 0)

    def test_fails_with_the_command(self):
        self.assert_fails("Error 7", "CMD=exit 7")

    def test_fails_on_a_timeout(self):
        self.assert_fails("timed out after 5 s", "TIMEOUT=5", "CMD=while :; do :; done")

    def test_fails_when_the_kernel_does(self):
        self.assert_fails("WARNING: staged", "CMD=echo 'WARNING: staged' >/dev/kmsg")
        self.assert_fails("warned", "CMD=echo 512 >/proc/sys/kernel/tainted")
        self.assert_fails("Kernel panic", "APPEND=rdinit=/bin/busybox", "CMD=true")

    def test_bad_options_are_named(self):
        for word, message in [("TARGET=vax", "unknown target 'vax'"), ("CPU=z80", "no CPU 'z80'"),
                              ("DRIVER=x", "unknown driver 'x'"), ("SMP=9", "1 to 4 CPUs"),
                              ("SMP=two", "not a number"), ("FILES=nil", "nil is not a file"),
                              ("DTB=nil", "nil is not a file"), ("KDIR=/", "has no xpmu"),
                              ("THREADS=3", "a core has 1 or 2"), ("THREADS=2", "one thread")]:
            self.assert_fails(message, word, "CMD=true")

    def test_bench_names_its_targets(self):
        self.assertIn("no benchmark for 'armv6'; there is for: armv7, ",
                      make("bench", "TARGET=armv6").stderr)

    @in_tier(Tier.ALL)
    def test_bench_prints_one_targets_table(self):
        done = make("bench", "TARGET=ppc32")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertRegex(done.stdout, r"\| e500mc +\| no event: data TLB refill +\| \d+ / \d+ ")
        self.assertNotIn("cortex-a15", done.stdout)

    def test_without_a_command_there_is_a_shell(self):
        terminal, guests_end = pty.openpty()
        with subprocess.Popen(["timeout", str(TIMEOUT), *MAKE, "run"], env=environment(),
                              stdin=guests_end, stdout=subprocess.PIPE) as guest:
            seen = b""
            while b"# " not in seen and (data := guest.stdout.read1()):
                seen += data
            os.write(terminal, b"echo $((6 * 7)); exit\n")
            seen += guest.stdout.read()
        os.close(terminal)
        os.close(guests_end)
        self.assertIn(b"42\r\n", seen)
        self.assertEqual(guest.returncode, 0)


class Demo(unittest.TestCase):
    def test_demo_shows_perf_on_xpmu(self):
        done = make("demo")
        self.assertEqual(done.returncode, 0, done.stderr)
        for shown in (r"xpmu: armv7_cortex_a15", r"\d{9} +rff", r"\d{9} +instructions",
                      r"7[3-6]\.\d+% .* three_quarters", r"r108: refused with EINVAL"):
            self.assertRegex(done.stdout, shown)

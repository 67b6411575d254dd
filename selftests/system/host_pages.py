# SPDX-License-Identifier: GPL-2.0
"""`xpmu pages` under the sanitizers: its usage, and `dirty` on this machine's own kernel."""
import json
import os
import re
import select
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from .builds import compiled, preloading, sanitized_xpmu
from .command import TIMEOUT, CommandTest
from .pages import OUTLIVE, PAGE, Checks, pages_in


def built(source):
    """Unlike the guests' programs, it is a PIE with shared libraries."""
    return compiled(source, "-fPIE", "-pie", "-pthread")


def page_user():
    return built("guest/page_user.c")


def page_load():
    return built("guest/page_load.c")


def status_of(pid, key):
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(line.split()[1] for line in lines if line.startswith(f"{key}:"))


class Usage(CommandTest):
    def test_mistakes(self):
        for arguments, words in [
                ("", "say which pages"), ("-- true", "say which pages"),
                ("dirtz -- true", "did you mean 'dirty'"), ("dirty", "give --pid, or a command"),
                ("dirty --", "give --pid, or a command"), ("dirty --pid 1 -- true", "not both"),
                ("dirty --pid 0", "--pid takes a whole number"),
                ("dirty --pid 2147483647", "there is no running process 2147483647"),
                ("dirty --delay -1 -- true", "not '-1'"), ("dirty --delay 1s -- true", "not '1s'"),
                ("dirty --duration 0 -- true", "from 1 to"), ("dirty --duration", "needs a value"),
                ("dirty --period 9 -- true", "only for hot"),
                ("dirty --jsno -- true", "did you mean '--json'"),
                ("dirty --method idle -- true", "are write-protect and soft-dirty, not 'idle'")]:
            with self.subTest(arguments):
                done = self.xpmu("pages", *arguments.split(), status=2)
                self.assertIn(words, done.stderr)
                self.assertEqual(done.stdout, "")


class Dirty(Checks, CommandTest):
    def setUp(self):
        done = self.xpmu("pages", "dirty", "--", "true", status=None)
        if "cannot find dirty pages here" in done.stderr:
            self.skipTest(done.stderr)
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def dirty(self, *arguments, status=0):
        done = self.xpmu("pages", "dirty", "--json", *arguments, status=status)
        self.said, self.status = done.stdout, done.returncode

    def start(self, *command):
        process = subprocess.Popen(command, cwd=self.folder, text=True, stdin=subprocess.PIPE,
                                   stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def wait_until(self, condition):
        deadline = time.monotonic() + TIMEOUT
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)

    def paused(self, program):
        process = self.start(page_user(), program, "signal")
        self.wait_until((self.folder / "ready").exists)
        # Until it sleeps, it may still have that file open.
        self.wait_until(lambda: status_of(process.pid, "State") == "S")
        return process

    def watch(self, pid):
        watcher = self.start(sanitized_xpmu(), "pages", "dirty", "--json",
                             "--pid", str(pid))
        self.assertRegex(watcher.stderr.readline(), f"^xpmu: watching process {pid} ")
        return watcher

    def wait_for(self, *processes):
        self.said = "".join(process.communicate(timeout=TIMEOUT)[0] for process in processes)

    def dirty_under(self, prefix, *command):
        done = subprocess.run([*prefix, sanitized_xpmu(), "pages", "dirty",
                               "--json", "--", *command], capture_output=True, text=True,
                              timeout=TIMEOUT)
        self.said, self.status = done.stdout + done.stderr, done.returncode

    def assert_all_workers(self):
        base, count = re.search(r"^@ \d+ workers (\S+) (\d+)$", self.said, re.M).groups()
        written = {int(base, 16) + page * PAGE for page in range(int(count))}
        self.assert_missed()
        self.assertEqual(written - pages_in(one for mapping in self.mappings()
                                            for one in mapping["ranges"]), set())

    def test_kernel_that_has_only_the_text_of_maps(self):
        self.dirty_under([built("system/no-area-query.c")], page_user(), "everything")
        self.assert_everything()

    def test_buffer_that_grows_is_one_mapping(self):
        for program, stride in ("grow", 1), ("grow-sparsely", 2), ("grow-file", 1):
            with self.subTest(program):
                self.dirty("--", page_load(), program, "4096")
                self.assert_missed()
                buffer = max(self.mappings(), key=lambda mapping: mapping["pages"])
                size = int(buffer["end"], 16) - int(buffer["start"], 16)
                # realloc() adds a page for its header, and copies the first 32 out of the heap.
                self.assertIn(buffer["pages"] - 4096, range(2 + 32 - 32 // stride))
                self.assertEqual(size, (4096 * stride + 1) * PAGE)
                self.assertLess(len(self.mappings()), 20)

    def test_what_is_mapped_again_counts_once(self):
        self.dirty("--", sys.executable, "-Ic", """if True:
            import mmap
            for page in range(50):
                with mmap.mmap(-1, 777 * 4096, mmap.MAP_PRIVATE) as memory:
                    memory.resize(999 * 4096)
                    memory[0] = memory[page * 4096] = 1""")
        self.assertEqual([one["pages"] for one in self.mappings()
                          if int(one["end"], 16) - int(one["start"], 16) == 999 * PAGE], [50])

    def test_buffers_that_grow_from_one_address_count_once(self):
        self.dirty("--", sys.executable, "-Ic", """if True:
            import mmap
            for extra in range(50):
                with mmap.mmap(-1, 777 * 4096, mmap.MAP_PRIVATE) as memory:
                    # It moves down, and then grows into the place that it has left.
                    memory.resize(5000 * 4096)
                    memory.resize((5001 + extra) * 4096)
                    memory[:777 * 4096:4096] = bytes(777)""")
        self.assertEqual([one["pages"] for one in self.mappings() if one["pages"] >= 777], [777])

    def test_many_threads(self):
        for program in "threads", "threads-shuffled", "threads-killed":
            with self.subTest(program):
                self.dirty("--", page_load(), program, "500")
                self.assert_all_workers()

    def test_attaching_to_many_threads(self):
        process = self.start(page_load(), "threads", "500", "wait")
        self.wait_until((self.folder / "ready").exists)
        self.dirty("--pid", str(process.pid), "--duration", "10")
        self.assert_missed()
        self.assertEqual({status_of(thread, "TracerPid")
                          for thread in os.listdir(f"/proc/{process.pid}/task")}, {"0"})

        watcher = self.watch(process.pid)
        process.send_signal(signal.SIGUSR1)
        self.wait_for(process, watcher)
        self.assert_all_workers()

    def test_each_shortage_of_descriptors_is_named(self):
        verdicts = []
        for limit in [*range(5, 18), 40]:
            with self.subTest(limit):
                self.dirty_under(["prlimit", f"--nofile={limit}"], page_load(), "children", "8")
                self.assertNotIn("run as root", self.said)
                if self.status:
                    self.assertRegex(self.said, f"^xpmu: out of file descriptors: .* is {limit};")
                    verdicts.append("refused")
                else:
                    verdicts += [one["kind"] for one in self.report["missed"]] or ["complete"]
        self.assertEqual(list(dict.fromkeys(verdicts)), ["refused", "descriptors", "complete"])

    def test_symbols_while_descriptors_are_scarce(self):
        self.dirty_under(["prlimit", "--nofile=16"], page_user(), "everything")
        self.assert_everything()

    def test_soft_limit_on_descriptors_binds_only_the_command(self):
        self.dirty_under(["prlimit", "--nofile=6:100"], "sh", "-c",
                         f"ulimit -n; {page_load()} children 20")
        self.assert_missed()
        self.assertRegex(self.said, r"^6\n")

    def test_position_independent_program(self):
        self.dirty("--", page_user(), "everything")
        self.assert_everything()

    def test_threads_that_really_run_at_once(self):
        for _ in range(5):
            self.dirty("--", page_user(), "churn")
            self.assert_exact(3)

    def test_stripped_program_with_an_odd_name(self):
        program = os.fsencode(self.folder) + b"/odd \xff\x1b name"
        subprocess.run(["strip", "-o", program, page_user()], check=True)
        self.dirty("--", program, "many")
        self.assert_exact(2)
        self.assertEqual(self.report["processes"][0]["command"], "odd ?\x1b name")

    def test_text(self):
        said = self.xpmu("pages", "dirty", "--", page_user(), "many").stdout
        self.assertRegex(said, r"\ndirty: \d+ pages \(16\.\d+ MiB\) in \d+ ms, by .*\n"
                               r"This report is complete\.\n\nProcess \d+ \(page_user\): ")
        self.assertIn(f"\n      40000000     4096     4096  {'#' * 32}  rw-p [anon]\n", said)

    def test_command_is_as_it_would_be(self):
        script = "cat; ls /proc/self/fd; grep -E '^Sig(Blk|Ign)' /proc/self/status; ulimit -n; " \
                 "trap 'echo caught' USR1; kill -USR1 $$; exit 3"
        report = self.folder / "report"
        report.write_text("an older and longer report" * 10000)
        plain, watched = (subprocess.run([*prefix, "sh", "-c", script], input="in\n", text=True,
                                         capture_output=True, timeout=TIMEOUT)
                          for prefix in ([], [sanitized_xpmu(), "pages", "dirty",
                                              "-j", "-o", report, "--"]))
        self.assertEqual((watched.stdout, watched.stderr, watched.returncode),
                         (plain.stdout, "", 1))
        self.assertEqual(json.loads(report.read_text())["exit_status"], 3)

    def test_command_that_cannot_run(self):
        self.assertEqual(self.xpmu("pages", "dirty", "--", "no-such-program", status=2).stderr,
                         "xpmu: cannot run no-such-program: No such file or directory\n")

    def test_output_that_cannot_be_written(self):
        done = self.xpmu("pages", "dirty", "-o", self.folder, "--", "echo", "ran", status=2)
        self.assertEqual((done.stdout, "Is a directory" in done.stderr), ("", True))

    def test_command_ends_before_the_interval(self):
        self.dirty("--delay", str(1000 * TIMEOUT), "--", "true")
        self.assert_missed("no-interval")

    def test_command_outlasts_the_interval(self):
        watcher = self.start(sanitized_xpmu(), "pages", "dirty", "--json",
                             "--duration", "100", "--", page_user(), "many", "input")
        self.wait_until(lambda: select.select([watcher.stdout], [], [], 0)[0])
        report = watcher.stdout.readline()
        rest, errors = watcher.communicate("go on", timeout=TIMEOUT)
        self.said = report + rest
        self.assertEqual((watcher.returncode, errors), (0, ""))
        self.assertNotIn("exit_status", self.report)
        self.assertRegex(self.said, r'^\{"mode".*\n@ \d+ many \S+ w{4096}\n')

    def test_child_that_outlives_the_command(self):
        self.dirty("--", "sh", "-c", OUTLIVE + f"{page_user()} many) & exit 3", status=1)
        self.assert_exact(2, status=1)
        self.assertEqual(self.report["exit_status"], 3)

    def test_child_that_outlives_a_running_process(self):
        process = self.start("sh", "-c", f"read line; {OUTLIVE} {page_user()} many) &")
        watcher = self.watch(process.pid)
        print(file=process.stdin, flush=True)
        process.wait(timeout=TIMEOUT)
        self.wait_for(process, watcher)
        self.status = watcher.returncode
        self.assert_exact(2)

    def test_interrupt_while_a_child_outlives_the_command(self):
        watcher = self.start(sanitized_xpmu(), "pages", "dirty", "--json", "--",
                             "sh", "-c", "exec 3<&0; cat <&3 &")
        self.assertRegex(watcher.stderr.readline(), "has ended; watching its children .* Ctrl-C")
        watcher.send_signal(signal.SIGINT)
        self.said = watcher.stdout.readline()
        self.assert_missed("outlived")
        self.assertEqual((watcher.communicate("alive", timeout=TIMEOUT)[0], watcher.returncode),
                         ("alive", 0))

    def test_interrupt_that_ends_the_children_too(self):
        """xpmu gives them a second, which its clock here never reaches."""
        child = "trap 'sleep 0.1; exit' INT; echo $$; read line"
        watcher = self.start("env", "--default-signal=INT", "setsid",
                             "env", *preloading("system/stop-clock.c"),
                             sanitized_xpmu(), "pages", "dirty", "--json", "--",
                             "sh", "-c", 'exec 3<&0; env --default-signal sh -c "$0" <&3 & wait',
                             child)
        # The shell would miss a signal that came just before its read().
        pid = int(watcher.stdout.readline())
        self.wait_until(lambda: status_of(pid, "State") == "S")
        os.killpg(watcher.pid, signal.SIGINT)
        watcher.wait(timeout=TIMEOUT)
        self.said = watcher.stdout.readline()
        self.assert_missed()

    def test_child_of_an_earlier_program_is_not_waited_for(self):
        watcher = self.start("sh", "-c", 'exec 3<&0; cat <&3 & exec "$0" pages dirty -j -- true',
                             sanitized_xpmu())
        self.assertEqual(watcher.wait(timeout=TIMEOUT), 0)
        self.said = watcher.stdout.readline()
        self.assert_missed()

    def test_interrupt_leaves_the_process_unharmed(self):
        process = self.paused("everything")
        descriptors = os.listdir(f"/proc/{process.pid}/fd")
        watcher = self.watch(process.pid)
        self.assertRegex(self.xpmu("pages", "dirty", "--pid", str(process.pid), status=2).stderr,
                         f"process {watcher.pid} is tracing it")
        watcher.send_signal(signal.SIGINT)
        self.assertTrue(json.loads(watcher.communicate(timeout=TIMEOUT)[0])["complete"])
        self.assertEqual((watcher.returncode, status_of(process.pid, "TracerPid")), (0, "0"))
        self.assertEqual(os.listdir(f"/proc/{process.pid}/fd"), descriptors)

        process.send_signal(signal.SIGUSR1)
        self.assertIn("page_user: done", process.communicate(timeout=TIMEOUT)[0])
        self.assertEqual(process.returncode, 0)

    def test_stopped_process_stays_so_and_can_go_on(self):
        process = self.paused("many")
        process.send_signal(signal.SIGSTOP)
        self.wait_until(lambda: status_of(process.pid, "State") == "T")
        self.dirty("--pid", str(process.pid), "--duration", "10")
        self.wait_until(lambda: status_of(process.pid, "State") == "T")

        watcher = self.watch(process.pid)
        process.send_signal(signal.SIGUSR1)
        process.send_signal(signal.SIGCONT)
        self.wait_for(process, watcher)
        self.status = process.returncode
        self.assert_exact(2)

    def test_attaching_again_and_again_to_a_busy_process(self):
        process = self.start(sys.executable, "-c", """if True:
            import os, select, signal, sys, threading
            signal.signal(signal.SIGALRM, lambda *_: None)
            signal.setitimer(signal.ITIMER_REAL, 0.001, 0.001)
            print(flush=True)
            while not select.select([sys.stdin], [], [], 0)[0]:
                thread = threading.Thread(target=bytearray, args=[1 << 20])
                thread.start()
                assert os.system("exit 1") == 256
                thread.join()
            signal.setitimer(signal.ITIMER_REAL, 0)""")
        process.stdout.readline()
        for _ in range(10):
            self.dirty("--pid", str(process.pid), "--duration", "20")
            self.assert_missed()
        self.assertEqual((process.communicate(timeout=TIMEOUT)[1], process.returncode), ("", 0))

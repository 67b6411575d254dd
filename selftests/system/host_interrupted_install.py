# SPDX-License-Identifier: GPL-2.0
"""The installer, cut short after each change that it makes to a tree.

Every step is tried, so the tree and the two releases of xpmu are made up, and tiny.
"""
import contextlib
import itertools
import os
import select
import shutil
import signal
import socket
import subprocess
import tempfile
import unittest
from pathlib import Path

from rig.steps import environment, run

from .builds import compiled
from .small_tree import contents, empty_release

INPUTS = ["scripts/install-kernel.sh"]

DRIVER = "drivers/perf/xpmu"
SCRATCH = "drivers/perf/xpmu-unfinished"
INSTALL, UNINSTALL = [], ["--undo"]


def hook(line, *files):
    return "".join(f"diff --git a/{file} b/{file}\n--- a/{file}\n+++ b/{file}\n"
                   f"@@ -1,2 +1,3 @@\n top\n+{line}\n bottom\n" for file in files)


LINUX = {"Makefile": "VERSION = 6\nPATCHLEVEL = 12\nSUBLEVEL = 112\n",
         "drivers/perf/Makefile": "top\nbottom\n",
         "arch/one.c": "top\nbottom\n", "arch/two.c": "top\nbottom\n",
         "tools/testing/selftests/Makefile": ""}
OLD = {"core/kept.c": "old", "core/dropped.c": "old", "selftests/in-tree/run": "old",
       "patches/1.patch": hook("old", "arch/one.c", "drivers/perf/Makefile")}
NEW = {"core/kept.c": "new", "core/added.c": "new", "selftests/in-tree/run": "new",
       "patches/1.patch": hook("new", "arch/one.c", "drivers/perf/Makefile"),
       "patches/2.patch": hook("new", "arch/two.c")}

# One that xpmu never touches, and two whose names it takes
USERS = {f"{DRIVER}/core/mine.c": "my table", f"{DRIVER}/core/added.c": "my namesake",
         "tools/testing/selftests/xpmu/run": "my test"}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def state_of(tree):
    """In the installer's own folder only the journal is read again, and it has time stamps."""
    return {name: name.startswith(SCRATCH) or entry for name, entry in contents(tree).items()
            if not name.startswith(f"{SCRATCH}/") or name == f"{SCRATCH}/journal.tar"}


def without_suffix(state):
    """A file of the user's is as safe under its own name as when it has been moved aside."""
    return {name.removesuffix(".edited"): entry for name, entry in state.items()}


class Interrupted(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        self.work = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.serial = itertools.count()
        self.pause = compiled("system/pause.c", "-shared", "-fPIC")
        self.old, self.new = self.release("old", OLD), self.release("new", NEW)
        self.tree = self.work / "linux"
        write(self.tree, LINUX)

    def release(self, name, files):
        installer = empty_release(self.work / name)
        write(self.work / name, files)
        return installer

    def copy(self, tree):
        return shutil.copytree(tree, self.work / f"linux-{next(self.serial)}")

    def after(self, tree, *commands):
        """The state of a copy of the tree, once these have run in it."""
        tree = self.copy(tree)
        for command in commands:
            run([*command, tree])
        return state_of(tree)

    def steps(self, command, tree):
        """Run the command, and yield its process, paused, each time that the tree has changed."""
        last, path = state_of(tree), self.work / f"socket-{next(self.serial)}"
        listener = socket.create_server(str(path), family=socket.AF_UNIX)
        # A test that runs in the background would hand down a SIGINT that is ignored.
        with subprocess.Popen(["env", "--default-signal=INT", f"LD_PRELOAD={self.pause}",
                               f"PAUSE_SOCKET={path}", f"TMPDIR={self.work}", *command, tree],
                              env=environment(), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                              start_new_session=True) as process, listener:
            # It prints nothing there, so its standard output becomes readable when it ends.
            while listener in select.select([listener, process.stdout], [], [])[0]:
                with listener.accept()[0]:
                    if (state := state_of(tree)) != last:
                        yield process
                    last = state

    def killed(self, command):
        """The tree as SIGKILL leaves it at each step, which is just as it is then."""
        tree = self.copy(self.tree)
        return [self.copy(tree) for _ in self.steps(command, tree)]

    def interrupted(self, command, step):
        """The tree as Ctrl-C leaves it at this step, once all handlers have run."""
        tree = self.copy(self.tree)
        with contextlib.closing(self.steps(command, tree)) as steps:
            process = next(itertools.islice(steps, step, None))
            os.killpg(process.pid, signal.SIGINT)
        self.assertNotEqual(process.returncode, 0)
        return tree

    def assert_repairable(self, command, least_steps):
        repairs = [[self.new, *INSTALL], [self.new, *UNINSTALL]]
        installed = self.after(self.tree, repairs[0])
        removed = without_suffix(self.after(self.tree, *repairs))
        self.assertLessEqual({text.encode() for text in USERS.values()},
                             {text for _, text in removed.values()})

        trees, seen = self.killed(command), []
        self.assertGreaterEqual(len(trees), least_steps)
        for tree in trees + [self.interrupted(command, step) for step in range(len(trees))]:
            if (state := state_of(tree)) not in seen:
                seen.append(state)
                self.assertEqual(self.after(tree, repairs[0]), installed, state)
                self.assertEqual(without_suffix(self.after(tree, repairs[1])), removed, state)

    def test_install(self):
        write(self.tree, USERS)
        self.assert_repairable([self.new, *INSTALL], 20)

    def test_upgrade(self):
        run([self.old, self.tree])
        write(self.tree, USERS | {f"{DRIVER}/Kconfig": "my edit"})
        self.assert_repairable([self.new, *INSTALL], 15)

    def test_uninstall(self):
        # The tree has had the second hook all along, and must keep it.
        write(self.tree, {"arch/two.c": "top\nnew\nbottom\n"})
        run([self.new, self.tree])
        write(self.tree, USERS)
        self.assert_repairable([self.new, *UNINSTALL], 15)

    def test_upgrade_of_a_hook_that_the_tree_had_leaves_it_whole(self):
        hooked = ["arch/one.c", "drivers/perf/Makefile"]
        write(self.tree, dict.fromkeys(hooked, "top\nold\nbottom\n"))
        run([self.old, self.tree])
        mixed = next(tree for tree in self.killed([self.new])
                     if len({(tree / file).read_text() for file in hooked}) == 2)
        state = self.after(mixed, [self.new, *UNINSTALL])
        self.assertEqual([state[file][1] for file in hooked], [b"top\nnew\nbottom\n"] * 2)

    def test_edits_since_and_a_second_interruption_lose_nothing(self):
        def stop_once(command, has_happened):
            with contextlib.closing(self.steps(command, self.tree)) as steps:
                os.killpg(next(process for process in steps if has_happened()).pid, signal.SIGKILL)

        def text(file):
            return (self.tree / file).read_text()

        pristine = state_of(self.tree)
        stop_once([self.old], lambda: "old" in text("arch/one.c"))
        edits = {"arch/one.c": text("arch/one.c") + "mine\n", f"{DRIVER}/core/kept.c": "my edit"}
        write(self.tree, edits)
        stop_once([self.new], lambda: "new" in text("arch/one.c"))
        self.assertIn("was cut short", run([self.old, *UNINSTALL, self.tree]))

        self.assertEqual({name: entry[1] for name, entry in state_of(self.tree).items()
                          if entry[1] is not False and entry != pristine.get(name)},
                         {"arch/one.c": b"top\nbottom\nmine\n",
                          f"{DRIVER}/core/kept.c.edited": b"my edit"})

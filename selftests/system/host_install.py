# SPDX-License-Identifier: GPL-2.0
"""make install-kernel, on a tree of just the files that it needs."""
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from rig import kernel
from rig.steps import TOP, environment, run

FILES = ["Makefile", "drivers/perf/Kconfig", "drivers/perf/Makefile", "include/linux/cpuhotplug.h",
         "arch/powerpc/perf/core-book3s.c", "arch/x86/events/core.c", "arch/x86/events/amd/core.c"]


class InstallKernel(unittest.TestCase):
    @classmethod
    def pristine(cls):
        if not hasattr(cls, "unpacked"):
            cls.unpacked = tempfile.TemporaryDirectory()
            run(["tar", "-xf", kernel.TARBALL, "-C", cls.unpacked.name, "--strip-components=1",
                 "--occurrence", *(f"linux-source-6.12/{file}" for file in FILES)])
        return cls.unpacked.name

    def setUp(self):
        work = self.enterContext(tempfile.TemporaryDirectory())
        self.tree = shutil.copytree(self.pristine(), Path(work, "my linux"))

    def install(self):
        return subprocess.run(["make", "-s", "-C", TOP, "install-kernel", f"KDIR={self.tree}"],
                              env=environment(), capture_output=True, text=True)

    def snapshot(self):
        return {file: (file.read_bytes(), file.stat().st_mtime_ns)
                for file in self.tree.rglob("*") if file.is_file()}

    def edit(self, name, old, new):
        (self.tree / name).write_text((self.tree / name).read_text().replace(old, new))

    def assert_refused(self, message):
        before = self.snapshot()
        done = self.install()
        self.assertNotEqual(done.returncode, 0)
        self.assertIn(message, done.stderr)
        self.assertEqual(self.snapshot(), before)

    def test_second_install_changes_nothing(self):
        self.assertEqual(self.install().returncode, 0)
        self.assertEqual((self.tree / "drivers/perf/Makefile").read_text().count("xpmu/"), 1)
        self.assertTrue((self.tree / "drivers/perf/xpmu/events/arm/cortex-a8.c").exists())
        before = self.snapshot()
        self.assertEqual(self.install().returncode, 0)
        self.assertEqual(self.snapshot(), before)

    def test_upgrade_drops_old_files_and_keeps_the_users(self):
        self.install()
        xpmu = self.tree / "drivers/perf/xpmu"
        mine, built, old = xpmu / "events/arm/mine.c", xpmu / "core/map.o", xpmu / "core/old.c"
        for file in (mine, built, old):
            file.touch()
        with open(xpmu / "installed-files", "a") as listing:
            print("core/old.c", file=listing)

        self.assertEqual(self.install().returncode, 0)
        self.assertEqual([mine.exists(), built.exists(), old.exists()], [True, True, False])

    def test_reverted_hooks_are_applied_again(self):
        self.install()
        shutil.copytree(self.pristine(), self.tree, dirs_exist_ok=True)
        self.assertEqual(self.install().returncode, 0)
        self.assertEqual((self.tree / "drivers/perf/Makefile").read_text().count("xpmu/"), 1)

    def test_other_version_is_refused(self):
        self.edit("Makefile", "PATCHLEVEL = 12", "PATCHLEVEL = 6")
        self.assert_refused("is Linux 6.6; xpmu needs 6.12")

    def test_hook_that_does_not_apply_changes_nothing(self):
        self.edit("include/linux/cpuhotplug.h", "PERF_RISCV_STARTING", "SOMETHING_ELSE")
        self.assert_refused("0002-cpu-hotplug-Add-a-starting-state-for-xpmu.patch does not apply")

    def test_other_folder_is_refused(self):
        (self.tree / "Makefile").unlink()
        self.assert_refused("is not a Linux source tree")

    def test_hooks_apply_with_git_am(self):
        git = ["git", "-C", self.tree, "-c", "user.name=xpmu", "-c", "user.email=xpmu@localhost"]
        for words in (["init"], ["add", "."], ["commit", "-m", "base"],
                      ["am", *sorted(TOP.glob("patches/*.patch"))]):
            run(git + words)
        self.assertEqual(self.install().returncode, 0)
        states = (self.tree / "include/linux/cpuhotplug.h").read_text()
        self.assertEqual(states.count("XPMU_STARTING"), 1)

# SPDX-License-Identifier: GPL-2.0
"""make install-kernel and uninstall-kernel, on a tree of just the files that they need."""
import functools
import re
import shutil
import subprocess
import tempfile
import unittest
from multiprocessing.util import Finalize
from pathlib import Path

from rig import kernel
from rig.steps import TOP, environment, run

from . import small_tree

INPUTS = ["kernel", "Makefile", "docs/kernel-tree.md", "scripts/install-kernel.sh",
          "selftests/guest", "selftests/in-tree", "tools/*.mk", "tools/lib"]


@functools.cache
def installed():
    """A temporary folder with a tree that has xpmu installed, for tests to copy."""
    work = tempfile.TemporaryDirectory()
    # A suite's process runs these as it ends, and nothing from atexit.
    Finalize(work, work.cleanup, exitpriority=0)
    run([kernel.INSTALLER, small_tree.copy_to(work.name)])
    return work


class TreeTest(unittest.TestCase):
    def setUp(self):
        work = self.enterContext(tempfile.TemporaryDirectory())
        self.tree = small_tree.copy_to(Path(work, "my linux"))

    def install(self, goal="install-kernel"):
        return subprocess.run(["make", "-s", "-C", TOP, goal, f"KDIR={self.tree}"],
                              env=environment(), capture_output=True, text=True)

    def uninstall(self):
        done = self.install("uninstall-kernel")
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stderr

    def contents(self):
        return small_tree.contents(self.tree)


class InstallKernel(TreeTest):
    def start_installed(self):
        shutil.copytree(installed().name, self.tree, dirs_exist_ok=True)

    def snapshot(self):
        return {file: (file.read_bytes(), file.stat().st_mtime_ns)
                for file in self.tree.rglob("*") if file.is_file()}

    def edit(self, name, old, new):
        (self.tree / name).write_text((self.tree / name).read_text().replace(old, new))

    def git(self, *words):
        run(["git", "-C", self.tree, "-c", "user.name=xpmu", "-c", "user.email=xpmu@localhost",
             *words])

    def commit(self):
        for words in ["init"], ["add", "."], ["commit", "-m", "all"]:
            self.git(*words)

    def assert_refused(self, message, goal="install-kernel"):
        before = self.snapshot()
        done = self.install(goal)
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
        self.start_installed()
        xpmu = self.tree / "drivers/perf/xpmu"
        mine, built, old = xpmu / "events/arm/mine.c", xpmu / "core/map.o", xpmu / "core/old.c"
        for file in (mine, built, old):
            file.touch()
        with open(xpmu / "installed-files", "a") as listing:
            print("core/old.c", file=listing)

        self.assertEqual(self.install().returncode, 0)
        self.assertEqual([mine.exists(), built.exists(), old.exists()], [True, True, False])

    def test_reverted_hooks_are_applied_again(self):
        self.start_installed()
        small_tree.copy_to(self.tree)
        self.assertEqual(self.install().returncode, 0)
        self.assertEqual((self.tree / "drivers/perf/Makefile").read_text().count("xpmu/"), 1)

    def test_other_version_is_refused(self):
        self.edit("Makefile", "PATCHLEVEL = 12", "PATCHLEVEL = 6")
        self.assert_refused("is Linux 6.6; xpmu needs 6.12")

    def test_early_point_release_is_refused(self):
        self.edit("Makefile", "SUBLEVEL = ", "SUBLEVEL = 111\nWAS = ")
        self.assert_refused("is Linux 6.12.111; xpmu needs 6.12.112 or later")

    def test_hook_that_does_not_apply_changes_nothing(self):
        self.edit("include/linux/cpuhotplug.h", "PERF_RISCV_STARTING", "SOMETHING_ELSE")
        self.assert_refused("0002-cpu-hotplug-Add-a-starting-state-for-xpmu.patch does not apply")

    def test_other_folder_is_refused(self):
        (self.tree / "Makefile").unlink()
        self.assert_refused("is not a Linux source tree")

    def test_hooks_apply_with_git_am(self):
        self.commit()
        self.git("am", *sorted(TOP.glob("patches/*.patch")))
        before = self.contents()
        self.assertEqual(self.install().returncode, 0)
        states = (self.tree / "include/linux/cpuhotplug.h").read_text()
        self.assertEqual(states.count("XPMU_STARTING"), 1)
        self.assertEqual(self.install().returncode, 0)
        self.assertIn("stays: the tree had it before", self.uninstall())
        self.assertEqual(self.contents(), before)

    def test_commit_has_all_that_an_uninstall_needs(self):
        # The lines of the kernel's that bear on it
        (self.tree / ".gitignore").write_text(".*\n*.patch\npatches\n!.gitignore\n")
        before = self.contents()
        self.start_installed()
        self.commit()
        self.git("clean", "-dfx")
        self.assertEqual(self.uninstall(), "")
        self.assertEqual(self.contents(), before)

    def test_lost_record_of_the_hooks(self):
        before = self.contents()
        self.start_installed()
        shutil.rmtree(self.tree / "drivers/perf/xpmu/patches")
        self.assert_refused("Build-xpmu.patch is gone; install again first", "uninstall-kernel")
        self.install()
        self.assertEqual(self.uninstall(), "")
        self.assertEqual(self.contents(), before)

    def test_uninstall_restores_every_byte(self):
        # With the hooks at other lines than their patches say
        for file in kernel.hooked_files():
            (self.tree / file).write_text("\n\n" + (self.tree / file).read_text())
        before = self.contents()
        self.install()
        self.install()
        for built in "core/map.o", "core/.map.o.cmd", "built-in.a", "modules.order":
            (self.tree / "drivers/perf/xpmu" / built).touch()
        self.assertEqual(self.uninstall(), "")
        self.assertEqual(self.contents(), before)
        self.assertIn("has no xpmu to take out", self.uninstall())

    def test_uninstall_keeps_the_users_work(self):
        before = self.contents()
        self.start_installed()
        xpmu = self.tree / "drivers/perf/xpmu"
        (xpmu / "events/arm/mine.c").touch()
        self.edit("drivers/perf/xpmu/events/arm/cortex-a8.c", "TRM", "manual")
        self.edit("drivers/perf/Makefile", "# SPDX", "# Mine\n# SPDX")

        self.assertRegex(self.uninstall(), r"mine\.c stays: it is yours")
        self.assertEqual({file.name for file in xpmu.rglob("*") if file.is_file()},
                         {"mine.c", "cortex-a8.c"})
        self.assertEqual((self.tree / "drivers/perf/Makefile").read_bytes(),
                         b"# Mine\n" + before["drivers/perf/Makefile"][1])

    def test_upgrade_saves_an_edited_file(self):
        self.start_installed()
        self.edit("drivers/perf/xpmu/Kconfig", "If unsure", "If in doubt")
        self.assertIn("are now in Kconfig.edited", self.install().stderr)
        xpmu = self.tree / "drivers/perf/xpmu"
        self.assertIn("If in doubt", (xpmu / "Kconfig.edited").read_text())
        self.assertEqual((xpmu / "Kconfig").read_text(), (TOP / "Kconfig").read_text())

    def test_users_table_is_saved_when_ours_takes_its_name(self):
        table = self.tree / "drivers/perf/xpmu/events/arm/cortex-a5.c"
        table.parent.mkdir(parents=True)
        table.write_text("mine")
        self.assertIn("are now in cortex-a5.c.edited", self.install().stderr)
        self.assertEqual(table.with_suffix(".c.edited").read_text(), "mine")
        self.assertEqual(table.read_text(), (TOP / "events/arm/cortex-a5.c").read_text())

    def test_users_file_among_the_selftests_is_saved_too(self):
        script = self.tree / "tools/testing/selftests/xpmu/xpmu.sh"
        script.parent.mkdir()
        script.write_text("mine")
        self.assertIn("are now in xpmu.sh.edited", self.install().stderr)
        self.assertEqual(script.with_suffix(".sh.edited").read_text(), "mine")

    def test_hook_that_is_in_only_some_of_its_files_is_completed(self):
        before = self.contents()
        self.edit("drivers/perf/Makefile", "arm_xscale_pmu.o\n",
                  "arm_xscale_pmu.o\nobj-$(CONFIG_XPMU) += xpmu/\n")
        self.assertEqual(self.install().returncode, 0)
        for file in "Makefile", "Kconfig":
            self.assertEqual((self.tree / "drivers/perf" / file).read_text().count("xpmu/"), 1)
        self.assertEqual(self.uninstall(), "")
        self.assertEqual(self.contents(), before)

    def test_uninstall_with_an_edited_hook_changes_nothing(self):
        self.start_installed()
        self.edit("drivers/perf/Makefile", "xpmu/", "xpmu/ mine/")
        self.assert_refused("0001-drivers-perf-Build-xpmu.patch have been edited",
                            "uninstall-kernel")

    def test_every_option_that_asks_has_a_help_text(self):
        entries = re.split(r"^config ", (TOP / "Kconfig").read_text(), flags=re.M)
        asking = [entry for entry in entries if re.search(r'^\tbool "', entry, re.M)]
        self.assertGreater(len(asking), 2)
        self.assertEqual([entry for entry in asking if "\n\thelp\n" not in entry], [])


class Backporting(unittest.TestCase):
    page = (TOP / "docs/kernel-tree.md").read_text()

    def test_every_hook_is_listed_with_its_files(self):
        listed = {number: set(re.findall(r"`(.*?)`", files))
                  for number, files in re.findall(r"^\| `(\d+)` \|(.*?)\|", self.page, re.M)}
        self.assertEqual(listed, {
            patch.name[:4]: set(re.findall(r"^\+\+\+ b/(.*)", patch.read_text(), re.M))
            for patch in TOP.glob("patches/*.patch")})

    def test_listed_interfaces_are_in_use(self):
        listed = re.findall(r"`(\w+)`", self.page.partition("### Kernel interfaces")[2])
        files = [TOP / "Kbuild", *TOP.glob("core/**/*.[ch]"), *TOP.glob("arch-*/**/*.[chS]")]
        used = {word for file in files for word in re.findall(r"\w+", file.read_text())}
        self.assertGreater(len(listed), 60)
        self.assertEqual(set(listed) - used, set())

# SPDX-License-Identifier: GPL-2.0
"""Every architecture of Linux can be configured with xpmu installed."""
import functools
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from rig import cache, kernel
from rig.steps import JOBS, TOP, environment, run

from . import small_tree

INPUTS = ["Kconfig", "patches", "scripts/install-kernel.sh"]

# Kconfig asks the compiler hundreds of questions, each through this macro. With "no" for every
# answer it needs no cross compiler and little time, and still checks every dependency.
NO_PROBES = "if-success = $(3)\n"


@functools.cache
def conf():
    """The program behind the kernel's `make allyesconfig`."""
    def build(folder):
        run(["make", "-C", folder, "-f", kernel.source() / "Makefile", JOBS, "build_config"])

    return cache.entry("kconfig", cache.digest(kernel.release()), build) / "scripts/kconfig/conf"


class Kconfig(unittest.TestCase):
    def setUp(self):
        work = Path(self.enterContext(tempfile.TemporaryDirectory()))
        # This release has nothing but INPUTS, so no other file can sway a verdict.
        installer = small_tree.empty_release(work / "xpmu")
        shutil.copy(TOP / "Kconfig", work / "xpmu")
        shutil.copytree(TOP / "patches", work / "xpmu/patches", dirs_exist_ok=True)

        # Kconfig looks for a file here first, and then in the whole tree that $srctree names.
        self.tree = small_tree.copy_to(work / "linux")
        run([installer, self.tree])
        macros = "scripts/Kconfig.include"
        (self.tree / macros).write_text((kernel.source() / macros).read_text() + NO_PROBES)

    def configure(self, arch, goal, *wanted):
        """The options that end up on, among which must be the `wanted` ones."""
        (self.tree / "wanted").write_text("".join(f"CONFIG_{name}=y\n" for name in wanted))
        variables = {"srctree": str(kernel.source()), "ARCH": arch, "SRCARCH": arch,
                     "SUBARCH": "x86", "HEADER_ARCH": "x86", "KERNELVERSION": "6.12",
                     "CC": "gcc", "LD": "ld", "RUSTC": "false", "BINDGEN": "false",
                     "PAHOLE": "false", "KCONFIG_ALLCONFIG": "wanted"}
        done = subprocess.run([conf(), "--silent", f"--{goal}", "Kconfig"], cwd=self.tree,
                              env=environment() | variables, capture_output=True, text=True)
        self.assertFalse(done.returncode or done.stderr, f"{arch}: {done.stderr}")
        options = set(re.findall(r"^CONFIG_(\w+)=y", (self.tree / ".config").read_text(), re.M))
        self.assertEqual(set(wanted) - options, set())
        return options

    def test_every_architecture_configures(self):
        arches = sorted(file.parent.name for file in kernel.source().glob("arch/*/Kconfig"))
        self.assertIn("arm64", arches)
        self.assertEqual([arch for arch in arches
                          if "XPMU" in self.configure(arch, "allyesconfig")],
                         ["arm", "powerpc", "x86"])

    def test_x86_is_told_of_suspend_and_of_hibernation(self):
        for sleep in ["SUSPEND"], ["BLOCK", "SWAP", "HIBERNATION"]:
            self.assertLessEqual({"PM_SLEEP", "CPU_PM"},
                                 self.configure("x86", "allnoconfig", "64BIT", "XPMU", "XPMU_X86",
                                                *sleep))

    def test_x86_needs_no_option_but_xpmu(self):
        self.assertLessEqual({"XPMU_X86", "XPMU_X86_INTEL", "XPMU_X86_AMD"},
                             self.configure("x86", "alldefconfig", "64BIT", "XPMU"))

    def test_only_the_selftests_force_power_notices_on_arm(self):
        arm = ["MMU", "ARCH_MULTIPLATFORM", "ARCH_MULTI_V7", "PERF_EVENTS", "XPMU"]
        self.assertNotIn("CPU_PM", self.configure("arm", "allnoconfig", *arm))
        self.assertLessEqual({"CPU_PM", "DEBUG_FS"},
                             self.configure("arm", "allnoconfig", *arm, "XPMU_SELFTESTS"))

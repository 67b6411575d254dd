# SPDX-License-Identifier: GPL-2.0
"""The selftests in a kernel tree, run on this machine's own kernel, which has no xpmu."""
import functools

from rig.steps import TOP

from .builds import make
from .host_install import TreeTest


class Kselftest(TreeTest):
    def test_builds_installs_and_runs(self):
        """The kernel's `make kselftest` is `make headers`, and then this."""
        self.tree = self.tree.rename(self.tree.with_name("linux"))
        before = self.contents()
        self.install()
        kselftest = functools.partial(make, self.tree, "-rR", "TARGETS=xpmu", "FORCE_TARGETS=1",
                                      "-C", self.tree / "tools/testing/selftests")
        installed = self.tree.with_name("installed")

        said = kselftest("run_tests")
        self.assertNotIn("warning:", said)
        self.assertIn("ok 1 selftests: xpmu: xpmu.sh # SKIP", said)
        self.assertIn("xpmu is not driving this machine's PMU", said)
        kselftest("install", f"KSFT_INSTALL_PATH={installed}")
        self.assertEqual((installed / "kselftest-list.txt").read_text(), "xpmu:xpmu.sh\n")
        self.assertLessEqual({source.stem for source in TOP.glob("selftests/guest/*.c")},
                             {program.name for program in installed.glob("xpmu/bin/*")})

        self.uninstall()
        self.assertEqual(self.contents(), before)

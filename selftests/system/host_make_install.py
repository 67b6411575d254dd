# SPDX-License-Identifier: GPL-2.0
"""make install, from a copy of the sources that has no selftests, no cache and no build."""
import functools
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from rig.steps import JOBS, TOP

from .builds import with_ccache

INPUTS = ["library"]

INSTALLED = ["bin/xpmu", "include/xpmu.h", "lib/libxpmu.a", "lib/libxpmu.so", "lib/libxpmu.so.0",
             "lib/pkgconfig/xpmu.pc", "share/man/man1/xpmu.1"]
WORK = tempfile.TemporaryDirectory()
PREFIX = Path(WORK.name, "my prefix")


def shell(line, check=True):
    env = with_ccache(WORK.name) | {"HOME": WORK.name, "XDG_CACHE_HOME": f"{WORK.name}/cache",
                                    "PKG_CONFIG_PATH": f"{PREFIX}/lib/pkgconfig"}
    done = subprocess.run(line, shell=True, cwd=WORK.name, env=env, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert not check or not done.returncode, done.stdout
    return done.stdout


@functools.cache
def install():
    shutil.copytree(TOP, f"{WORK.name}/clone",
                    ignore=shutil.ignore_patterns(".git", "build", "selftests", "scripts"))
    return shell(f"make -s -C clone {JOBS} install PREFIX='{PREFIX}' LDCONFIG='touch ../ldconfig'")


def files_in(folder):
    return sorted(str(file.relative_to(folder)) for file in Path(folder).rglob("*")
                  if not file.is_dir())


class MakeInstall(unittest.TestCase):
    def setUp(self):
        self.assertEqual(install(), "")

    def test_command_works(self):
        self.assertEqual(files_in(PREFIX), INSTALLED)
        self.assertFalse(Path(WORK.name, "cache").exists())
        self.assertIn("cortex-a8: fits at once", shell(f"'{PREFIX}/bin/xpmu' plan -c cortex-a8 r8"))
        self.assertEqual(shell(f"'{PREFIX}/bin/xpmu' --version"),
                         "xpmu " + shell("pkg-config --modversion xpmu"))

    def test_example_with_either_library(self):
        flags = shell("pkg-config --cflags --libs xpmu").strip()
        for more in (f"-Wl,-rpath,'{PREFIX}/lib'", "-static"):
            shell("cc -std=c99 -Wall -Wextra -Werror -pedantic clone/tools/example.c "
                  f"{flags} {more}")
            self.assertEqual(shell("./a.out cortex-a8 '{cycles,instructions}'"),
                             "pass 1: cycles on PMCCNTR\npass 1: instructions on PMN0\n")
            self.assertEqual(shell("./a.out cortex-a8 cycles:u; echo $?"),
                             "no: cycles:u: exclude_kernel: cortex-a8 has no such filter\n1\n")

    def test_header_in_cplusplus(self):
        flags = shell("pkg-config --cflags --libs xpmu").strip()
        shell(f"c++ -Wall -Wextra -Werror -x c++ clone/tools/example.c {flags}")

    def test_libraries_have_just_the_headers_functions(self):
        declared = re.findall(r"^\w.*\b(xpmu_\w+)\(", (PREFIX / "include/xpmu.h").read_text(), re.M)
        exported = re.findall(r" [A-Z] (\w+)@@", shell(f"nm -D '{PREFIX}/lib/libxpmu.so'"))
        archived = re.findall(r" [A-TV-Z] (\w+)", shell(f"nm '{PREFIX}/lib/libxpmu.a'"))
        self.assertEqual((sorted(exported), sorted(archived)), (sorted(declared),) * 2)

    def test_loader_cache_is_updated_unless_staging(self):
        self.assertTrue(Path(WORK.name, "ldconfig").exists())
        self.assertEqual(shell("make -s -C clone install uninstall DESTDIR=../staged "
                               "LDCONFIG='echo updated'"), "")

    def test_only_root_runs_ldconfig_unasked(self):
        Path(WORK.name, "id").write_text("#!/bin/sh\necho $USER_ID\n")
        Path(WORK.name, "id").chmod(0o755)
        for goal in ("install", "uninstall"):
            for uid in (0, 1000):
                steps = shell(f"PATH=$PWD:$PATH USER_ID={uid} make -s -n -C clone {goal}")
                self.assertEqual("/sbin/ldconfig" in steps.splitlines(), uid == 0, steps)

    def test_destdir_and_uninstall(self):
        stage = Path(WORK.name, "stage")
        shell(f"make -s -C clone install PREFIX=/opt DESTDIR={stage}")
        self.assertEqual(files_in(stage / "opt"), INSTALLED)
        self.assertIn("\nlibdir=/opt/lib\n", (stage / "opt/lib/pkgconfig/xpmu.pc").read_text())
        shell(f"make -s -C clone uninstall PREFIX=/opt DESTDIR={stage}")
        self.assertEqual(files_in(stage), [])

    def test_table_comes_and_goes_with_its_file(self):
        table = Path(WORK.name, "clone/events/arm/mine.c")
        original = (TOP / "events/arm/cortex-a7.c").read_text()
        table.write_text(original.replace('"cortex-a7"', '"mine"'))
        self.assertIn("mine: identity 0x410fc070 matches cortex-a7 too\n",
                      shell("make -s -C clone && ! clone/build/xpmu check"))
        table.unlink()
        self.assertNotIn("mine", shell("make -s -C clone && clone/build/xpmu check"))

    def test_missing_jansson_is_named(self):
        self.assertIn("libjansson-dev", shell("make -s -C clone CPPFLAGS=-nostdinc", check=False))

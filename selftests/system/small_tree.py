# SPDX-License-Identifier: GPL-2.0
"""A Linux tree of just the files that installing xpmu needs."""
import os
import shutil

from rig import cache, kernel
from rig.steps import run

FILES = ["Makefile", "tools/testing/selftests/Makefile", "tools/testing/selftests/lib.mk",
         "tools/testing/selftests/kselftest.h", "tools/testing/selftests/kselftest_harness.h",
         "tools/testing/selftests/kselftest", "tools/testing/selftests/run_kselftest.sh",
         "scripts/subarch.include", *kernel.hooked_files()]


def copy_to(folder):
    """The files come from Debian's archive, since the rig's own tree has xpmu installed."""
    def unpack(entry):
        run(["tar", "-xf", kernel.TARBALL, "-C", entry, "--strip-components=1", "--occurrence",
             *(f"linux-source-6.12/{file}" for file in FILES)])

    pristine = cache.entry("small-tree", cache.digest(kernel.release(), *FILES), unpack)
    return shutil.copytree(pristine, folder, dirs_exist_ok=True)


def empty_release(folder):
    """Make an xpmu of just what its installer looks for, with nothing in it. Returns that."""
    for name in ("arch-any", "core", "events", "patches", "scripts", "selftests/guest",
                 "selftests/in-tree", "selftests/kernel", "tools/lib"):
        (folder / name).mkdir(parents=True)
    for name in "Kbuild", "Kconfig", "tools/sources.mk":
        (folder / name).touch()
    installer = folder / "scripts" / kernel.INSTALLER.name
    installer.symlink_to(kernel.INSTALLER)
    return installer


def contents(tree, prefix=""):
    """By name: the mode, and a file's bytes. This runs very often, and pathlib is slow."""
    found = {}
    for entry in os.scandir(tree):
        if entry.name == ".git":
            continue
        if entry.is_dir():
            found[prefix + entry.name] = entry.stat().st_mode, False
            found |= contents(entry, f"{prefix}{entry.name}/")
        else:
            with open(entry, "rb", buffering=0) as file:
                found[prefix + entry.name] = entry.stat().st_mode, file.read()
    return found

# SPDX-License-Identifier: GPL-2.0
"""What the host tests build for themselves, without compiling a file twice."""
import functools
import shutil
from pathlib import Path

from rig import cache, host
from rig.steps import JOBS, TOP, environment, run

sanitized_xpmu = functools.cache(host.sanitized_xpmu)
c_programs = functools.cache(host.c_programs)


def with_ccache(folder):
    """An environment for a build in a temporary folder. ccache repeats any warnings too."""
    env = environment()
    return env | {"PATH": f"/usr/lib/ccache:{env['PATH']}", "CCACHE_BASEDIR": str(folder),
                  "CCACHE_DIR": str(cache.ROOT / "ccache"), "CCACHE_MAXSIZE": "500M",
                  "CCACHE_NOHASHDIR": "1"}


def make(folder, *arguments):
    """Run make for a build that is somewhere below the folder."""
    variables = with_ccache(folder).items() - environment().items()
    return run(["env", *map("=".join, variables), "make", JOBS, *arguments])


def _xpmu_in(folder, tables, *variables):
    """With links to the sources there, each path is the same as last time, which ccache needs."""
    for entry in TOP.iterdir():
        if entry.name != "build":
            (folder / entry.name).symlink_to(entry)
    make(folder, "-s", "-C", folder, f"TABLES={' '.join(map(str, tables))}", *variables,
         "build/xpmu")
    return folder / "build/xpmu"


def plain_xpmu(folder, *tables):
    """The command as a user builds it. The tables are relative to the project's top."""
    return _xpmu_in(folder, tables)


def sanitized_xpmu_with(folder, *tables):
    """The usual command, with other tables added. They are relative to the top or the folder."""
    shutil.copytree(sanitized_xpmu().parent, folder / "build")
    return _xpmu_in(folder, tables, f"CFLAGS=-Werror {host.SANITIZE}")


@functools.cache
def compiled(source, *flags):
    """A program or library from one file of selftests/, which includes no other of ours."""
    source, name = TOP / "selftests" / source, Path(source).stem
    command = ["gcc", "-O2", "-D_GNU_SOURCE", "-Wall", "-Werror", *flags]

    def build(folder):
        run([*command, "-o", folder / name, source])

    return cache.entry_for("host-helper", [run(["gcc", "--version"]), *command, source],
                           build) / name


def preloading(source):
    """The variables that load this file's library into a program, even ahead of ASan's."""
    return [f"LD_PRELOAD={compiled(source, '-shared', '-fPIC')}",
            "ASAN_OPTIONS=verify_asan_link_order=0"]

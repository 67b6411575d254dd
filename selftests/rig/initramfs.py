# SPDX-License-Identifier: GPL-2.0
"""The guest's file system: Debian's perf and busybox, xpmu, the selftests, one run's files."""
import os
import re
import shutil
import tempfile
from pathlib import Path

from . import cache, debian, kernel, unpackaged
from .steps import JOBS, TOP, RigError, run
from .targets import Target

PACKAGES = ["linux-perf", "busybox-static", "libjansson-dev"]
PROGRAMS = ["usr/bin/perf", "bin/busybox"]
GUEST_TESTS = TOP / "selftests/guest"


def _archive(root: Path, to: Path) -> None:
    """With fixed times, owners and inodes, so that the guest repeats exactly."""
    for path in [root, *root.rglob("*")]:
        path.chmod(0o755)
        os.utime(path, (0, 0))
    run(["sh", "-c", 'find . | sort | cpio -o -H newc -R 0:0 --reproducible --quiet >"$0"', to],
        cwd=root)


def _library(target: Target, tree: Path, name: str) -> Path:
    triplet = target.cross_compile.rstrip("-")
    for folder in (f"lib/{triplet}", f"usr/lib/{triplet}", "usr/lib"):
        if (tree / folder / name).exists():
            return tree / folder / name
    raise RigError(f"Debian's {target.debian_arch} packages lack {name}")


def _copy_with_libraries(target: Target, tree: Path, file: Path, root: Path, to: str) -> None:
    if (root / to).exists():
        return
    (root / to).parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(file, root / to)

    dynamic = run([f"{target.cross_compile}readelf", "--dynamic", "--program-headers", file])
    for loader in re.findall(r"interpreter: /(.*)\]", dynamic):
        _copy_with_libraries(target, tree, _library(target, tree, Path(loader).name), root, loader)
    for name in re.findall(r"\(NEEDED\).*\[(.*)\]", dynamic):
        _copy_with_libraries(target, tree, _library(target, tree, name), root, f"lib/{name}")


def _userland(target: Target) -> Path:
    """A folder with root.cpio, and with jansson/ for building xpmu."""
    def fill(folder: Path) -> None:
        with tempfile.TemporaryDirectory(dir=folder) as name:
            tree, root = Path(name, "tree"), Path(name, "root")
            if target.debian_arch:
                debian.unpack(PACKAGES, target.debian_arch, tree, Path(name))
            else:
                tree = unpackaged.programs(target)
            (folder / "jansson").mkdir()
            for file in [_library(target, tree, "libjansson.a"), *tree.glob("usr/**/jansson*.h")]:
                shutil.copy(file, folder / "jansson")
            for program in PROGRAMS:
                _copy_with_libraries(target, tree, tree / program, root, program)
            os.link(root / "bin/busybox", root / "bin/sh")
            for empty in ("busybox", "dev", "proc", "sys", "tmp"):
                (root / empty).mkdir()
            _archive(root, folder / "root.cpio")

    key = cache.digest(target.name, debian.codename(), Path(__file__), Path(unpackaged.__file__))
    return cache.entry("userland", key, fill)


def build_programs(target: Target, build: Path, xpmu_to: Path, tests_to: Path,
                   cross_compile: str) -> None:
    """Static; xpmu has the made-up table that a kernel with the selftests has too."""
    jansson = _userland(target) / "jansson"
    run(["make", "-s", "-C", TOP, JOBS, f"BUILD={build}", f"CC={cross_compile}gcc",
         "CFLAGS=-O2 -Werror", f"CPPFLAGS=-I{jansson}", f"LDFLAGS=-static -L{jansson}",
         "TABLES=selftests/kernel/test-constraints.c", build / "xpmu"],
        f"building xpmu for {target.name}")
    xpmu_to.mkdir(parents=True)
    shutil.copy(build / "xpmu", xpmu_to)
    run(["make", "-s", "-C", GUEST_TESTS, JOBS, f"OUTPUT={tests_to}", f"KDIR={kernel.source()}",
         f"CROSS_COMPILE={cross_compile}", f"LIBXPMU={build}/libxpmu.o"],
        f"building the {target.name} selftests")


def selftests(target: Target) -> Path:
    def fill(folder: Path) -> None:
        with tempfile.TemporaryDirectory(dir=folder) as name:
            root = Path(name, "root")
            build_programs(target, Path(name, "build"), root / "usr/bin", root / "selftests",
                           target.cross_compile)
            _archive(root, folder / "root.cpio")

    sources = [GUEST_TESTS, *kernel.sources(), TOP / "tools", TOP / "Makefile", Path(__file__)]
    return cache.entry_for("selftests", [target.name, kernel.release(), *sources],
                           fill) / "root.cpio"


def _this_run(command: str, files: list[Path], root: Path) -> None:
    (root / "files").mkdir(parents=True)
    shutil.copy(TOP / "selftests/rig/init", root)
    if command:
        (root / "command").write_bytes(os.fsencode(command) + b"\n")
    for file in files:
        if not file.is_file():
            raise RigError(f"FILES: {file} is not a file")
        if (root / "files" / file.name).exists():
            raise RigError(f"FILES: two are called {file.name}")
        shutil.copy(file, root / "files")


def build(target: Target, command: str, files: list[Path], work: Path) -> Path:
    _this_run(command, files, work / "root")
    _archive(work / "root", work / "run.cpio")

    # The kernel unpacks concatenated archives one over another.
    parts = [_userland(target) / "root.cpio", selftests(target), work / "run.cpio"]
    run(["sh", "-c", 'cat "$@" >"$0"', work / "initramfs", *parts])
    return work / "initramfs"

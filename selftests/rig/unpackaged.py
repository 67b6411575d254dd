# SPDX-License-Identifier: GPL-2.0
"""Build busybox, perf and jansson for a target that Debian has no packages for."""
import shutil
import tempfile
from pathlib import Path

from . import cache, debian, kernel
from .steps import JOBS, Command, run
from .targets import Target

# Nobody measures these programs, and they build in two thirds of the time.
CFLAGS = "-O1"
PERF_OPTIONS = ["WERROR=0", "BUILD_BPF_SKEL=0", *(f"NO_{feature}=1" for feature in (
    "LIBTRACEEVENT", "JEVENTS", "LIBPYTHON", "LIBPERL", "LIBBPF", "DWARF", "LIBUNWIND", "SLANG",
    "AUXTRACE", "JVMTI", "LIBLLVM", "SHELLCHECK", "SDT", "DEMANGLE"))]


def _source(package: str, work: Path) -> Path:
    (work / f"{package}-apt").mkdir()
    # The release's version: a mirror need not carry the source of updates.
    debian.unpack_patched_source(f"{package}/{debian.codename()}", work / package,
                                 work / f"{package}-apt")
    return work / package


def _make(folder: Path, *arguments: str | Path) -> None:
    run(["make", "-C", folder, JOBS, *arguments], f"building {folder.name}")


def _configure(target: Target, folder: Path, prefix: Path, *options: str) -> None:
    run(["./configure", f"--host={target.cross_compile.rstrip('-')}", f"--prefix={prefix}",
         f"CFLAGS={CFLAGS}", f"CPPFLAGS=-I{prefix}/include", f"LDFLAGS=-L{prefix}/lib", *options],
        cwd=folder)


def _busybox(target: Target, root: Path, work: Path) -> None:
    source = _source("busybox", work)
    # The same applets as in the other guests
    shutil.copy(source / "debian/config/pkg/static", source / ".config")
    _make(source, f"CROSS_COMPILE={target.cross_compile}", "oldconfig")
    _make(source, f"CROSS_COMPILE={target.cross_compile}", "busybox")
    (root / "bin").mkdir()
    shutil.copy(source / "busybox", root / "bin")


def _jansson(target: Target, prefix: Path, work: Path) -> None:
    source = _source("jansson", work)
    run(["cmake", "-S", source, "-B", source / "build", "-DCMAKE_SYSTEM_NAME=Linux",
         f"-DCMAKE_C_COMPILER={target.cross_compile}gcc", f"-DCMAKE_C_FLAGS={CFLAGS}",
         f"-DCMAKE_INSTALL_PREFIX={prefix}", "-DJANSSON_BUILD_DOCS=OFF", "-DJANSSON_EXAMPLES=OFF",
         "-DJANSSON_WITHOUT_TESTS=ON"])
    _make(source / "build", "install")


def _libelf(target: Target, prefix: Path, work: Path) -> None:
    """Without it, perf would report addresses and no symbols."""
    zlib = _source("zlib", work)
    run(["env", f"CROSS_PREFIX={target.cross_compile}", f"CFLAGS={CFLAGS}", "./configure",
         "--static", f"--prefix={prefix}"], cwd=zlib)
    _make(zlib, "install")

    elfutils = _source("elfutils", work)
    _configure(target, elfutils, prefix, "--disable-debuginfod", "--disable-libdebuginfod",
               "--disable-nls", "--disable-demangler", "--disable-dependency-tracking")
    _make(elfutils / "libelf", "libelf.a", "install-includeHEADERS")
    shutil.copy(elfutils / "libelf/libelf.a", prefix / "lib")


def _perf(target: Target, root: Path, work: Path) -> None:
    libraries, output = work / "libraries", work / "perf"
    _libelf(target, libraries, work)
    output.mkdir()
    options: Command = [f"O={output}", f"ARCH={target.kernel_arch}",
                        f"CROSS_COMPILE={target.cross_compile}", *PERF_OPTIONS,
                        f"EXTRA_CFLAGS={CFLAGS} -I{libraries}/include", "DEBUG=1",
                        f"LDFLAGS=-static -s -L{libraries}/lib -Wl,--start-group -lz"]
    _make(kernel.source() / "tools/perf", "-f", "Makefile.perf", *options, output / "perf")
    (root / "usr/bin").mkdir(parents=True)
    shutil.copy(output / "perf", root / "usr/bin")


def programs(target: Target) -> Path:
    """A folder that is laid out like Debian's packages, unpacked."""
    def fill(root: Path) -> None:
        with tempfile.TemporaryDirectory(dir=root) as name:
            _perf(target, root, Path(name))
            _busybox(target, root, Path(name))
            _jansson(target, root / "usr", Path(name))

    key = cache.digest(target.cross_compile, debian.codename(), Path(__file__))
    return cache.entry("unpackaged", key, fill)

# SPDX-License-Identifier: GPL-2.0
"""Build Debian's QEMU with the PMU models in selftests/qemu."""
import shutil
import tempfile
from pathlib import Path

from . import cache, debian
from .steps import JOBS, TOP, RigError, run

SERIES = TOP / "selftests/qemu"
VERSION = "7.2."
OPTIONS = ["--without-default-features", "--without-default-devices", "--enable-tcg",
           "--enable-fdt=system", "--disable-tools", "--disable-docs", "--disable-werror",
           "--disable-debug-info", "--disable-qom-cast-debug", "--disable-install-blobs",
           "--with-git-submodules=ignore", "--firmwarepath=/usr/share/qemu:/usr/share/seabios"]


def _boards() -> dict[str, Path]:
    """The list of boards for each architecture that we build."""
    return {file.name.removesuffix("-softmmu.mak"): file
            for file in sorted(SERIES.glob("*-softmmu.mak"))}


def _home() -> Path:
    """A folder with Debian's source, where the patched source and its build stay too."""
    def unpack(folder: Path) -> None:
        with tempfile.TemporaryDirectory(dir=folder) as work:
            debian.unpack_patched_source("qemu", folder / "debian", Path(work))
        version = (folder / "debian/VERSION").read_text().strip()
        if not version.startswith(VERSION):
            raise RigError(f"the PMU models are for QEMU {VERSION}x; this Debian has {version}")

    return cache.entry("qemu-tree", cache.digest(debian.codename()), unpack)


def _patch(home: Path) -> None:
    """Patch a copy and move over what differs, so that the rest is not compiled again."""
    staged = home / "staged"
    shutil.rmtree(staged, ignore_errors=True)
    # patch replaces a file instead of writing to it, so links are as good as copies.
    run(["cp", "--archive", "--link", home / "debian", staged])
    for patch in sorted(SERIES.glob("*.patch")):
        run(["patch", "--strip=1", "--batch", "--forward", "--no-backup-if-mismatch",
             "--directory", staged, "--input", patch])
    for arch, boards in _boards().items():
        shutil.copy(boards, staged / f"configs/devices/{arch}-softmmu/xpmu.mak")

    run(["rsync", "--recursive", "--links", "--perms", "--checksum", "--delete",
         "--exclude=__pycache__", f"{staged}/", home / "source"])
    shutil.rmtree(staged)


def _configure(home: Path) -> None:
    options = [*OPTIONS, "--target-list=" + ",".join(f"{arch}-softmmu" for arch in _boards()),
               *(f"--with-devices-{arch}=xpmu" for arch in _boards())]
    stamp, key = home / "build/xpmu-config.stamp", cache.digest(*options)
    if stamp.exists() and stamp.read_text() == key:
        return

    stamp.parent.mkdir(exist_ok=True)
    stamp.unlink(missing_ok=True)
    run([home / "source/configure", *options], "configuring QEMU", cwd=home / "build")
    stamp.write_text(key)


def programs() -> Path:
    """A folder with the emulators, which no later build changes."""
    def build(folder: Path) -> None:
        home = _home()
        names = [f"qemu-system-{arch}" for arch in _boards()]
        # The kernel's lock: each build takes every core.
        with cache.locked("kbuild"):
            _patch(home)
            _configure(home)
            run(["ninja", "-C", home / "build", JOBS, *names], "building QEMU")
            for name in names:
                shutil.copy(home / "build" / name, folder)

    return cache.entry_for("qemu-models", [debian.codename(), *OPTIONS, SERIES], build)

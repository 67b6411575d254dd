# SPDX-License-Identifier: GPL-2.0
"""Build Debian's QEMU with the PMU models and the patches in selftests/qemu."""
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from . import cache, debian
from .steps import JOBS, TOP, RigError, run

SOURCES = TOP / "selftests/qemu"
COMMON_PATCHES = SOURCES / "patches/common"
VERSION = "7.2."
OPTIONS = ["--without-default-features", "--without-default-devices", "--enable-tcg",
           "--enable-fdt=system", "--disable-tools", "--disable-docs", "--disable-werror",
           "--disable-debug-info", "--disable-qom-cast-debug", "--disable-install-blobs",
           "--with-git-submodules=ignore", "--firmwarepath=/usr/share/qemu:/usr/share/seabios"]


@dataclass(frozen=True)
class Model:
    """One architecture's PMU model. Its files and patches go into no other's emulator."""
    # The name of its folders in selftests/qemu and in patches/ there
    name: str
    # The name of QEMU's folder in target/
    qemu_arch: str

    @property
    def folder(self) -> Path:
        return SOURCES / self.name

    @property
    def patches(self) -> Path:
        return SOURCES / "patches" / self.name

    @property
    def place(self) -> Path:
        """Where its files go in QEMU's source."""
        return Path("target", self.qemu_arch, "pmu")

    def boards(self) -> dict[str, Path]:
        """By the name of each QEMU target that has the model, the list of its boards."""
        return {file.name.removesuffix("-softmmu.mak"): file
                for file in sorted(self.folder.glob("*-softmmu.mak"))}


MODELS = [Model("arm", "arm"), Model("x86", "i386")]


def _emulators() -> dict[str, Model]:
    return {f"qemu-system-{target}": model for model in MODELS for target in model.boards()}


def _home() -> Path:
    """A folder with Debian's source, where the patched source and its build stay too."""
    def unpack(folder: Path) -> None:
        with tempfile.TemporaryDirectory(dir=folder) as work:
            debian.unpack_patched_source("qemu", folder / "debian", Path(work))
        version = (folder / "debian/VERSION").read_text().strip()
        if not version.startswith(VERSION):
            raise RigError(f"the PMU models are for QEMU {VERSION}x; this Debian has {version}")

    return cache.entry("qemu-tree", cache.digest(debian.codename()), unpack)


def _apply(patches: Path, source: Path) -> None:
    for patch in sorted(patches.glob("*.patch")):
        run(["patch", "--strip=1", "--batch", "--forward", "--no-backup-if-mismatch",
             "--directory", source, "--input", patch])


def _add(model: Model, source: Path) -> None:
    _apply(model.patches, source)
    for target, boards in model.boards().items():
        shutil.copy(boards, source / f"configs/devices/{target}-softmmu/xpmu.mak")

    place = source / model.place
    place.mkdir()
    for file in model.folder.glob("*.[ch]"):
        shutil.copy(file, place)
    names = [file.name for file in sorted(model.folder.glob("*.c"))]
    (place / "meson.build").write_text(f"{model.qemu_arch}_softmmu_ss.add(files({names}))\n")


def _update_source(home: Path) -> None:
    """Patch a copy and move over what differs, so that the rest is not compiled again."""
    staged = home / "staged"
    shutil.rmtree(staged, ignore_errors=True)
    # patch replaces a file instead of writing to it, so links are as good as copies.
    run(["cp", "--archive", "--link", home / "debian", staged])
    _apply(COMMON_PATCHES, staged)
    for model in MODELS:
        _add(model, staged)

    run(["rsync", "--recursive", "--links", "--perms", "--checksum", "--delete",
         "--exclude=__pycache__", f"{staged}/", home / "source"])
    shutil.rmtree(staged)


def _configure(home: Path) -> None:
    targets = [target for model in MODELS for target in model.boards()]
    options = [*OPTIONS, "--target-list=" + ",".join(f"{target}-softmmu" for target in targets),
               *(f"--with-devices-{target}=xpmu" for target in targets)]
    stamp, key = home / "build/xpmu-config.stamp", cache.digest(*options)
    if stamp.exists() and stamp.read_text() == key:
        return

    stamp.parent.mkdir(exist_ok=True)
    stamp.unlink(missing_ok=True)
    run([home / "source/configure", *options], "configuring QEMU", cwd=home / "build")
    stamp.write_text(key)


@contextmanager
def configured() -> Iterator[Path]:
    """The build folder, set up for this checkout's source. All the emulators share it."""
    home = _home()
    # The kernel's lock: each build takes every core.
    with cache.locked("kbuild"):
        _update_source(home)
        _configure(home)
        yield home / "build"


def program(name: str) -> Path:
    """One emulator, such as qemu-system-arm. No later build changes the file."""
    def build(folder: Path) -> None:
        with configured() as tree:
            run(["ninja", "-C", tree, JOBS, name], f"building {name}")
            shutil.copy(tree / name, folder)

    model = _emulators().get(name)
    if not model:
        raise RigError(f"the rig does not build {name}; it builds: {', '.join(_emulators())}")
    inputs: list[str | Path] = [debian.codename(), *OPTIONS, COMMON_PATCHES, model.patches,
                                model.folder]
    return cache.entry_for(name, inputs, build) / name

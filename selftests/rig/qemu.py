# SPDX-License-Identifier: GPL-2.0
"""Find the QEMU that a target needs."""
import functools
import shutil
import tempfile
from pathlib import Path

from . import cache, debian, qemu_build
from .steps import Command, RigError
from .targets import Target


@functools.cache
def command(target: Target) -> Command:
    if target.kernel_arch != "powerpc":
        return [qemu_build.program(target.qemu)]
    if not target.backported_qemu:
        if not (installed := shutil.which(target.qemu)):
            raise RigError(f"there is no {target.qemu}")
        return [Path(installed)]

    def fill(folder: Path) -> None:
        with tempfile.TemporaryDirectory(dir=folder) as work:
            debian.unpack_backports(packages, folder / "root", Path(work))

    packages = [target.backported_qemu, "qemu-system-common", "qemu-system-data"]
    root = cache.entry("qemu", cache.digest(debian.codename(), *packages), fill) / "root"
    return [root / "usr/bin" / target.qemu, "-L", f"{root}/usr/share/qemu"]

# SPDX-License-Identifier: GPL-2.0
"""The emulator for a target: the installed one, one from Debian's backports, or our own."""
import tempfile
from pathlib import Path

from . import cache, debian, qemu_build
from .steps import Command
from .targets import Target


def command(target: Target, patched: bool) -> Command:
    if patched:
        return [qemu_build.programs() / target.qemu]
    if not target.backported_qemu:
        return [target.qemu]

    def fill(folder: Path) -> None:
        with tempfile.TemporaryDirectory(dir=folder) as work:
            debian.unpack_backports(packages, folder / "root", Path(work))

    packages = [target.backported_qemu, "qemu-system-common", "qemu-system-data"]
    root = cache.entry("qemu", cache.digest(debian.codename(), *packages), fill) / "root"
    return [root / "usr/bin" / target.qemu, "-L", root / "usr/share/qemu"]

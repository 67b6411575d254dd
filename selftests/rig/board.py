# SPDX-License-Identifier: GPL-2.0
"""`make board`: the programs to copy onto a real machine."""
import os
import re
import shutil
import tempfile
from pathlib import Path

from . import programs
from .steps import TOP, RigError, run
from .targets import TARGETS, Target

OUTPUT = TOP / "build/board"


def _target_of(cross_compile: str) -> Target:
    """The one with the same processor and ABI, whose jansson will link."""
    if not shutil.which(f"{cross_compile}gcc"):
        raise RigError(f"CROSS_COMPILE: there is no {cross_compile}gcc")
    triplet = run([f"{cross_compile}gcc", "-dumpmachine"]).strip()
    for target in TARGETS.values():
        processor, _, abi = target.cross_compile.rstrip("-").split("-")
        # armv7l is an arm, but powerpc64 is no powerpc.
        if re.fullmatch(rf"{processor}(?!64).*-{abi}", triplet):
            return target
    known = " ".join(target.cross_compile for target in TARGETS.values())
    raise RigError(f"CROSS_COMPILE: {triplet} is like none of: {known}")


def main() -> int:
    cross_compile = os.environ.get("XPMU_CROSS_COMPILE", "")
    if not cross_compile:
        raise RigError("set CROSS_COMPILE: arm-linux-gnueabihf- for ARMv7, "
                       "arm-linux-gnueabi- for ARMv6")
    target = _target_of(cross_compile)

    OUTPUT.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=OUTPUT.parent) as work:
        fresh = Path(work, "board")
        programs.make(target, Path(work, "build"), fresh, cross_compile)
        shutil.copy(Path(work, "build/xpmu"), fresh)
        shutil.rmtree(OUTPUT, ignore_errors=True)
        fresh.rename(OUTPUT)
    print(f"Copy {OUTPUT.relative_to(TOP)} to the board; docs/boards.md says what to run.")
    return 0

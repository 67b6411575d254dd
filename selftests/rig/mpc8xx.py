# SPDX-License-Identifier: GPL-2.0
"""The 8xx, which QEMU lacks: cross-compile its hooks, and link its exception code by itself."""
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from . import cache, kernel
from .steps import RigError, run
from .targets import MPC8XX

KERNEL_BASE = 0xc0000000
HEAD = "arch/powerpc/kernel/head_8xx.o"
HOOKED = [HEAD, "arch/powerpc/kernel/time.o", "arch/powerpc/perf/8xx-pmu.o"]
# What the rest of the kernel would define goes here, where the low half of an address is negative.
ELSEWHERE = KERNEL_BASE + 0x108000
ROOM = 0x80


@dataclass(frozen=True)
class Vectors:
    """The code from physical address 0 on, its virtual addresses, and the assembler's offsets."""
    image: bytes
    symbols: dict[str, int]
    offsets: dict[str, int]


def _tool(name: str, *arguments: str | Path) -> str:
    return run([f"{MPC8XX.cross_compile}{name}", *arguments])


def _build(folder: Path) -> None:
    with kernel.configured(MPC8XX, flavour="lint") as tree:
        tree.make("W=1", "prepare", doing="building the 8xx's hooks")
        said = tree.make("W=1", *HOOKED)
        if "warning" in said:
            raise RigError(said)
        shutil.copy(tree.build / HEAD, folder)
        shutil.copy(tree.build / "include/generated/asm-offsets.h", folder)

    head = folder / Path(HEAD).name
    undefined = re.findall(r" U (\S+)", _tool("nm", head))
    (folder / "script").write_text(
        "".join(f"{name} = {ELSEWHERE + i * ROOM};\n" for i, name in enumerate(undefined)
                if name != "swapper_pg_dir") +
        f"SECTIONS {{ . = {KERNEL_BASE}; .text : {{ *(.head.text) *(.*text*) *(.rodata) }}\n"
        "swapper_pg_dir = ALIGN(4096); }\n")
    _tool("ld", "--no-warn-rwx-segments", "-T", folder / "script", "-o", folder / "linked", head)
    _tool("objcopy", "-O", "binary", "-j", ".text", folder / "linked", folder / "image")


def vectors() -> Vectors:
    folder = cache.entry_for("mpc8xx", [Path(__file__), *kernel.recipe(MPC8XX, "lint")], _build)
    symbols = re.findall(r"(\w+) \w (\S+)", _tool("nm", folder / "linked"))
    offsets = re.findall(r"#define (\w+) (\d+)", (folder / "asm-offsets.h").read_text())
    return Vectors((folder / "image").read_bytes(),
                   {name: int(address, 16) for address, name in symbols},
                   {name: int(value) for name, value in offsets})

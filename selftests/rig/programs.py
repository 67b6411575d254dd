# SPDX-License-Identifier: GPL-2.0
"""Cross-compile the guest's programs that are ours: xpmu and the selftests."""
import functools
from pathlib import Path

from . import cache, kernel, userland
from .steps import JOBS, TOP, run
from .targets import Target

GUEST_TESTS = TOP / "selftests/guest"
VARIABLES = ["CFLAGS=-O2 -Werror", "TABLES=selftests/kernel/test-constraints.c"]
RECIPES: list[str | Path] = [*VARIABLES, GUEST_TESTS / "Makefile", *sorted(TOP.glob("tools/*.mk"))]


def make(target: Target, build: Path, tests_to: Path, cross_compile: str) -> None:
    """Static; `build` gets xpmu, with the made-up table that a kernel with the selftests has."""
    jansson = userland.folder(target) / "jansson"
    run(["make", "-s", "-C", TOP, JOBS, f"BUILD={build}", f"CC={cross_compile}gcc", *VARIABLES,
         f"CPPFLAGS=-I{jansson}", f"LDFLAGS=-static -L{jansson}", build / "xpmu"],
        "" if build.exists() else f"building xpmu for {target.name}")
    run(["make", "-s", "-C", GUEST_TESTS, JOBS, f"OUTPUT={tests_to}", f"KDIR={kernel.source()}",
         f"CROSS_COMPILE={cross_compile}", f"LIBXPMU={build}/libxpmu.o"],
        "" if tests_to.exists() else f"building the {target.name} selftests")


@functools.cache
def built(target: Target) -> dict[str, Path]:
    """By their path in the guest. They stay in build/, so that an edit compiles little."""
    compiler = run([f"{target.cross_compile}gcc", "--version"])
    home = TOP / "build/guest" / target.name
    with cache.build_folder(home, [compiler, kernel.release(), *RECIPES]):
        make(target, home / "xpmu", home / "tests", target.cross_compile)

    # A program must not outlive its source.
    names = {file.stem for file in GUEST_TESTS.rglob("*.c")}
    names |= {"ktap_helpers.sh", *(file.name for file in GUEST_TESTS.glob("*.sh"))}
    return {"usr/bin/xpmu": home / "xpmu/xpmu"} | {
        f"selftests/{file.name}": file for file in (home / "tests").iterdir() if file.name in names}


@functools.cache
def trust_entropy(target: Target) -> Path:
    """For `init`. It is not among the selftests, which get copied to real machines."""
    source = TOP / "selftests/rig/trust-entropy.c"

    def build(folder: Path) -> None:
        run([f"{target.cross_compile}gcc", "-static", "-s", "-o", folder / source.stem, source])

    return cache.entry_for(source.stem, [target.cross_compile, source], build) / source.stem

# SPDX-License-Identifier: GPL-2.0
"""The memory that each driver takes in the guest's kernel, in bytes."""
import re
from collections import Counter
from pathlib import Path

from . import cache, kernel
from .guest import Guest, capture
from .steps import RigError, run
from .targets import Target

HEADS = ["Code", "Data", "For each CPU", "Freed after boot"]
SECTIONS = [(r"\.text", 0), (r"\.data\.\.percpu", 2), (r"\.(rodata|data|bss|toc)", 1),
            (r"\.init\.", 3)]

# The stock drivers' core PMU code, for the families that xpmu has too
STOCK_OBJECTS = {
    "armv7": ["drivers/perf/arm_pmu*.o", "drivers/perf/arm_v[67]_pmu.o"],
    "ppc64le": [f"arch/powerpc/perf/{name}.o" for name in (
        "core-book3s", "bhrb", "isa207-common", "power5*-pmu", "power[89]-pmu", "power10-pmu")],
    "x86_64": [f"arch/x86/events/{name}.o" for name in (
        "core", "intel/core", "intel/ds", "intel/lbr", "amd/core")],
}
XPMU_OBJECTS = [f"drivers/perf/xpmu/{folder}/*.o" for folder in ("core", "arch-*", "events/*")]


def _listings(target: Target) -> Path:
    """A folder with each driver's sections, as `size` lists them."""
    def fill(folder: Path) -> None:
        with kernel.configured(target) as tree:
            tree.make("vmlinux.a")
            # The build folder may also hold objects of another checkout's.
            linked = {tree.build / name for name in run(["ar", "t", "vmlinux.a"],
                                                        cwd=tree.build).split()}
            for driver, patterns in ("xpmu", XPMU_OBJECTS), ("stock", STOCK_OBJECTS[target.name]):
                objects = {file for pattern in patterns for file in tree.build.glob(pattern)}
                (folder / driver).write_text(run([f"{target.cross_compile}size", "-A",
                                                  *sorted(objects & linked)]))

    return cache.entry("sizes", cache.digest(kernel.images(target).name, Path(__file__)), fill)


def footprint(target: Target) -> list[tuple[str, str]]:
    """What selftests/kernel/footprint.c tells, after boot."""
    output, result = capture(Guest(target, target.default_cpu,
                                   command="cat /sys/kernel/debug/xpmu_footprint"))
    if result.fault or result.status:
        raise RigError(output + result.report())
    return re.findall(r"^(\w+)=(\S+)$", output, re.MULTILINE)


def measure(target: Target) -> dict[str, list[int]]:
    """By driver, in the order of HEADS."""
    allocated = dict(footprint(target))
    sizes = {}
    for driver in "xpmu", "stock":
        columns = Counter({1: int(allocated.get(f"{driver}_tables", 0)),
                           2: int(allocated[f"{driver}_per_cpu"])})
        listing = (_listings(target) / driver).read_text()
        for section, size in re.findall(r"^(\.\S+) +(\d+)", listing, re.MULTILINE):
            column = next((i for pattern, i in SECTIONS if re.match(pattern, section)), -1)
            columns[column] += int(size)
        sizes[driver] = [columns[i] for i in range(len(HEADS))]
    return sizes

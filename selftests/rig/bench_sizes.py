# SPDX-License-Identifier: GPL-2.0
"""The memory that each driver takes in the guest's kernel, in bytes."""
import re
from collections import Counter

from . import kernel
from .guest import Guest, capture
from .steps import RigError
from .targets import Target

HEADS = ["Code", "Data", "For each CPU", "Freed after boot"]
SECTIONS = [(r"\.text", 0), (r"\.data\.\.percpu", 2), (r"\.(rodata|data|bss|toc)", 1),
            (r"\.init\.", 3)]

# The stock drivers' core PMU code, for the families that xpmu has too
STOCK_OBJECTS = {
    "armv7": ["drivers/perf/arm_pmu*.o", "drivers/perf/arm_v[67]_pmu.o"],
    "ppc64le": [f"arch/powerpc/perf/{name}.o" for name in (
        "core-book3s", "bhrb", "isa207-common", "power5*-pmu", "power[89]-pmu", "power10-pmu",
        "generic-compat-pmu")],
    "x86_64": [f"arch/x86/events/{name}.o" for name in (
        "core", "intel/core", "intel/ds", "intel/lbr", "amd/core", "amd/brs", "amd/lbr",
        "amd/ibs")],
}
XPMU_OBJECTS = [f"drivers/perf/xpmu/{folder}/*.o" for folder in ("core", "arch-*", "events")]


def of_objects(listing: str) -> list[int]:
    """Add up what `size -A` has listed, in the order of HEADS."""
    columns: Counter[int] = Counter()
    for section, size in re.findall(r"^(\.\S+) +(\d+)", listing, re.MULTILINE):
        columns[next((i for pattern, i in SECTIONS if re.match(pattern, section)), -1)] += int(size)
    return [columns[i] for i in range(len(HEADS))]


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
    for driver, patterns in ("xpmu", XPMU_OBJECTS), ("stock", STOCK_OBJECTS[target.name]):
        sizes[driver] = of_objects(kernel.listing(target, patterns, "size", "-A"))
        sizes[driver][HEADS.index("For each CPU")] += int(allocated[f"{driver}_per_cpu"])
    return sizes

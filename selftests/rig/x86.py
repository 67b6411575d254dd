# SPDX-License-Identifier: GPL-2.0
"""Which x86 guests run which test programs."""
from dataclasses import replace

from .guest import Guest
from .targets import X86_64

# The slow programs run where the hardware that they test differs from Westmere's.
PROGRAMS = {
    "westmere": ["precise_test", "precise_memory_test", "branch_test"],
    "nehalem": ["precise_memory_test"],
    "sandybridge": ["precise_memory_test"],
    "haswell": ["precise_test", "precise_memory_test", "branch_test"],
    "skylake": ["precise_test", "precise_memory_test", "branch_test"],
    "core2": ["precise_test", "branch_test"],
    "atom": ["precise_test"],
}

LATE_NMI = "pmu-skid=100000"
# A CPU, a name for its fault, the property that brings it about, and the programs
FAULTS = [
    ("westmere", "lbr-faults", "pmu-lbr=fault", ["no_lbr_test"]),
    ("westmere", "lbr-reads-0", "pmu-lbr=zero", ["no_lbr_test"]),
    ("skylake", "lbr-faults", "pmu-lbr=fault", ["no_lbr_test"]),
    ("westmere", "late-nmi", LATE_NMI, ["late_nmi_test", "late_pebs_test"]),
    ("amd-15h", "late-nmi", LATE_NMI, ["late_nmi_test"]),
]


def runs(driver: str, any_arch: list[str]) -> dict[str, tuple[Guest, list[str]]]:
    """By the name of the suite."""
    def name(cpu: str, *variant: str) -> str:
        return "/".join([X86_64.name, cpu, driver, *variant])

    default = Guest(X86_64, X86_64.default_cpu, driver=driver)
    found = {name(default.cpu, "any-arch"): (default, any_arch)}
    for cpu in X86_64.machines:
        found[name(cpu)] = replace(default, cpu=cpu), ["x86_test", *PROGRAMS.get(cpu, [])]
    for cpu, fault, switch, programs in FAULTS:
        found[name(cpu, fault)] = replace(default, cpu=cpu, cpu_properties=(switch,)), programs

    # smp_test compares cycles with time, and here only an instruction makes a cycle.
    found[name(default.cpu, "smp")] = replace(default, smp=2, smp_icount=True), ["smp_test"]
    found[name(default.cpu, "hyperthreads")] = (replace(default, smp=4, hyperthreads=True),
                                                ["msr_test", "x86_test"])
    return found

# SPDX-License-Identifier: GPL-2.0
"""Which x86 guests run which test programs."""
from dataclasses import replace
from typing import Any

from . import x86_amd, x86_intel
from .guest import Guest
from .kselftests import MEDDLING_WITHOUT_FLAGS, Runs
from .targets import X86_64

# The slow programs run where the hardware that they test differs from Westmere's.
PROGRAMS = {
    "westmere": ["precise_test", "precise_memory_test", "branch_test", "snapshot_test"],
    "nehalem": ["precise_memory_test"],
    "sandybridge": ["precise_memory_test"],
    "haswell": ["precise_test", "precise_memory_test", "branch_test"],
    "skylake": ["precise_test", "precise_memory_test", "branch_test", "snapshot_test"],
    "core2": ["precise_test", "branch_test"],
    "bonnell": ["precise_test"],
}

# These ask for xpmu's reasons, or hold the kernel to `xpmu plan`.
RULES = {
    "westmere": ["intel_test", "pebs_rules_test", "plan_test"],
    "sandybridge": ["pebs_rules_test"],
    "haswell": ["min_period_test", "pebs_rules_test"],
    "skylake": ["pebs_rules_test", "plan_test"],
    "sapphirerapids": ["plan_test"],
    "goldmont": ["plan_test"],
    "core2": ["plan_test"],
    "amd-15h": ["plan_test"],
    "amd-zen": ["plan_test"],
}
SHARING = {
    "westmere": ["westmere_threads_share_the_offcore_msrs",
                 "westmere_threads_share_the_latency_threshold_across_hotplug"],
    "haswell": ["haswell_threads_have_their_own_offcore_msrs",
                "haswell_names_the_other_threads_pinned_events"],
    "amd-10h": ["amd_10h_cores_share_four_northbridge_counters",
                "amd_10h_leaves_the_northbridge_before_it_wipes_a_counter"],
}

# Others write the registers, or send NMIs.
MEDDLING = {
    "westmere": ["meddling_test", "firmware_test", "ipi_test"],
    "haswell": ["meddling_test", "firmware_test"],
    "amd-15h": [MEDDLING_WITHOUT_FLAGS, "ipi_test"],
}

ANY_ARCH_IN_CI = ("sapphirerapids/any-arch", "amd-zen4/any-arch")

LATE_NMI = "pmu-skid=100000"
# A CPU, a name for its fault, the property that brings it about, and the programs
FAULTS = [
    ("westmere", "lbr-faults", "pmu-lbr=fault", ["no_lbr_test"]),
    ("westmere", "lbr-reads-0", "pmu-lbr=zero", ["no_lbr_test"]),
    ("skylake", "lbr-faults", "pmu-lbr=fault", ["no_lbr_test"]),
    ("westmere", "late-nmi", LATE_NMI, ["late_nmi_test", "late_pebs_test"]),
    ("amd-15h", "late-nmi", LATE_NMI, ["late_nmi_test"]),
    ("skylake", "late-nmi", LATE_NMI, ["full_buffer_test"]),
    ("core2", "late-nmi", LATE_NMI, ["full_buffer_test"]),
    ("skylake", "tsx-has-pmc3", "pmu-tsx-force-abort=on", ["tsx_test"]),
]

# Linux loads no microcode under a hypervisor.
OLD_MICROCODE = ("ucode-rev=0x100000000", "hypervisor=off")


def _features(guest: Guest) -> Runs:
    """By CPU and variant, the runs that need two CPUs or a boot of their own."""
    def on(cpu: str, **changes: Any) -> Guest:
        return replace(guest, cpu=cpu, **changes)

    found = {
        "haswell/nosmt": (on("haswell", smp=2, hyperthreads=True, append="nosmt"),
                          ["leak_test -v never_on"]),
        "sandybridge/microcode": (on("sandybridge", smp=2, cpu_properties=OLD_MICROCODE),
                                  ["microcode_test"]),
        "amd-zen/kvm": (on("amd-zen", append="kvm.enable_virt_at_load=0"), ["kvm_test"]),
    }
    for cpu in "haswell", "skylake":
        found[f"{cpu}/gathering"] = on(cpu, smp=2), ["gather_test"]
        found[f"{cpu}/call-stacks"] = on(cpu, smp=2), ["call_stack_test"]
    for cpu in "sandybridge", "haswell":
        found[f"{cpu}/leaks"] = on(cpu, smp=2, hyperthreads=True), ["leak_test -V never_on"]
    for cpu in "westmere", "skylake", "amd-zen":
        found[f"{cpu}/suspend"] = on(cpu, smp=2), ["suspend_test"]
    return found


def _any_arch_on_recent_cpus(guest: Guest, any_arch: list[str]) -> Runs:
    """By CPU and variant."""
    found = {f"{cpu}/any-arch": (replace(guest, cpu=cpu), any_arch)
             for cpu in ("amd-zen3", "amd-zen4", "amd-zen5")}
    # Ten events on nine counters wait less than this test demands, so it gets fewer counters.
    crowded = "ten_multiplexed_events_scale"
    rest = [f"{name} -T {crowded}" if name == "groups_test" else name for name in any_arch]
    for cpu in "icelake", "sapphirerapids", "alderlake":
        found[f"{cpu}/any-arch"] = replace(guest, cpu=cpu), rest
        found[f"{cpu}/any-arch-crowded"] = (
            replace(guest, cpu=cpu, cpu_properties=("pmu-counters=6", "pmu-hybrid=off")),
            [f"groups_test -t {crowded}"])
    return found


def left_to_test_all(name: str) -> bool:
    """Whether CI has no time for the run of this name."""
    guest = Guest(X86_64, X86_64.default_cpu)
    many = x86_intel.runs(guest) | _any_arch_on_recent_cpus(guest, [])
    where = name.removeprefix(f"{X86_64.name}/").replace("/xpmu/", "/")
    return where in many and where not in (*x86_intel.IN_CI, *ANY_ARCH_IN_CI)


def runs(driver: str, any_arch: list[str]) -> Runs:
    def name(cpu: str, *variant: str) -> str:
        return "/".join([X86_64.name, cpu, driver, *variant])

    default = Guest(X86_64, X86_64.default_cpu, driver=driver)
    found = {name(default.cpu, "any-arch"): (default, any_arch)}
    for cpu in X86_64.machines:
        found[name(cpu)] = (replace(default, cpu=cpu),
                            ["x86_test", "clients_test", *PROGRAMS.get(cpu, [])])
    for cpu, programs in MEDDLING.items():
        found[name(cpu, "meddling")] = replace(default, cpu=cpu), programs
    for cpu, fault, switch, programs in FAULTS:
        found[name(cpu, fault)] = replace(default, cpu=cpu, cpu_properties=(switch,)), programs

    for where, run in (_features(default) | _any_arch_on_recent_cpus(default, any_arch) |
                       x86_intel.runs(default) | x86_amd.runs(default)).items():
        found[name(*where.split("/"))] = run
    found[name(default.cpu, "smp")] = replace(default, smp=2), ["smp_test"]
    found[name(default.cpu, "hyperthreads")] = (replace(default, smp=4, hyperthreads=True),
                                                ["msr_test", "x86_test"])
    if driver == "xpmu":
        found[name(default.cpu, "patching")] = (replace(default, smp=2, parallel=True),
                                                ["patching_test"])
        found[name(default.cpu, "emulator")] = (replace(default, smp=4),
                                                ["cmpxchg_test", "turns_test"])
        for cpu, programs in RULES.items():
            found[name(cpu, "rules")] = replace(default, cpu=cpu), programs
        for cpu, tests in SHARING.items():
            guest = replace(default, cpu=cpu, smp=4, hyperthreads=X86_64.machine(cpu).smt)
            found[name(cpu, "sharing")] = guest, [f"threads_test -t {test}" for test in tests]
        found[name("silvermont", "sharing")] = (
            replace(default, smp=4, hyperthreads=True, append="xpmu.cpu=silvermont"),
            ["threads_test -t silvermont_module_shares_the_offcore_msrs"])
    return found

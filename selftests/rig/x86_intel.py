# SPDX-License-Identifier: GPL-2.0
"""Which guests run which test programs on Broadwell, the later Atoms, and from Ice Lake on."""
from dataclasses import replace
from typing import Any

from .guest import Guest
from .kselftests import Runs

PRECISE = ["precise_test", "precise_memory_test"]
BRANCHES = ["branch_test", "snapshot_test"]
FROM_ICELAKE = ["topdown_test", "adaptive_pebs_test"]
MEDDLING = ["meddling_test", "firmware_test"]

# CPUs that the rig has no name for: the one that poses, and its model number
POSES = {
    "goldmont-plus": ("goldmont", 122),
    "tremont": ("goldmont", 150),
    "gracemont": ("sapphirerapids", 190),
    "crestmont": ("sapphirerapids", 175),
    "graniterapids": ("sapphirerapids", 173),
    "meteorlake": ("alderlake", 170),
    "lunarlake": ("alderlake", 189),
}

# What hypervisors make of a CPU
HIDDEN = {
    "icelake/few-counters": ("pmu-counters=3", "pmu-fixed=0x7"),
    "sapphirerapids/fixed-counters-apart": ("pmu-fixed=0xa",),
    "sapphirerapids/no-metrics": ("pmu-metrics=off",),
    "sapphirerapids/as-under-kvm": ("pmu-version=2", "pmu-counters=5", "pmu-fixed=0x7",
                                    "pmu-pebs=off", "pmu-lbr=off"),
}

# The others are left to `make test-all`.
IN_CI = ("icelake/topdown", "sapphirerapids/topdown", "sapphirerapids/precise",
         "sapphirerapids/branches", "sapphirerapids/as-under-kvm", "alderlake/hybrid",
         "lunarlake/hybrid", "graniterapids/branch-counters", "goldmont/precise")


def runs(guest: Guest) -> Runs:
    """By "CPU/variant". `guest` has the target and the driver."""
    def on(cpu: str, *properties: str, **changes: Any) -> Guest:
        if cpu in POSES:
            properties += f"pmu-model={cpu}", f"model={POSES[cpu][1]}"
            cpu = POSES[cpu][0]
        return replace(guest, cpu=cpu, cpu_properties=properties, **changes)

    found = {
        "goldmont/precise": (on("goldmont"), ["precise_test"]),
        "broadwell/call-stacks": (on("broadwell", smp=2), ["call_stack_test"]),
        "sapphirerapids/hyperthreads": (on("sapphirerapids", smp=2, hyperthreads=True),
                                        ["x86_test", "topdown_test"]),
        "sapphirerapids/suspend": (on("sapphirerapids", smp=2), ["suspend_test"]),
        "sapphirerapids/late-nmi": (on("sapphirerapids", "pmu-skid=100000"),
                                    ["late_nmi_test", "full_buffer_test"]),
        "sapphirerapids/no-lbr": (on("sapphirerapids", "pmu-lbr=off"), ["no_lbr_test"]),
        "sapphirerapids/registers": (on("sapphirerapids"), ["recent_msr_test"]),
        # Firmware has turned the E-cores off, and may have left the CPU claiming to have some.
        "alderlake/p-cores-only": (on("alderlake", "pmu-hybrid=off", smp=2),
                                   ["hidden_counters_test", "smp_test"]),
        "alderlake/p-cores-only-with-flag": (on("alderlake", "pmu-hybrid=flag", smp=2),
                                             ["hidden_counters_test", "smp_test"]),
    }
    for cpu in "broadwell", "icelake", "sapphirerapids", "alderlake", "gracemont":
        found[f"{cpu}/precise"] = on(cpu), PRECISE
    for cpu in "broadwell", "goldmont", "icelake", "sapphirerapids", "alderlake":
        found[f"{cpu}/branches"] = on(cpu), BRANCHES
    for cpu in "icelake", "sapphirerapids", "alderlake", "graniterapids", "lunarlake":
        found[f"{cpu}/topdown"] = on(cpu), FROM_ICELAKE
    for cpu in "icelake", "sapphirerapids":
        found[f"{cpu}/meddling"] = on(cpu), MEDDLING
    # These move between two CPUs, which must be of one kind.
    for cpu in "icelake", "sapphirerapids", "alderlake":
        found[f"{cpu}/gathering"] = on(cpu, "pmu-hybrid=off", smp=2), ["gather_test"]
        found[f"{cpu}/call-stacks"] = on(cpu, "pmu-hybrid=off", smp=2), ["call_stack_test"]
    for cpu in "alderlake", "meteorlake", "lunarlake":
        found[f"{cpu}/hybrid"] = on(cpu, smp=2), ["hybrid_test"]
    for cpu in "graniterapids", "crestmont":
        found[f"{cpu}/branch-counters"] = on(cpu), ["branch_counters_test"]
    for cpu in "goldmont-plus", "tremont", "crestmont":
        found[f"{cpu}/counters"] = on(cpu), ["x86_test", "precise_test"]
    for where, properties in HIDDEN.items():
        found[where] = on(where.split("/")[0], *properties), ["hidden_counters_test"]
    if guest.driver == "xpmu":
        for cpu in "broadwell", "icelake", "alderlake", "gracemont":
            found[f"{cpu}/rules"] = on(cpu), ["plan_test"]
    return found

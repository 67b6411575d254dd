# SPDX-License-Identifier: GPL-2.0
"""Which ARM guests run which test programs."""
from dataclasses import replace

from .guest import Guest, Pmu
from .kselftests import MEDDLING_WITHOUT_FLAGS, Runs
from .targets import ARMV6, ARMV7

ANY_ARM = ["attr_test", "sysfs_test"]
PMUV2 = [*ANY_ARM, "pmuv2_test", "clients_test", "reasons_test", "perf_test.sh", "idle_test",
         "short_period_test"]
PMUV1 = [*ANY_ARM, "pmuv1_test", "unfiltered_test", "idle_test"]
ARM11 = ["attr_test", "unfiltered_test"]

ACROSS_A_WRAP = "counting_test -t loop_is_exact -t loop_is_exact_across_a_wrap"


def runs(driver: str, any_arch: list[str]) -> Runs:
    found: Runs = {}

    def add(guest: Guest, variant: str, programs: list[str]) -> None:
        name = "/".join(filter(None, [guest.target.name, guest.cpu, driver, variant]))
        found[name] = replace(guest, driver=driver), programs

    a15, arm1176 = Guest(ARMV7, "cortex-a15"), Guest(ARMV6, "arm1176")
    add(a15, "", [*any_arch, *PMUV2])
    # QEMU gives the two one PMU, and the slow tests have been held to stock on it above.
    add(Guest(ARMV7, "cortex-a7"), "", [*(any_arch if driver == "xpmu" else []), *PMUV2])
    for cpu in "cortex-a9", "cortex-a8":
        add(Guest(ARMV7, cpu), "", PMUV1)
    add(replace(arm1176, pmu=Pmu(wired=True)), "wired", [*ARM11, "idle_test"])
    add(replace(a15, pmu=Pmu()), "emulator", ["sampling_test"])
    add(Guest(ARMV7, "cortex-a7", pmu=Pmu()), "meddling", ["meddling_test"])
    add(replace(arm1176, pmu=Pmu(wired=True)), "wired/meddling", ["meddling_test"])
    for cpu in "cortex-a15", "cortex-a7":
        add(Guest(ARMV7, cpu, smp=2), "smp", ["smp_test"])
    if driver != "xpmu":
        return found

    add(arm1176, "", [*ARM11, "sysfs_test", "plan_test"])
    add(Guest(ARMV6, "arm1136"), "", ARM11)
    add(arm1176, "meddling", ["meddling_test"])
    add(Guest(ARMV7, "cortex-a9"), "meddling", [MEDDLING_WITHOUT_FLAGS])
    add(Guest(ARMV7, "cortex-a9", pmu=Pmu(no_irq=(0,))), "no-irq/meddling", ["meddling_test"])
    add(replace(a15, smp=4), "turns", ["turns_test"])
    add(a15, "event-list", ["event_list_test"])
    for cpu in ARMV7.machines:
        add(Guest(ARMV7, cpu), "plan", ["plan_test"])
    add(replace(a15, append="xpmu.cpu=test-constraints"), "constraints",
        ["constraints_test", "plan_test"])
    add(replace(a15, pmu=Pmu(no_irq=(0,))), "no-irq", [ACROSS_A_WRAP, "timer_test"])
    # The self-test's own overflow is on time.
    add(replace(a15, pmu=Pmu(irq_delay=2**31 - 10**6, healthy_overflows=1)), "late-irq",
        [ACROSS_A_WRAP])
    return found

# SPDX-License-Identifier: GPL-2.0
"""All the suites that there are, and the tier of each."""
from dataclasses import replace
from functools import partial

from . import (arm, bench_suites, defconfigs, differences, faults, host, hostile, lint, powerpc,
               scarcity, system, x86)
from .guest import DRIVERS, Guest
from .kselftests import Runs, run_programs
from .suite import Suite, Suites, Tier

ANY_ARCH = ["counting_test", "groups_test", "sampling_test", "cgroup_test"]
# `make test` has one CPU for each kind of PMU, and leaves the others and the slowest runs to CI.
MAIN_CPUS = ("cortex-a15", "cortex-a9", "power9", "power10", "westmere", "haswell", "amd-15h",
             "amd-zen")
SLOW = ("cortex-a9/xpmu/plan", "power10/plan", "stress-4")
# Races between two CPUs, under lockdep
DEBUGGED_IN_CI = "debug/x86_64/westmere/stress-2"


def _runs(driver: str) -> Runs:
    runs = arm.runs(driver, ANY_ARCH) | x86.runs(driver, ANY_ARCH) | powerpc.runs(driver, ANY_ARCH)
    return runs | hostile.runs() if driver == "xpmu" else runs


def _all_runs() -> Runs:
    on_debug_kernels = {f"debug/{name}": (replace(guest, debug=True), programs)
                        for name, (guest, programs) in (_runs("xpmu") | scarcity.runs()).items()}
    return {name: run for driver in DRIVERS for name, run in _runs(driver).items()} | \
        on_debug_kernels


def _tier(name: str, guest: Guest) -> Tier:
    if name == DEBUGGED_IN_CI:
        return Tier.CI
    if guest.debug or guest.driver != "xpmu" or x86.left_to_test_all(name) or \
            powerpc.left_to_test_all(name, guest):
        return Tier.ALL
    return Tier.TEST if guest.cpu in MAIN_CPUS and not name.endswith(SLOW) else Tier.CI


def everything() -> Suites:
    """Roughly, the longer ones of a tier come first, so that no core idles at the end."""
    runs = _all_runs()
    in_guests = {name: Suite(partial(run_programs, guest, programs), _tier(name, guest))
                 for name, (guest, programs) in runs.items()}
    lists = {"differences": Suite(partial(differences.check, list(runs.values())), Tier.CHECK,
                                  after_builds=False)}
    suites = lint.suites() | host.suites() | system.host_suites() | lists | \
        system.guest_suites() | powerpc.suites(ANY_ARCH) | in_guests | bench_suites.suites() | \
        system.debug_suites() | scarcity.suites() | defconfigs.suites() | faults.suites()
    return dict(sorted(suites.items(), key=lambda item: item[1].tier))

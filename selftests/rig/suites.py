# SPDX-License-Identifier: GPL-2.0
"""`make check` and `make test`: what they run, and their report."""
import os
import textwrap
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import partial

from . import (arm, bench_suites, defconfigs, host, hostile, initramfs, kernel, lint, powerpc,
               qemu_build, x86)
from .guest import DRIVERS, Guest
from .kselftests import run_programs
from .outcome import Outcome, Verdict, judge
from .steps import TOP, RigError
from .targets import ARMV7, PPC32, PPC64LE, TARGETS

Suite = Callable[[], list[Outcome]]

ANY_ARCH = ["counting_test", "groups_test", "sampling_test"]
# POWER5's codes for cycles mean nothing to a POWER9, and the self-test would say so.
POWER5_PLUS = "xpmu.cpu=power5+ xpmu.selftest=0"


def _host() -> dict[str, Suite]:
    suites: dict[str, Suite] = {"host": host.c_tests, "tables": host.check_tables,
                                "fuzz": host.fuzz}
    for file in sorted(TOP.glob("selftests/system/host_*.py")):
        suites[f"system/{file.stem}"] = partial(host.python_tests, file)
    return suites


def _linters() -> dict[str, Suite]:
    return {f"lint/{name}": partial(lint.lint, name) for name in lint.LINTERS}


def _guests() -> dict[str, Suite]:
    suites: dict[str, Suite] = bench_suites.suites()
    for cpu in PPC64LE.machines:
        programs = [*(ANY_ARCH if cpu == PPC64LE.default_cpu else []), "power_test"]
        for driver in DRIVERS:
            suites[f"ppc64le/{cpu}/{driver}"] = partial(
                run_programs, Guest(PPC64LE, cpu, driver=driver), programs)
        suites[f"ppc64le/{cpu}/plan"] = partial(run_programs, Guest(PPC64LE, cpu), ["plan_test"])
    for cpu in powerpc.STOCK_PASSES:
        suites[f"ppc64le/{cpu}/kernel-selftests"] = partial(powerpc.compare_drivers, cpu)
    suites["ppc64le/power5+"] = partial(
        run_programs, Guest(PPC64LE, "power9", append=POWER5_PLUS), ["power5plus_test"])
    suites["ppc32/e500mc"] = partial(run_programs, Guest(PPC32, "e500mc"),
                                     ["swtlb_test", "swtlb_sampling_test"])
    suites["ppc32/e500mc/two-cpus"] = partial(run_programs, Guest(PPC32, "e500mc", smp=2),
                                              ["swtlb_smp_test"])
    runs = hostile.runs()
    for driver in DRIVERS:
        runs |= arm.runs(driver, ANY_ARCH) | x86.runs(driver, ANY_ARCH)
    for name, (guest, programs) in runs.items():
        suites[name] = partial(run_programs, guest, programs)

    for file in sorted(TOP.glob("selftests/system/guest_*.py")):
        suites[f"system/{file.stem}"] = partial(host.python_tests, file)
    return suites


def _smp_guests() -> dict[str, Suite]:
    return {f"{target.name}/{cpu}/{driver}/smp":
            partial(run_programs, Guest(target, cpu, driver=driver, smp=2), ["smp_test"])
            for target, cpu in ((ARMV7, "cortex-a15"), (ARMV7, "cortex-a7"), (PPC64LE, "power9"))
            for driver in DRIVERS}


def _run_suite(suite: Suite) -> tuple[list[Outcome], float]:
    started = time.monotonic()
    try:
        outcomes = suite() or [judge("has tests", False)]
    except RigError as error:
        outcomes = [judge("runs", False, str(error))]
    return outcomes, time.monotonic() - started


def _report(name: str, outcomes: list[Outcome], seconds: float) -> None:
    for outcome in outcomes:
        if outcome.verdict is not Verdict.PASSED:
            print(f"{outcome.verdict.name} {name}: {outcome.name}")
            print(textwrap.indent(outcome.detail.rstrip(), "    "))
    passed = sum(outcome.verdict is Verdict.PASSED for outcome in outcomes)
    print(f"{name}: {passed} of {len(outcomes)} ok ({seconds:.0f} s)", flush=True)


def _run_all(suites: dict[str, Suite], jobs: int) -> Counter[Verdict]:
    wanted = os.environ.get("XPMU_ONLY", "")
    totals: Counter[Verdict] = Counter()

    pool = ThreadPoolExecutor(jobs)
    try:
        names = {pool.submit(_run_suite, suite): name for name, suite in suites.items()
                 if wanted in name}
        for future in as_completed(names):
            outcomes, seconds = future.result()
            _report(names[future], outcomes, seconds)
            totals.update(outcome.verdict for outcome in outcomes)
    finally:
        pool.shutdown(cancel_futures=True)
    return totals


def _finish(totals: Counter[Verdict]) -> int:
    if not totals:
        raise RigError("no suite's name contains ONLY")
    print(", ".join(f"{totals[verdict]} {verdict.value}" for verdict in Verdict))
    return 1 if totals[Verdict.FAILED] else 0


def check() -> int:
    return _finish(_run_all(_linters() | _host(), len(os.sched_getaffinity(0))))


def _build() -> None:
    for target in TARGETS.values():
        kernel.images(target)
        initramfs.selftests(target)
    qemu_build.programs()


def test() -> int:
    jobs = len(os.sched_getaffinity(0))

    # A broken build should fail once, and not once for each suite. The linters fill its lulls.
    with ThreadPoolExecutor(1) as beside:
        linting = beside.submit(_run_all, _linters(), jobs)
        if not os.environ.get("XPMU_ONLY"):
            _build()
        totals = _run_all(_guests() | _host() | defconfigs.suites(), jobs) + linting.result()
    # These follow the host's clock, so they get the machine to themselves.
    return _finish(totals + _run_all(_smp_guests(), 1))

# SPDX-License-Identifier: GPL-2.0
"""`make check` and `make test`: what they run, and their report."""
import os
import textwrap
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import partial

from . import host, initramfs, kernel, lint, powerpc, x86
from .guest import DRIVERS, Guest
from .kselftests import run_programs
from .outcome import Outcome, Verdict, judge
from .steps import TOP, RigError
from .targets import ARMV7, PPC64LE, TARGETS

Suite = Callable[[], list[Outcome]]

ANY_ARCH = ["counting_test", "groups_test", "sampling_test"]
ANY_ARMV7 = ["attr_test", "sysfs_test"]
PMUV2 = [*ANY_ARCH, *ANY_ARMV7, "pmuv2_test", "reasons_test", "perf_test.sh"]
# The Cortex-A8 and A9 have no privilege filters, which the other programs need.
PMUV1 = [*ANY_ARMV7, "pmuv1_test"]


def _quick() -> dict[str, Suite]:
    suites: dict[str, Suite] = {"host": host.c_tests, "tables": host.check_tables,
                                "fuzz": host.fuzz}
    for file in sorted(TOP.glob("selftests/system/host_*.py")):
        suites[f"system/{file.stem}"] = partial(host.python_tests, file)
    return suites | {f"lint/{name}": partial(lint.lint, name) for name in lint.LINTERS}


def _guests() -> dict[str, Suite]:
    suites: dict[str, Suite] = {}
    for cpu in ARMV7.machines:
        programs = PMUV2 if cpu in ("cortex-a7", "cortex-a15") else PMUV1
        for driver in DRIVERS:
            suites[f"armv7/{cpu}/{driver}"] = partial(
                run_programs, Guest(ARMV7, cpu, driver=driver), programs)

        suites[f"armv7/{cpu}/plan"] = partial(run_programs, Guest(ARMV7, cpu), ["plan_test"])

    suites["armv7/constraints"] = partial(
        run_programs, Guest(ARMV7, "cortex-a15", append="xpmu.cpu=test-constraints"),
        ["constraints_test", "plan_test"])
    for cpu in PPC64LE.machines:
        programs = [*(ANY_ARCH if cpu == PPC64LE.default_cpu else []), "power_test"]
        for driver in DRIVERS:
            suites[f"ppc64le/{cpu}/{driver}"] = partial(
                run_programs, Guest(PPC64LE, cpu, driver=driver), programs)
        suites[f"ppc64le/{cpu}/plan"] = partial(run_programs, Guest(PPC64LE, cpu), ["plan_test"])
    for cpu in powerpc.STOCK_PASSES:
        suites[f"ppc64le/{cpu}/kernel-selftests"] = partial(powerpc.compare_drivers, cpu)
    suites["ppc64le/power5+"] = partial(
        run_programs, Guest(PPC64LE, "power9", append="xpmu.cpu=power5+"), ["power5plus_test"])
    for driver in DRIVERS:
        for name, (guest, programs) in x86.runs(driver, ANY_ARCH).items():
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
    return _finish(_run_all(_quick(), len(os.sched_getaffinity(0))))


def test() -> int:
    # A broken build should fail once, and not once for each suite.
    for target in [] if os.environ.get("XPMU_ONLY") else TARGETS.values():
        kernel.images(target)
        initramfs.selftests(target)
    totals = _run_all(_guests() | _quick(), len(os.sched_getaffinity(0)))
    # These follow the host's clock, so they get the machine to themselves.
    return _finish(totals + _run_all(_smp_guests(), 1))

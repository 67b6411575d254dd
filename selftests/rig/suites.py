# SPDX-License-Identifier: GPL-2.0
"""`make check`, `make test` and their kin: what they run, and their report."""
import os
import tempfile
import textwrap
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import partial
from pathlib import Path

from . import (arm, bench_suites, debug, defconfigs, faults, host, hostile, initramfs, kernel,
               lint, powerpc, qemu_build, scarcity, x86)
from .guest import DRIVERS, Guest
from .kselftests import Runs, run_programs
from .outcome import Outcome, Verdict, judge
from .steps import TOP, RigError
from .targets import ARMV6, ARMV7, PPC64LE, TARGETS

Suite = Callable[[], list[Outcome]]

ANY_ARCH = ["counting_test", "groups_test", "sampling_test"]
# The target whose debug kernel `make test` has
DEBUGGED = ARMV6


def _host() -> dict[str, Suite]:
    suites: dict[str, Suite] = {"host": host.c_tests, "tables": host.check_tables,
                                "fuzz": host.fuzz, "faults/list": faults.check_list}
    for file in sorted(TOP.glob("selftests/system/host_*.py")):
        suites[f"system/{file.stem}"] = partial(host.python_tests, file)
    return suites


def _linters() -> dict[str, Suite]:
    return {f"lint/{name}": partial(lint.lint, name) for name in lint.LINTERS}


def _runs(driver: str) -> Runs:
    runs = arm.runs(driver, ANY_ARCH) | x86.runs(driver, ANY_ARCH) | powerpc.runs(driver, ANY_ARCH)
    return runs | hostile.runs() if driver == "xpmu" else runs


def _on_the_hosts_clock(driver: str) -> Runs:
    return {f"{target.name}/{cpu}/{driver}/smp": (Guest(target, cpu, driver=driver, smp=2),
                                                  ["smp_test"])
            for target, cpu in ((ARMV7, "cortex-a15"), (ARMV7, "cortex-a7"), (PPC64LE, "power9"))}


def _programs(*runs: Runs) -> dict[str, Suite]:
    return {name: partial(run_programs, guest, programs)
            for some in runs for name, (guest, programs) in some.items()}


def _system() -> dict[str, Suite]:
    return {f"ppc64le/{cpu}/kernel-selftests": partial(powerpc.compare_drivers, cpu)
            for cpu in powerpc.STOCK_PASSES} | \
        {f"system/{file.stem}": partial(host.python_tests, file)
         for file in sorted(TOP.glob("selftests/system/guest_*.py"))}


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
    kernel.images(DEBUGGED, debug=True)
    qemu_build.programs()


def test() -> int:
    jobs = len(os.sched_getaffinity(0))

    # A broken build should fail once, and not once for each suite. The linters fill its lulls.
    with ThreadPoolExecutor(1) as beside:
        linting = beside.submit(_run_all, _linters(), jobs)
        if not os.environ.get("XPMU_ONLY"):
            _build()
        suites = bench_suites.suites() | _programs(*map(_runs, DRIVERS)) | \
            _programs(debug.runs(_runs("xpmu") | scarcity.runs(), DEBUGGED)) | \
            _system() | _host() | defconfigs.suites()
        totals = _run_all(suites, jobs) + linting.result()
    # These get the machine to themselves.
    return _finish(totals + _run_all(_programs(*map(_on_the_hosts_clock, DRIVERS)), 1))


def test_debug() -> int:
    """The Makefile has made every guest a debug one."""
    if not os.environ.get("XPMU_ONLY"):
        for target in TARGETS.values():
            kernel.images(target, debug=True)
    programs = debug.runs(_runs("xpmu") | scarcity.runs(), *TARGETS.values())
    totals = _run_all(debug.system_suites() | scarcity.suites() | _programs(programs),
                      len(os.sched_getaffinity(0)))
    alone = debug.runs(_on_the_hosts_clock("xpmu"), *TARGETS.values())
    return _finish(totals + _run_all(_programs(alone), 1))


def test_faults() -> int:
    with tempfile.TemporaryDirectory(prefix="xpmu-") as work:
        return _finish(_run_all(faults.suites(Path(work)), 1))

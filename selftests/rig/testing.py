# SPDX-License-Identifier: GPL-2.0
"""`make test` and its kin: which suites each runs, and the report."""
import os
import textwrap
import uuid
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import replace
from functools import partial

from . import cache, kernel, programs, qemu, reuse, scheduler, suites
from .outcome import Verdict
from .steps import TOP, RigError, switch
from .suite import Suite, Suites, Tier
from .targets import MAIN_TARGETS, TARGETS, X86_64, Target

# It names the run of `make test-all` that has yet to pass as a whole.
UNFINISHED = cache.ROOT / "unfinished-run"


def _only() -> str:
    return os.environ.get("XPMU_ONLY", "")


def _pick(wanted: Callable[[str, Suite], bool]) -> Suites:
    picked = {name: suite for name, suite in suites.everything().items()
              if _only() in name and wanted(name, suite)}
    if not picked:
        raise RigError("no suite's name contains ONLY")
    return picked


def _builds(plain: Iterable[Target], debug: Iterable[Target]) -> list[scheduler.Build]:
    """With ONLY, each suite builds what it needs."""
    def kernels() -> None:
        for target in plain:
            kernel.images(target)
        for target in debug:
            kernel.images(target, flavour="debug")

    def the_rest() -> None:
        for target in [*plain, *debug]:
            programs.built(target)
        for target in [*plain, *debug]:
            qemu.command(target)

    return [] if _only() else [kernels, the_rest]


def _print(report: scheduler.Report) -> None:
    for outcome in report.outcomes:
        if outcome.verdict is not Verdict.PASSED:
            print(f"{outcome.verdict.name} {report.name}: {outcome.name}")
            print(textwrap.indent(outcome.detail.rstrip(), "    "))
    passed = sum(outcome.verdict is Verdict.PASSED for outcome in report.outcomes)
    print(f"{report.name}: {passed} of {len(report.outcomes)} ok "
          f"({report.cpu_seconds:.0f} s{', reused' * report.reused})", flush=True)


def run(builds: list[scheduler.Build], picked: Suites) -> int:
    totals: Counter[Verdict] = Counter()
    reused = 0
    reuse.drop_unused()
    with closing(scheduler.run(builds, picked, afresh=switch("FRESH"))) as reports:
        for report in reports:
            _print(report)
            totals.update(outcome.verdict for outcome in report.outcomes)
            reused += len(report.outcomes) * report.reused

    print(*(f"{totals[verdict]} {verdict.value}" for verdict in Verdict), f"{reused} reused",
          sep=", ")
    return 1 if totals[Verdict.FAILED] else 0


def check() -> int:
    return run([], _pick(lambda _, suite: suite.tier is Tier.CHECK))


def test() -> int:
    if _only():
        return run([], _pick(lambda name, _: not name.startswith(("debug/", "faults/"))))
    if switch("CI"):
        return run(_builds(TARGETS.values(), [X86_64]),
                   _pick(lambda _, suite: suite.tier <= Tier.CI))
    return run(_builds(MAIN_TARGETS, []), _pick(lambda _, suite: suite.tier <= Tier.TEST))


def test_debug() -> int:
    return run(_builds([], TARGETS.values()), _pick(lambda name, _: name.startswith("debug/")))


def test_faults() -> int:
    return run([], _pick(lambda name, _: name.startswith("faults/")))


def resumable(picked: Suites) -> Suites:
    """Until the run has passed, a suite that has is not run again, unless a file has changed."""
    if switch("FRESH") or not UNFINISHED.exists():
        reuse.save(UNFINISHED, uuid.uuid4().hex)
    tree = [path for path in sorted(TOP.iterdir()) if path.name not in (".git", "build")]
    settings = [os.environ.get(f"XPMU_{name}", "") for name in ("OPERATIONS", "CROWDS", "DEBUG")]
    key = cache.digest(UNFINISHED, *settings, *tree)
    # The files are inputs again, so that no verdict after an edit is kept as one from before it.
    return {name: replace(suite, run=partial(reuse.outcomes, [key, name, *tree], suite.run))
            for name, suite in picked.items()}


def test_all() -> int:
    picked = _pick(lambda *_: True)
    if _only():
        return run([], picked)

    status = run(_builds(TARGETS.values(), TARGETS.values()), resumable(picked))
    if not status:
        UNFINISHED.unlink(missing_ok=True)
    return status

# SPDX-License-Identifier: GPL-2.0
"""The benchmark in `make test`. The table in docs/performance.md is its baseline."""
from collections.abc import Callable
from functools import partial

from .bench_rows import TARGETS, Row, compare
from .outcome import Outcome, judge
from .steps import TOP
from .targets import Target

BASELINE = TOP / "docs/performance.md"
TOLERANCE = 1.1


def _recorded(cpu: str) -> dict[str, dict[str, int]]:
    """xpmu's figures, by operation and by the head of their column."""
    lines = [[cell.strip() for cell in line.split("|")[1:-1]]
             for line in BASELINE.read_text().splitlines() if line.startswith("|")]
    heads = next(cells for cells in lines if cells[:2] == ["CPU", "Operation"])
    return {cells[1]: {head: int(cell.split("/")[0].replace(",", ""))
                       for head, cell in zip(heads, cells) if "/" in cell}
            for cells in lines if cells[0] == cpu and len(cells) == len(heads)}


def regressions(row: Row, recorded: dict[str, int]) -> list[str]:
    """Where a limit goes by the total, the share is a small difference of large numbers."""
    accesses, barriers = row.registers(row.xpmu)
    measured = {"Total": row.xpmu.instructions, "Accesses": accesses, "Barriers": barriers}
    if not row.operation.by_total:
        measured["Share"] = row.share(row.xpmu)

    return [f"{head}: {round(value)}, and {BASELINE.name} has {recorded.get(head)}"
            for head, value in measured.items()
            if head not in recorded or round(value) > recorded[head] * TOLERANCE]


def _check(target: Target) -> list[Outcome]:
    by_name, recorded = compare(target), _recorded(target.default_cpu)
    rows = by_name.values()
    titles = {row.operation.title for row in rows}
    outcomes = [judge("has every operation", titles == recorded.keys(),
                      ", ".join(titles ^ recorded.keys()))]

    for row in rows:
        worse = regressions(row, recorded.get(row.operation.title, {}))
        outcomes.append(judge(row.operation.title, not worse, "\n".join(worse)))

    # The clock goes on while the CPU sleeps, and the trace does not.
    awake = [row for name, row in by_name.items() if name != "none/idle"]
    timed = [(row.operation.title, cost.instructions, cost.clocked) for row in awake
             for cost in (row.xpmu, row.stock, row.null) if cost.clocked]
    if timed:
        outcomes.append(judge("the trace agrees with the guest's clock",
                              all(abs(traced / clocked - 1) < 0.02 for _, traced, clocked in timed),
                              "\n".join(map(str, timed))))
    return outcomes


def suites() -> dict[str, Callable[[], list[Outcome]]]:
    return {f"bench/{target.name}": partial(_check, target) for target in TARGETS}

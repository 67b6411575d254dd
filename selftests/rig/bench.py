# SPDX-License-Identifier: GPL-2.0
"""`make bench`: xpmu beside the stock driver, in Markdown. docs/performance.md has the method."""
import os
import re

from . import bench_sizes
from .bench_rows import NOTHING, TARGETS, Row, Rows, compare, growth, misses
from .guest import Guest, capture
from .steps import TOP, RigError, say
from .targets import PPC32, Target

PROFILES = TOP / "build/bench"
HEADS = ["CPU", "Operation", "Total", "Share", "Ratio (limit)", "Accesses", "Barriers",
         "Ratio (limit)"]


def _numbers(*values: float) -> str:
    return " / ".join(f"{round(value):,}" for value in values)


def _ratio(value: float | None, limit: float | None) -> str:
    return "" if value is None else f"{value:.2f}" + (f" ({limit})" if limit else "")


def _cells(row: Row) -> list[str]:
    operation, drivers = row.operation, (row.xpmu, row.stock)
    accesses, barriers = zip(*map(row.registers, drivers))
    ratio = _ratio(row.judged(row.xpmu) / row.judged(row.stock), row.limit(operation.limits))

    return [row.cpu, operation.title,
            _numbers(*(cost.instructions for cost in (*drivers, row.null) if cost is not NOTHING)),
            "" if row.null is NOTHING else _numbers(*map(row.share, drivers)),
            f"{'total' if operation.by_total else 'share'} {ratio}",
            _numbers(*accesses), _numbers(*barriers),
            _ratio(row.register_ratio(), row.limit(operation.register_limits))]


def _print_table(heads: list[str], rows: list[list[str]]) -> None:
    if not rows:
        return
    widths = [max(map(len, column)) for column in zip(heads, *rows)]
    for cells in heads, ["-" * width for width in widths], *rows:
        print("| " + " | ".join(map(str.ljust, cells, widths)) + " |")
    print()


def _write_profile(target: Target, rows: Rows) -> None:
    lines = []
    for row in rows.values():
        costs = row.xpmu, row.stock, row.null
        lines += [row.operation.title, f"{'xpmu':>8}{'stock':>8}{'null':>8}"]
        counts = {name: [round(cost.profile.get(name, 0)) for cost in costs]
                  for cost in costs for name in cost.profile}
        for name, three in sorted(counts.items(), key=lambda item: item[1][1] - item[1][0]):
            if any(three):
                lines.append("".join(f"{count:8}" for count in three) + f"  {name}")
        lines.append("")
    PROFILES.mkdir(parents=True, exist_ok=True)
    (PROFILES / f"{target.name}.txt").write_text("\n".join(lines))


def longest_searches(target: Target) -> list[list[str]]:
    """For each table, what selftests/kernel/solver-cost.c finds."""
    _, result = capture(Guest(target, target.default_cpu, command="true",
                              append="xpmu.time_solver=1"))
    found = re.findall(r"solver: table=(\S+) ns=(\d+) nodes=(\d+) bound=(\d+)", result.kernel_log)
    if result.fault or not found:
        raise RigError(f"the solver was not timed on {target.name}:\n{result.report()}")
    return [[name, *(_numbers(int(number)) for number in numbers)] for name, *numbers in found]


def _chosen_targets() -> list[Target]:
    wanted = os.environ.get("XPMU_BENCH_TARGET", "")
    chosen = [target for target in TARGETS if wanted in ("", target.name)]
    if not chosen:
        raise RigError(f"there is no benchmark for '{wanted}'; there is for: "
                       f"{', '.join(target.name for target in TARGETS)}")
    return chosen


def main() -> int:
    targets, results = _chosen_targets(), {}
    for target in targets:
        say(f"measuring on {target.default_cpu}")
        results[target.name] = compare(target)

    print("Guest instructions, register accesses and barriers, as xpmu / stock / null\n")
    _print_table(HEADS, [_cells(row) for rows in results.values() for row in rows.values()])

    traced = [target for target in targets if target is not PPC32]
    _print_table(["CPU", "What each waiting event adds to the share of a rotation"],
                 [[target.default_cpu,
                   " / ".join(f"{added:z.1f}" for added in growth(results[target.name]))]
                  for target in traced])
    _print_table(["Table", "Longest search: instructions", "Options tried", "Bound on those"],
                 [row for target in targets for row in longest_searches(target)])
    _print_table(["Target", "Driver", *bench_sizes.HEADS],
                 [[target.name, driver, *map(_numbers, sizes)] for target in traced
                  for driver, sizes in bench_sizes.measure(target).items()])

    missed = [miss for rows in results.values() for miss in misses(rows)]
    print("\n".join(f"Missed: {miss}" for miss in missed) or "Every limit holds.")
    for target in traced:
        _write_profile(target, results[target.name])
        print(f"Instructions by function: {PROFILES.relative_to(TOP)}/{target.name}.txt")
    return 0

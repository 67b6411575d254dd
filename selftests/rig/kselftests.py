# SPDX-License-Identifier: GPL-2.0
"""Run guest test programs, under xpmu or under the stock driver."""
import re
from dataclasses import replace

from . import differences
from .guest import Guest, capture
from .outcome import Outcome, from_tap, judge
from .targets import PPC32

# For CPUs on which a sampling counter that was zeroed cannot be told from one that overflowed
MEDDLING_WITHOUT_FLAGS = "meddling_test -T zeroed_counter_invents_no_period"

# By the name of the suite: a guest, and the programs that it runs
Runs = dict[str, tuple[Guest, list[str]]]


def _judge_self_test(guest: Guest, log: str) -> list[Outcome]:
    # On ppc32, xpmu has no hardware to test.
    if guest.driver != "xpmu" or "xpmu.selftest=0" in guest.append or guest.target is PPC32:
        return []
    # It waits a quarter of a second for an interrupt, which a busy host can hold up for longer.
    if not guest.counts_instructions:
        return []
    alarmed = bool(re.search("xpmu: .*(do not move|did not interrupt)", log))
    if guest.pmu and guest.pmu.no_irq:
        return [judge("self-test notices the fault", alarmed, log)]
    return [judge("self-test passes", "passed the self-test" in log and not alarmed, log)]


def run_programs(guest: Guest, programs: list[str]) -> list[Outcome]:
    script = ["cat /sys/bus/event_source/devices/*/caps/xpmu_table >/dev/null 2>&1; echo $?"]
    script += [f"echo '@@ {program}'; {program}; echo \"@@ exit $?\"" for program in programs]
    output, result = capture(replace(guest, command="\n".join(script), timeout=1200))

    outcomes = []
    for program in programs:
        part = re.search(rf"^@@ {re.escape(program)}\n(.*?)(?:^@@ exit (\d+)$|\Z)", output,
                         re.MULTILINE | re.DOTALL)
        status = int(part[2]) if part and part[2] else None
        outcomes += from_tap(program.split()[0], part[1] if part else "", status)

    # A program that is given options may run only some of its tests.
    ran = {outcome.name for outcome in outcomes}
    expected = [entry for entry in differences.entries()
                if entry.holds_in(guest) and (entry.program in programs or entry.test in ran)]
    return differences.apply(expected, outcomes) + [
        judge("driver is the one asked for",
              output.startswith("0\n" if guest.driver == "xpmu" else "1\n")),
        *_judge_self_test(guest, result.kernel_log),
        judge("kernel is healthy", not result.fault, result.report())]

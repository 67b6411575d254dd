# SPDX-License-Identifier: GPL-2.0
"""Fail each allocation of a backend's probe in turn, one in each boot of a debug kernel."""
import re
from dataclasses import replace
from itertools import count

from .guest import Guest, capture
from .outcome import Outcome, judge
from .targets import PPC32, Target

PROBES = {"armv6": "arm_init", "armv7": "arm_init", "ppc32": "swtlb_probe",
          "ppc64le": "init_ppc64_pmu", "x86_64": "init_hw_perf_events"}
FAILURE = re.compile(r"xpmu-scarcity: failing an allocation at:\n((?:.* \S+\+0x\w+/0x\w+\n)+)")
EXCUSE = re.compile(r"xpmu.*(standing aside.*(memory|ENOMEM)|failed with error -12)")
ALLOCATOR = re.compile(r"fail|alloc|strdup")
# Fewer would mean that the failures miss the core's own.
LEAST_PLACES = 10

COUNT = "perf stat -x, -e {event} true 2>&1; cat /sys/bus/event_source/devices/*/caps/xpmu_table"


def _place(stack: str) -> str:
    callers = re.findall(r"(\S+)\+0x", stack)
    return " < ".join([name for name in callers if not ALLOCATOR.search(name)][:3])


def probe(target: Target) -> list[Outcome]:
    """xpmu gets by, or says why it does not and leaves a PMU that the stock driver can use."""
    event = "dTLB-load-misses" if target is PPC32 else "instructions"
    guest = Guest(target, target.default_cpu, command=COUNT.format(event=event), debug=True)
    outcomes = []

    for place in count(1):
        output, result = capture(replace(
            guest, append=f"xpmu.scarce_initcall={PROBES[target.name]} xpmu.scarce_place={place}"))
        failure = FAILURE.search(result.kernel_log)
        if not failure:
            break

        drives, counts = result.status == 0, bool(re.match(r"[1-9]\d*,", output))
        excused = bool(EXCUSE.search(result.kernel_log))
        # The e500's stock driver does not work under QEMU.
        usable = counts or (target is PPC32 and not drives)
        outcomes.append(judge(f"{place}: {_place(failure[1])}",
                              usable and drives != excused and not result.fault,
                              output + failure[0] + result.report()))

    return outcomes + [
        judge("reaches the core's allocations", len(outcomes) >= LEAST_PLACES),
        judge("drives when nothing fails", result.status == 0 and not result.fault,
              output + result.report())]

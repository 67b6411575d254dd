# SPDX-License-Identifier: GPL-2.0
"""Fail each allocation in turn, on a debug kernel. For a backend's probe, each takes a boot."""
import re
from dataclasses import replace
from functools import partial

from .guest import Guest, Result, capture
from .kselftests import Runs
from .outcome import Outcome, judge
from .steps import TOP
from .suite import Suite, Suites, Tier
from .targets import ARMV7, PPC32, PPC64LE, TARGETS, X86_64, Target

INITCALLS = [(ARMV7, "arm_init"), (PPC32, "swtlb_probe"), (PPC64LE, "init_ppc64_pmu"),
             (X86_64, "init_hw_perf_events")]
PLACE = re.compile(r"xpmu-scarcity: place (\d+):\n((?:.* \S+\+0x\w+/0x\w+\n)+)")
EXCUSE = re.compile(r"xpmu.*(standing aside|failed with error).*(memory|ENOMEM|-12)")
# Fewer would mean that the failures miss the core's own allocations.
LEAST_PLACES = 10

COUNT = "perf stat -x, -e {event} true 2>&1; cat /sys/bus/event_source/devices/*/caps/xpmu_table"


def _places(log: str) -> dict[tuple[str, ...], str]:
    """By xpmu's own frames: what Linux allocates for one call of ours counts once."""
    ours = {name for file in [*TOP.glob("core/**/*.c"), *TOP.glob("arch-*/**/*.c")]
            for name in re.findall(r"^\w.*?(\w+)\(", file.read_text(), re.MULTILINE)}
    places: dict[tuple[str, ...], str] = {}
    for number, stack in PLACE.findall(log):
        frames = re.findall(r"((\w+)[\w.]*\+0x\w+)/", stack)
        places.setdefault(tuple(frame for frame, name in frames if name in ours), number)
    return places


def _coped(target: Target, output: str, result: Result) -> bool:
    """xpmu gets by, or says why it does not and leaves a PMU that the stock driver can use."""
    drives, counts = result.status == 0, bool(re.match(r"[1-9]\d*,", output))
    # The e500's stock driver does not work under QEMU.
    usable = counts or (target is PPC32 and not drives)
    return usable and drives != bool(EXCUSE.search(result.kernel_log)) and not result.fault


def _starve(target: Target, initcall: str) -> list[Outcome]:
    event = "dTLB-load-misses" if target is PPC32 else "instructions"
    guest = Guest(target, target.default_cpu, command=COUNT.format(event=event), debug=True)

    def boot(place: str) -> tuple[str, Result]:
        return capture(replace(guest, append=f"log_buf_len=1M xpmu.scarce_initcall={initcall} "
                                             f"xpmu.scarce_place={place}"))

    output, result = boot("0")
    places = _places(result.kernel_log)
    outcomes = [judge("drives when nothing fails", result.status == 0 and not result.fault,
                      output + result.report()),
                judge("finds the core's allocations", len(places) >= LEAST_PLACES, str(places))]

    for frames, place in places.items():
        output, result = boot(place)
        outcomes.append(judge(f"{place}: {' < '.join(frames[:3]) or initcall}",
                              _places(result.kernel_log) == {frames: place} and
                              _coped(target, output, result), output + result.report()))
    return outcomes


def runs() -> Runs:
    return {f"{target.name}/scarcity/events": (Guest(target, target.default_cpu), ["scarcity_test"])
            for target in TARGETS.values()}


def suites() -> Suites:
    return {f"debug/{target.name}/scarcity/probe":
            Suite(partial(_starve, target, initcall), Tier.ALL)
            for target, initcall in INITCALLS}

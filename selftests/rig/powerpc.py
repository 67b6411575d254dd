# SPDX-License-Identifier: GPL-2.0
"""Which PowerPC guests run which programs, Linux's own PMU selftests among them; IBM's lists."""
import os
import re
import shutil
import tempfile
from functools import partial
from pathlib import Path

from . import cache, debian, kernel
from .guest import Guest, capture
from .kselftests import Runs
from .outcome import Outcome, judge
from .steps import JOBS, run
from .suite import Suite, Suites, Tier
from .targets import PPC32, PPC64LE

# Fewer would mean that tests skip, which they do with status 0.
STOCK_PASSES = {"power9": 33, "power10": 40}

# The other EBB tests wait for a branch that QEMU never takes, two minutes each.
EBB_TESTS = {"cpu_event_pinned_vs_ebb_test", "ebb_on_child_test", "event_attributes_test",
             "fork_cleanup_test", "reg_access_test", "task_event_pinned_vs_ebb_test"}

# POWER5's codes for cycles mean nothing to a POWER9, and the self-test would say so.
POWER5_PLUS = "xpmu.cpu=power5+ xpmu.selftest=0"


def runs(driver: str, any_arch: list[str]) -> Runs:
    found = {f"ppc64le/{cpu}/{driver}":
             (Guest(PPC64LE, cpu, driver=driver),
              [*(any_arch if cpu == PPC64LE.default_cpu else []), "power_test", "clients_test"])
             for cpu in PPC64LE.machines}
    found[f"ppc64le/power9/{driver}/meddling"] = (Guest(PPC64LE, "power9", driver=driver),
                                                  ["meddling_test", "power_idle_test"])
    found[f"ppc64le/power9/{driver}/smp"] = (
        Guest(PPC64LE, "power9", driver=driver, smp=2), ["smp_test"])
    if driver != "xpmu":
        return found

    for cpu in PPC64LE.machines:
        found[f"ppc64le/{cpu}/plan"] = Guest(PPC64LE, cpu), ["plan_test"]
    return found | {
        "ppc64le/power5+": (Guest(PPC64LE, "power9", append=POWER5_PLUS), ["power5plus_test"]),
        "ppc32/e500mc": (Guest(PPC32, "e500mc"), ["swtlb_test", "swtlb_sampling_test"]),
        "ppc32/e500mc/two-cpus": (Guest(PPC32, "e500mc", smp=2, parallel=True), ["swtlb_smp_test"]),
    }


def ibm_lists() -> Path:
    """A folder for each CPU, with IBM's `events` and `groups`."""
    def fetch(folder: Path) -> None:
        with tempfile.TemporaryDirectory(dir=folder) as work:
            debian.unpack_source("papi", "*/src/event_data", folder, Path(work))

    return cache.entry("papi", cache.digest(debian.codename()), fetch) / "src/event_data"


def programs() -> Path:
    def build(folder: Path) -> None:
        with tempfile.TemporaryDirectory(dir=folder) as output:
            run(["make", "-C", kernel.source() / "tools/testing/selftests/powerpc/pmu", JOBS,
                 f"OUTPUT={output}", "ARCH=powerpc", f"CROSS_COMPILE={PPC64LE.cross_compile}",
                 "GIT_VERSION=unknown", "all"], "building the kernel's PMU selftests")
            for file in Path(output).rglob("*"):
                if file.is_file() and os.access(file, os.X_OK):
                    shutil.copy(file, folder / f"{file.parent.name}-{file.name}".replace(
                        f"{Path(output).name}-", "pmu-"))

    return cache.entry("powerpc-selftests", cache.digest(kernel.release(), Path(__file__)), build)


def _passing(cpu: str, driver: str, files: list[Path]) -> tuple[set[str], str, Outcome]:
    script = "".join(f"echo '@@ {file.name}'; {file.name}\n" for file in files)
    output, result = capture(Guest(PPC64LE, cpu, command=script, driver=driver, files=tuple(files),
                                   timeout=1200))
    parts = dict(re.findall(r"^@@ (\S+)\n(.*?)(?=^@@ |\Z)", output, re.M | re.S))
    return ({name for name, said in parts.items() if re.search("^success: ", said, re.M)}, output,
            judge(f"kernel is healthy under {driver}", not result.fault, result.report()))


def compare_drivers(cpu: str) -> list[Outcome]:
    files = [file for file in sorted(programs().iterdir())
             if not file.name.startswith("ebb-") or file.name.removeprefix("ebb-") in EBB_TESTS]
    ours, output, health = _passing(cpu, "xpmu", files)
    # What passes with xpmu needs no second opinion, and one of those takes a minute.
    stocks, _, stock_health = _passing(cpu, "stock",
                                       [file for file in files if file.name not in ours])

    return [judge(name, name in ours, output.partition(f"@@ {name}\n")[2].partition("@@")[0])
            for name in sorted(ours | stocks)] + [
        judge("as many pass as with stock", len(ours) >= STOCK_PASSES[cpu],
              f"{len(ours)}: {' '.join(sorted(ours))}"), stock_health, health]


def suites() -> Suites:
    return {f"ppc64le/{cpu}/kernel-selftests": Suite(partial(compare_drivers, cpu), Tier.ALL)
            for cpu in STOCK_PASSES}

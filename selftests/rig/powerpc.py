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
from .kselftests import Runs, run_programs
from .outcome import Outcome, judge
from .power_staging import staged, unknown_cpu
from .steps import JOBS, run
from .suite import Suite, Suites, Tier
from .targets import PPC32, PPC64LE

SELFTESTS = "tools/testing/selftests/powerpc/pmu"
# Fewer would mean that tests skip, which they do with status 0.
STOCK_PASSES = {"power9": 33, "power10": 40, "power11": 10, "power9-compat": 33, "powernv9": 33}
# These take POWER9's mode for a POWER9, and demand that valid events of a POWER10 be refused.
WANT_REFUSALS = {"power9-compat": {
    "event_code_tests-group_constraint_unit_test": "FAIL_IF(!event_open(&events[0]));",
    "event_code_tests-invalid_event_code_test": "FAIL_IF(!event_open(&event));",
}}

ANY_ARCH_CPUS = ("power9", "power11", "power9-compat", "powernv9")
# CI has time for all the runs on these, and for one more.
CI_CPUS = ("power8", "power9", "power10")
ALSO_IN_CI = "ppc64le/powernv9/xpmu/meddling"
# By table, the guest whose CPU is given an unknown PVR
UNKNOWN_CPUS = {"isav3": "power9-compat", "isav3.1": "power10"}

# The other EBB tests wait for a branch that QEMU never takes, two minutes each.
EBB_TESTS = {"cpu_event_pinned_vs_ebb_test", "ebb_on_child_test", "event_attributes_test",
             "fork_cleanup_test", "reg_access_test", "task_event_pinned_vs_ebb_test"}

# POWER5's codes for cycles mean nothing to a POWER9, and the self-test would say so.
POWER5_PLUS = "xpmu.cpu=power5+ xpmu.selftest=0"


def left_to_test_all(name: str, guest: Guest) -> bool:
    return guest.target is PPC64LE and guest.cpu not in CI_CPUS and name != ALSO_IN_CI


def runs(driver: str, any_arch: list[str]) -> Runs:
    found = {f"ppc64le/{cpu}/{driver}":
             (Guest(PPC64LE, cpu, driver=driver),
              [*(any_arch if cpu in ANY_ARCH_CPUS else []), "power_test", "clients_test"])
             for cpu in PPC64LE.machines}
    for cpu in "power9", "powernv9":
        found[f"ppc64le/{cpu}/{driver}/meddling"] = (
            Guest(PPC64LE, cpu, driver=driver),
            ["meddling_test", "power_idle_test", "power_hypervisor_test"])
        found[f"ppc64le/{cpu}/{driver}/smp"] = (
            Guest(PPC64LE, cpu, driver=driver, smp=2), ["smp_test"])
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
            run(["make", "-C", kernel.source() / SELFTESTS, JOBS,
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


def _fails_at(name: str, said: str, statement: str) -> bool:
    source = kernel.source() / SELFTESTS / f"{name.replace('-', '/')}.c"
    line = re.search(r"FAILED on line (\d+)", said)
    return line is not None and statement in source.read_text().splitlines()[int(line[1]) - 1]


def compare_drivers(cpu: str) -> list[Outcome]:
    files = [file for file in sorted(programs().iterdir())
             if not file.name.startswith("ebb-") or file.name.removeprefix("ebb-") in EBB_TESTS]
    ours, output, health = _passing(cpu, "xpmu", files)
    # What passes with xpmu needs no second opinion, and one of those takes a minute.
    stocks, _, stock_health = _passing(cpu, "stock",
                                       [file for file in files if file.name not in ours])
    refusals = WANT_REFUSALS.get(cpu, {})

    def verdict(name: str) -> Outcome:
        said = output.partition(f"@@ {name}\n")[2].partition("@@")[0]
        if name in refusals:
            return judge(f"{name} fails, as its event opens", _fails_at(name, said, refusals[name]),
                         said)
        return judge(name, name in ours, said)

    return [*map(verdict, sorted(ours | stocks | refusals.keys()))] + [
        judge("as many pass as with stock", len(ours) + len(refusals) >= STOCK_PASSES[cpu],
              f"{len(ours)}: {' '.join(sorted(ours))}"), stock_health, health]


def _run_on_unknown_cpu(cpu: str, names: list[str]) -> list[Outcome]:
    return staged(unknown_cpu, Guest(PPC64LE, cpu), lambda guest: run_programs(guest, names))


def suites(any_arch: list[str]) -> Suites:
    on_unknown_cpus = {
        f"ppc64le/{table}/xpmu": Suite(partial(_run_on_unknown_cpu, cpu, any_arch), Tier.ALL)
        for table, cpu in UNKNOWN_CPUS.items()}
    return on_unknown_cpus | {
        f"ppc64le/{cpu}/kernel-selftests": Suite(partial(compare_drivers, cpu), Tier.ALL)
        for cpu in STOCK_PASSES}

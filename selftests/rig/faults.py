# SPDX-License-Identifier: GPL-2.0
"""Plant the faults of selftests/planted-faults.toml, to see that the tests can fail."""
import sys
import tomllib
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from . import cache, host, kernel, targets
from .guest import Guest, capture
from .outcome import Outcome, Verdict, from_tap, judge
from .steps import JOBS, TOP, run
from .suite import Suite, Suites, Tier

LIST = TOP / "selftests/planted-faults.toml"
BUILD_KERNEL = ("import sys; from rig import kernel, targets; "
                "print(kernel.images(targets.find(sys.argv[1])))")
HOME = TOP / "build/faults"
# A fault may hang its test.
SECONDS = 180
# Words that may stand among the properties: how many CPUs, and whether they are threads
SHAPES = {"two-cpus": (2, False), "two-threads": (2, True)}


@dataclass(frozen=True)
class Fault:
    file: str
    was: str
    becomes: str
    test: str
    on: str = ""


def _faults() -> dict[str, Fault]:
    return {name: Fault(**fields) for name, fields in tomllib.loads(LIST.read_text()).items()}


def _check_list() -> list[Outcome]:
    stale = [name for name, fault in _faults().items()
             if (TOP / fault.file).read_text().count(fault.was) != 1]
    return [judge("each fault has its one place", not stale, "\n".join(stale))]


def _on_the_host(tree: Path, program: str) -> list[Outcome]:
    built = tree / "build" / program
    run(["make", "-s", "-C", tree / "selftests/host", JOBS, f"OUTPUT={built.parent}",
         f"KDIR={kernel.source()}", built])
    return host.run_c_test(built)


def _in_a_guest(tree: Path, command: str, on: str) -> list[Outcome]:
    """The kernel is that of `tree`; the programs are this checkout's."""
    name, _, machine = on.partition("/")
    cpu, *properties = machine.split(",")
    shapes = [SHAPES[word] for word in properties if word in SHAPES]
    smp, hyperthreads = shapes[0] if shapes else (1, False)
    images = run([sys.executable, "-B", "-c", BUILD_KERNEL, name], cwd=tree / "selftests")
    output, result = capture(Guest(targets.find(name), cpu, command=command, timeout=SECONDS,
                                   cpu_properties=tuple(word for word in properties
                                                        if word not in SHAPES),
                                   smp=smp, hyperthreads=hyperthreads,
                                   images=Path(images.splitlines()[-1])))
    return from_tap(command.split()[0], output, result.status) + \
        [judge("kernel is healthy", not result.fault)]


def _failures(tree: Path, fault: Fault) -> list[str]:
    outcomes = _in_a_guest(tree, fault.test, fault.on) if fault.on else \
        _on_the_host(tree, fault.test)
    return [outcome.name for outcome in outcomes if outcome.verdict is Verdict.FAILED]


def _plant(fault: Fault) -> list[Outcome]:
    """The faults share one copy of the tree, so that each compiles little."""
    tree = HOME / "xpmu"
    with cache.build_folder(HOME, [*host.RECIPES, TOP / "selftests/host/Makefile"]):
        # This takes the last fault out, and gives what it changes a new time stamp.
        run(["rsync", "--recursive", "--perms", "--checksum", "--delete", "--exclude=/.git",
             "--exclude=/build", f"{TOP}/", tree])
        if failures := _failures(tree, fault):
            return [judge("its test passes without it", False, "\n".join(failures))]

        file = tree / fault.file
        file.write_text(file.read_text().replace(fault.was, fault.becomes))
        return [judge("is caught", bool(_failures(tree, fault)), f"{fault.test} passes with it")]


def suites() -> Suites:
    return {"planted-faults.toml": Suite(_check_list, Tier.CHECK, after_builds=False)} | {
        f"faults/{fault.on.partition('/')[0] or 'host'}/{name}":
        Suite(partial(_plant, fault), Tier.ALL) for name, fault in _faults().items()}

# SPDX-License-Identifier: GPL-2.0
"""Tests that need no guest."""
import subprocess
from functools import partial
from pathlib import Path

from . import cache, kernel, reuse
from .outcome import Outcome, from_tap, judge
from .steps import JOBS, TOP, Command, RigError, run
from .suite import Suite, Suites, Tier

OUTPUT = TOP / "build/selftests"
SANITIZE = "-fsanitize=address,undefined -fno-sanitize-recover=all"
FUZZ_RUNS = 25000
TABLES = "TABLES=selftests/kernel/test-constraints.c"
RECIPES: list[str | Path] = [Path(__file__), *sorted(TOP.glob("tools/*.mk"))]


def _library_sources() -> list[Path]:
    listed = run(["make", "-s", "-f", "tools/sources.mk", "--eval=list:; @echo $(XPMU_SOURCES)",
                  "list"], cwd=TOP)
    return [TOP / name for name in listed.split()] + inputs(
        "Makefile", "tools", "core/*.h", "core/**/model", "arch-*/*.h", "arch-*/*/model",
        "events", "selftests/kernel/test-*")


def inputs(*patterns: str) -> list[Path]:
    """The project's files that match, where "library" and "kernel" stand for their sources."""
    files = []
    for pattern in patterns:
        found = kernel.sources() if pattern == "kernel" else \
            _library_sources() if pattern == "library" else sorted(TOP.glob(pattern))
        if not found:
            raise RigError(f"no file matches {pattern}")
        files += found
    return files


def _make(build: Path, goals: list[str], *arguments: str) -> list[Path]:
    """The goals are relative to `build`."""
    paths = [build / goal for goal in goals]
    with cache.build_folder(build, [reuse.packages(), *RECIPES]):
        run(["make", "-s", "-C", TOP, JOBS, f"BUILD={build}", *arguments, *paths])
    return paths


def sanitized_xpmu() -> Path:
    """The command under ASan and UBSan, with the made-up table that the test kernels have."""
    return _make(TOP / "build/sanitized", ["xpmu"], f"CFLAGS=-O1 -g -Werror {SANITIZE}", TABLES)[0]


def _check_tables() -> list[Outcome]:
    said = run([sanitized_xpmu(), "check"])
    return [judge(line, ": ok; " in line) for line in said.splitlines()]


def _fuzz(name: str, sources: list[Path], options: Command) -> list[Outcome]:
    """A fixed seed and number of runs, so that a failure repeats."""
    build = TOP / "build/fuzz"
    objects = _make(build, ["libxpmu.o", *(f"objects/{source.relative_to(TOP).with_suffix('.o')}"
                                           for source in sources)], "CC=clang", TABLES,
                    f"CFLAGS=-O1 -g -Werror {SANITIZE} -fsanitize=fuzzer-no-link",
                    # Tracing how it compares each name with a misspelt one finds nothing new.
                    "--eval=%/tools/lib/error.o: CPPFLAGS += -fno-sanitize-coverage=trace-cmp")
    program, source = build / name, TOP / "selftests/fuzz"
    run(["clang", "-O1", "-g", "-D_GNU_SOURCE", "-Wall", "-Wextra", "-Werror",
         "-Wno-missing-field-initializers", *SANITIZE.split(), "-fsanitize=fuzzer", f"-I{TOP}",
         f"-I{TOP}/tools/lib", "-o", program, source / f"{name}.c", *objects, "-ljansson"])
    said = run([program, "-seed=1", f"-runs={FUZZ_RUNS}", "-len_control=0", "-timeout=600",
                f"-dict={source}/{name}.dict", *options], cwd=build)
    return [judge(name, f"Done {FUZZ_RUNS} runs" in said, said[-2000:])]


def _fuzzer(name: str) -> list[Outcome]:
    importer = inputs("tools/import/*.c", "tools/cmd/command.c")
    samples = ",".join(map(str, inputs("selftests/fuzz/import-samples/*")))
    fuzz = partial(_fuzz, name, [], ["-max_len=200"]) if name == "events" else \
        partial(_fuzz, name, importer, ["-max_len=2000", f"-seed_inputs={samples}"])
    return reuse.outcomes([name, *inputs("library", "selftests/fuzz")], fuzz)


def c_programs() -> Path:
    """The folder that has those of selftests/host."""
    with cache.build_folder(OUTPUT, [reuse.packages(), *RECIPES, TOP / "selftests/host/Makefile"]):
        run(["make", "-s", "-C", TOP / "selftests/host", JOBS, f"OUTPUT={OUTPUT}",
             f"KDIR={kernel.source()}"])
    return OUTPUT


def run_c_test(program: Path) -> list[Outcome]:
    done = subprocess.run([program], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                          errors="replace")
    return from_tap(program.name, done.stdout, done.returncode)


def _c_test(name: str) -> list[Outcome]:
    program = c_programs() / name
    return reuse.outcomes([program], partial(run_c_test, program))


def suites() -> Suites:
    tests = {f"host/{source.stem}": partial(_c_test, source.stem)
             for source in inputs("selftests/host/**/*_test.c")}
    tests |= {f"fuzz/{name}": partial(_fuzzer, name) for name in ("events", "import")}
    return {name: Suite(test, Tier.CHECK, after_builds=False)
            for name, test in (tests | {"tables": _check_tables}).items()}

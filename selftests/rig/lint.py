# SPDX-License-Identifier: GPL-2.0
"""The linters. Any word from one of them is a failure."""
import re
import shutil
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

from . import cache, kernel, lint_qemu, qemu_build, reuse
from .outcome import Outcome, judge
from .steps import TOP, RigError, run, switch
from .suite import Suite, Suites, Tier
from .targets import MAIN_TARGETS, MPC8XX, TARGETS, Target

FOLDERS = [".ci", "core", "events", "examples", "scripts", "selftests", "tools",
           *(p.name for p in TOP.glob("arch-*"))]

# Outside the kernel, these would have us use helpers that only the kernel has.
KERNEL_ONLY_ADVICE = "PREFER_DEFINED_ATTRIBUTE_MACRO,PREFER_KERNEL_TYPES"
KBUILD_STEP = re.compile(r"  (AR|CALL|CC|CHECK|DESCEND|GEN|INSTALL) +\S+$")


def _files(*patterns: str) -> list[Path]:
    return sorted(file.relative_to(TOP) for folder in FOLDERS for pattern in patterns
                  for file in (TOP / folder).rglob(pattern))


def _is_user_space(file: Path) -> bool:
    return file.parts[0] == "tools" or file.name == "host.h" or \
        (file.parts[0] == "selftests" and file.parts[1] != "kernel")


def checkpatch(files: list[Path], *options: str) -> str:
    return run([kernel.source() / "scripts/checkpatch.pl", "--strict", "--quiet", "--terse",
                "--no-summary", "--show-types", "--no-tree", "--file", *options, *files], cwd=TOP)


def _unless_known_clean(inputs: list[str | Path], linter: Callable[[], str]) -> str:
    return str(reuse.result([Path(__file__), *inputs], linter, lambda said: not said.strip()))


def _checkpatch_options(file: Path) -> tuple[str, ...]:
    ignored = [KERNEL_ONLY_ADVICE] * _is_user_space(file)
    ignored += [lint_qemu.CHECKPATCH_IGNORED] * (TOP / file).is_relative_to(qemu_build.SOURCES)
    return tuple(f"--ignore={types}" for types in ignored)


def _checkpatch() -> str:
    """A folder at a time: it takes longer to start than to check a file."""
    batches = defaultdict(list)
    for file in [*_files("*.[ch]"), Path("Kconfig")]:
        batches[file.parent, _checkpatch_options(file)].append(file)
    return "".join(
        _unless_known_clean(["checkpatch", str(folder), *options, *(TOP / file for file in files)],
                            partial(checkpatch, files, *options))
        for (folder, options), files in batches.items())


def _compile_and_check(target: Target) -> str:
    # In a build folder of its own, or other flags would have Kbuild redo the guest's.
    with kernel.configured(target, flavour="lint") as tree:
        tree.make("prepare", "W=1")
        # Kbuild checks only what it compiles, so objects stay only if the same checks passed.
        objects, clean = tree.build / "drivers/perf/xpmu", tree.build / "xpmu-clean.stamp"
        checks = cache.digest(reuse.packages(), Path(__file__))
        keep = clean.exists() and clean.read_text() == checks and not switch("FRESH")
        if not keep:
            shutil.rmtree(objects, ignore_errors=True)
        clean.unlink(missing_ok=True)
        lines = tree.make("W=1", "C=1", "drivers/perf/xpmu/").splitlines()

        steps = Counter(line.split()[0] for line in lines if KBUILD_STEP.match(line))
        if not (keep or steps["CC"]) or steps["CHECK"] < steps["CC"]:
            raise RigError(f"sparse checked {steps['CHECK']} of {steps['CC']} files")
        said = "".join(f"{line}\n" for line in lines if not KBUILD_STEP.match(line))
        if not said:
            clean.write_text(checks)
    return said


def _sparse_and_w1(target: Target) -> str:
    return _unless_known_clean(["sparse", *kernel.recipe(target, "lint")],
                               partial(_compile_and_check, target))


def _kernel_doc() -> str:
    return run([kernel.source() / "scripts/kernel-doc", "-none", *_files("*.h")], cwd=TOP)


def _tidy_file(folder: Path, file: str, flags: list[str]) -> str:
    said = run(["clang-tidy", "--quiet", file, "--", *flags], cwd=folder)
    # It counts the warnings in system headers, which it does not show.
    return "".join(line for line in said.splitlines(True) if not line.endswith(" generated.\n"))


def _clang_tidy(folder: Path) -> str:
    settings = [TOP / ".clang-tidy", *(TOP / file for file in _files(".clang-tidy"))]
    said = ""
    for file, *flags in map(str.split, run(
            ["make", "-s", "tidy-list", f"OUTPUT={TOP}/build/tidy", f"KDIR={kernel.source()}"],
            cwd=folder).splitlines()):
        included = run(["clang", "-MM", file, *flags], cwd=folder).replace("\\\n", "").split()[1:]
        said += _unless_known_clean(
            ["clang-tidy", file, " ".join(flags).replace(str(TOP), ""), *settings,
             *(folder / name for name in included)],
            partial(_tidy_file, folder, file, flags))
    return said


def _mandoc() -> str:
    return run(["mandoc", "-Tlint", *_files("*.1")], cwd=TOP)


def _shellcheck() -> str:
    return run(["shellcheck", ".ci/run", "selftests/rig/init", *_files("*.sh")], cwd=TOP)


def _flake8() -> str:
    return run(["flake8", "--max-line-length=100", *_files("*.py")], cwd=TOP)


def _mypy() -> str:
    return run(["mypy", "--strict", "--no-error-summary", "--cache-dir=/dev/null",
                "selftests/rig"], cwd=TOP)


def _lint(linter: Callable[[], str]) -> list[Outcome]:
    said = linter()
    return [judge("clean", not said.strip(), said)]


def suites() -> Suites:
    linters: dict[str, Callable[[], str]] = {
        "checkpatch": _checkpatch,
        **{f"clang-tidy/{name}": partial(_clang_tidy, TOP / "selftests" / name)
           for name in ("host", "guest")},
        "kernel-doc": _kernel_doc,
        "mandoc": _mandoc,
        "shellcheck": _shellcheck,
        "flake8": _flake8,
        "mypy": partial(_unless_known_clean, ["mypy", TOP / "selftests/rig"], _mypy),
    }
    qemu_inputs: list[str | Path] = [Path(lint_qemu.__file__), TOP / ".clang-tidy",
                                     TOP / "selftests/.clang-tidy", qemu_build.SOURCES]
    found = {f"lint/{name}": Suite(partial(_lint, linter), Tier.CHECK, after_builds=False)
             for name, linter in linters.items()}
    found["lint/clang-tidy/qemu"] = Suite(
        partial(_lint, partial(_unless_known_clean, qemu_inputs, lint_qemu.clang_tidy)), Tier.TEST)
    for target in [*TARGETS.values(), MPC8XX]:
        found[f"lint/sparse-and-W=1/{target.name}"] = Suite(
            partial(_lint, partial(_sparse_and_w1, target)),
            Tier.CHECK if target in MAIN_TARGETS else Tier.CI)
    return found

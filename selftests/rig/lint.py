# SPDX-License-Identifier: GPL-2.0
"""The linters. Any word from one of them is a failure."""
import re
import shutil
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

from . import cache, kernel, targets
from .outcome import Outcome, judge
from .steps import TOP, RigError, run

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


def _checkpatch() -> str:
    files = _files("*.[ch]")
    return checkpatch([file for file in files if not _is_user_space(file)] + [Path("Kconfig")]) + \
        checkpatch(list(filter(_is_user_space, files)), f"--ignore={KERNEL_ONLY_ADVICE}")


def _sparse_and_w1() -> str:
    said = ""
    for target in [*targets.TARGETS.values(), targets.MPC8XX]:
        # In a build folder of its own, or other flags would have Kbuild redo the guest's.
        with kernel.configured(target, flavour="lint") as tree:
            tree.make("prepare", "W=1")
            shutil.rmtree(tree.build / "drivers/perf/xpmu", ignore_errors=True)
            lines = tree.make("W=1", "C=1", "drivers/perf/xpmu/").splitlines()

        steps = Counter(line.split()[0] for line in lines if KBUILD_STEP.match(line))
        if not steps["CC"] or steps["CHECK"] < steps["CC"]:
            raise RigError(f"sparse checked {steps['CHECK']} of {steps['CC']} files")
        said += "".join(f"{line}\n" for line in lines if not KBUILD_STEP.match(line))
    return said


def _kernel_doc() -> str:
    return run([kernel.source() / "scripts/kernel-doc", "-none", *_files("*.h")], cwd=TOP)


def _clang_tidy() -> str:
    said = "".join(run(["make", "-s", "-C", f"selftests/{folder}", "tidy",
                        f"OUTPUT={TOP}/build/tidy", f"KDIR={kernel.source()}"], cwd=TOP)
                   for folder in ("host", "guest"))
    # It counts the warnings in system headers, which it does not show.
    return "\n".join(line for line in said.splitlines() if not line.endswith(" generated."))


def _mandoc() -> str:
    return run(["mandoc", "-Tlint", *_files("*.1")], cwd=TOP)


def _shellcheck() -> str:
    return run(["shellcheck", ".ci/run", "selftests/rig/init", *_files("*.sh")], cwd=TOP)


def _flake8() -> str:
    return run(["flake8", "--max-line-length=100", *_files("*.py")], cwd=TOP)


def _mypy() -> str:
    return run(["mypy", "--strict", "--no-error-summary", "--cache-dir=/dev/null",
                "selftests/rig"], cwd=TOP)


def _remembered(name: str, linter: Callable[[], str], inputs: list[Path]) -> str:
    """What a slow linter says, or said of the same files with the same packages installed."""
    def fill(folder: Path) -> None:
        (folder / "said").write_text(linter())

    packages = run(["dpkg-query", "--show"])
    return (cache.entry_for(name, [packages, Path(__file__), *inputs], fill) / "said").read_text()


_TIDIED = [TOP / name for name in (".clang-tidy", "tools", "selftests/.clang-tidy",
                                   "selftests/fuzz", "selftests/guest", "selftests/host")]
_KERNEL_RECIPE = [kernel.INSTALLER, kernel.CONFIGS, kernel.FIXES, Path(kernel.__file__),
                  Path(targets.__file__)]

LINTERS: dict[str, Callable[[], str]] = {
    "checkpatch": _checkpatch,
    "sparse-and-W=1": partial(_remembered, "sparse", _sparse_and_w1,
                              [*_KERNEL_RECIPE, *kernel.sources()]),
    "kernel-doc": _kernel_doc,
    "clang-tidy": partial(_remembered, "clang-tidy", _clang_tidy, [*_TIDIED, *kernel.sources()]),
    "mandoc": _mandoc,
    "shellcheck": _shellcheck,
    "flake8": _flake8,
    "mypy": _mypy,
}


def lint(name: str) -> list[Outcome]:
    said = LINTERS[name]()
    return [judge("clean", not said.strip(), said)]

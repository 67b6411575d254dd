# SPDX-License-Identifier: GPL-2.0
"""Lint the emulator's PMU models, which compile only inside QEMU's source."""
import json
import re
from pathlib import Path

from . import qemu_build
from .steps import JOBS, TOP, RigError, run

# checkpatch would object to the names of QEMU's types, such as CPUX86State.
CHECKPATCH_IGNORED = "CAMELCASE"


def _objects(tree: Path, files: list[Path]) -> list[str]:
    commands = json.loads((tree / "compile_commands.json").read_text())
    objects = {(tree / command["file"]).resolve(): command["output"] for command in commands}
    if missing := [file.name for file in files if file not in objects]:
        raise RigError(f"QEMU does not compile {', '.join(missing)}")
    return [objects[file] for file in files]


def _tidy(tree: Path, model: qemu_build.Model) -> str:
    place = (tree.parent / "source" / model.place).resolve()
    files = sorted(place.glob("*.c"))
    # Compiling the files generates the headers that they include.
    run(["ninja", "-C", tree, JOBS, *_objects(tree, files)])

    said = run(["clang-tidy", "--quiet", "-p", tree, f"--config-file={TOP}/.clang-tidy",
                "--warnings-as-errors=-*", f"--header-filter={model.place}/",
                "--extra-arg=-Wno-unknown-warning-option", "--extra-arg=-fno-color-diagnostics",
                *files])
    said = re.sub(rf"\S*/source/{model.place}", str(model.folder.relative_to(TOP)), said)
    # It counts the warnings in QEMU's own headers, which it does not show.
    return "".join(f"{line}\n" for line in said.splitlines() if not line.endswith(" generated."))


def clang_tidy() -> str:
    """What clang-tidy says about the models' files. It is empty if they are clean."""
    with qemu_build.configured() as tree:
        # A new file gets into compile_commands.json only when this is brought up to date.
        run(["ninja", "-C", tree, "build.ninja"])
        return "".join(_tidy(tree, model) for model in qemu_build.MODELS)

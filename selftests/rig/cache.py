# SPDX-License-Identifier: GPL-2.0
"""The cache of downloads and builds, which all clones share."""
import fcntl
import hashlib
import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from .steps import RigError, say

ROOT = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").resolve() / "xpmu"
UNUSED_SECONDS = 24 * 3600


def digest(*inputs: str | Path) -> str:
    """A key that changes with any string, or with any file at or below a path."""
    state = hashlib.sha256()
    for item in inputs:
        if isinstance(item, str):
            state.update(item.encode() + b"\0")
            continue
        for file in sorted(item.rglob("*")) if item.is_dir() else [item]:
            if file.is_file():
                state.update(bytes(file.relative_to(item.parent)) + b"\0" + file.read_bytes())
    return state.hexdigest()[:16]


@contextmanager
def locked(name: str) -> Iterator[None]:
    ROOT.mkdir(parents=True, exist_ok=True)
    with open(ROOT / f"{name}.lock", "w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            say(f"waiting for another run to finish with {name}")
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@contextmanager
def build_folder(folder: Path, recipe: list[str | Path]) -> Iterator[None]:
    """Hold a folder that make keeps up to date. make cannot see a change in the `recipe`."""
    stamp, key = folder / "recipe.stamp", digest(*recipe)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with open(f"{folder}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not stamp.exists() or stamp.read_text() != key:
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            stamp.write_text(key)
        yield


def entry(kind: str, key: str, fill: Callable[[Path], None]) -> Path:
    """The folder for a key. It gets its name only once `fill` has made all of it."""
    folder = ROOT / kind / key
    if not folder.is_dir():
        with locked(kind):
            if not folder.is_dir():
                partial = ROOT / kind / "partial"
                shutil.rmtree(partial, ignore_errors=True)
                partial.mkdir(parents=True)
                fill(partial)
                _drop_unused(folder.parent)
                partial.rename(folder)
    os.utime(folder)
    return folder


def entry_for(kind: str, inputs: list[str | Path], fill: Callable[[Path], None]) -> Path:
    """The entry that `fill` makes from `inputs`, which must hold still meanwhile."""
    key = digest(*inputs)

    def fill_and_verify(folder: Path) -> None:
        fill(folder)
        if digest(*inputs) != key:
            raise RigError(f"the sources changed while the {kind} was being built; run it again")

    return entry(kind, key, fill_and_verify)


def _drop_unused(kind: Path) -> None:
    for folder in kind.iterdir():
        if folder.stat().st_mtime < time.time() - UNUSED_SECONDS and folder.name != "partial":
            # Renamed first: half of an entry must never pass for a whole one.
            shutil.rmtree(folder.rename(folder.with_suffix(".unused")))

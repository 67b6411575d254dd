# SPDX-License-Identifier: GPL-2.0
"""Results that are kept under a digest of all their inputs, and used again.

Each suite runs in a process of its own, between begin() and end(). Elsewhere, as in
`make run`, nothing is kept or reused.
"""
import functools
import json
import os
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import cache
from .outcome import Outcome, from_json, none_failed, to_json
from .steps import run

FOLDER = cache.ROOT / "results"
UNUSED_SECONDS = 7 * 24 * 3600


@dataclass
class _Ledger:
    afresh: bool
    # Whether any result came from an earlier run
    reused: bool = False
    # By key, the new results that wait for the suite's verdict
    unjudged: dict[str, Any] = field(default_factory=dict)


_ledger: _Ledger | None = None


@functools.cache
def packages() -> str:
    """They stand for every compiler, linter, library and piece of firmware."""
    return cache.digest(run(["dpkg-query", "--show"]))


def begin(afresh: bool) -> None:
    global _ledger
    _ledger = _Ledger(afresh)


def save(file: Path, value: Any) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile("w", dir=file.parent, delete=False) as partial:
        json.dump(value, partial)
    os.replace(partial.name, file)


def _keep_if(passed: bool, key: str, value: Any) -> None:
    """What has failed is always run again, even if it passed before."""
    if passed:
        save(FOLDER / key, value)
    else:
        (FOLDER / key).unlink(missing_ok=True)


def end(passed: bool) -> bool:
    """Returns whether anything was reused."""
    assert _ledger
    for key, value in _ledger.unjudged.items():
        _keep_if(passed, key, value)
    return _ledger.reused


def result(inputs: list[str | Path], compute: Callable[[], Any],
           passes: Callable[[Any], bool] | None = None) -> Any:
    """What `compute` returns, which must depend on nothing but `inputs`, and suit JSON.

    It is kept if it `passes`, or without that test, if the whole suite does.
    """
    if not _ledger:
        return compute()

    key = cache.digest(packages(), *inputs)
    if not _ledger.afresh:
        with suppress(FileNotFoundError):
            value = json.loads((FOLDER / key).read_text())
            os.utime(FOLDER / key)
            _ledger.reused = True
            return value

    value = compute()
    # An input may have been edited meanwhile.
    if cache.digest(packages(), *inputs) != key:
        return value
    if passes:
        _keep_if(passes(value), key, value)
    else:
        _ledger.unjudged[key] = value
    return value


def outcomes(inputs: list[str | Path], compute: Callable[[], list[Outcome]]) -> list[Outcome]:
    """The same for verdicts, which also depend on the rig that judges."""
    return from_json(result([Path(__file__).parent, *inputs], lambda: to_json(compute()),
                            lambda rows: none_failed(from_json(rows))))


def drop_unused() -> None:
    for file in FOLDER.glob("*"):
        with suppress(FileNotFoundError):
            if file.stat().st_mtime < time.time() - UNUSED_SECONDS:
                file.unlink()

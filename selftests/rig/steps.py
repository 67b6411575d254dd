# SPDX-License-Identifier: GPL-2.0
"""Run the tools that the rig relies on, and report progress and failure."""
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TOP = Path(__file__).resolve().parents[2]
PROGRESS_SECONDS = 20
JOBS = f"-j{len(os.sched_getaffinity(0))}"

Command = list[str | Path]


class RigError(Exception):
    """A failure whose message is all that the user needs."""


def say(message: str) -> None:
    print(f"xpmu: {message}", file=sys.stderr, flush=True)


def environment() -> dict[str, str]:
    """What tools inherit: not our make variables, which Kbuild would act on."""
    keep = ("PATH", "HOME", "TMPDIR", "XDG_CACHE_HOME", "APT_CONFIG")
    env = {name: value for name, value in os.environ.items()
           if name in keep or name.lower().endswith("_proxy")}
    return env | {"LC_ALL": "C"}


def run(command: Command, doing: str = "", cwd: Path | None = None) -> str:
    """Return a command's output. A step that takes long says what it is `doing`."""
    with tempfile.NamedTemporaryFile() as log:
        if doing:
            say(doing)
        started = time.monotonic()
        process = subprocess.Popen(command, cwd=cwd, env=environment(), stdin=subprocess.DEVNULL,
                                   stdout=log, stderr=subprocess.STDOUT)
        while True:
            try:
                process.wait(PROGRESS_SECONDS)
            except subprocess.TimeoutExpired:
                pass
            except BaseException:
                # It must not go on working in the cache once our lock is gone.
                process.terminate()
                process.wait()
                raise
            output = Path(log.name).read_text(errors="replace")
            if process.returncode is not None:
                break
            if doing:
                latest = " ".join(output.rstrip().rpartition("\n")[2].split())
                say(f"{doing} ({time.monotonic() - started:.0f} s) {latest[:60]}")

    if process.returncode:
        tail = "\n".join(output.splitlines()[-60:])
        raise RigError(f"this failed: {' '.join(map(str, command))}\n{tail}")
    return output

# SPDX-License-Identifier: GPL-2.0
"""Run the tools that the rig relies on, and report progress and failure."""
import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

TOP = Path(__file__).resolve().parents[2]
PROGRESS_SECONDS = 20
JOBS = f"-j{len(os.sched_getaffinity(0))}"

Command = list[str | Path]


class RigError(Exception):
    """A failure whose message is all that the user needs."""


def say(message: str) -> None:
    print(f"xpmu: {message}", file=sys.stderr, flush=True)


def switch(name: str) -> bool:
    """One of make's variables that is 0 or 1."""
    text = os.environ.get(f"XPMU_{name}", "")
    if text not in ("", "0", "1"):
        raise RigError(f"{name}={text} is neither 0 nor 1")
    return text == "1"


def environment() -> dict[str, str]:
    """What tools inherit: not our make variables, which Kbuild would act on."""
    keep = ("PATH", "HOME", "TMPDIR", "XDG_CACHE_HOME", "APT_CONFIG")
    env = {name: value for name, value in os.environ.items()
           if name in keep or name.lower().endswith("_proxy")}
    return env | {"LC_ALL": "C"}


def terminate(pid: int) -> None:
    """And all that it has started: make passes the signal on only to its own children."""
    with suppress(ProcessLookupError, FileNotFoundError):
        os.kill(pid, signal.SIGSTOP)
        try:
            for children in Path(f"/proc/{pid}/task").glob("*/children"):
                for child in children.read_text().split():
                    terminate(int(child))
        finally:
            os.kill(pid, signal.SIGTERM)
            os.kill(pid, signal.SIGCONT)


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
                terminate(process.pid)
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

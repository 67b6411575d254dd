# SPDX-License-Identifier: GPL-2.0
"""`make run`. The make variables arrive in the environment, as XPMU_CMD and so on."""
import os
import re
import sys
from pathlib import Path

from . import targets
from .guest import Guest, boot
from .steps import RigError, say, switch


def _text(name: str) -> str:
    return os.environ.get(f"XPMU_{name}", "")


def _number(name: str, default: int) -> int:
    if not re.fullmatch(r"[0-9]*", _text(name)):
        raise RigError(f"{name}={_text(name)} is not a number")
    return int(_text(name) or default)


def _path(name: str) -> Path | None:
    return Path(_text(name)).expanduser().resolve() if _text(name) else None


def _print(data: bytes) -> None:
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def main() -> int:
    target = targets.find(_text("TARGET"))
    threads = _number("THREADS", 1)
    if threads not in (1, 2):
        raise RigError(f"THREADS={threads}: a core has 1 or 2")
    guest = Guest(target, _text("CPU") or target.default_cpu, command=_text("CMD"),
                  driver=_text("DRIVER") or "xpmu", smp=_number("SMP", threads),
                  hyperthreads=threads == 2, parallel=True, append=_text("APPEND"),
                  files=tuple(Path(name).expanduser() for name in _text("FILES").split()),
                  kdir=_path("KDIR"), dtb=_path("DTB"), timeout=_number("TIMEOUT", Guest.timeout),
                  debug=switch("DEBUG"))

    result = boot(guest, _print)
    if result.fault:
        say(result.report())
        return 1
    return result.status or 0

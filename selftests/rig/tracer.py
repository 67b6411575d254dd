# SPDX-License-Identifier: GPL-2.0
"""List every instruction that a guest runs in the windows that it marks.

QEMU's debugger stub stops the guest at the marks, and its log has the rest. At such a
stop, POWER's clock may leap to its next timer, but it runs no instruction more or less.
"""
import bisect
import re
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path

from . import kernel
from .debugger import Debugger, listening
from .guest import Guest, Result, capture
from .steps import RigError

# A line for each instruction. If the next line is of another kind, that one did not complete.
EXECUTED = re.compile(rb"^Trace [^/\n]*/([0-9a-f]+)/.*\n(?!Stopped|cpu_io_recompile)", re.MULTILINE)


class Symbols:
    """The kernel's functions."""

    def __init__(self, system_map: Path) -> None:
        found = re.findall(r"^(\w+) [tTW] (\S+)$", system_map.read_text(), re.MULTILINE)
        self._sorted = sorted((int(address, 16), str(name)) for address, name in found)
        self._addresses = {name: address for address, name in self._sorted}
        self.start = self._addresses["_stext"] & ~0xffff

    def address(self, name: str) -> int:
        for spelling in name, f"__x64_{name}":
            if spelling in self._addresses:
                return self._addresses[spelling]
        raise RigError(f"the kernel has no function {name}")

    def extent(self, name: str) -> range:
        start = self.address(name)
        return range(start, self._sorted[bisect.bisect(self._sorted, (start + 1,))][0])

    def name(self, address: int) -> str:
        if address < self.start:
            return "(user space)"
        return self._sorted[bisect.bisect(self._sorted, (address + 1,)) - 1][1]


@dataclass
class Trace:
    symbols: Symbols
    # The addresses of each window's instructions, in order
    windows: list[list[int]] = field(default_factory=list)
    # By address, the first four bytes of each of the kernel's, as patched at boot
    opcodes: dict[int, bytes] = field(default_factory=dict)


def _follow(debugger: Debugger, trace: Trace, work: Path) -> None:
    while True:
        log = work / f"window-{len(trace.windows)}"
        debugger.run_to(trace.symbols.address("sys_getsid"))
        debugger.monitor(f"logfile {log}")
        debugger.monitor("log exec,nochain")
        debugger.monitor("one-insn-per-tb on", "singlestep on")

        debugger.run_to(trace.symbols.address("sys_getpriority"))
        debugger.monitor("one-insn-per-tb off", "singlestep off")
        debugger.monitor("log none")

        found = EXECUTED.findall(log.read_bytes())
        log.unlink()
        addresses = {text: int(text, 16) for text in set(found)}
        trace.windows.append(list(map(addresses.__getitem__, found)))
        for address in set(addresses.values()) - trace.opcodes.keys():
            if address >= trace.symbols.start:
                trace.opcodes[address] = debugger.opcode(address)


def record(guest: Guest) -> tuple[str, Result, Trace]:
    """Run the guest's command. getsid() begins a window, and getpriority() ends it."""
    trace = Trace(Symbols(kernel.images(guest.target, guest.kdir, "debug" * guest.debug) /
                          "System.map"))

    with tempfile.TemporaryDirectory(prefix="xpmu-") as work, \
            listening(lambda debugger: _follow(debugger, trace, Path(work))) as socket:
        output, result = capture(replace(guest, debugger=socket))
    return output, result, trace

# SPDX-License-Identifier: GPL-2.0
"""List every instruction that a guest runs in the windows that it marks.

QEMU's debugger stub stops the guest at the marks, and its log has the rest. At such a
stop, POWER's clock may leap to its next timer, but it runs no instruction more or less.
"""
import bisect
import re
import socket
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path

from . import kernel
from .guest import Guest, Result, capture
from .steps import RigError

BLOCK = 1024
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


class _Debugger:
    """As much of GDB's remote protocol as is needed here."""

    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        self._received = b""
        self._blocks: dict[int, bytes] = {}

    def _packets(self) -> Iterator[bytes]:
        while True:
            if packet := re.search(rb"\$([^#]*)#..", self._received):
                self._received = self._received[packet.end():]
                self._connection.sendall(b"+")
                yield packet[1]
            elif data := self._connection.recv(65536):
                self._received += data
            else:
                raise EOFError

    def ask(self, request: str) -> str:
        """The answer, and before it whatever the monitor has printed."""
        self._connection.sendall(f"${request}#{sum(request.encode()) % 256:02x}".encode())
        printed = ""
        for packet in map(bytes.decode, self._packets()):
            if packet == "OK" or not packet.startswith("O"):
                break
            printed += bytes.fromhex(packet[1:]).decode()
        return printed + packet

    def monitor(self, *spellings: str) -> None:
        """Give a command that QEMU's versions spell differently."""
        if not any(self.ask(f"qRcmd,{command.encode().hex()}") == "OK" for command in spellings):
            raise RigError(f"QEMU's monitor refuses: {spellings[0]}")

    def run_to(self, address: int) -> None:
        self.ask(f"Z1,{address:x},4")
        if not self.ask("c").startswith("T05"):
            raise EOFError
        self.ask(f"z1,{address:x},4")

    def _block(self, number: int) -> bytes:
        if number not in self._blocks:
            answer = self.ask(f"m{number * BLOCK:x},{BLOCK:x}")
            self._blocks[number] = bytes(BLOCK) if len(answer) < BLOCK else bytes.fromhex(answer)
        return self._blocks[number]

    def opcode(self, address: int) -> bytes:
        return bytes(self._block(at // BLOCK)[at % BLOCK] for at in range(address, address + 4))


def _follow(debugger: _Debugger, trace: Trace, work: Path) -> None:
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


def _serve(listener: socket.socket, trace: Trace, work: Path) -> None:
    """Until the guest ends. Its own result tells if that was too soon."""
    try:
        connection = listener.accept()[0]
    except OSError:
        return
    with connection:
        try:
            _follow(_Debugger(connection), trace, work)
        except (EOFError, ConnectionError):
            pass


def record(guest: Guest) -> tuple[str, Result, Trace]:
    """Run the guest's command. getsid() begins a window, and getpriority() ends it."""
    trace = Trace(Symbols(kernel.images(guest.target, guest.kdir, "debug" * guest.debug) /
                          "System.map"))

    with tempfile.TemporaryDirectory(prefix="xpmu-") as work, \
            socket.socket(socket.AF_UNIX) as listener, ThreadPoolExecutor(1) as beside:
        listener.bind(f"{work}/debugger")
        listener.listen()
        following = beside.submit(_serve, listener, trace, Path(work))
        try:
            output, result = capture(replace(guest, debugger=Path(work, "debugger")))
        finally:
            listener.shutdown(socket.SHUT_RDWR)
        following.result()
    return output, result, trace

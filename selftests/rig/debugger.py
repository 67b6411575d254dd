# SPDX-License-Identifier: GPL-2.0
"""Control a guest through QEMU's debugger stub."""
import re
import socket
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from .steps import RigError

BLOCK = 1024


class Debugger:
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


def _serve(listener: socket.socket, control: Callable[[Debugger], None]) -> None:
    """Until the guest ends. Its own result tells if that was too soon."""
    try:
        connection = listener.accept()[0]
    except OSError:
        return
    with connection:
        try:
            control(Debugger(connection))
        except (EOFError, ConnectionError):
            pass


@contextmanager
def listening(control: Callable[[Debugger], None]) -> Iterator[Path]:
    """A socket for one Guest's `debugger`. `control` gets the guest before it has started."""
    with tempfile.TemporaryDirectory(prefix="xpmu-") as work, \
            socket.socket(socket.AF_UNIX) as listener, ThreadPoolExecutor(1) as beside:
        listener.bind(f"{work}/debugger")
        listener.listen()
        serving = beside.submit(_serve, listener, control)
        try:
            yield Path(work, "debugger")
        finally:
            listener.shutdown(socket.SHUT_RDWR)
        serving.result()

# SPDX-License-Identifier: GPL-2.0
"""What QEMU's POWER never does by itself, done to a guest from outside through the debugger."""
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Literal, TypeVar

from . import kernel
from .debugger import Debugger, listening
from .guest import Guest
from .steps import RigError, switch

# No such CPU exists. Linux knows it only by the mode that its partition runs in.
UNKNOWN_PVR = 0x00ff0200
# The guest runs this to have a migration or deep stop begin.
CUE = "hostname staged"
# The firmware's PSSCR for stop 1, which wakes up through the reset vector as deeper states do
STOP_LEVEL, STOP_PSSCR = 1, 0x300331
PSSCR_LEVEL_REACHED = 60
RESET_VECTOR = 0x100

T = TypeVar("T")


class Cpu:
    """The first CPU of a guest."""

    def __init__(self, debugger: Debugger, guest: Guest) -> None:
        self._debugger = debugger
        self._description = ""
        # The stub describes the SPRs only to a debugger that has asked for the whole target.
        debugger.ask("qXfer:features:read:target.xml:0,fff")
        part = "m"
        while part.startswith("m"):
            part = debugger.ask(f"qXfer:features:read:power-spr.xml:{len(self._description):x},7ff")
            self._description += part[1:]

        images = kernel.images(guest.target, guest.kdir, "debug" * (guest.debug or switch("DEBUG")))
        self._symbols = {name: int(address, 16) for address, _, name in
                         map(str.split, (images / "System.map").read_text().splitlines())}

    def _number(self, spr: str) -> int:
        if not (found := re.search(rf'name="{spr}"[^>]* regnum="(\d+)"', self._description)):
            raise RigError(f"QEMU's debugger stub has no {spr}")
        return int(found[1])

    def _order(self) -> Literal["big", "little"]:
        """The stub follows the CPU, which starts big-endian. The PVR's upper half is 0."""
        pvr = self._debugger.ask(f"p{self._number('pvr'):x}")
        return "big" if pvr.startswith("0" * 8) else "little"

    def _write(self, request: str, value: int) -> None:
        if self._debugger.ask(request + value.to_bytes(8, self._order()).hex()) != "OK":
            raise RigError(f"QEMU's debugger stub refuses: {request}")

    def set_spr(self, spr: str, value: int) -> None:
        self._write(f"P{self._number(spr):x}=", value)

    def set_variable(self, name: str, value: int) -> None:
        self._write(f"M{self._symbols[name]:x},8:", value)

    def run_to(self, function: str) -> None:
        self._debugger.run_to(self._symbols[function])

    def run_to_cue(self) -> None:
        self.run_to("sys_sethostname")

    def run_to_wakeup(self) -> None:
        self._debugger.run_to(RESET_VECTOR)

    def run_on(self) -> None:
        self._debugger.ask("c")


Staging = Callable[[Cpu], None]


def posing_as(pvr: int) -> Staging:
    def stage(cpu: Cpu) -> None:
        cpu.set_spr("pvr", pvr)
        cpu.run_on()

    return stage


unknown_cpu = posing_as(UNKNOWN_PVR)


def migration(pvr: int) -> Staging:
    """All that the driver can see of one is that the PVR changes."""
    def stage(cpu: Cpu) -> None:
        cpu.run_to_cue()
        cpu.set_spr("pvr", pvr)
        cpu.run_on()

    return stage


def deep_stop(cpu: Cpu) -> None:
    """PowerNV's idle loop takes stop 1 for a deep state, and each one then loses the PMU."""
    cpu.run_to_cue()
    cpu.set_variable("deep_spr_loss_state", STOP_LEVEL)
    cpu.set_variable("pnv_default_stop_val", STOP_PSSCR)
    while True:
        cpu.run_to("isa300_idle_stop_mayloss")
        cpu.run_to_wakeup()
        for spr in *(f"pmc{number}" for number in range(1, 7)), "mmcr1", "mmcr2", "mmcra":
            cpu.set_spr(spr, 0)
        cpu.set_spr("psscr", STOP_LEVEL << PSSCR_LEVEL_REACHED | STOP_PSSCR)


def staged(staging: Staging, guest: Guest, run: Callable[[Guest], T]) -> T:
    """`run` boots the guest that it is given, once."""
    with listening(lambda debugger: staging(Cpu(debugger, guest))) as socket:
        return run(replace(guest, debugger=socket))

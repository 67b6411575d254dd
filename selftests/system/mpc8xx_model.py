# SPDX-License-Identifier: GPL-2.0
"""An 8xx as its miss handlers see it: Unicorn's PowerPC, with stubs for the special registers."""
import ctypes
import struct

import unicorn
from unicorn import ppc_const

from rig.mpc8xx import KERNEL_BASE

MEMORY = 2 << 20
PTE_TABLE, THREAD, STACK = 0x180000, 0x190800, 0x1a0000

MSR_EE, MSR_PR, MSR_ME, MSR_IR, MSR_DR, MSR_RI = 0x8000, 0x4000, 0x1000, 0x20, 0x10, 0x2
XER, LR, CTR, DAR, DEC, SRR0, SRR1, SPRG3 = 1, 8, 9, 19, 22, 26, 27, 275
MI_TWC, MI_RPN, MD_EPN, M_TWB, MD_TWC, MD_RPN = 789, 790, 795, 796, 797, 798
INSTRUCTION_MISS, DATA_MISS = 0x1100, 0x1200
# What the hardware puts beside the page's number in MD_EPN: the valid bit and an ASID
EPN_FLAGS = 0x205

REGISTERS = {f"r{i}": ppc_const.UC_PPC_REG_0 + i for i in range(32)} | {
    "cr": ppc_const.UC_PPC_REG_CR, "xer": ppc_const.UC_PPC_REG_XER,
    "lr": ppc_const.UC_PPC_REG_LR, "ctr": ppc_const.UC_PPC_REG_CTR}


class Mpc8xx:
    """After miss(): `steps`, the `loads` of the TLB, and the physical words `written`."""

    def __init__(self, vectors):
        self.symbols = vectors.symbols
        self.cpu = unicorn.Uc(unicorn.UC_ARCH_PPC,
                              unicorn.UC_MODE_PPC32 | unicorn.UC_MODE_BIG_ENDIAN)
        self.memory = ctypes.create_string_buffer(MEMORY)
        for base in 0, KERNEL_BASE:
            self.cpu.mem_map_ptr(base, MEMORY, unicorn.UC_PROT_ALL, self.memory)
        self.cpu.hook_add(unicorn.UC_HOOK_MEM_READ | unicorn.UC_HOOK_MEM_WRITE, self._access)
        self.cpu.mem_write(0, vectors.image)

        directory = self.symbols["swapper_pg_dir"] - KERNEL_BASE
        for i in range(1024):
            self.store(directory + 4 * i, PTE_TABLE | 1)
            self.store(PTE_TABLE + 4 * i, i << 12 | 0x921)
        self.store(THREAD + vectors.offsets["TASK_STACK"] - vectors.offsets["THREAD"],
                   KERNEL_BASE + STACK)
        self.spr = {SPRG3: THREAD}

    def load(self, address):
        return struct.unpack(">I", self.cpu.mem_read(address % KERNEL_BASE, 4))[0]

    def store(self, address, word):
        self.cpu.mem_write(address % KERNEL_BASE, struct.pack(">I", word & 0xffffffff))

    def registers(self):
        return {name: self.cpu.reg_read(number) for name, number in REGISTERS.items()}

    def set_registers(self, values):
        for name, value in values.items():
            self.cpu.reg_write(REGISTERS[name], value)

    def _access(self, cpu, kind, address, size, value, data):
        if (address >= KERNEL_BASE) != bool(self.msr & MSR_DR):
            self.faults.append(f"access to {address:#x} with MSR {self.msr:#x}")
        if kind == unicorn.UC_MEM_WRITE:
            self.written.add(address % KERNEL_BASE)

    def _read_spr(self, number):
        if number == M_TWB:
            return self.spr[MD_EPN] >> 22 << 2
        if number == MD_TWC:
            return self.spr[MD_TWC] & ~0xfff | self.spr[MD_EPN] >> 10 & 0xffc
        return self.spr[number]

    def _stub(self, word):
        """Carry out a privileged instruction, and say whether it was one."""
        kind, register = (word >> 26, word >> 1 & 0x3ff), REGISTERS[f"r{word >> 21 & 31}"]
        spr = word >> 16 & 31 | word >> 6 & 0x3e0

        if kind == (19, 50):  # rfi
            self.pc, self.msr = self.spr[SRR0] - 4, self.spr[SRR1]
        elif kind == (31, 339) and spr not in (XER, LR, CTR):
            self.cpu.reg_write(register, self._read_spr(spr))
        elif kind == (31, 467) and spr not in (XER, LR, CTR):
            self.spr[spr] = self.cpu.reg_read(register)
            if spr in (MI_RPN, MD_RPN):
                self.loads.append((spr, self.spr[spr - 1], self.spr[spr]))
        else:
            return False
        self.pc += 4
        return True

    def miss(self, vector, ip, address, msr):
        """Take the exception, and run until it returns to `ip` or calls C."""
        self.spr |= {SRR0: ip, SRR1: msr, MD_EPN: address & ~0xfff | EPN_FLAGS}
        self.pc, self.msr = vector, msr & MSR_ME
        self.steps, self.loads, self.written, self.faults = 0, [], set(), []

        while self.pc not in (ip, self.symbols["xpmu_swtlb_exception"]):
            self.steps += 1
            assert self.steps < 200 and (self.pc >= KERNEL_BASE) == bool(self.msr & MSR_IR)
            if not self._stub(self.load(self.pc)):
                self.cpu.emu_start(self.pc, 0, count=1)
                self.pc = self.cpu.reg_read(ppc_const.UC_PPC_REG_PC)
        assert not self.faults, self.faults

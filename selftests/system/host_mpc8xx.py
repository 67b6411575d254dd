# SPDX-License-Identifier: GPL-2.0
"""The 8xx's miss handlers and their hook, as assembled, under an emulator with stubbed SPRs."""
import functools
import itertools
import random
import unittest

from rig import mpc8xx
from rig.mpc8xx import KERNEL_BASE

from . import mpc8xx_model as model
from .mpc8xx_model import DAR, DEC, MSR_EE, MSR_PR

INPUTS = ["kernel", "scripts/install-kernel.sh"]

VECTORS = (model.DATA_MISS, model.INSTRUCTION_MISS)
SLOTS = list(itertools.product((0, 1), (0, 1)))
RUNNING = model.MSR_IR | model.MSR_DR | model.MSR_ME | model.MSR_RI
PERIOD = 97

vectors = functools.cache(mpc8xx.vectors)


class Hook(unittest.TestCase):
    def setUp(self):
        self.random = random.Random(8)
        self.stock, self.hooked = model.Mpc8xx(vectors()), model.Mpc8xx(vectors())
        self.symbols = vectors().symbols
        for side in 0, 1:
            row = self.symbols["xpmu_swtlb_detours"] + 8 * side
            site = self.hooked.load(row)
            site = (site + self.hooked.load(site)) & 0xffffffff
            self.hooked.store(site, 18 << 26 | (self.hooked.load(row + 4) - site) & 0x3fffffc)
        for side, user in SLOTS:
            self.arm(side, user, 1000)

    def slot(self, side, user):
        return self.symbols["xpmu_swtlb_areas"] - KERNEL_BASE + 16 * (2 * side + user)

    def arm(self, side, user, left):
        self.hooked.store(self.slot(side, user), left)

    def record(self, side, user):
        return [self.hooked.load(self.slot(side, user) + offset) for offset in (0, 4, 8)]

    def miss(self, side, user, interrupts=MSR_EE):
        """One random miss on both CPUs, which must load their TLBs alike."""
        self.before = {name: self.random.getrandbits(32) for name in model.REGISTERS}
        self.before["xer"] &= 0xe000007f
        if not user:
            self.before["r1"] = KERNEL_BASE + model.STACK + 0x1000
        self.ip = 0x10000000 + 4 * self.random.getrandbits(24)
        self.address = self.ip if side else self.random.getrandbits(32)
        self.msr = RUNNING | interrupts | user * MSR_PR

        for cpu in self.stock, self.hooked:
            cpu.set_registers(self.before)
            cpu.miss(VECTORS[side], self.ip, self.address, self.msr)
        self.assertEqual(len(self.stock.loads), 1)
        self.assertEqual(self.hooked.loads, self.stock.loads)
        self.assertEqual(self.hooked.spr.get(DAR), self.stock.spr.get(DAR))

    def assert_returned(self):
        self.assertEqual((self.hooked.pc, self.hooked.msr), (self.ip, self.msr))
        self.assertEqual(self.hooked.registers(), self.before)

    def assert_interrupted(self):
        self.assertEqual(self.hooked.pc, self.symbols["xpmu_swtlb_exception"])
        self.assertFalse(self.hooked.msr & (MSR_EE | MSR_PR))
        # As in the user-space ABI's struct pt_regs
        names = [*(f"r{i}" for i in range(32)), "nip", "msr", "", "ctr", "lr", "xer", "cr"]
        regs = self.hooked.registers()["r3"]
        self.assertEqual({name: self.hooked.load(regs + 4 * i) for i, name in enumerate(names)
                          if name}, self.before | {"nip": self.ip, "msr": self.msr})

    def test_unpatched_handler_writes_nothing(self):
        for side, user in SLOTS:
            self.miss(side, user)
            self.assertEqual(self.stock.written, set())
            self.assertEqual(self.stock.registers(), self.before)

    def test_each_miss_counts_on_the_slot_of_its_side_and_privilege(self):
        misses = [self.random.choice(SLOTS) for _ in range(200)]
        for side, user in misses:
            self.miss(side, user, MSR_EE if user else self.random.choice((0, MSR_EE)))
            self.assert_returned()
            self.assertEqual({address & ~15 for address in self.hooked.written},
                             {self.slot(side, user)})
        self.assertEqual([1000 - self.record(*slot)[0] for slot in SLOTS],
                         [misses.count(slot) for slot in SLOTS])
        self.assertNotIn(DEC, self.hooked.spr)

    def test_counting_takes_14_more_instructions(self):
        for side, user in SLOTS:
            self.miss(side, user)
            self.assertEqual(self.hooked.steps - self.stock.steps, 14)

    def test_every_97th_miss_interrupts_with_its_instruction_and_page(self):
        for side, user in SLOTS:
            self.arm(side, user, PERIOD)
            for _ in range(PERIOD - 1):
                self.miss(side, user)
                self.assert_returned()
            self.miss(side, user)
            self.assert_interrupted()
            self.assertEqual(self.record(side, user), [0, self.ip, self.address & ~0xfff])

    def test_with_interrupts_off_it_keeps_the_first_miss_and_asks_for_the_decrementer(self):
        for side in 0, 1:
            self.arm(side, 0, 1)
            first = None
            for late in range(3):
                self.hooked.store(self.symbols["irq_work_pending"], 0)
                self.hooked.spr[DEC] = 5000
                self.miss(side, 0, interrupts=0)
                first = first or [self.ip, self.address & ~0xfff]

                self.assert_returned()
                self.assertEqual(self.record(side, 0), [-late & 0xffffffff, *first])
                self.assertEqual(self.hooked.load(self.symbols["irq_work_pending"]), 1 << 24)
                self.assertEqual(self.hooked.spr[DEC], 0)

            # Should that interrupt never come, the next miss that can raises one.
            self.miss(side, 0)
            self.assert_interrupted()
            self.assertEqual(self.record(side, 0)[1:], first)

# SPDX-License-Identifier: GPL-2.0
"""No crowd of events may make a switch or a rotation cost much more than under stock."""
import os
import random
import tempfile
import unittest
from pathlib import Path

from rig.guest import Guest, capture
from rig.suite import Tier, in_tier
from rig.targets import ARMV7, PPC64LE, X86_64

LIMIT = 1.1
# A crowd that fits is not rotated. Then the figure is a tenth of a timer tick.
ONLY_TICKS = 500
# For a longer search: XPMU_CROWDS=200 make test ONLY=crowds
CROWDS = int(os.environ.get("XPMU_CROWDS") or 4)


def random_crowd(dice, codes):
    """Few groups are pinned: perf gives one up for good if it does not fit."""
    codes = dice.sample(codes, dice.randint(3, len(codes)))
    owners = dice.choice(["c", "t", "tu", "i", "ctu", "cti", "ctui"])
    groups = [dice.choice("CTU") + ":" + dice.choice(codes) for _ in range(dice.randint(0, 3))]
    for _ in range(dice.randint(2, 10)):
        members = dice.choices(codes, k=dice.choice([1, 1, 1, 2, 3, 4]))
        groups.append(dice.choice(owners) + ":" + "+".join(members))
    return " ".join(groups)


def ratio(ours, stocks):
    """Like for like, and of the totals. perf pays for each event that only xpmu has room for."""
    (our_cost, our_events), (stocks_cost, stocks_events) = map(float, ours), map(float, stocks)
    more_events = our_events / stocks_events if our_events > stocks_events > 0 else 1
    return round(our_cost / stocks_cost / more_events, 2), round(our_cost / stocks_cost, 2)


@in_tier(Tier.ALL)
class Crowds(unittest.TestCase):
    maxDiff = None

    def costs(self, target, cpu, driver, crowds):
        with tempfile.TemporaryDirectory() as work:
            Path(work, "crowds").write_text("".join(f"{crowd}\n" for crowd in crowds))
            # On x86, timers have only a tick's resolution until the TSC has been calibrated.
            output, result = capture(Guest(target, cpu, driver=driver, timeout=300 + 5 * CROWDS,
                                           command="sleep 2; crowd </files/crowds",
                                           files=(Path(work, "crowds"),)))
        self.assertEqual((result.fault, result.status), ("", 0), output + result.report())
        return [line.split() for line in output.splitlines()]

    def compare(self, target, cpu, codes, known):
        dice = random.Random(cpu)
        crowds = known + [random_crowd(dice, codes.split()) for _ in range(CROWDS)]
        ratios = []
        for crowd, ours, stocks in zip(crowds, *(self.costs(target, cpu, driver, crowds)
                                                 for driver in ("xpmu", "stock")), strict=True):
            if crowd in known:
                self.assertNotIn("0", ours[0] + stocks[0], crowd)
            # xpmu opens groups that stock refuses, and those are other crowds.
            if ours[0] == stocks[0]:
                ratios += [(*ratio(ours[at:at + 2], stocks[at:at + 2]), what, crowd)
                           for at, what in ((1, "switch"), (3, "rotation"))
                           if max(int(ours[at]), int(stocks[at])) > ONLY_TICKS]

        print(f"{cpu}: worst of {len(ratios)}: {max(ratios)}; "
              f"of the totals alone: {max(ratios, key=lambda row: row[1])}")
        self.assertEqual([row for row in sorted(ratios) if row[0] > LIMIT], [])

    def test_cortex_a15(self):
        self.compare(ARMV7, "cortex-a15", "ff 11 8 3 4 10 12",
                     ["T:3 U:4 i:8+8+8+8+8+8", "T:3 U:4 c:8+8+8+8+8+8",
                      "C:ff t:ff+8+8+8+8+8+8", "c:11+11+4+8 c:10 t:11+4+11 c:11"])

    def test_power9(self):
        self.compare(PPC64LE, "power9", "1e 2 1001e 200f2 300f2 400f0 100fc 500fa 600f4 1c042 "
                     "2c048 4d05e 400f6 401e0 101e0 46080+26080",
                     ["T:1c042 U:100fc i:1e054+200f6+300f6+400f6"])

    def test_haswell(self):
        self.compare(X86_64, "haswell", "3c c0 300 c4 c5 148 1c0 4f2e 1b7/10001 1b7/10002 "
                     "1bb/10004 1b7/10008 40004a3",
                     ["T:c4 U:c5 i:4f2e+412e+1c2+2c2", "t:1b7/10001 t:1b7/10002 t:1b7/10004"])

    def test_amd_15h(self):
        self.compare(X86_64, "amd-15h", "76 c0 c2 c3 2e 80 81 40 3 300 d9",
                     ["T:c2 U:c3 i:c0+c0+c0+c0+c0+c0"])

    def test_amd_zen(self):
        """The event that takes a pair of counters makes for the longest searches."""
        self.compare(X86_64, "amd-zen", "76 c0 c2 c3 40 ff03 103",
                     ["t:76 t:c0 t:c2 t:c3 t:40 t:ff03", "T:c2 U:c3 i:c0+c0+c0+c0+ff03"])

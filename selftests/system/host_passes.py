# SPDX-License-Identifier: GPL-2.0
"""Passes, orders and conflicts, against brute force on a restatement of test-constraints."""
import functools
import itertools
import random
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from .builds import plain_xpmu
from .command import TIMEOUT, BulkTest, names

INPUTS = ["library"]

COUNTERS = {"r108": {0}, "r208": {0, 1}, "r308": {3}}
GROUPS = {"r3008": {0, 1}, "r3108": {1, 2}, "r3208": {0, 2}}
EVENTS = ["r8", "r1008", "r1108", "r1208", "r2008", "r4008", "r4108", "r4208", *COUNTERS, *GROUPS]
PROVIDERS = {"r4108", "r4208"}
# Such lists take about 20 million. A second under the sanitizers would be 500 million or more.
MOST_INSTRUCTIONS = 100_000_000


@functools.cache
def _fits(events, with_needs):
    return (not {"r1008", "r1108"} <= set(events) and events.count("r2008") <= 2 and
            any(all(group in GROUPS.get(event, {group}) for event in events)
                for group in range(3)) and
            (not with_needs or "r4008" not in events or not PROVIDERS.isdisjoint(events)) and
            any(all(counter in COUNTERS.get(event, range(4)) for event, counter in zip(events, way))
                for way in itertools.permutations(range(4), len(events))))


def fits(events, with_needs=True):
    return _fits(tuple(sorted(events)), with_needs)


def opens(events):
    return fits(events) and all(fits(events[:nr]) for nr in range(1, len(events)))


def fewest_passes(items):
    """Each pass is some of the items that are left, and perhaps one other as a provider."""
    def is_pass(chosen):
        events = [event for i in chosen for event in items[i]]
        return any(fits(events + extra) for extra in
                   [[], *(item for i, item in enumerate(items) if i not in chosen)])

    # By their first item. Each set of items is a mask.
    passes = [[sum(1 << i for i in (first, *others)) for nr in range(4)
               for others in itertools.combinations(range(first + 1, len(items)), nr)
               if is_pass((first, *others))] for first in range(len(items))]

    @functools.cache
    def best(left):
        if not left:
            return 0
        first = (left & -left).bit_length() - 1
        return min((1 + best(left ^ one) for one in passes[first] if one & left == one),
                   default=99)

    return best((1 << len(items)) - 1)


def spell(items):
    return ",".join(item[0] if len(item) == 1 else "{" + ",".join(item) + "}" for item in items)


class Passes(BulkTest):
    def assert_valid(self, items, passes):
        for events in passes:
            self.assertTrue(opens(events), events)
        for item in items:
            self.assertTrue(any(not Counter(item) - Counter(events) for events in passes), item)

        extra = Counter(itertools.chain(*passes))
        extra.subtract(itertools.chain(*items))
        self.assertEqual(-extra, Counter())
        if not any("r4008" in item for item in items):
            self.assertEqual(+extra, Counter())

    def draw_items(self, dice, nr_events):
        items = [["r4108"]]
        while (left := nr_events - sum(map(len, items))) > 0:
            item = dice.choices(EVENTS, k=min(left, dice.choice([1, 1, 1, 2, 3])))
            if len(item) == 1 or fits(item):
                items.append(item)
        return dice.sample(items, len(items))

    def test_up_to_12_events_get_the_fewest(self):
        dice = random.Random(1)
        for _ in range(200):
            items = self.draw_items(dice, dice.choice([5, 8, 11, 12, 12]))
            answer = self.plan("test-constraints", spell(items))
            self.assert_valid(items, names(answer["passes"]))
            self.assertEqual((len(answer["passes"]), answer["fewest"]),
                             (fewest_passes(items), True), spell(items))

    def test_longer_lists_claim_the_fewest_only_when_true(self):
        dice, claims = random.Random(2), Counter()
        for _ in range(30):
            items = [["r4108"]] + [[event] for event in dice.choices(EVENTS, k=12)]
            answer = self.plan("test-constraints", spell(items))
            self.assert_valid(items, names(answer["passes"]))
            claims[answer["fewest"]] += 1
            if answer["fewest"]:
                self.assertEqual(len(answer["passes"]), fewest_passes(items), spell(items))
        self.assertGreater(claims[True], 0)

    def test_doubt_is_said(self):
        said = self.xpmu("plan", "--cpu", "test-constraints", "r2008," * 13).stdout
        self.assertIn("fits in 7 passes; that may not be the least", said)
        self.assertEqual(said.count("\nperf stat -e '{r2008"), 7)
        self.assertIn("fits in 6 passes, the fewest possible",
                      self.xpmu("plan", "--cpu", "test-constraints", "r2008," * 12).stdout)

    def test_groups_get_an_order_or_the_smallest_conflict(self):
        dice, seen = random.Random(3), Counter()
        for _ in range(600):
            group = dice.choices(EVENTS + ["r4008", "r4108", "r2008", "r2008", *GROUPS],
                                 k=dice.choice([2, 3, 3, 4, 4, 6, 8]))
            answer = self.plan("test-constraints", spell([group]))
            self.assertEqual(answer["fits"], fits(group), group)
            seen[answer.get("resource") or answer["reordered"]] += 1
            if answer["fits"]:
                self.assert_valid([group], names(answer["passes"]))
                self.assertEqual(answer["reordered"], not opens(group))
                continue

            # A need is blamed only if all else fits.
            needs = fits(group, with_needs=False)
            self.assertFalse(fits(answer["conflict"], needs) or
                             Counter(answer["conflict"]) - Counter(group))
            for smaller in itertools.combinations(group, len(answer["conflict"]) - 1):
                self.assertTrue(fits(smaller, needs), (group, answer["conflict"]))
        self.assertLessEqual({True, False, "MUX", "POOL", "GROUP", "SERVICE", "PMN0", "counters"},
                             set(seen))

    def instructions(self, program, *arguments):
        done = subprocess.run(["valgrind", "--tool=cachegrind", "--cache-sim=no",
                               "--cachegrind-out-file=/dev/null", program, *arguments],
                              capture_output=True, text=True, timeout=TIMEOUT)
        self.assertEqual(done.returncode, 0, done.stderr)
        return int(re.search(r"I +refs: +([\d,]+)", done.stderr)[1].replace(",", ""))

    def test_200_events_take_few_instructions(self):
        plain = plain_xpmu(Path(self.enterContext(tempfile.TemporaryDirectory())),
                           "selftests/kernel/test-constraints.c")
        items = self.draw_items(random.Random(4), 200)
        for cpu, events in [("cortex-a7", "cycles,r1,r2,r3," * 50),
                            ("test-constraints", spell(items)),
                            ("test-constraints", "r4008,r1208,r2008,r2008,r4208," * 40)]:
            answer = self.plan(cpu, events)
            self.assertLess(self.instructions(plain, "plan", "--json", "--cpu", cpu, events),
                            MOST_INSTRUCTIONS)
        self.assert_valid(items, names(self.plan("test-constraints", spell(items))["passes"]))
        self.assertTrue(answer["fits"])

    def test_limit(self):
        self.assertEqual(len(self.plan("cortex-a8", "r1," * 512)["passes"]), 128)
        for events in ("r1," * 513, "{" + "r1," * 30000 + "}"):
            self.assertIn("too many events: the limit is 512",
                          self.xpmu("plan", "--cpu", "cortex-a8", events, status=2).stderr)

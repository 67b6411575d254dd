# SPDX-License-Identifier: GPL-2.0
"""The ARMv7 tables against Arm's own lists: the pmu/*.json files of ARM-software/data."""
import json
import re
import unittest

from rig.steps import TOP

ARM_DATA = TOP.parent / "shared/data/arm"
EVENT = re.compile(r'\{ 0x(\w+), "(\w+)" \}')

# Where Arm's lists are wrong
FAULTS = {
    "cortex-a8": {"names_below": 0x40},  # the rest are later cores' names
    "cortex-a9": {"only_arms": [0x08, 0x0e], "only_ours": [0x11]},  # by its manual
}


def midr_of(data):
    return f"ARMV7_MIDR({data['cpuid'][:4]}, 0x{data['cpuid'][4:]})"


def table_events(source):
    family = (TOP / "events/arm/v7/family.c").read_text()
    if "armv7_pmuv1" in source:
        family = family.partition("/* PMUv2 */")[0]
    missing = re.search(r"missing\[\] = \{(.*)\}", source)
    events = {int(code, 16): name for code, name in EVENT.findall(family + source)}
    for code in missing[1].split(",") if missing else []:
        del events[int(code, 16)]
    return events


@unittest.skipUnless(ARM_DATA.is_dir(), f"Arm's event lists are not in {ARM_DATA}")
class ArmData(unittest.TestCase):
    def compare(self, source, data, only_arms=(), only_ours=(), names_below=0x100):
        ours = table_events(source)
        arms = {event["code"]: event.get("name") for event in data["events"]
                if "code" in event and event["description"] != "Reserved"}
        # The architecture requires software increments, whether or not they are listed.
        arms.setdefault(0x00, "SW_INCR")

        self.assertEqual(set(arms) - set(ours), set(only_arms))
        self.assertEqual(set(ours) - set(arms), set(only_ours))
        for code, name in arms.items():
            if name and code in ours and code < names_below:
                self.assertEqual(ours[code], name)
        self.assertIn(f"ARMV7_COUNTERS({data['counters']})", source)

    def test_every_armv7_table_that_arm_has_a_list_for(self):
        compared = set()
        for file in ARM_DATA.glob("*.json"):
            data = json.loads(file.read_text())
            for table in TOP.glob("events/arm/*.c"):
                if midr_of(data) in table.read_text():
                    self.compare(table.read_text(), data, **FAULTS.get(table.stem, {}))
                    compared.add(table.stem)
        self.assertLess(set(FAULTS), compared)

    def test_arm11(self):
        """Arm's lists have the ARM1156's own events too, and no names; they lack cycles."""
        family = (TOP / "events/arm/v6/family.c").read_text()
        arm1156s = {0x13, 0x14, *range(0x30, 0x39)}
        for cpu, file, others in (("arm1176", "arm1176jzf-s", arm1156s),
                                  ("arm1136", "arm1136jf-s", arm1156s | {0x23, 0x24, 0x25, 0x26})):
            source = (TOP / f"events/arm/{cpu}.c").read_text()
            data = json.loads((ARM_DATA / f"{file}.json").read_text())
            self.assertEqual({int(code, 16) for code, _ in EVENT.findall(family + source)},
                             {event["code"] for event in data["events"]} - others)
            self.assertIn(f"ARMV6_MIDR(0x{data['cpuid'][4:]})", source)

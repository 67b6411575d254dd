# SPDX-License-Identifier: GPL-2.0
"""The POWER4, POWER5 and POWER5+ tables against IBM's published events and groups."""
import functools
import re
from collections import Counter, namedtuple

from rig import powerpc

from .command import BulkTest

INPUTS = ["library"]

EVENT = re.compile(r"^#(\d+),(?:\w,){4}(\w+),.*\n##(.*)", re.M)
GROUP = re.compile(r"^#\d+,(.*)\n##(.*)\n(.*)", re.M)

Group = namedtuple("Group", "name events codes mmcr0 mmcr1 mmcra")

# Where we do not follow IBM's list; the tables say why.
RENAMED = {"power5": {(0x1, "PM_INST_CMPL"): "PM_IOPS_CMPL",
                      (0x14, "PM_FXU_FIN"): "PM_MRK_FXU_FIN"},
           "power5+": {(0xc10c6, "PM_LD_MISS_L1_LSU1"): None}}

STORAGE, LSU1 = 7, 12


def lines_of(cpu, name):
    return (powerpc.ibm_lists() / cpu / name).read_text(errors="replace")


@functools.cache
def events_of(cpu):
    """For each counter, by IBM's number: the name and the codes."""
    return [{int(number): (name, [int(code, 16) for code in codes.split(",")])
             for number, name, codes in EVENT.findall(part)}
            for part in lines_of(cpu, "events").split("{ counter")[1:]]


def groups_of(cpu):
    counters = events_of(cpu)
    for head, codes, values in GROUP.findall(lines_of(cpu, "groups")):
        head = head.split(",")
        mmcr0, high, low, mmcra = (int(value, 16) for value in values.split(","))
        yield Group(head[len(counters)], [events[int(n)][0] for events, n in zip(counters, head)],
                    [int(code, 16) for code in codes.split(",")], mmcr0, high << 32 | low, mmcra)


def fields_used(counter, code, mmcr1):
    """The masks of MMCR1 that an event's count depends on, given that MMCR1."""
    if counter > 3:
        return {}
    fields = {f"PMC{counter + 1}SEL": 0x7f << 25 - 8 * counter}
    if not code & 0x80:
        return fields

    unit, lane, selector = code >> 16, code >> 12 & 3, code & 0x7f
    fields[f"lane {lane}"] = 3 << 54 - 2 * lane
    source = mmcr1 >> 54 - 2 * lane & 3
    if source < 2:
        fields[f"TTM{source}"] = 3 << 62 - 2 * source
    if unit == LSU1:
        fields[f"LSU1 word {lane}"] = 1 << 59 - lane
    if unit == STORAGE:
        fields["storage"] = [3 << 46, 3 << 46, 3 << 46, 3 << 44, 3 << 44, 3 << 44, 7 << 41,
                             3 << 39][selector & 7]
    if selector in (0x08, 0x10, 0x28):
        fields[f"adder {counter + 1}"] = 1 << 35 - counter
    return fields


class Ibm(BulkTest):
    def one_pass(self, cpu, events):
        answer = self.plan(cpu, "{" + ",".join(events) + "}", "--system-wide")
        self.assertTrue(answer["fits"], answer)
        one = answer["passes"][0]
        return one["events"], {name: int(value, 16) for name, value in one["registers"].items()}

    def test_power4_groups_get_ibms_registers(self):
        groups = list(groups_of("power4"))
        self.assertEqual(len(groups), 63)
        for group in groups:
            events, registers = self.one_pass("power4", group.events)
            self.assertEqual(registers, {"MMCR0": group.mmcr0, "MMCR1": group.mmcr1,
                                         "MMCRA": group.mmcra}, group.name)
            events.sort(key=lambda event: event["counter"])
            self.assertEqual([event["name"] for event in events], group.events)

    def test_power4_events_run_together_just_if_they_share_a_group(self):
        groups, verdicts = list(groups_of("power4")), Counter()
        for one, other in zip(groups, groups[1:]):
            for events in (one.events[1::2], one.events[:2] + other.events[3:4]):
                shared = [group for group in groups if not Counter(events) - Counter(group.events)]
                answer = self.plan("power4", "{" + ",".join(events) + "}")
                self.assertEqual(answer["fits"], bool(shared), events)
                verdicts[answer["fits"]] += 1
                if shared:
                    self.assertIn(int(answer["passes"][0]["registers"]["MMCR1"], 16),
                                  [group.mmcr1 for group in shared])
        self.assertGreater(min(verdicts[True], verdicts[False]), 20)

    def test_power5_groups_fit_by_name(self):
        for cpu, count in ("power5", 145), ("power5+", 188):
            groups = list(groups_of(cpu))
            self.assertEqual(len(groups), count)
            for group in groups:
                self.one_pass(cpu, group.events)

    def assert_fields_are_ibms(self, cpu):
        for group in groups_of(cpu):
            fixed = [counter + 1 << 20 | code for counter, code in enumerate(group.codes)]
            events, registers = self.one_pass(cpu, [f"r{code:x}" for code in fixed])
            self.assertEqual([event["counter"] for event in events],
                             [f"PMC{n}" for n in range(1, 7)])

            for counter, code in enumerate(group.codes):
                for field, mask in fields_used(counter, code, group.mmcr1).items():
                    self.assertEqual(registers["MMCR1"] & mask, group.mmcr1 & mask,
                                     (group.name, field))
            if any("MRK" in name for name in group.events):
                self.assertEqual(registers["MMCRA"], 1, group.name)

    def test_power5_fields_are_ibms(self):
        self.assert_fields_are_ibms("power5")

    def test_power5plus_fields_are_ibms(self):
        self.assert_fields_are_ibms("power5+")

    def test_every_event_goes_by_its_name_on_each_of_its_counters(self):
        for cpu in "power5", "power5+":
            listed = {line.split()[0]: set(re.findall(r"PMC(\d)\b(?!_)", line))
                      for line in self.xpmu("list", "--cpu", cpu).stdout.splitlines()}
            for counter, events in enumerate(events_of(cpu), 1):
                for name, codes in events.values():
                    for code in codes:
                        if ours := RENAMED[cpu].get((code, name), name):
                            self.assertIn(str(counter), listed[ours], (cpu, name))

    def test_conflict_over_a_mux_names_both_events_and_it(self):
        answer = self.plan("power5", "{PM_CYC,PM_FPU0_FDIV,PM_BR_ISSUED}")
        self.assertEqual((answer["conflict"], answer["resource"], answer["reason"]),
                         (["PM_FPU0_FDIV", "PM_BR_ISSUED"], "TTM0", "TTM0 cannot hold two values: "
                          "rc0 (PM_FPU0_FDIV), r230e4 (PM_BR_ISSUED)"))

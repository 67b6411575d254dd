# SPDX-License-Identifier: GPL-2.0
"""Each Intel model that has a table, beside the stock driver: sysfs, and what events program."""
import re
import tempfile
import unittest
from pathlib import Path

from rig.guest import Guest, capture
from rig.suite import Tier, in_tier
from rig.targets import X86_64

from . import host_intel_lists as lists
from .guest_x86 import DIFFERENT, without_placement
from .host_intel_models import LACKING, stock_models
from .x86_shell import Shell

# By the kernel's names of models: the rig's CPU that poses as them, and the PMU that it is given.
POSES = {
    "CORE2": ("core2", "core2"),
    "NEHALEM": ("nehalem", "nehalem"),
    "WESTMERE": ("westmere", "westmere"),
    "(SANDY|IVY)BRIDGE": ("sandybridge", "sandybridge"),
    "HASWELL": ("haswell", "haswell"),
    "BROADWELL": ("broadwell", "broadwell"),
    "(SKY|KABY|COMET)LAKE": ("skylake", "skylake"),
    "(ICE|TIGER|ROCKET)LAKE": ("icelake", "icelake"),
    "(SAPPHIRE|EMERALD)RAPIDS": ("sapphirerapids", "sapphirerapids"),
    "GRANITERAPIDS": ("sapphirerapids", "graniterapids"),
    "(ALDER|RAPTOR)LAKE": ("alderlake", "alderlake"),
    "METEORLAKE|ARROWLAKE_U": ("alderlake", "meteorlake"),
    "LUNARLAKE|ARROWLAKE$": ("alderlake", "lunarlake"),
    "ATOM_(BONNELL|SALTWELL)": ("bonnell", "bonnell"),
    "ATOM_(SILVER|AIR)MONT": ("goldmont", "silvermont"),
    "ATOM_GOLDMONT(_D)?$": ("goldmont", "goldmont"),
    "ATOM_GOLDMONT_PLUS": ("goldmont", "goldmont-plus"),
    "ATOM_TREMONT": ("goldmont", "tremont"),
    "ATOM_GRACEMONT": ("goldmont", "gracemont"),
    "ATOM_CRESTMONT": ("goldmont", "crestmont"),
}

# Linux turns a Sandy Bridge's PEBS off unless its microcode is as new as this.
GOOD_MICROCODE = "ucode-rev=0x70c00000000"

SCRIPT = """cd /sys/bus/event_source/devices
for pmu in cpu cpu_core cpu_atom; do
    [ -e $pmu ] || continue
    echo @@ $pmu $(cat $pmu/caps/xpmu_table 2>/dev/null || echo stock)
    describe_pmu $pmu </files/$pmu
done"""

# The stock driver keeps this model's PEBS on, although it has the errata of the other 65 nm one.
WITHOUT_PEBS = "CORE2_MEROM_L"
PRECISE = r"max_precise$| precise [12] "

# What a PMU has in this folder is all that `perf` can ask for, so xpmu may have no more there.
SAME_FILES = r"/format/"


def listed_events(table):
    """For describe_pmu: the events of the first list of each table, as precise as they can be."""
    events = [event for name in lists.lists_by_table().get(table, [])[:1]
              for event in lists.events_of(name) if lists.is_general(event)]
    return [(lists.code_of(event), lists.number(event, "MSRValue"),
             min(lists.number(event, "PEBS"), 1)) for event in events]


def pose_of(name):
    pose, = (pose for pattern, pose in POSES.items() if re.match(pattern, name))
    return pose


@in_tier(Tier.ALL)
class UnderAHypervisor(Shell):
    def test_cores_of_unknown_kind_are_left_to_stock(self):
        """The two kinds give one code different meanings, so a guess would count wrongly."""
        tables = "cat /sys/bus/event_source/devices/*/caps/xpmu_table 2>/dev/null; true"
        hidden = "pmu-model=meteorlake", "model=170", "pmu-hybrid=off"
        output, result = capture(Guest(X86_64, "alderlake", command=tables, cpu_properties=hidden))
        self.assertEqual((output, result.status), ("", 0))
        self.assertIn("standing aside: the hypervisor hides which kind", result.kernel_log)
        # The stock driver cannot tell either, and warns.
        self.assertEqual(re.findall(r"WARNING: .* at (\S+):", result.kernel_log),
                         ["arch/x86/events/intel/core.c"])

        output, _ = self.shell(tables, "alderlake", *hidden, "hypervisor=off")
        self.assertEqual(len(output.split()), 2, output)


class Posing(unittest.TestCase):
    maxDiff = None

    def describe(self, name, driver, events):
        """For each PMU, who drives it and what describe_pmu says."""
        cpu, pmu = pose_of(name)
        properties = f"pmu-model={pmu}", f"model={stock_models()[name]}", GOOD_MICROCODE
        with tempfile.TemporaryDirectory() as work:
            for file, rows in events.items():
                Path(work, file).write_text("".join("%x %x %d\n" % row for row in rows))
            output, result = capture(Guest(
                X86_64, cpu, command=SCRIPT, driver=driver, smp=len(events),
                cpu_properties=properties, files=tuple(Path(work, file) for file in events)))
        self.assertEqual((result.fault, result.status), ("", 0), output + result.report())
        return {pmu: (who, dict(map(without_placement, lines.splitlines()))) for pmu, who, lines
                in re.findall(r"^@@ (\S+) (\S+)\n([^@]*)", output, re.M)}

    def hold_to_stock(self, name, with_lists):
        tables = {unit or "cpu": table
                  for unit, table in lists.tables_of(stock_models()[name]).items()}
        events = {pmu: listed_events(table) if with_lists else [] for pmu, table in tables.items()}
        ours, stocks = (self.describe(name, driver, events) for driver in ("xpmu", "stock"))
        self.assertEqual({pmu: who for pmu, (who, _) in ours.items()}, tables)
        self.assertEqual({pmu: who for pmu, (who, _) in stocks.items()},
                         dict.fromkeys(tables, "stock"))

        wrong = {}
        for pmu, table in tables.items():
            our, stock = ours[pmu][1], stocks[pmu][1]
            served = {key for key, value in stock.items() if value != "refused"}
            self.assertGreater(len(served), 35 + len(events[pmu]) * 2 // 3)
            wrong |= {f"{pmu} {key}": (our.get(key), stock.get(key))
                      for key in served | {key for key in our if re.search(SAME_FILES, key)}
                      if our.get(key) != stock.get(key)
                      and not re.search(DIFFERENT, f"{table} {key}")
                      and not (name == WITHOUT_PEBS and re.search(PRECISE, key))}
        self.assertEqual(wrong, {})

    def hold_all(self, cpu):
        """The long lists are opened on the first model of each table."""
        seen = []
        for name, number in stock_models().items():
            if name not in LACKING and pose_of(name)[0] == cpu:
                with self.subTest(name):
                    self.hold_to_stock(name, lists.tables_of(number) not in seen)
                seen.append(lists.tables_of(number))
        self.assertTrue(seen)


def suite_for(cpu):
    """A class for each of the rig's CPUs, so that they can run side by side."""
    return in_tier(Tier.ALL)(type(cpu.title(), (Posing,), {
        "test_encodings_and_sysfs_are_the_stock_drivers": lambda self: self.hold_all(cpu)}))


globals().update({cpu.title(): suite_for(cpu) for cpu, _ in POSES.values()})

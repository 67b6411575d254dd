# SPDX-License-Identifier: GPL-2.0
"""The attribute rules on every table, and the tables' names against those of perf's lists."""
import itertools
import json
import re

from rig import kernel
from rig.steps import run

from . import host_intel_lists as lists
from .builds import c_programs
from .command import BulkTest

INPUTS = lists.INPUTS

# perf's lists for the tables that host_intel_lists does not cover
OTHER_LISTS = {"amd-zen": ["x86/amdzen1"], "power8": ["powerpc/power8"],
               "power9": ["powerpc/power9"], "power10": ["powerpc/power10"],
               "power11": ["powerpc/power10"]}
ONLY_A_CODE = {"EventName", "EventCode", "BriefDescription", "PublicDescription"}
SHARED_RECORDS = ["nehalem", "westmere", "sandybridge", "sandybridge-ep", "ivybridge", "haswell"]


def tables():
    return [json.loads(line) for line in run([c_programs() / "table_facts"]).splitlines()]


def perfs_events(folder):
    """After the folder of a hybrid CPU comes the kind of core."""
    arch, name, *unit = folder.split("/")
    files = (kernel.source() / "tools/perf/pmu-events/arch" / arch / name).glob("*.json")
    return {event["EventName"].upper(): event for file in files if file.name != "metricgroups.json"
            for event in json.loads(file.read_text())
            if "EventName" in event and (not unit or [event.get("Unit")] == unit)}


class Rules(BulkTest):
    def first_event(self, cpu):
        return self.xpmu("list", "--cpu", cpu).stdout.split()[0]

    def test_exclude_idle_and_stray_words_change_nothing_for_a_task(self):
        for cpu in (table["name"] for table in tables()):
            event = self.first_event(cpu)
            plain, idle, stray = (self.plan(cpu, event + more)["passes"][0]["registers"]
                                  for more in ("", ":I", "/config2=1/"))
            self.assertEqual(stray, plain, cpu)
            # These have a filter for it, and stock sets that too.
            self.assertEqual(idle != plain, bool(re.match(r"power(8|9|1\d)|isav3", cpu)), cpu)

    def test_exclude_idle_for_a_cpu_needs_a_filter_unless_the_kernel_is_excluded(self):
        for cpu in "cortex-a15", "power5", "skylake", "amd-zen":
            self.assertEqual(self.plan(cpu, "cycles:I", "-a")["resource"], "exclude_idle")
            self.assertTrue(self.plan(cpu, "cycles:uI", "-a")["fits"])

    def test_plan_says_when_samples_will_not_be_precise(self):
        for cpu, event, imprecise in [
                ("arm1176", "cycles:p", True), ("cortex-a15", "cycles:pp", True),
                ("power5", "cycles:ppp", True), ("power9", "cycles:pp", True),
                ("power9", "cycles", False), ("e500mc", "dTLB-load-misses:pp", False),
                ("skylake", "cycles:pp", False), ("skylake", "cache-misses:pp", True),
                ("bonnell", "cache-misses:pp", True), ("sandybridge", "cache-misses:pp", True)]:
            (one,), = (each["events"] for each in self.plan(cpu, event)["passes"])
            self.assertEqual(one.get("imprecise", False), imprecise, (cpu, event))
            self.assertEqual(f"({cpu} cannot sample it precisely)"
                             in self.xpmu("plan", "--cpu", cpu, event).stdout, imprecise)

    def test_imprecise_event_is_programmed_as_a_plain_one(self):
        plain, precise = (self.plan("sandybridge", event)["passes"][0]["registers"]
                          for event in ("cache-misses", "cache-misses:pp"))
        self.assertEqual(precise, plain)

    def test_checkpointed_counter_takes_only_a_long_period(self):
        self.assertEqual([self.plan("haswell", f"cpu/event=0xc4,in_tx_cp,{term}/")["fits"]
                          for term in ("period=0x7ffffffe", "period=0x7fffffff", "freq=1000")],
                         [False, True, False])

    def test_identical_precise_events_need_records_that_name_their_counter(self):
        for cpu in *SHARED_RECORDS, "skylake":
            for others in "", "rc4:p,", "rc4:p,r1c2:p,":
                answer = self.plan(cpu, "{instructions:p," + others + "instructions:pp}")
                self.assertEqual(answer.get("resource"),
                                 None if cpu == "skylake" else "PEBS for the same event", cpu)

    def test_different_precise_events_fit_together(self):
        events = [name + levels for name in ("cycles", "instructions", "branches", "r1c2")
                  for levels in (":up", ":kp", ":p")]
        for cpu in "westmere", "haswell":
            groups = ",".join("{%s,%s}" % pair for pair in itertools.combinations(events, 2))
            self.assertTrue(self.plan(cpu, groups)["fits"], cpu)

    def test_load_latency_has_pebs_to_itself_from_sandy_bridge_on(self):
        for cpu in *SHARED_RECORDS, "skylake":
            self.assertTrue(self.plan(cpu, "{mem-loads:p,instructions}")["fits"])
            self.assertEqual(len(self.plan(cpu, "mem-loads:p,instructions:p")["passes"]),
                             1 if cpu in ("nehalem", "westmere") else 2, cpu)

    def test_metrics_follow_slots_and_take_no_counter(self):
        eight = ",".join(["branches"] * 8)
        for cpu in "icelake", "sapphirerapids", "alderlake":
            answer = self.plan(cpu, "{slots,topdown-retiring,topdown-be-bound,%s}" % eight)
            self.assertEqual((answer["fits"], len(answer["passes"])), (True, 1), cpu)
            self.assertFalse(self.plan(cpu, "{instructions,topdown-retiring}")["fits"], cpu)

    def test_lone_metrics_are_planned_into_a_group_that_slots_leads(self):
        answer = self.plan("sapphirerapids", "topdown-retiring,instructions,slots")
        self.assertRegex(answer["passes"][0]["command"], r"\{slots,[^}]*topdown-retiring")

    def test_software_event_cannot_lead_metrics(self):
        answer = self.plan("sapphirerapids", "{cpu-clock,slots,topdown-retiring}")
        self.assertEqual((answer["fits"], answer["reordered"]), (True, True))
        self.assertIn("{slots,cpu-clock,topdown-retiring}", answer["passes"][0]["command"])

    def test_metric_gets_slots_at_its_own_levels(self):
        answer = self.plan("sapphirerapids", "slots,topdown-retiring:u")
        self.assertEqual(sorted(one["command"].split()[-1] for one in answer["instead"]),
                         ["'{slots:u,topdown-retiring:u}'", "'{slots}'"])

    def test_e_cores_have_their_own_counters(self):
        seven = "{%s}" % ",".join(["branches"] * 7)
        self.assertEqual([self.plan(cpu, seven)["fits"] for cpu in ("alderlake", "alderlake-atom")],
                         [True, False])


class Names(BulkTest):
    maxDiff = None

    def test_sysfs_has_no_name_that_would_replace_perfs_definition(self):
        folders = {cpu: [f"x86/{name}" for name in lists.lists_by_table()[cpu]]
                   for cpu in (*lists.LISTS, "ivybridge", "silvermont")} | OTHER_LISTS
        wrong = {}
        for table in tables():
            known = [perfs_events(folder) for folder in folders.get(table["name"], [])]
            for events in known:
                both = {name.upper() for name in table["for_sysfs"]} & events.keys()
                # An entry of POWER's lists is only a code, which the next test compares.
                self.assertEqual({name for name in both if events[name].keys() - ONLY_A_CODE},
                                 set(), table["name"])
                if unknown := set(table["for_perf"]) - events.keys():
                    wrong.setdefault(table["name"], set()).update(unknown)
        self.assertEqual(wrong, {})

    def test_power_names_have_perfs_codes(self):
        for cpu in "power8", "power9", "power10":
            perfs = perfs_events(f"powerpc/{cpu}")
            ours = dict(re.findall(r"^(\S+) +(0x\w+)", self.xpmu("list", "--cpu", cpu).stdout,
                                   re.M))
            shared = ours.keys() & perfs.keys()
            self.assertGreaterEqual(len(shared), 20)
            self.assertEqual({name: int(ours[name], 16) for name in shared},
                             {name: int(perfs[name]["EventCode"], 16) for name in shared})

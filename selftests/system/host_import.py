# SPDX-License-Identifier: GPL-2.0
"""xpmu import: on samples of our own, and on the kernel's pmu-events."""
import collections
import functools
import itertools
import json
import re
import subprocess
import tempfile
from pathlib import Path

from rig import kernel, lint
from rig.steps import TOP

from . import host_intel_lists as lists
from .builds import sanitized_xpmu, sanitized_xpmu_with
from .command import CommandTest

INPUTS = [*lists.INPUTS, "selftests/fuzz/import-samples"]

SAMPLES = TOP / "selftests/fuzz/import-samples"
ARM, INTEL = ((SAMPLES / f"{name}.json").read_text() for name in ("arm", "intel"))
MIB = 1 << 20


def pmu_events():
    return kernel.source() / "tools/perf/pmu-events/arch"


class Built:
    """The command, with more tables."""
    def __init__(self, test, tables):
        folder = test.work / "project"
        folder.mkdir()
        self.files = {name: folder / f"{name}.c" for name in tables}
        for name, file in self.files.items():
            file.write_text(tables[name])
        self.program = sanitized_xpmu_with(folder, *(file.name for file in self.files.values()))
        self.run = test.repeater(self.program).run

    def plan(self, cpu, events):
        return json.loads(self.run("plan", "--json", "--cpu", cpu, events).stdout)

    @functools.cache
    def events(self, cpu):
        """By name: the code and the counters."""
        return {name: (int(code, 16), set(counters.split())) for name, code, counters in
                re.findall(r"^(\S+) +(0x\w+) +((?:\w+ ?)+)", self.run("list", "--cpu", cpu).stdout,
                           re.M)}


class ImportTest(CommandTest):
    def setUp(self):
        self.work = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, text, name="list.json"):
        (self.work / name).parent.mkdir(parents=True, exist_ok=True)
        (self.work / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return self.work / name

    def table(self, *files, name="sample"):
        return self.xpmu("import", "--name", name, *files).stdout

    def assert_refused(self, message, *arguments):
        done = self.xpmu("import", *arguments, status=2)
        self.assertEqual((done.stdout, done.stderr.count("\n")), ("", 1))
        self.assertIn(message, done.stderr)

    def build(self, tables, checkpatch=True):
        built = Built(self, tables)
        done = self.execute("check", program=built.program)
        self.assertEqual((done.returncode, done.stderr), (0, ""), done.stdout)
        if checkpatch:
            self.assertEqual(lint.checkpatch(list(built.files.values())), "")
        return built

    def assert_has_intels(self, built, cpu, events):
        ours, compared = built.events(cpu), 0
        for event in filter(lists.is_general, events):
            # Knights Landing's: one is listed with the first MSR's code, one with PEBS's counter.
            if lists.number(event, "Deprecated") or event.get("MSRIndex") == "0x1a7" or \
                    event["EventName"] == "INST_RETIRED.ANY_PS":
                continue
            code, counters = ours[event["EventName"]]
            self.assertEqual((code, {int(name[3:]) for name in counters if name[0] == "P"}),
                             (lists.code_of(event), set(map(int, event["Counter"].split(",")))),
                             (cpu, event["EventName"]))
            compared += 1
        self.assertGreater(compared, 100)


class Samples(ImportTest):
    def test_tables_build_and_answer(self):
        hostile = json.loads(INTEL)
        hostile["Header"]["Info"] = '*/ "\n#error broke out'
        for i, name in enumerate(['A" }, #error', "A*/", "A\\", "A\n#error", "A??/", "É", "A" * 85,
                                  "instructions", "branch-misses", "LLC_MISSES", "B" * 84]):
            hostile["Events"].append({"EventName": name, "EventCode": hex(0x60 + i),
                                      "Counter": "1"})
        tables = {file.stem: self.table(file, name=f"sample-{file.stem}")
                  for file in SAMPLES.iterdir()}
        self.assertNotIn("Marigold", "".join(tables.values()))
        tables["hostile"] = self.table(self.write(json.dumps(hostile)), name="1+.")
        built = self.build(tables)

        arm = built.events("sample-arm")
        self.assertEqual({name: arm[name][0] for name in ("branches", "L1-dcache-loads", "EVENT_C0",
                                                          "L1-dcache-stores", "CPU_CYCLES")},
                         {"branches": 0x76, "L1-dcache-loads": 0x40, "EVENT_C0": 0xc0,
                          "L1-dcache-stores": 0x04, "CPU_CYCLES": 0x11})
        self.assertEqual(arm["INST_RETIRED"][1], {"PMN0", "PMN1", "PMN2"})
        self.assertFalse({"EVENT_C1", "LD_RETIRED", "LLC-loads"} & arm.keys())
        self.assertIn("ARMV7_MIDR(0x41, 0xcf0)", tables["arm"])

        intel = built.events("sample-intel")
        self.assertEqual(intel["PENDING.ALL"], (0x14a, {"PMC2"}))
        self.assertEqual(intel["PENDING.FULL"], (0xaa4024a, {"PMC0", "PMC1", "PMC2", "PMC3"}))
        self.assertIn("FIXED_CTR0", intel["INST_RETIRED.ANY"][1])
        self.assertFalse({"OLD", "UNC_CLOCK"} & intel.keys())
        plan = built.plan("sample-intel", "{LLC-stores,cpu/event=0xb7,umask=1,offcore_rsp=2/,"
                                          "mem-loads:p,mem-stores:p}")
        self.assertEqual({name: value for name, value in plan["passes"][0]["registers"].items()
                          if name.startswith("MSR")},
                         {"MSR_OFFCORE_RSP_0": "0x10002", "MSR_OFFCORE_RSP_1": "0x2",
                          "MSR_PEBS_LD_LAT": "0x3"})
        self.assertEqual(built.run("plan", "--cpu", "sample-intel", "PENDING.ALL:p").returncode, 1)

        self.assertEqual(built.events("1+.").keys() - intel.keys(), {"B" * 84})
        self.assertEqual(built.events("sample-amd")["wide_number"][0], 0x1000001a0)
        self.assertEqual(built.events("sample-power")["L1-dcache-loads"], (0x100fc, {"PMC1"}))
        self.assertTrue(built.plan("sample-power", "{cycles,instructions}")["fits"])

    def test_says_what_is_left(self):
        for sample, wanted in [
                ("arm", ["arm.json:17: left out EVENT_C1", "arm.json:18: left out TRACE_ONLY",
                         ".events: 1 are called EVENT_XX", "suggests stalled-cycles-frontend",
                         "save the table as events/arm/sample-a1.c"]),
                ("intel", ["no mapfile.csv names the list", "only xpmu.cpu=intel selects",
                           "the LBR", ".precise_cycles", "errata for 1 events",
                           "stalled-cycles-backend", "for prefetches or nodes"]),
                ("power", ["power.json:3: left out PM_NO_SUCH_PMC: config: "])]:
            said = self.xpmu("import", SAMPLES / f"{sample}.json").stderr
            for text in wanted:
                self.assertIn(text, said)

    def test_spelling_makes_no_difference(self):
        def hexes(change):
            return lambda text: re.sub(r"0x([0-9A-Fa-f]+)", lambda m: change(m[1]), text)

        def reorder(text):
            data = json.loads(text)
            data["events" if "events" in data else "Events"].reverse()
            return json.dumps(data, sort_keys=True, indent="\t")

        for original in ARM, INTEL:
            wanted = self.table(self.write(original))
            for i, change in enumerate([
                    lambda text: "\ufeff" + text,
                    lambda text: text.replace("\n", "\r\n"),
                    hexes(lambda digits: "0X" + digits.lower()),
                    hexes(lambda digits: "0x00" + digits.upper()),
                    hexes(lambda digits: digits + "h"),
                    lambda text: re.sub(r'"([^"]*)"', r'" \1\\t"', text),
                    lambda text: re.sub(r'"\w+":', lambda key: key[0].upper(), text),
                    lambda text: text.replace('{"', '{"Later": {"a": [{}, 1.5]}, "'),
                    lambda text: re.sub(r": (\d+)", lambda m: f': "{int(m[1]):#x}"', text),
                    lambda text: re.sub(r': "(0x\w+|\d+)"', lambda m: f": {int(m[1], 0)}", text),
                    reorder]):
                self.assertEqual(self.table(self.write(change(original))), wanted, i)

    def test_kernels_form_gives_the_same_table(self):
        events = json.loads(INTEL)["Events"]
        self.write(json.dumps(events[:4]), "cpu/one.json")
        self.write(json.dumps(events[3:]), "cpu/two.json")
        self.write('{"Group": "words"}', "cpu/metricgroups.json")
        wanted = self.table(SAMPLES / "intel.json")
        self.assertEqual(self.table(self.work / "cpu"), wanted)
        self.assertEqual(self.table(*self.work.glob("cpu/*")), wanted)
        piped = subprocess.run([sanitized_xpmu(), "import", "-n", "sample", "-"],
                               input=INTEL, capture_output=True, text=True)
        self.assertEqual(piped.stdout, wanted)

    def test_identities_come_from_the_mapfile(self):
        rows = ("\ufeffFamily-model,Version,Filename,EventType\r\n"
                "GenuineIntel-6-F1-[01],V1,/OLD/events/old_core.json,core,,,\r\n"
                "GenuineIntel-6-(F1|F2|3C),V1,/NEW/events/new_core.json,core,,,\r\n"
                "GenuineIntel-6-F3,V1,/NEW/events/new_core.json,uncore,,,\r\n")
        mapfile = self.write(rows, "perfmon/mapfile.csv")
        done = self.xpmu("import", self.write(INTEL, "perfmon/NEW/events/new_core.json"))
        self.assertEqual(re.findall(r"INTEL_(?:MODEL|STEPPING)\((.*?)\)", done.stdout),
                         ["0xf1, 0x2, 0xe", "0xf1, 0x4, 0xc", "0xf1, 0x8, 0x8", "0xf2"])
        self.assertIn("left out INTEL_MODEL(0x3c), which the table haswell has", done.stderr)
        self.assertEqual(self.table(self.write(INTEL, "new_core.json"), mapfile, name="new"),
                         done.stdout)

        self.write("GenuineIntel-6-((a{9}){9}){9},V1,new_core.json,core", "mapfile.csv")
        self.assert_refused("mapfile.csv:1: 'GenuineIntel-6-((a{9}){9}){9}' is not a pattern",
                            self.work / "new_core.json")

    def test_kernels_mapfile_serves_intels_file(self):
        file = self.write(INTEL, "New-DP_core.json")
        for row in "GenuineIntel-6-F2,v1,new-dp,core", '"GenuineIntel-6-F2","v1","new-dp","core"':
            self.assertIn("{ INTEL_MODEL(0xf2) }", self.table(file, self.write(row, "the/map.csv")))
        unread = self.write("GenuineIntel-6-F2;v1;new-dp;core", "the/map.csv")
        self.assertIn("map.csv: no line has the form", self.xpmu("import", file, unread).stderr)

    def test_names(self):
        self.assert_refused("table of another kind of CPU", "-n", "skylake", self.write(ARM))
        self.assertIn("there is a table cortex-a8 already",
                      self.xpmu("import", "-n", "cortex-a8", self.write(ARM)).stderr)
        self.assertIn('"armv7_sample"', self.table(self.write(ARM.replace("Sample-A1", "*/"))))
        piped = subprocess.run([sanitized_xpmu(), "import", "/dev/stdin"],
                               input=INTEL, capture_output=True, text=True)
        self.assertEqual((piped.stdout, piped.stderr),
                         ("", "xpmu: the input does not name the CPU; give --name\n"))

    def test_arm_event_is_missing_only_if_the_list_shows_it(self):
        self.assertEqual(self.table(self.write(ARM.replace("L1I_CACHE_REFILL", "<b>"))),
                         self.table(self.write(ARM)))
        one_topic = self.table(pmu_events() / "arm64/arm/cortex-a55/bus.json")
        self.assertNotIn("missing", one_topic)
        self.assertIn("[PERF_COUNT_HW_INSTRUCTIONS]", one_topic)
        self.assertIn("xpmu can use 15 of the 20",
                      self.xpmu("import", self.write(ARM.replace(": 3,\n", ": 20,\n"))).stderr)

    def test_arm_name_is_dropped_if_its_description_contradicts_it(self):
        wrong = [(0x41, "L1D_CACHE_WR", "Pulses of the second trace output"),
                 (0x42, "L1D_CACHE_REFILL_RD", "Reads that hit in the L1 data cache"),
                 (0x43, "L1D_CACHE_REFILL_WR", "Level 1 data cache misses of loads"),
                 (0x4c, "L1D_TLB_REFILL_RD", "Level 1 data cache misses of loads"),
                 (0x50, "L2D_CACHE_RD", "Cycles with interrupts masked"),
                 (0x51, "L2D_CACHE_WR", "Writes to the level 1 cache"),
                 (0x61, "BUS_ACCESS_WR", "Parity errors in the predictor"),
                 (0x68, "UNALIGNED_LD_SPEC", "Corrected errors on the read channel"),
                 (0x81, "EXC_UNDEF", "Failures of STREX")]
        right = [(0x52, "L2D_CACHE_REFILL_RD", "Loads that miss in L2"),
                 (0x60, "BUS_ACCESS_RD", "See BUS_ACCESS_RD in the manual"),
                 (0xc2, "BUS_OF_OURS", "Marigold")]
        data = json.loads(ARM)
        data["events"] += [{"code": code, "name": name, "description": description}
                           for code, name, description in wrong + right]
        done = self.xpmu("import", "--name", "sample", self.write(json.dumps(data)))
        events = {name: code for name, (code, _) in
                  self.build({"sample": done.stdout}).events("sample").items()}

        for code, name, _ in wrong:
            self.assertEqual((events.get(name), events.get(f"EVENT_{code:02X}")), (None, code))
            self.assertIn(f"list.json:1: 0x{code:02x} is not called {name}", done.stderr)
        for code, name, _ in right:
            self.assertEqual(events.get(name), code)
        self.assertEqual([events.get(name) for name in ("LLC-loads", "LLC-stores",
                                                        "LLC-load-misses", "L1-dcache-stores")],
                         [None, None, 0x52, 0x04])

    def test_other_releases_of_intels_lists(self):
        wanted = self.table(self.write(INTEL))
        fixed = '"EventCode": "0x00", "UMask": "0x01",\n     "Counter": "Fixed counter 0",'
        self.assertIn(fixed, INTEL)
        for form in '"UMask": "0x1",', '"EventCode": "0x00", "UMask": "0x01", "Counter": "32",':
            self.assertEqual(self.table(self.write(INTEL.replace(fixed, form))), wanted)

        done = self.xpmu("import", self.write(INTEL.replace('"Counter": "2"', '"Counter": "8,9"')))
        self.assertIn(":7: left out PENDING.ALL: the family lacks its counters", done.stderr)
        self.assertNotIn("PENDING.ALL", done.stdout)

    def test_mistakes_have_a_place(self):
        for text, message in [
                (INTEL[:400], ":8:21: the file ends too early"),
                ("", ":1:0: the file ends too early"),
                (INTEL + INTEL, ":20:1: end of file expected"),
                (INTEL.encode("utf-16"), ": this is UTF-16"),
                (INTEL.replace('"Counter": "2"', '"UMask": "0x2"'), ":7:78: duplicate object key"),
                (INTEL.replace('"Counter": "2"', '"umask": "0x2"'), ":7: UMask is given twice"),
                (INTEL.replace("0x51", "51"), ":6: EventCode: '51' could be decimal or hex"),
                (INTEL.replace("0x51", "0x5z"), ":6: EventCode: '0x5z' is not a number"),
                (INTEL.replace('"0x51"', "-1"), ":6: EventCode: '-1' is not a number"),
                (INTEL.replace("0x51", "0x151"), ":6: EventCode: 0x151 is over the limit of 0xff"),
                (INTEL.replace("0x10002", "0x1" + "0" * 16), ":14: MSRValue: 0x1000"),
                (INTEL.replace('"0x51"', "null"), ":6: the event has no EventCode"),
                (INTEL.replace('"0x51"', "{}"), ":6: EventCode is neither text nor a number"),
                (INTEL.replace("PENDING.FULL", "PENDING.ALL"),
                 f":8: PENDING.ALL has another encoding at {self.work}/list.json:7"),
                (INTEL.replace('"CBO"', '"cpu_atom"'), ":17: the list is for two kinds of core"),
                (ARM.replace("118", "64"), ":14: code 0x40 has another name at "),
                (ARM.replace('"code": 4,', '"code": 5,'), ":9: L1D_CACHE is 0x04 in the archi"),
                (ARM.replace("armv7-a", "armv8-m"), ":1: xpmu has no family for this core"),
                ('[{"ArchStdEvent": "BUS_CYCLES"}]', ":1: ArchStdEvent: BUS_CYCLES is unknown"),
                ('[{"EventName": "X", "EventCode": "0x1"}]', ":1: this does not look like a list"),
                ('[\n{},\n3]', ":2: entry 2 of the list is not an object"),
                ("{}", ": there are no events")]:
            self.assert_refused(f"list.json{message}", self.write(text))

        self.assert_refused("a second core's list", SAMPLES / "arm.json", self.write(ARM))
        self.assert_refused("could be called intel or list", SAMPLES / "intel.json",
                            self.write(INTEL))
        self.assert_refused("--name takes", "--name", 'a"b', SAMPLES / "arm.json")
        self.assert_refused("nil: No such file or directory", "nil")
        self.assert_refused("x86: it has no .json files", pmu_events() / "x86")
        self.assert_refused("'?[2J' is not", self.write(INTEL.replace("0x51", r"\u001b[2J")))

    def test_limits(self):
        def nested(depth):
            return self.write(INTEL.replace('"made up"', "[" * (depth - 2) + "]" * (depth - 2)))

        self.table(nested(16))
        self.assert_refused("list.json:2: it is nested more than 16 deep", nested(17))
        self.assert_refused("nested more than 16 deep", self.write("[" * MIB))
        self.assert_refused("more than 8192 events", self.write("[" + "{}," * 8192 + "{}]"))
        self.assert_refused("more than 65536 objects", self.write("[" + "{}," * 2 * MIB))

        full = self.write(INTEL.ljust(8 * MIB))
        self.table(full)
        self.assert_refused("at most 32 MiB together", *[full] * 5)
        with open(full, "r+b") as sparse:
            sparse.truncate(1 << 40)
        for file in full, "/dev/zero":
            self.assert_refused("a file may have at most 8 MiB", file)


class KernelsLists(ImportTest):
    # They have two kinds of core.
    HYBRID = {"alderlake", "lunarlake", "meteorlake"}

    def test_every_folder_gives_a_sound_table(self):
        folders = [folder for pattern in ("x86/*", "powerpc/*", "arm64/*/*")
                   for folder in sorted(pmu_events().glob(pattern))
                   if any(folder.glob("*.json")) and folder.name not in self.HYBRID]
        self.assertGreater(len(folders), 60)
        built = self.build({folder.name: self.table(folder, name=f"new-{folder.name}")
                            for folder in folders}, checkpatch=False)
        self.assertEqual(lint.checkpatch([built.files[name] for name in (
            "goldmont", "icelake", "amdzen5", "power10", "neoverse-v1")]), "")

        for name in lists.tables_by_list().keys() - self.HYBRID:
            self.assert_has_intels(built, f"new-{name}", lists.events_of(name))
        for folder in folders:
            self.assertTrue(built.plan(f"new-{folder.name}", "{cycles,instructions}")["fits"])
        # With no LBR, only a record that names the instruction gives level 2.
        for name, most in [("bonnell", 1), ("westmereex", 1), ("ivytown", 1), ("silvermont", 2),
                           ("broadwell", 2), ("goldmont", 2), ("icelake", 0), ("elkhartlake", 0)]:
            self.assertEqual([built.plan(f"new-{name}", "branch-misses:" + "p" * level)["fits"]
                              for level in (1, 2)], [most >= 1, most >= 2], name)
        self.assertNotIn("mem-loads", built.events("new-icelake"))
        self.assertEqual(built.events("new-cortex-a57-a72")["L1-dcache-loads"][0], 0x40)

        for name in "L1-dcache-load-misses", "dTLB-load-misses":
            self.assertEqual(built.events("new-amdzen1")[name], built.events("amd-zen")[name])

        # Haswell's table was written by hand, and is held to the stock driver.
        ours, imported = built.events("haswell"), built.events("new-haswell")
        generic = [name for name in ours if re.match(r"L1-|[di]TLB-|branch", name)]
        self.assertEqual(len(generic), 14)
        self.assertEqual({name: imported.get(name) for name in generic},
                         {name: ours[name] for name in generic})

    def test_no_description_of_the_kernels_contradicts_its_arm_name(self):
        """These are right, and in the words of many vendors. Arm's form takes one a code."""
        def events_in(pattern):
            return [event for file in sorted(pmu_events().glob(pattern))
                    for event in json.loads(file.read_text()) if isinstance(event, dict)]

        standard = {event["EventName"].upper(): event for event in events_in("arm64/*.json")
                    if "EventName" in event}
        wordings = collections.defaultdict(set)
        for event in events_in("arm64/**/*.json"):
            known = standard.get(event.get("ArchStdEvent", "").upper(), {}) | event
            code = int(known.get("EventCode", "0"), 16)
            if 0x40 <= code < 0xc0 and "Unit" not in known:
                wordings[code] |= {(known["EventName"].upper(), known[key]) for key in known
                                   if key.endswith("Description")}
        self.assertGreater(sum(map(len, wordings.values())), 150)

        head = json.loads(ARM) | {"architecture": "armv8-a"}
        for row in itertools.zip_longest(*map(sorted, wordings.values())):
            events = [{"code": code, "name": wording[0], "description": wording[1]}
                      for code, wording in zip(wordings, row) if wording]
            said = self.xpmu("import", self.write(json.dumps(head | {"events": events}))).stderr
            self.assertEqual(re.findall(r"0x\w+ is not called \w+", said), [])

    def test_identities(self):
        """One that a table has by now is not in the new one, but in a message."""
        for folder, ids in [("x86/goldmont", {"INTEL_MODEL(0x5c)", "INTEL_MODEL(0x5f)"}),
                            ("x86/amdzen3", {f"AMD_MODELS(0x19, 0x{n}0)" for n in "0245"}),
                            ("powerpc/power9", {"PPC_PVR(0x004e)"}),
                            ("arm64/arm/cortex-a55", {"ARMV7_MIDR(0x41, 0xd05)"})]:
            done = self.xpmu("import", pmu_events() / folder)
            self.assertEqual(set(re.findall(r"\w+_(?:MODELS?|PVR|MIDR)\(.*?\)",
                                            done.stdout + done.stderr)), ids)

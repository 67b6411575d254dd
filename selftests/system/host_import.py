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
ARM, INTEL, HYBRID = ((SAMPLES / f"{name}.json").read_text() for name in ("arm", "intel", "hybrid"))
MIB = 1 << 20


def pmu_events():
    return kernel.source() / "tools/perf/pmu-events/arch"


@functools.cache
def intel_lists():
    """By folder: for each of its tables, the end of the table's name and the events."""
    endings = {"cpu": "", "cpu_core": "", "cpu_atom": "-atom"}
    found = collections.defaultdict(lambda: collections.defaultdict(list))
    for file in sorted(pmu_events().glob("x86/*/*.json")):
        for event in [] if file.parent.name.startswith("amd") else json.loads(file.read_text()):
            if isinstance(event, dict) and "EventName" in event and \
                    event.get("Unit", "cpu") in endings:
                found[file.parent.name][endings[event.get("Unit", "cpu")]].append(event)
    return found


def bases_of(tables):
    """The tables that an imported file has taken its facts from."""
    return re.findall(r"list and (\S+), by xpmu import", tables)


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

    def as_model(self, model, folder, name):
        """Import a folder of the kernel's as if it were for this model of family 6."""
        mapfile = self.write(f"GenuineIntel-6-{model:X},v1,{folder},core", "posing.csv")
        return self.xpmu("import", "--name", name, pmu_events() / "x86" / folder, mapfile)

    def assert_has_intels(self, built, cpu, events, overruled=None):
        """Events whose names match `overruled` may have the counters of the table for their CPU."""
        ours, compared = built.events(cpu), 0
        for event in events:
            name = event["EventName"]
            # Knights Landing's: one is listed with the first MSR's code, one with PEBS's counter.
            if lists.number(event, "Deprecated") or event.get("MSRIndex") == "0x1a7" or \
                    name in ("INST_RETIRED.ANY_PS", "OFFCORE_RESPONSE"):
                continue
            code, counters = ours[name]
            compared += 1
            if event["Counter"].startswith("Fixed") or not lists.number(event, "EventCode"):
                self.assertEqual(sum(counter[0] == "F" for counter in counters), 1, (cpu, name))
                continue

            self.assertEqual(code, lists.code_of(event), (cpu, name))
            if not (overruled and re.fullmatch(overruled, name)):
                self.assertEqual({int(counter[3:]) for counter in counters if counter[0] == "P"},
                                 set(map(int, event["Counter"].split(","))), (cpu, name))
        self.assertGreater(compared, 35)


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
        ids = re.search(r"xpmu_id ids.*?;", done.stdout, re.S)[0]
        self.assertEqual(re.findall(r"INTEL_(?:MODEL|STEPPING)\((.*?)\)", ids),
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

        done = self.xpmu("import", self.write(INTEL.replace('"Counter": "2"', '"Counter": "10"')))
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
                (INTEL.replace('"CBO"', '"cpu_atom"'), ":4: this event names no kind of core"),
                (HYBRID.replace("cpu_core", "cpu_atom"),
                 ":2: the driver takes a hybrid CPU only with a table for its P-cores as well"),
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


class Hybrids(ImportTest):
    """A made-up CPU that is newer than every table."""
    ROWS = ("GenuineIntel-6-{model},V1,/NEW/events/new_smallmont_core.json,hybridcore,0x20,4,Atom\n"
            "GenuineIntel-6-{model},V1,/NEW/events/new_bigcove_core.json,hybridcore,0x40,4,Core\n")

    def intels_files(self, rows):
        self.write(rows, "perfmon/mapfile.csv")
        return [self.write(json.dumps({"Events": [event | {"Unit": None}
                                                  for event in json.loads(HYBRID)
                                                  if event["Unit"] == unit]}),
                           f"perfmon/NEW/events/new_{core}_core.json")
                for unit, core in [("cpu_core", "bigcove"), ("cpu_atom", "smallmont")]]

    def kernels_folder(self, pattern, text=HYBRID):
        self.write(f"GenuineIntel-{pattern},v1,new,core", "x86/mapfile.csv")
        return self.write(text, "x86/new/all.json").parent

    def test_both_forms_give_the_same_two_tables(self):
        done = self.xpmu("import", *self.intels_files(self.ROWS.format(model="F1")))
        self.assertEqual(self.xpmu("import", self.kernels_folder("6-F1")).stdout, done.stdout)
        self.assertEqual(re.findall(r'INTEL_[PE]_CORE\(\w+\)|"cpu_\w+"|"new\S*"', done.stdout),
                         ["INTEL_P_CORE(0xf1)", '"new"', '"cpu_core"',
                          "INTEL_E_CORE(0xf1)", '"new-atom"', '"cpu_atom"'])
        for text in ["new: .generic and .cache: the stock driver's are not known",
                     "are those of lunarlake, the table most like the list",
                     "are those of lunarlake-atom, the table most like the list",
                     "left out LATER.MSR: the driver does not know its MSR"]:
            self.assertIn(text, done.stderr)
        self.assertNotIn("will not use", done.stderr)

        built = self.build({"new": done.stdout})
        core, atom = built.events("new"), built.events("new-atom")
        ten = {f"PMC{n}" for n in range(10)}
        self.assertEqual(core["WIDE.MASK"], (0x100000002c4, ten))
        self.assertEqual(core["WIDE.EQUAL"], (0x210030001a6, {"PMC8", "PMC9"}))
        self.assertEqual(core["TOPDOWN.SLOTS"], (0x400, {"FIXED_CTR3"}))
        self.assertEqual(atom["TOPDOWN_RETIRING.ALL"], (0x700, {"FIXED_CTR6"}))
        self.assertLessEqual({"MSR_SNOOP_RSP_0": "0x10"}.items(),
                             built.plan("new-atom", "SNOOP.HIT")["passes"][0]["registers"].items())

        # Lunar Lake keeps this event on four counters, and has another code for loads.
        self.assertEqual(core["FREED.ALL"][1], ten)
        self.assertEqual(core["L1-dcache-loads"][0], 0x91d0)
        self.assertEqual(built.plan("new", "FREED.ALL:pp")["passes"][0]["events"][0]["counter"],
                         "PMC5")
        self.assertNotIn("dTLB-load-misses", core)

    def test_row_with_many_counters_is_wrapped(self):
        text = HYBRID.replace('"PEBScounters": "5"', '"PEBScounters": "0"')
        tables = self.table(self.kernels_folder("6-F1", text))
        self.assertIn("INTEL_FIXED_CTR(3) |\n", tables)
        self.assertLessEqual(max(map(len, tables.expandtabs().splitlines())), 100)
        planned = self.build({"sample": tables}).plan("sample", "FREED.ALL:pp")
        self.assertEqual(planned["passes"][0]["events"][0]["counter"], "PMC0")

    def test_family_after_6(self):
        tables = self.table(self.kernels_folder("18-1"))
        self.assertIn("{ 0x00300f10, 0x0fff0ff0, X86_E_CORE }", tables)
        self.build({"sample": tables})

    def test_one_kind_of_core_is_not_enough(self):
        big, small = self.intels_files(self.ROWS.format(model="F1"))
        self.assert_refused("for its E-cores as well; give new_smallmont_core.json too", big)
        self.assert_refused("for its P-cores as well; give new_bigcove_core.json too", small)
        self.assert_refused("give Intel's mapfile.csv too",
                            self.write(big.read_text(), f"a/b/c/{big.name}"))

    def test_file_that_a_plain_cpu_shares(self):
        _, small = self.intels_files(self.ROWS.format(model="F1") +
                                     "GenuineIntel-6-F2,V1,new_smallmont_core.json,core,,,\n")
        done = self.xpmu("import", small)
        self.assertEqual(re.findall(r'INTEL_(?:MODEL|._CORE)\(\w+\)|"cpu\w*"', done.stdout),
                         ["INTEL_MODEL(0xf2)", '"cpu"'])
        self.assertIn("left out the hybrid CPUs", done.stderr)

    def test_model_with_a_third_kind_of_core_is_left_out(self):
        rows = self.ROWS.format(model="F1") + self.ROWS.format(model="F2") + \
            "GenuineIntel-6-F1,V1,new_tinymont_core.json,hybridcore,0x20,2,LowPower_Atom\n"
        done = self.xpmu("import", *self.intels_files(rows))
        self.assertEqual(re.findall(r"INTEL_._CORE\((\w+)", done.stdout), ["0xf2", "0xf2"])
        self.assertIn("left out INTEL_E_CORE(0xf1): the driver cannot tell a third", done.stderr)

        three = json.loads(HYBRID) + [{"EventName": "X", "EventCode": "1", "Unit": "cpu_lowpower"}]
        done = self.xpmu("import", "--name", "lunarlake",
                         self.kernels_folder("6-C[56]", json.dumps(three)))
        self.assertEqual(re.findall(r"INTEL_._CORE\((\w+)", done.stdout), ["0xc6", "0xc6"])

    def test_check_reports_tables_that_the_driver_would_not_use(self):
        pair = self.table(self.kernels_folder("6-F1"))
        plain = self.table(SAMPLES / "intel.json", name="plain")
        with_id = plain.replace("\t.pmu_name", "\t.ids = XPMU_LIST((struct xpmu_id[]){ ID }),\n"
                                "\t.pmu_name")
        built = Built(self, {
            "pair": pair.replace("INTEL_E_CORE(0xf1)", "INTEL_E_CORE(0xf2)"), "plain": plain,
            **{name: with_id.replace('"plain"', f'"{name}"').replace("{ ID }", f"{{ {id} }}")
               for name, id in [("yonah", "INTEL_MODEL(0x0e)"), ("both", "INTEL_MODEL(0x97)")]}})
        for table, status, text in [
                ("sample", 1, "identity 0x000f0610 has no table for its E-cores"),
                ("sample-atom", 1, "identity 0x000f0620 has no table for its P-cores"),
                ("yonah", 1, "older than perfmon version 2"),
                ("both", 1, "goes to the tables for its kinds of core"),
                ("plain", 0, "the driver uses it only with xpmu.cpu=plain")]:
            self.assertIn(text, self.xpmu("check", table, program=built.program,
                                          status=status).stdout)


class IntelsLists(ImportTest):
    # Where the table for the same CPU does not follow the list
    OVERRULED = {"skylake": r"INST_RETIRED\.TOTAL_CYCLES_PS",
                 "lunarlake": r"MEM_TRANS_RETIRED\.LOAD_LATENCY_.*",
                 "lunarlake-atom": r"MEM_UOPS_RETIRED\.LOAD_LATENCY_.*"}
    # What users ask of PEBS, of top-down and of the fixed counters
    QUESTIONS = ["cycles:p", "cycles:pp", "cycles:ppp", "instructions:ppp", "branch-misses:pp",
                 "mem-loads:pp", "mem-stores:pp", "r81d0:pp", "r82d0:pp", "r1c0:ppp",
                 "{mem-loads-aux,mem-loads:pp}", "{slots,topdown-retiring,topdown-be-bound}",
                 "{topdown-bad-spec,topdown-fe-bound}", "{ref-cycles,bus-cycles,cycles-ct}"]

    def answers(self, built, cpu):
        """The registers for each of the questions that the table has names for, and can count."""
        runs = [built.run("plan", "--json", "--cpu", cpu, events) for events in self.QUESTIONS
                if set(re.findall(r"[a-z]+-[a-z-]+|slots", events)) <= built.events(cpu).keys()]
        return {done.args[-1]: [one["registers"] for one in json.loads(done.stdout)["passes"]]
                for done in runs if done.returncode == 0}

    def own_names(self, built, cpu):
        """The generic and cache events, and those that perf looks for in sysfs."""
        return {name: event[0] for name, event in built.events(cpu).items()
                if "-" in name or name.isalpha()}

    def test_known_cpu_gets_all_that_its_table_has(self):
        imports = {folder: self.xpmu("import", "--name", f"new-{folder}",
                                     pmu_events() / "x86" / folder) for folder in intel_lists()}
        built = self.build({folder: done.stdout for folder, done in imports.items()},
                           checkpatch=False)
        self.assertEqual(lint.checkpatch([built.files[name] for name in (
            "broadwellde", "goldmont", "icelake", "lunarlake")]), "")

        phi = imports.pop("knightslanding")
        self.assertIn("the stock driver's are not known", phi.stderr)
        self.assert_has_intels(built, "new-knightslanding", intel_lists()["knightslanding"][""])

        self.assertGreater(len(imports), 30)
        for folder, done in imports.items():
            self.assertNotRegex(done.stderr, r"left out \S+: |may differ")
            for (ending, events), base in zip(sorted(intel_lists()[folder].items()),
                                              bases_of(done.stdout), strict=True):
                cpu = f"new-{folder}{ending}"
                self.assertIn(f"those of {base}, the table for the same CPU", done.stderr)
                self.assertEqual(f"list gives them, as in {base};" in done.stderr,
                                 base in self.OVERRULED, cpu)
                # This list has one offcore MSR. The table has a second, which any counter can use.
                excused = r"OFFCORE_RESPONSE\..*" if folder == "westmereex" else None
                self.assert_has_intels(built, cpu, events, self.OVERRULED.get(base, excused))
                self.assertEqual(self.own_names(built, cpu), self.own_names(built, base), cpu)
                answers = self.answers(built, base)
                self.assertIn("cycles:p", answers)
                self.assertEqual(self.answers(built, cpu), answers, cpu)

        # Each field of the model has to be written, or an import would lose that fact.
        header = (TOP / "arch-x86/intel/model/intel.h").read_text()
        fields = re.findall(r"@(\w+):", re.search(r"struct intel_model - .*?\*/", header, re.S)[0])
        written = "".join(done.stdout for done in imports.values())
        self.assertGreater(len(fields), 20)
        self.assertEqual([field for field in fields if f"\t.{field}" not in written], [])

    def test_unknown_cpu_gets_the_facts_of_the_nearest_core(self):
        """Each list from Ice Lake and Tremont on, as if no table were for its models."""
        folders = [folder for folder, tables in intel_lists().items()
                   if any(event["EventName"].startswith("TOPDOWN") for event in tables[""])]
        imports = {folder: self.as_model(0xe0 + i, folder, f"new-{folder}")
                   for i, folder in enumerate(folders)}
        built = self.build({folder: done.stdout for folder, done in imports.items()},
                           checkpatch=False)

        self.assertGreater(len(imports), 14)
        for folder, done in imports.items():
            bases = bases_of(self.table(pmu_events() / "x86" / folder))
            self.assertEqual(bases_of(done.stdout), bases)
            self.assertIn("the stock driver's are not known", done.stderr)
            self.assertNotRegex(done.stderr, r"left out|will not use")
            self.assertNotRegex(done.stdout, r"stock_name|has_pmem")
            for (ending, events), base in zip(sorted(intel_lists()[folder].items()), bases):
                cpu = f"new-{folder}{ending}"
                self.assert_has_intels(built, cpu, events)
                self.assertEqual(self.answers(built, cpu).keys(), self.answers(built, base).keys())
                self.assertLessEqual({"topdown-retiring", "L1-dcache-loads", "dTLB-load-misses"},
                                     built.events(cpu).keys(), cpu)

    def test_older_list_of_an_unknown_cpu_stands_alone(self):
        """With no LBR, only a record that names the instruction gives level 2."""
        most = {"bonnell": 1, "westmereex": 1, "ivytown": 1, "silvermont": 2, "haswell": 2,
                "goldmont": 2}
        imports = {folder: self.as_model(0xe0 + i, folder, f"new-{folder}")
                   for i, folder in enumerate(most)}
        built = self.build({folder: done.stdout for folder, done in imports.items()},
                           checkpatch=False)
        for folder, done in imports.items():
            self.assertIn("the list does not describe the LBR", done.stderr)
            self.assert_has_intels(built, f"new-{folder}", intel_lists()[folder][""])
            self.assertEqual([built.plan(f"new-{folder}", "branch-misses:" + "p" * level)["fits"]
                              for level in (1, 2)], [True, most[folder] >= 2], folder)

        # Haswell's table was written by hand, and is held to the stock driver.
        ours, imported = built.events("haswell"), built.events("new-haswell")
        generic = [name for name in ours if re.match(r"L1-|[di]TLB-|branch", name)]
        self.assertEqual(len(generic), 14)
        self.assertEqual({name: imported.get(name) for name in generic},
                         {name: ours[name] for name in generic})

    def test_says_when_the_driver_will_not_use_the_table(self):
        for folder, owner in ("tigerlake", "icelake"), ("alderlake", "alderlake"):
            said = self.xpmu("import", "--name", "mine", pmu_events() / "x86" / folder).stderr
            self.assertEqual(said.splitlines()[-1],
                             f"xpmu: the driver will not use this file, as {owner} has its CPUs; "
                             f"to replace that table, give --name {owner}")

        for folder, loses in ("icelake", True), ("alderlake", False):
            said = self.xpmu("import", pmu_events() / "x86" / folder).stderr
            self.assertNotIn("will not use", said)
            self.assertEqual("that table is for more CPUs" in said, loses)

        for cpu in "6-E", "6-D", "15-4":
            self.assert_refused(f"GenuineIntel-{cpu}, and the driver needs perfmon version 2",
                                self.write(INTEL), self.write(f"GenuineIntel-{cpu},1,list,core",
                                                              "old.csv"))

    def test_new_model_of_a_known_list(self):
        done = self.xpmu("import", "--name", "new", pmu_events() / "x86/sapphirerapids",
                         self.write("GenuineIntel-6-(8F|F1),1,sapphirerapids,core", "more.csv"))
        self.assertIn("ids[] = { INTEL_MODEL(0xf1) }", done.stdout)
        self.assertIn("the stock driver's may differ on INTEL_MODEL(0xf1)", done.stderr)


class KernelsLists(ImportTest):
    def test_every_other_folder_gives_a_sound_table(self):
        folders = [folder for pattern in ("x86/amd*", "powerpc/*", "arm64/*/*")
                   for folder in sorted(pmu_events().glob(pattern)) if any(folder.glob("*.json"))]
        self.assertGreater(len(folders), 25)
        built = self.build({folder.name: self.table(folder, name=f"new-{folder.name}")
                            for folder in folders}, checkpatch=False)
        self.assertEqual(lint.checkpatch([built.files[name] for name in (
            "amdzen5", "power10", "neoverse-v1")]), "")

        for folder in folders:
            self.assertTrue(built.plan(f"new-{folder.name}", "{cycles,instructions}")["fits"])
        self.assertEqual(built.events("new-cortex-a57-a72")["L1-dcache-loads"][0], 0x40)

        for name in "L1-dcache-load-misses", "dTLB-load-misses":
            self.assertEqual(built.events("new-amdzen1")[name], built.events("amd-zen")[name])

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

# SPDX-License-Identifier: GPL-2.0
"""What perf makes of event names and of sysfs, under xpmu and under the stock driver."""
import re
import shlex

from rig.guest import Guest, Pmu, capture
from rig.suite import Tier, in_tier
from rig.targets import ARMV6, ARMV7, PPC64LE, X86_64

from .command import CommandTest

# The two cases on metrics are left out: they take minutes under emulation.
PERF_TESTS = shlex.join(["Test event parsing", "events from sysfs", "Parsing of aliased events",
                         "Parsing of terms", "Parse perf pmu format", "PMU event table sanity",
                         "PMU event map aliases", "Roundtrip evsel"])
PMU = "cd /sys/bus/event_source/devices; cd cpu 2>/dev/null || cd armv*"


@in_tier(Tier.ALL)
class Names(CommandTest):
    def run_all(self, guest, **scripts):
        """What each script prints, by its name."""
        command = "".join(f"echo '@@ {name}'; ({script}\n)\n" for name, script in scripts.items())
        output, result = capture(Guest(command=command, **guest))
        self.assertEqual(result.fault, "", result.report())
        return dict(re.findall(r"^@@ (\w+)\n(.*?)(?=^@@ |\Z)", output, re.M | re.S))

    def names_that_open_alone(self, cpu):
        listed = self.xpmu("list", "--cpu", cpu).stdout
        names = re.findall(r"^([A-Z][A-Z0-9_.]+|mem-\w+) ", listed, re.M)
        # On POWER9, such an event needs another on PMC4.
        return [name.lower() for name in names if not name.startswith("PM_L2_ST")]

    def compare(self, target, cpu, least_known, **options):
        names = self.names_that_open_alone(cpu)
        scripts = {
            "verdicts": f"perf test {PERF_TESTS} 2>&1",
            "files": f"{PMU}; ls events format 2>/dev/null",
        }
        record = "perf record -q -e {} true 2>&1 && perf evlist -v"
        # It prints some as PMU/NAME/.
        known = "$(perf list --raw-dump pmu | tr ' /' '\\n\\n' | grep -xE '%s' | sort -u | " \
                "xargs | tr ' ' ,)" % "|".join(names)

        guest = dict(target=target, cpu=cpu, **options)
        stocks = self.run_all(guest | {"driver": "stock"}, **scripts, meant=record.format(known))
        meant = re.findall(r"^(\S+): type: .*", stocks["meant"], re.M)
        self.assertGreaterEqual(len(meant), least_known, stocks["meant"])
        ours = self.run_all(
            guest, **scripts, meant=record.format(",".join(meant)),
            counted=f"perf stat -x, -e {','.join(names)} true 2>&1",
            listed=f"{PMU}; perf stat -x';' -e \"$(ls events | grep -v '\\.scale$' | "
                   "sed \"s|.*|${PWD##*/}/&/|\" | xargs | tr ' ' ,)\" true 2>&1")

        self.assertGreaterEqual(stocks["verdicts"].count(": Ok"), 6, stocks["verdicts"])
        self.assertEqual(ours["verdicts"], stocks["verdicts"])
        if meant:
            self.assertEqual(ours["meant"], stocks["meant"])
        self.assertEqual(re.findall(r"^(?:\d+|<not counted>),,([^,]+),", ours["counted"], re.M),
                         names, ours["counted"])
        self.assertRegex(ours["listed"], r"\A((\d+|<not counted>);.*\n){15,}\Z")
        return set(ours["files"].split()), set(stocks["files"].split())

    def test_skylake(self):
        ours, stocks = self.compare(X86_64, "skylake", 8)
        # The emulated one has no TSX.
        self.assertEqual([name for name in ours | stocks
                          if re.match("tx-|el-|cycles-c?t$|in_tx", name)], [])

    def test_zen(self):
        self.compare(X86_64, "amd-zen", 5)

    def test_power9(self):
        self.compare(PPC64LE, "power9", 20)

    def test_power10(self):
        self.compare(PPC64LE, "power10", 14)

    def test_power11(self):
        self.compare(PPC64LE, "power11", 14)

    def test_cortex_a15(self):
        self.compare(ARMV7, "cortex-a15", 20)

    def test_arm1176(self):
        self.compare(ARMV6, "arm1176", 0, pmu=Pmu(wired=True))

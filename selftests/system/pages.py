# SPDX-License-Identifier: GPL-2.0
"""Hold a report of `xpmu pages` against page_user's own record of what it did."""
import functools
import json
import re
from collections import namedtuple

PAGE = 4096
USES = {"dirty": "w", "touched": "rw"}
Cost = namedtuple("Cost", "count nanoseconds rows headline")

# This opens a subshell, which goes on only when the shell that started it has been reaped.
OUTLIVE = "(while test -e /proc/$$; do sleep 0.05; done; "

# watch MODE PROGRAM [OPTION]... attaches to a page_user that has paused, and lets it go on.
# cost MODE PROGRAM COUNT... times page_load by the guest's clock, which counts instructions.
#   On a debug kernel the time asleep is left out. There, ptrace() sleeps for a whole tick at
#   some stops and not at others, which makes up nine tenths of the time and varies by a third.
# outlive MODE PROGRAM watches a shell that ends before its page_user begins.
HELPERS = f"outlive() {{ xpmu pages $1 --json -- sh -c '{OUTLIVE} page_user $0) &' $2; }}" + """
until_true() { for _ in $(seq 2000); do "$@" && return; sleep 0.01; done; return 1; }
watch() {
    mode=$1 program=$2; shift 2; rm -f ready said
    page_user $program signal & target=$!
    until_true test -e ready; grep AnonHugePages /proc/meminfo
    xpmu pages $mode --json -o report --pid $target "$@" 2>said & watcher=$!
    until_true test -s said
    kill -USR1 $target; wait $target && wait $watcher && cat report
}
timer() { sed -n "s/^ *$1[ :]*\\([0-9]*\\).*/\\1/p" /proc/timer_list; }
now() { echo $(($(timer 'now at') ${KERNEL_COST:+- $(timer .idle_sleeptime)})); }
cost() {
    mode=$1 program=$2; shift 2
    for count; do
        began=$(now); xpmu pages $mode -o report -- page_load $program $count >/dev/null || return
        echo "cost $count $(($(now) - began)) $(wc -l <report) $(head -2 report | xargs)"
    done
}
"""


def pages_in(ranges):
    return {address for one in ranges
            for address in range(int(one["start"], 16), int(one["end"], 16), PAGE)}


@functools.lru_cache(maxsize=1)
def _report_in(said):
    found = re.search(r'^\{"mode".*', said, re.M)
    assert found, f"there is no report in {said!r}"
    return json.loads(found[0])


class Checks:
    """For a test case whose `said` has page_user's output and then the report."""

    @property
    def report(self):
        return _report_in(self.said)

    @property
    def regions(self):
        return [(int(pid), name, int(base, 16), use) for pid, name, base, use in
                re.findall(r"^@ (\d+) (\S+) (\S+) (\S+)$", self.said, re.M)]

    def mappings(self, process=slice(None), pid=None):
        return [mapping for one in self.report["processes"][process] if pid in (None, one["pid"])
                for mapping in one["mappings"]]

    def found(self, region, key="ranges", process=slice(None)):
        pid, _, base, use = region
        pages = pages_in(one for mapping in self.mappings(process, pid) for one in mapping[key])
        return {page for page in range(len(use)) if base + page * PAGE in pages}

    def used(self, region):
        uses = USES[self.report["mode"]]
        return {page for page, use in enumerate(region[3]) if use in uses}

    def region(self, name):
        return next(region for region in self.regions if region[1] == name)

    def assert_missed(self, *kinds):
        self.assertEqual([one["kind"] for one in self.report["missed"]], list(kinds))
        self.assertEqual(self.report["complete"], not kinds and self.report["mode"] != "hot")

    def assert_exact(self, regions, status=0):
        self.assertEqual((len(self.regions), self.status), (regions, status), self.said[-500:])
        self.assert_missed()
        wrong = {(region[0], region[1]): sorted(self.found(region) ^ self.used(region))
                 for region in self.regions if self.found(region) != self.used(region)}
        self.assertEqual(wrong, {})

    def assert_honest(self, *kinds):
        """Each page is either right, or declared uncertain."""
        self.assertTrue(self.regions and not self.status, self.said[-500:])
        self.assert_missed(*kinds)
        for region in self.regions:
            self.assertLessEqual(self.found(region), self.used(region), region[1])
            self.assertLessEqual(self.used(region),
                                 self.found(region) | self.found(region, "uncertain"), region[1])

    def assert_everything(self):
        self.assert_exact(35)
        parent, child = self.report["processes"]
        self.assertEqual((child["parent"], child["command"]), (parent["pid"], "page_user"))
        symbols = {symbol["name"]: symbol["pages"] for mapping in parent["mappings"]
                   for symbol in mapping["symbols"]}
        for region in self.regions:
            if region[0] == parent["pid"] and region[1] in ("bss", "data", "rodata"):
                self.assertEqual(symbols.get(f"in_{region[1]}", 0), len(self.used(region)))

    def assert_linear(self):
        """Returns the two runs of `cost`. The larger may take a fifth more for each item."""
        small, large = (Cost(*map(int, numbers), headline) for *numbers, headline in
                        re.findall(r"^cost (\d+) (\d+) (\d+) (.*)$", self.said, re.M))
        self.assertLess(large.nanoseconds / large.count, 1.2 * small.nanoseconds / small.count,
                        self.said)
        return small, large

    def assert_grows_in_one_row(self):
        small, large = self.assert_linear()
        self.assertEqual(large.rows, small.rows)
        self.assertIn("This report is complete.", large.headline)
        self.assertAlmostEqual(int(large.headline.split()[1]) - int(small.headline.split()[1]),
                               large.count - small.count, delta=2)

    def assert_hot_spot(self, function, method, may_miss=(), process=slice(None)):
        report, (_, _, base, use) = self.report, self.region("spot")
        process, = report["processes"][process]
        self.assertLessEqual({one["kind"] for one in report["missed"]}, set(may_miss))
        self.assertEqual((report["statistical"], report["method"]), (True, method))

        # Of the 64,000 misses, nine in ten are planted.
        self.assertAlmostEqual(report["samples"] * report["period"], 64000, delta=12000)
        first = process["hot_instructions"][0]
        self.assertRegex(first["symbol"], f"^{function}")
        self.assertGreater(first["samples"], 0.75 * report["samples"])
        in_spot = [page for page in process["hot_pages"]
                   if 0 <= int(page["address"], 16) - base < len(use) * PAGE]
        self.assertAlmostEqual(sum(page["samples"] for page in in_spot), first["samples"], delta=3)
        self.assertEqual({page["symbol"] for page in in_spot}, {"hot_table"})

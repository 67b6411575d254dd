# SPDX-License-Identifier: GPL-2.0
"""What users have from release 66d757c builds unedited, and gives the same answers.

selftests/release has that release's own tables, tables that its importer wrote, one that was
written for it, and its example program and header. Nothing there may be edited. plans.jsonl is
what its command answered. Where events must move to make room for one of Zen's pairs, it has no
counters and no registers: any choice of counters is right there.
"""
import functools
import json
import tempfile
from pathlib import Path

from rig.steps import TOP, run

from .builds import make
from .command import CommandTest

INPUTS = ["library", "selftests/release"]

RELEASE = Path("selftests/release")
TABLES = sorted(table.relative_to(TOP) for table in (TOP / RELEASE).glob("tables/*.c"))
WORK = tempfile.TemporaryDirectory()


@functools.cache
def built():
    """The command and the library, with the release's tables in place of today's."""
    folder = Path(WORK.name)
    for entry in TOP.iterdir():
        if entry.name not in ("build", "events"):
            (folder / entry.name).symlink_to(entry)
    for family in TOP.glob("events/*/*/"):
        link = folder / family.relative_to(TOP)
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(family)
    tables = " ".join(map(str, TABLES))
    make(folder, "-s", "-C", folder, "CFLAGS=-O2 -g -Werror", f"TABLES={tables}")
    return folder / "build"


class Release(CommandTest):
    def execute(self, *arguments):
        return super().execute(*arguments, program=built() / "xpmu")

    def test_tables_are_sound(self):
        self.assertEqual(self.xpmu("check").stdout.count(": ok; "), len(TABLES))

    def test_plans_are_the_same(self):
        plans = list(map(json.loads, (TOP / RELEASE / "plans.jsonl").read_text().splitlines()))
        self.assertEqual(len({then["cpu"] for then in plans}), len(TABLES))

        for then in plans:
            with self.subTest(cpu=then["cpu"], events=then["events"]):
                now = self.plan(then["cpu"], then["events"])
                passes = now["passes" if now["fits"] else "instead"]
                self.assertEqual((now["fits"], now.get("reason"), len(passes)),
                                 (then["fits"], then.get("reason"), len(then["passes"])))
                for new, old in zip(passes, then["passes"]):
                    keys = ["name", "code", "counter"] if "registers" in old else ["name", "code"]
                    self.assertEqual([" ".join(map(event.get, keys)) for event in new["events"]],
                                     old["events"])
                    if "registers" in old:
                        self.assertEqual(new["registers"], old["registers"])

    def test_program_builds_with_either_header(self):
        for header in RELEASE, "tools/lib":
            program = Path(WORK.name, "example")
            run(["cc", "-Wall", "-Wextra", "-Werror", f"-I{header}", "-o", program,
                 RELEASE / "example.c", f"-L{built()}", f"-Wl,-rpath,{built()}", "-lxpmu"], cwd=TOP)
            self.assertEqual(run([program, "cortex-a7", "{cycles,instructions}"]),
                             "pass 1: cycles on PMCCNTR\npass 1: instructions on PMN0\n")

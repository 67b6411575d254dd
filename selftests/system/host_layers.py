# SPDX-License-Identifier: GPL-2.0
"""No two files refer to each other in a circle, and each layer keeps to its own headers."""
import graphlib
import re
import unittest

from rig import kernel
from rig.steps import TOP, run
from rig.suite import Tier, in_tier
from rig.targets import TARGETS

from .builds import sanitized_xpmu


def references(listing):
    """From the output of nm -A: for each object, those that define what it uses."""
    symbols = re.findall(r"^(\S+):\w* +(\w) (\S+)$", listing, re.MULTILINE)
    homes = {name: file for file, kind, name in symbols if kind not in "Uw"}
    graph = {}
    for file, kind, name in symbols:
        if kind == "U" and name in homes:
            graph.setdefault(file, set()).add(homes[name])
    return graph


def includes(*patterns):
    return {(str(file.relative_to(TOP)), name) for pattern in patterns for file in TOP.glob(pattern)
            for name in re.findall(r'^#include "(.*)"', file.read_text(), re.MULTILINE)}


class Layers(unittest.TestCase):
    def assert_no_circle(self, graph):
        self.assertGreater(len(graph), 20)
        graphlib.TopologicalSorter(graph).prepare()

    def test_command_and_library(self):
        objects = sanitized_xpmu().parent / "objects"
        files = [file.relative_to(objects) for file in objects.rglob("*.o")
                 if (TOP / file.relative_to(objects)).with_suffix(".c").exists()]
        self.assert_no_circle(references(run(["nm", "-A", "--extern-only", *files], cwd=objects)))

    @in_tier(Tier.CI)
    def test_kernel(self):
        for target in TARGETS.values():
            with self.subTest(target=target.name):
                graph = references(kernel.driver_listing(target, "nm", "-A", "--extern-only"))
                self.assert_no_circle(graph)
                for file, used in graph.items():
                    if file.startswith("core/"):
                        self.assertEqual({other for other in used if not other.startswith("core/")},
                                         set(), file)

    def test_objects_that_kbuild_names_have_sources(self):
        """A build folder that still has the object of a file that has moved would hide that."""
        kbuild = re.sub(r"\$\(addprefix (\S+), ([^)]*)\)",
                        lambda call: " ".join(call[1] + name for name in call[2].split()),
                        (TOP / "Kbuild").read_text())
        named = re.findall(r"\b((?:core|arch-|events|selftests)[\w/-]*)\.o\b", kbuild)
        self.assertGreater(len(named), 10)
        self.assertEqual([name for name in named if not (TOP / f"{name}.c").exists()], [])

    def test_backends_include_only_the_top_of_core(self):
        found = includes("arch-*/**/*.[chS]", "events/**/*.[ch]", "examples/**/*.[ch]")
        self.assertGreater(len(found), 100)
        self.assertEqual({(file, name) for file, name in found
                          if re.match(r"core/.*/|\.\./", name)}, set())

    def test_pure_code_includes_no_driver(self):
        found = includes("core/**/model/*", "arch-*/**/model/*")
        self.assertGreater(len(found), 30)
        self.assertEqual({(file, name) for file, name in found
                          if re.search(r"perf/|diag/|backend|events/", name)}, set())

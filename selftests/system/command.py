# SPDX-License-Identifier: GPL-2.0
"""Run the xpmu command on the host, under the sanitizers."""
import functools
import json
import subprocess
import unittest

from rig import host

sanitized_xpmu = functools.cache(host.sanitized_xpmu)


class CommandTest(unittest.TestCase):
    maxDiff = None

    def xpmu(self, *arguments, status=0, table="test-constraints"):
        done = subprocess.run([sanitized_xpmu(table), *arguments], capture_output=True, text=True,
                              timeout=60)
        self.assertIn(done.returncode, (0, 1) if status is None else (status,), done)
        self.assertNotIn("Sanitizer", done.stderr)
        self.assertNotIn("runtime error", done.stderr)
        return done

    def plan(self, cpu, events, *flags):
        done = self.xpmu("plan", "--json", "--cpu", cpu, *flags, events, status=None)
        answer = json.loads(done.stdout)
        self.assertEqual((done.returncode, done.stderr), (0 if answer["fits"] else 1, ""))
        return answer


def names(passes):
    return [[event["name"] for event in one["events"]] for one in passes]

# SPDX-License-Identifier: GPL-2.0
"""Run the xpmu command on the host, under the sanitizers."""
import json
import os
import re
import select
import subprocess
import tempfile
import unittest

from .builds import preloading, sanitized_xpmu

# Seconds. This is only to end a hang, so it is far more than the busiest host needs.
TIMEOUT = 600


class Repeater:
    """One process that runs the command many times, as ASan takes long to start and to end.

    The command must return from main(), and not exit. Leaks show in what close() returns.
    """

    def __init__(self, program):
        self.errors = tempfile.TemporaryFile("a+", errors="replace")
        self.process = subprocess.Popen(["env", *preloading("system/repeat.c"), program],
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                        stderr=self.errors)

    def _take_errors(self):
        self.errors.seek(0)
        said = self.errors.read()
        self.errors.truncate(0)
        return said

    def run(self, *arguments):
        assert all(arguments), "an empty argument would end the request"
        self.process.stdin.write(b"".join(os.fsencode(word) + b"\0" for word in (*arguments, "")))
        self.process.stdin.flush()

        said = b""
        while not re.search(rb"\0\d+\n", said[-8:]):
            if not select.select([self.process.stdout], [], [], TIMEOUT)[0]:
                self.process.kill()
            more = self.process.stdout.read1()
            assert more, f"{arguments}: status {self.process.wait()}\n{self._take_errors()}"
            said += more
        output, _, status = said.decode().rpartition("\0")
        return subprocess.CompletedProcess(arguments, int(status), output, self._take_errors())

    def close(self):
        """Returns the exit status, and what the process said at its end."""
        with self.errors:
            self.process.communicate(timeout=TIMEOUT)
            return self.process.returncode, self._take_errors()


class CommandTest(unittest.TestCase):
    maxDiff = None

    def execute(self, *arguments, program=None):
        return subprocess.run([program or sanitized_xpmu(), *arguments],
                              capture_output=True, text=True, timeout=TIMEOUT)

    def repeater(self, program):
        repeater = Repeater(program)
        self.addCleanup(lambda: self.assertEqual(repeater.close(), (0, "")))
        return repeater

    def xpmu(self, *arguments, status=0, **options):
        done = self.execute(*arguments, **options)
        self.assertIn(done.returncode, (0, 1) if status is None else (status,), done)
        self.assertNotIn("Sanitizer", done.stderr)
        self.assertNotIn("runtime error", done.stderr)
        return done

    def plan(self, cpu, events, *flags):
        done = self.xpmu("plan", "--json", "--cpu", cpu, *flags, events, status=None)
        answer = json.loads(done.stdout)
        self.assertEqual((done.returncode, done.stderr), (0 if answer["fits"] else 1, ""))
        return answer


class BulkTest(CommandTest):
    """For tests that ask `plan` or `list` hundreds of questions: each test has one process."""

    def setUp(self):
        self.execute = self.repeater(sanitized_xpmu()).run


def names(passes):
    return [[event["name"] for event in one["events"]] for one in passes]

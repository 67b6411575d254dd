# SPDX-License-Identifier: GPL-2.0
"""Many tests on one boot: a test's docstring is the shell script that it is about."""
import re
import textwrap
import unittest

from rig.guest import Guest, capture
from rig.targets import ARMV7

# A prelude. perf would throttle a debug kernel's slow samples, and may say so amid a test's output.
UNTHROTTLED = '[ -z "$KERNEL_COST" ] || sysctl -qw kernel.perf_cpu_time_max_percent=0\n'


class Batch(unittest.TestCase):
    """`self.said` is the script's standard output, and `self.status` its exit status."""
    target = ARMV7
    cpu = "cortex-a15"
    options = {}
    # Shell code that comes before all the tests
    prelude = ""
    maxDiff = None

    @classmethod
    def boot_options(cls):
        return cls.options

    @classmethod
    def boot(cls):
        names = [name for kind in reversed(cls.__mro__) for name in vars(kind)
                 if name.startswith("test_")]
        script = "".join(f"echo '@@ {name}'; ({textwrap.dedent(getattr(cls, name).__doc__)}\n) "
                         '2>/dev/null; echo "@@ $?"\n' for name in names)
        output, cls.result = capture(Guest(cls.target, cls.cpu, command=cls.prelude + script,
                                           **cls.boot_options()))
        cls.parts = {name: (said, int(status)) for name, said, status in
                     re.findall(r"^@@ (test_\w+)\n(.*?)^@@ (\d+)$", output, re.M | re.S)}

    def setUp(self):
        if "parts" not in vars(type(self)):
            self.boot()
        self.assertEqual(self.result.fault, "", self.result.report())
        self.said, self.status = self.parts[self._testMethodName]

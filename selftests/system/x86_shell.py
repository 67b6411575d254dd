# SPDX-License-Identifier: GPL-2.0
"""The base of the x86 tests that need a boot each."""
import unittest

from rig.guest import Guest, capture
from rig.targets import X86_64


class Shell(unittest.TestCase):
    maxDiff = None

    def shell(self, command, cpu="westmere", *properties, **options):
        """Returns the output and the kernel's log. The command must succeed."""
        output, result = capture(Guest(X86_64, cpu, command=command, cpu_properties=properties,
                                       **options))
        self.assertEqual((result.fault, result.status), ("", 0), output + result.report())
        return output, result.kernel_log

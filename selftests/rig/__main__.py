# SPDX-License-Identifier: GPL-2.0
"""The Makefile's way in: python3 -m rig TARGET."""
import signal
import sys

from . import bench, board, run, testing
from .steps import RigError, say

ACTIONS = {"run": run.main, "bench": bench.main, "board": board.main, "check": testing.check,
           "test": testing.test, "test-all": testing.test_all, "test-debug": testing.test_debug,
           "test-faults": testing.test_faults}

if len(sys.argv) != 2 or sys.argv[1] not in ACTIONS:
    sys.exit(f"usage: python3 -m rig {'|'.join(ACTIONS)}")
signal.signal(signal.SIGTERM, signal.default_int_handler)
try:
    sys.exit(ACTIONS[sys.argv[1]]())
except RigError as error:
    say(str(error))
    sys.exit(2)
except KeyboardInterrupt:
    sys.exit(130)
except BrokenPipeError:
    sys.exit(141)

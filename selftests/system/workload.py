# SPDX-License-Identifier: GPL-2.0
"""What counts and profiles of guest/workload.c must show."""
import re

from rig.guest import kernels_extra_share

LENGTH = 400_000_000
SHARES = {"three_quarters": 75, "one_quarter": 25}


def assert_count(case, count, expected, share, message=None):
    """Within that share of it, and above it by what a slow kernel adds."""
    case.assertGreaterEqual(count, expected * (1 - share), message)
    case.assertLessEqual(count, expected * (1 + share + kernels_extra_share()), message)


def assert_share(case, report, pattern, percent):
    """Of the samples in `perf report`. A slow kernel's own come out of every share."""
    found = float(re.search(rf"([\d.]+)%.* {pattern}", report)[1])
    case.assertGreaterEqual(found, percent * (1 - kernels_extra_share()) - 2, report[:2000])
    case.assertLessEqual(found, percent + 2, report[:2000])


def assert_profile(case, report):
    for symbol, percent in SHARES.items():
        assert_share(case, report, symbol, percent)

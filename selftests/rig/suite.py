# SPDX-License-Identifier: GPL-2.0
"""A suite is the unit that the rig schedules and reports."""
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import TypeVar

from .outcome import Outcome

Test = TypeVar("Test")


class Tier(IntEnum):
    """The first command that runs a suite. Each also runs those of the tiers before it."""
    CHECK = 0
    TEST = 1
    CI = 2
    ALL = 3


@dataclass(frozen=True)
class Suite:
    run: Callable[[], list[Outcome]]
    tier: Tier
    # Whether it boots a guest or takes Kbuild's lock, and so would only wait during the builds
    after_builds: bool = True


# By name
Suites = dict[str, Suite]


def in_tier(tier: Tier) -> Callable[[Test], Test]:
    """Marks a class or a method in selftests/system that `make test` leaves to a later tier."""
    def mark(test: Test) -> Test:
        setattr(test, "tier", tier)
        return test

    return mark

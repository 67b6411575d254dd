# SPDX-License-Identifier: GPL-2.0
"""Test outcomes, and reading them from TAP."""
import re
from dataclasses import dataclass
from enum import Enum
from typing import Any


class Verdict(Enum):
    PASSED = "passed"
    FAILED = "failed"
    SKIPPED = "skipped"


@dataclass(frozen=True)
class Outcome:
    name: str
    verdict: Verdict
    detail: str = ""


def judge(name: str, passed: bool, detail: str = "") -> Outcome:
    return Outcome(name, Verdict.PASSED if passed else Verdict.FAILED, detail)


def none_failed(outcomes: list[Outcome]) -> bool:
    return all(outcome.verdict is not Verdict.FAILED for outcome in outcomes)


def to_json(outcomes: list[Outcome]) -> Any:
    return [[outcome.name, outcome.verdict.value, outcome.detail] for outcome in outcomes]


def from_json(rows: Any) -> list[Outcome]:
    return [Outcome(name, Verdict(verdict), detail) for name, verdict, detail in rows]


RESULT = re.compile(r"(ok|not ok) \d+ (?:global\.)?(\S+)(?: # (\w+))?")
PLAN = re.compile(r"^1\.\.(\d+)$", re.MULTILINE)


def from_tap(program: str, output: str, status: int | None) -> list[Outcome]:
    """One outcome for each test, and a failure for the program unless all of it adds up."""
    outcomes, said = [], []
    for line in output.splitlines():
        said.append(line)
        if result := RESULT.match(line):
            if result[1] != "ok":
                verdict = Verdict.FAILED
            else:
                verdict = Verdict.SKIPPED if result[3] else Verdict.PASSED
            outcomes.append(Outcome(f"{program}:{result[2]}", verdict, "\n".join(said)))
            said = []

    plan = PLAN.search(output)
    failed = not none_failed(outcomes)
    if not outcomes or not plan or int(plan[1]) != len(outcomes) or status is None or \
            (status != 0) != failed:
        summary = f"{len(outcomes)} results, plan {plan and plan[0]}, exit status {status}"
        outcomes.append(judge(program, False, "\n".join([*said, summary])))
    return outcomes

# SPDX-License-Identifier: GPL-2.0
"""Run builds and suites side by side, each in a process of its own."""
import multiprocessing
import os
import signal
import traceback
from collections.abc import Callable, Generator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Connection, wait
from typing import Any

from . import reuse
from .outcome import Outcome, judge, none_failed
from .steps import RigError, terminate
from .suite import Suite, Suites

Build = Callable[[], object]


@dataclass(frozen=True)
class Report:
    name: str
    outcomes: list[Outcome]
    cpu_seconds: float
    # Whether it rests, wholly or in part, on results of an earlier run
    reused: bool


def _suite(name: str, suite: Suite, afresh: bool) -> Report:
    reuse.begin(afresh)
    try:
        outcomes = suite.run() or [judge("has tests", False)]
    except RigError as error:
        outcomes = [judge("runs", False, str(error))]
    except Exception:
        outcomes = [judge("runs", False, traceback.format_exc())]
    reused = reuse.end(none_failed(outcomes))
    return Report(name, outcomes, sum(os.times()[:4]), reused)


def _build(build: Build) -> RigError | None:
    try:
        build()
    except RigError as error:
        return error
    return None


def _in_child(job: Callable[[], object], parent: Connection) -> None:
    # Ctrl-C reaches the whole group, and our SIGTERM must not then cut the cleaning up short.
    def stop(*_: object) -> None:
        for number in signal.SIGINT, signal.SIGTERM:
            signal.signal(number, lambda *_: None)
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, stop)
    signal.signal(signal.SIGTERM, stop)
    with suppress(KeyboardInterrupt):
        parent.send(job())


class _Children:
    def __init__(self) -> None:
        self.running: dict[Connection, multiprocessing.Process] = {}

    def start(self, name: str, job: Callable[[], object]) -> None:
        ours, theirs = multiprocessing.Pipe(duplex=False)
        with theirs:
            self.running[ours] = multiprocessing.Process(name=name, target=_in_child,
                                                         args=(job, theirs))
            self.running[ours].start()

    def next_result(self) -> Any:
        connection = wait(list(self.running))[0]
        assert isinstance(connection, Connection)
        child = self.running[connection]
        try:
            result = connection.recv()
        except EOFError:
            raise RigError(f"the process for {child.name} died") from None
        child.join()
        connection.close()
        del self.running[connection]
        return result

    def stop(self) -> None:
        for child in self.running.values():
            assert child.pid
            terminate(child.pid)
        for child in self.running.values():
            child.join()


def run(builds: list[Build], suites: Suites, afresh: bool) -> Generator[Report, None, None]:
    """A broken build ends the run, so that it fails once and not once for each suite.

    The builds count as one job: the suites that need none fill their lulls.
    """
    cores, building = len(os.sched_getaffinity(0)), len(builds)
    waiting, children = dict(suites), _Children()
    try:
        for build in builds:
            children.start("a build", partial(_build, build))
        while waiting or children.running:
            ready = [name for name in waiting if not (building and waiting[name].after_builds)]
            if ready and len(children.running) - max(building - 1, 0) < cores:
                children.start(ready[0], partial(_suite, ready[0], waiting.pop(ready[0]), afresh))
            elif isinstance(result := children.next_result(), Report):
                yield result
            elif result:
                raise result
            else:
                building -= 1
                # They now only look up what they made, and each suite inherits the answers.
                for build in builds * (not building):
                    build()
    finally:
        children.stop()

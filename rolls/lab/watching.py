"""Watches a roller's code as it runs. These take over the process, so only `check` uses them."""

import random
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from rolls.lab.watchdog import NeverEnds

CPU_SECONDS_FOR_ONE_CALL = 1.0
_OUTSIDE_SOURCES = {"urandom", "getrandom", "getpid", "datetime.now", "date.today"}


class Fault(Exception):
    """What is wrong with the roller, as the end of a sentence."""


@contextmanager
def brief() -> Iterator[None]:
    """Processor time, not the clock's, so that a busy machine fails no roller."""
    signal.signal(signal.SIGPROF, _interrupt)
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS_FOR_ONE_CALL)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


@contextmanager
def only_given_dice() -> Iterator[None]:
    """Notice chance or a clock even where it seldom changes the result."""
    used: list[str] = []

    def watch(frame: FrameType, event: str, called: Any) -> None:
        if event != "c_call":
            return
        if isinstance(called.__self__, random.Random):
            used.append("random")
        elif called.__module__ == "time" or called.__qualname__ in _OUTSIDE_SOURCES:
            used.append(called.__qualname__)

    sys.setprofile(watch)
    try:
        yield
    finally:
        sys.setprofile(None)
    if used:
        raise Fault(f"it uses `{used[0]}`, and must draw only from the dice that it is given")


@contextmanager
def lines_run() -> Iterator[set[tuple[str, int]]]:
    """The lines of the roller's own code that run in the block."""
    lines: set[tuple[str, int]] = set()

    def note(frame: FrameType, event: str, argument: Any) -> Callable[..., Any] | None:
        module = frame.f_globals.get("__name__", "")
        if module.startswith("rolls.") and not module.startswith("rolls.dice.rollers."):
            return None
        lines.add((frame.f_code.co_filename, frame.f_lineno))
        return note

    sys.settrace(note)
    try:
        yield lines
    finally:
        sys.settrace(None)


def _interrupt(*_: object) -> None:
    raise NeverEnds

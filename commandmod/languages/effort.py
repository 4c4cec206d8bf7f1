"""The two ways in which a small language gives no result, and the allowance that keeps its work short."""

from __future__ import annotations

from collections.abc import Callable

from commandmod.model.limits import LimitExceeded

STEPS = 1_000_000  # commands carried out, lines compared and matches tried, in one run of a program
SLOW_MATCH_SECONDS = 1.0  # for all the matches of one run that take longer than ordinary ones do
SCRIPT_CHARACTERS = 100_000  # in a script of sed or awk
_STEPS_PER_TICK = 10_000


class Invalid(Exception):
    """The real program surely refuses this."""


class GaveUp(Exception):
    """The result is not known: it would take too long, or might differ from the real program's."""


def check_length(script: str) -> None:
    """A script that is too long to read might hide any effect, so it ends the check."""
    if len(script) > SCRIPT_CHARACTERS:
        raise LimitExceeded("characters in a script of sed or awk", SCRIPT_CHARACTERS)


class Effort:
    """What one run of a program may still spend. `tick` raises `LimitExceeded` once the whole check is out of time."""

    __slots__ = ("_next_tick", "_seconds", "_steps", "_tick")

    def __init__(self, tick: Callable[[], None] | None = None) -> None:
        self._tick = tick
        self._steps = 0
        self._next_tick = _STEPS_PER_TICK
        self._seconds = 0.0

    def spend(self, steps: int = 1) -> None:
        self._steps += steps
        if self._steps >= self._next_tick:
            if self._steps > STEPS:
                raise GaveUp("it takes too many steps")
            self._check_deadline()
            self._next_tick = self._steps + _STEPS_PER_TICK

    def spend_seconds(self, seconds: float) -> None:
        self._seconds += seconds
        if self._seconds > SLOW_MATCH_SECONDS:
            raise GaveUp("a pattern takes too long to match")
        self._check_deadline()

    def _check_deadline(self) -> None:
        if self._tick:
            try:
                self._tick()
            except LimitExceeded as limit:
                raise GaveUp(str(limit)) from None

"""The questions that `rm -i`, `cp -i` and `mv -i` ask."""

from __future__ import annotations

from commandmod.model import values
from commandmod.model.values import Outcome
from commandmod.programs.call import Call
from commandmod.programs.text.sequences import Repeating


def consent(call: Call, *, once: bool) -> Outcome:
    """Whether its input says yes to every question, or to none. `once`: it asks at most one."""
    data = call.stdin(partly=True)
    lines = data.records()
    answers = {_is_yes(values.known(values.single(line))) for line in lines}
    if answers <= {False}:
        return False
    enough = isinstance(data, Repeating) or (once and isinstance(lines[0], str))
    return True if answers == {True} and enough else None


def _is_yes(answer: str | None) -> Outcome:
    """Other languages have other words for it."""
    if answer is None:
        return None
    if answer[:1] in ("y", "Y"):
        return True
    return False if answer[:1] in ("n", "N", "") else None

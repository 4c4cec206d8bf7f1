"""Markers in text: `{}` for a path, or a stand-in that lets a parser read past an unknown part."""

from __future__ import annotations

from commandmod.model import limits, values
from commandmod.model.values import Hole, Value


def filled(value: Value, marker: str) -> str:
    """The text with a marker for each unknown part."""
    return "".join(part if isinstance(part, str) else marker for part in values.parts_of(value))


def substitute(value: Value, marker: str, replacement: Value | Hole) -> Value:
    """The value with each marker replaced."""
    count = filled(value, "").count(marker)
    if not count:
        return value
    if value == marker and not isinstance(replacement, Hole):
        return replacement
    if not isinstance(replacement, Hole) and count * len(filled(replacement, "")) > limits.VALUE_CHARACTERS:
        raise limits.LimitExceeded("characters in a word", limits.VALUE_CHARACTERS)
    pieces: list[Value | Hole] = []
    for part in values.parts_of(value):
        first, *others = part.split(marker) if isinstance(part, str) else (part,)
        pieces += [first, *(piece for other in others for piece in (replacement, other))]
    return values.concat(*pieces)

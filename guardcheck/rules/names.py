"""Globs on names that may be partly unknown: hosts, branches, packages and the values of variables."""

from __future__ import annotations

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from commandmod.model import values
from commandmod.model.values import Hole, Outcome, Value

_FILLER = "\0" * 64  # text that only a `*` matches


def is_selected(patterns: Sequence[str], name: Value | None, *, fold: bool = False) -> Outcome:
    """The last pattern that matches decides, and one with `!` takes back. None if that hangs on what is not known.

    A list that starts with `!` selects all else, even the absence of a name, which no pattern matches.
    """
    selected: Outcome = patterns[0].startswith("!")
    if name is None:
        return selected
    parts = [part.lower() if fold and isinstance(part, str) else part for part in values.parts_of(name)]
    for pattern in patterns:
        matched = _matches((pattern.lower() if fold else pattern).removeprefix("!"), parts)
        if matched is not False:
            wanted = not pattern.startswith("!")
            selected = wanted if matched else values.agreed((selected, wanted))
    return selected


def _matches(pattern: str, parts: Sequence[str | Hole]) -> Outcome:
    if fnmatchcase("".join(part if isinstance(part, str) else _FILLER for part in parts), pattern):
        return True
    if all(isinstance(part, str) for part in parts):
        return False
    wanted = [Hole.ANY if piece in "*?" or piece[1:] else piece for piece in re.findall(r"\[.+?\]|.", pattern)]
    given = [token for part in parts for token in (part if isinstance(part, str) else (part,))]
    return None if overlap(wanted, given) else False


def overlap(left: Sequence[str | Hole], right: Sequence[str | Hole]) -> bool:
    """Whether some text fits both. Each item is a character or a hole."""
    same = 0
    while same < min(len(left), len(right)) and isinstance(left[same], str) and left[same] == right[same]:
        same += 1
    pending, seen = [(same, same)], set()
    while pending:
        if (state := pending.pop()) in seen:
            continue
        seen.add(state)
        i, j = state
        a, b = left[i] if i < len(left) else None, right[j] if j < len(right) else None
        if a is None and b is None:
            return True
        if isinstance(a, Hole):
            pending += [(i + 1, j), (i, j + 1)] if _fills(b, a) else [(i + 1, j)]
        if isinstance(b, Hole):
            pending += [(i, j + 1), (i + 1, j)] if _fills(a, b) else [(i, j + 1)]
        if isinstance(a, str) and a == b:
            pending.append((i + 1, j + 1))
    return False


def _fills(item: str | Hole | None, hole: Hole) -> bool:
    if not isinstance(item, str):
        return False
    return hole is Hole.ANY or (item != "/" if hole is Hole.NAME else item.isdecimal())

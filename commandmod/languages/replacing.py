"""Replaces the matches of a pattern, as `s/…/…/` does in sed and Perl, and `gsub` in awk."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import Enum
from typing import Literal

from commandmod.languages.effort import GaveUp
from commandmod.languages.matching import Pattern
from commandmod.model import limits

# Where an empty match counts: only apart from the match before it, as in POSIX; anywhere, as in Perl; or we give up.
Empty = Literal["apart", "anywhere", "refuse"]


class Case(Enum):
    UPPER = "U"
    LOWER = "L"
    END = "E"
    UPPER_NEXT = "u"
    LOWER_NEXT = "l"


class Replacement:
    """Text, numbers of groups (0 is the whole match), and changes of case."""

    __slots__ = ("_parts", "highest_group")

    def __init__(self, parts: Sequence[str | int | Case]) -> None:
        self._parts = parts
        self.highest_group = max((part for part in parts if isinstance(part, int)), default=0)

    def expand(self, match: re.Match[str]) -> str:
        pieces, size = [], 0
        lasting, once = Case.END, None
        for part in self._parts:
            if isinstance(part, Case):
                if once:
                    raise GaveUp("programs differ on a change of case straight after another")
                lasting, once = (lasting, part) if part.value.islower() else (part, None)
                continue
            text = part if isinstance(part, str) else match[part] or ""
            if once or lasting is not Case.END:
                text, once = _recased(text, lasting, once), None
            pieces.append(text)
            size = bounded(size + len(text))
        return "".join(pieces)


def _recased(text: str, lasting: Case, once: Case | None) -> str:
    if not text.isascii() or (once and not text):
        raise GaveUp("this change of case depends on the locale or the program")
    if lasting in (Case.UPPER, Case.LOWER):
        text = text.upper() if lasting is Case.UPPER else text.lower()
    if once is None:
        return text
    first = text[0].upper() if once is Case.UPPER_NEXT else text[0].lower()
    return first + text[1:]


def bounded(size: int) -> int:
    if size > limits.CONTENT_BYTES:
        raise GaveUp("the text grows too long")
    return size


def substitute(
    pattern: Pattern,
    replacement: Replacement,
    text: str,
    *,
    first: int = 1,
    every: bool = False,
    empty: Empty = "apart",
) -> str | None:
    """Replace the `first`-th match, or `every` one from it on. None if there is none."""
    groups = replacement.highest_group
    if groups > pattern.translation.groups or (groups and not pattern.translation.exact_groups):
        raise GaveUp("a group is missing, or may hold something else")
    pieces: list[str] = []
    count = copied = start = size = 0
    previous_end, plain = -1, text.isascii()
    while start <= len(text) and (match := pattern.search(text, start)):
        begin, end = match.span()
        if begin == end and (every or first > 1) and (empty == "refuse" or (empty == "apart" and not plain)):
            raise GaveUp("programs differ on how to go on after this empty match")
        if begin < end or empty == "anywhere" or begin != previous_end:
            count += 1
            if count >= first:
                pieces += (text[copied:begin], replacement.expand(match))
                copied, size = end, bounded(size + len(pieces[-1]))
                if not every:
                    break
        start, previous_end = end + (begin == end), end
    return "".join(pieces) + text[copied:] if pieces else None

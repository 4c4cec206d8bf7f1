"""Runs a policy's regular expressions, none of which may stall a check."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from commandmod.model import values
from commandmod.model.values import Outcome
from grounding.decoding import text_of, with_line_feeds

if TYPE_CHECKING:
    import regex

MATCH_SECONDS = 1.0
MOST_MATCHES = 100_000
# An expression that spells a carriage return or a byte order mark is about the way that the file is saved.
_ABOUT_SAVING = re.compile(r"(?<!\\)(?:\\\\)*\\(?:r|x0[dD]|u000[dD]|u[fF][eE][fF][fF])|[\r\ufeff]")


def searched_text(data: bytes, pattern: str) -> str:
    if data.isascii() and b"\r" not in data:
        return data.decode()
    return values.decode(data) if _ABOUT_SAVING.search(pattern) else with_line_feeds(text_of(data, "replace"))


def occurs(pattern: str, text: str) -> Outcome:
    """Whether the pattern is found in the text. None if finding out takes too long."""
    try:
        return _compiled(pattern).search(text, timeout=MATCH_SECONDS) is not None
    except (TimeoutError, MemoryError):
        return None


def matching_lines(pattern: str, text: str) -> list[int] | None:
    """For each match, the number of the line on which it starts. None if that takes too long."""
    found: list[int] = []
    number, counted = 1, 0
    try:
        for match in _compiled(pattern).finditer(text, timeout=MATCH_SECONDS):
            start = match.end() - len(match[0].lstrip()) if match[0].strip() else match.start()  # `^\s*` spans lines
            number, counted = number + text.count("\n", counted, start), start
            found.append(number)
            if len(found) > MOST_MATCHES:
                return None
    except (TimeoutError, MemoryError):
        return None
    return found


@lru_cache(maxsize=1024)
def _compiled(pattern: str) -> regex.Pattern[str]:
    import regex  # slow to import, but `re` has no timeout

    return regex.compile(pattern, regex.MULTILINE)

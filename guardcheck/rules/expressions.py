"""Runs a policy's regular expressions, none of which may stall a check."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

from commandmod.model.values import Outcome

if TYPE_CHECKING:
    import regex

MATCH_SECONDS = 1.0


def occurs(pattern: str, text: str) -> Outcome:
    """Whether the pattern is found in the text. None if finding out takes too long."""
    try:
        return _compiled(pattern).search(text, timeout=MATCH_SECONDS) is not None
    except (TimeoutError, MemoryError):
        return None


@lru_cache(maxsize=1024)
def _compiled(pattern: str) -> regex.Pattern[str]:
    import regex  # slow to import, but `re` has no timeout

    return regex.compile(pattern, regex.MULTILINE)

"""The parser's regular expressions.

Bash drops a backslash-newline before it looks at anything, even in the middle of `&&` or a name.
In these expressions a `·` marks each place where one may stand.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cached_property

NAME = r"[A-Za-z_]·(?:[A-Za-z0-9_]++·)*+"


class Pattern:
    """Compiled on first use, since a line needs few of them."""

    def __init__(self, expression: str) -> None:
        self._expression = expression

    @cached_property
    def match(self) -> Callable[[str, int], re.Match[str] | None]:
        return re.compile(self._expression.replace("·", r"(?:\\\n)*+"), re.DOTALL).match


def joined(text: str) -> str:
    """Without its line continuations."""
    return text.replace("\\\n", "")

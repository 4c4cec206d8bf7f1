"""The quoting contexts: what is special where."""

from __future__ import annotations

import re

from commandmod.syntax.patterns import Pattern


class Context:
    """How text is read in one place.

    `stops` end the reading. With `escapable` the text is quoted, and a backslash only counts before those characters.
    `nests` says whether quotes open here.
    """

    __slots__ = ("escapable", "nests", "plain", "stops")

    def __init__(self, stops: str, *, escapable: str = "", nests: bool = True) -> None:
        self.stops = stops
        self.escapable = escapable
        self.nests = nests
        special = re.escape(stops + "\\$`" + ("'\"<>" if nests else ""))
        kept_backslash = rf"|\\[^{re.escape(escapable)}\n]" if escapable else ""
        self.plain = Pattern(rf"(?:[^{special}]+{kept_backslash})++")


DOUBLE_QUOTES = Context('"', escapable='$`\\"', nests=False)
HEREDOC = Context("", escapable="$`\\", nests=False)
EXPRESSION = Context('"', escapable='$`\\"', nests=False)  # arithmetic, and subscripts held in variables

WORD = Context(" \t\n;&|()<>")
GROUP = Context("()")  # of an extglob pattern or a regex
SUBSCRIPT = Context("[]")
SUBSCRIPT_IN_WORD = Context("[]" + WORD.stops)

# Inside ${…}
INDEX = Context("[]}")
OPERAND = Context("}")
QUOTED_OPERAND = Context("}", escapable='$`\\"}')
REPLACED_PATTERN = Context("/}")
OFFSET = Context("?:}", escapable=QUOTED_OPERAND.escapable)

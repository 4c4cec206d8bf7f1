"""What one statement does to a database, whichever language it is in."""

from __future__ import annotations

import re

from commandmod.model import values
from commandmod.model.actions import Does
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Value

CHARACTERS = 100_000  # of one script that are read; what follows is not understood
HOLE = "__unknown__"  # stands in a script for text that is not known

_THROWAWAY = re.compile(r"(?:^|[\W_])(?:test(?:s|ing)?|te?mp|scratch|e2e)(?:db)?\d*(?:$|[\W_])", re.IGNORECASE)
_CHERISHED = re.compile(r"(?:^|[\W_])(?:prod(?:uction)?|live)(?:$|[\W_])", re.IGNORECASE)


class Statement(NamedTuple):
    does: Does
    loss: str = ""  # what is then gone, as in "every row of the table users"
    database: Value | None = None  # if the script names another than the client connects to
    understood: bool = True  # if not, it may do anything, to files too
    certain: bool = True


NOT_UNDERSTOOD = Statement(Does.MODIFY, understood=False, certain=False)


def with_holes(script: Value) -> str:
    return "".join(part if isinstance(part, str) else HOLE for part in values.parts_of(script))


def name_of(text: str) -> Value:
    """A name from such a script, with its holes again."""
    first, *others = text.split(HOLE)
    return values.concat(first, *(piece for other in others for piece in (values.UNKNOWN, other)))


def is_throwaway(name: Value) -> bool:
    """Whether the name says that it is for tests, or temporary: `shop_test` and `tmp1`, but not `latest`."""
    text = values.show(name)
    return bool(_THROWAWAY.search(text)) and not _CHERISHED.search(text)

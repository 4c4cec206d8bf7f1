"""date. We have no clock, but the shape of its output keeps a name like `backup-$(date +%F).tar` in its place."""

from __future__ import annotations

import re

from commandmod.model import values
from commandmod.model.values import Hole, Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.roles import follow_option_roles

_COMPOUND = {"F": "%Y-%m-%d", "T": "%H:%M:%S", "R": "%H:%M", "D": "%m/%d/%y"}
_NUMERIC = r"(?:%[-0]?[0-9]?[CdGgHIjmMNsSuUVwWyY])+"


def _date(call: Call) -> Outcome:
    follow_option_roles(call)
    options = call.options
    layouts = [word[1:] for word in call.operands if isinstance(word, str) and word.startswith("+")]
    if len(layouts) != len(call.operands) or len(layouts) > 1 or options.has("file", "set"):
        return None
    sure = options.only("utc", "iso-8601", "rfc-email")
    call.out(values.concat(_shape(layouts[0]) if layouts else Hole.NAME, "\n"))
    return True if sure and not (layouts and options.has("iso-8601", "rfc-email")) else None


def _shape(layout: str) -> Value:
    layout = re.sub("%(.)", lambda found: _COMPOUND.get(found[1], found[0]), layout)
    pieces: list[str | Hole] = []
    for numeric, other, text in re.findall(rf"(?s)({_NUMERIC})|(%[-_0-9^#:EO]*.?)|([^%]+)", layout):
        if text or other == "%%":
            pieces.append(text or "%")
        elif numeric:
            pieces.append(Hole.NUMBER)
        else:
            pieces.append(Hole.ANY if other[-1] in "cxDn%" else Hole.NAME)
    shape = values.concat(*pieces)
    if isinstance(shape, str) or Hole.ANY in pieces or (Hole.ANY not in shape.parts and len(shape.parts) < 6):
        return shape
    # A value has room for only so many holes, and one name says more than a hole that may be anything.
    return shape if "/" in layout else values.concat(shape.prefix, Hole.NAME, shape.suffix)


PROGRAMS = (
    Program(
        "date",
        "-d --date=TEXT, -f --file=READ, -I --iso-8601[=UNIT], -R --rfc-email, --rfc-3339=UNIT, -r --reference=FILE,"
        "-s --set=TEXT, -u --utc --universal, -v=ADJUSTMENT, -j",
        run=_date,
        lenient=True,
        summary="Its output has the shape of its format.",
    ),
)

"""wc."""

from __future__ import annotations

from commandmod.model import content, values
from commandmod.model.content import Content, Lazy
from commandmod.model.values import Hole, Outcome
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.text.filters import in_any_order, read_listed

_PLAIN_TEXT = bytes(range(32, 127)) + b"\t\n\v\f\r"


def _wc(call: Call) -> Outcome:
    paths = read_listed(call)
    outcome, sources = call.inputs(paths)
    units = {option.name for option in call.options.given}
    if call.is_heard and outcome and len(sources) == len(units) == 1:
        unit, name = units.pop(), values.concat(" ", paths[0]) if paths else ""
        call.out(Lazy(lambda: content.of(values.concat(_count(unit, sources[0]), name, "\n")), *sources))
    return outcome


def _count(unit: str, source: Content) -> str | Hole:
    if unit == "bytes":
        return Hole.NUMBER if (size := source.size()) is None else str(size)
    data = in_any_order(source)
    if data is not None and unit == "lines":
        return str(data.count(b"\n"))
    if data is None or unit not in ("words", "chars") or data.translate(None, _PLAIN_TEXT):
        return Hole.NUMBER
    return str(len(data.split() if unit == "words" else data))


PROGRAMS = (
    Program(
        "wc",
        "-c --bytes, -m --chars, -l --lines, -w --words, -L --max-line-length, --files0-from=READ, --total=WHEN",
        "READ...",
        run=_wc,
        lenient=True,
        summary="Reads its files. Exact output for one count of one input.",
    ),
)

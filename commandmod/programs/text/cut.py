"""cut."""

from __future__ import annotations

from functools import partial

from commandmod.model import content, values
from commandmod.model.values import Outcome, natural
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.scanner import Arguments
from commandmod.programs.text.filters import join_lines, line_by_line, split_lines

_UNITS = ("bytes", "characters", "fields")
_NO_END = 1 << 62


def _cut(call: Call) -> Outcome:
    options = call.options
    outcome, sources = call.inputs(call.operands)
    lists = options.values(*_UNITS)
    ranges = _ranges(lists[0]) if len(lists) == 1 and isinstance(lists[0], str) else None
    delimiter = values.known(options.value("delimiter")) if options.has("delimiter") else "\t"
    extras = ("delimiter", "only-delimited") if options.has("fields") else ()
    if not (ranges and delimiter and options.only(*_UNITS, "complement", *extras)):
        return None
    if len(values.encode(delimiter)) != 1 or delimiter == "\n":
        return None
    transform = partial(_columns, ranges, values.encode(delimiter), options)
    call.out(content.concatenate(*(line_by_line(transform, source) for source in sources)))
    return outcome


def _ranges(text: str) -> list[range] | None:
    ranges = []
    for item in text.split(","):
        start, dash, end = item.partition("-")
        low = natural(start) if start or not end else 1
        open_end = _NO_END if dash else low
        high = natural(end) if end else open_end
        if not low or not high or high < low:
            return None
        ranges.append(range(low - 1, high))
    return ranges


def _columns(ranges: list[range], delimiter: bytes, options: Arguments, data: bytes) -> bytes | None:
    if len(data) * len(ranges) > 2_000_000 or (options.has("characters") and not data.isascii()):
        return None
    by_field, complement, strict = map(options.has, ("fields", "complement", "only-delimited"))

    def wanted(index: int) -> bool:
        return any(index in each for each in ranges) != complement

    lines = []
    for line in split_lines(data):
        if not by_field:
            lines.append(bytes(byte for index, byte in enumerate(line) if wanted(index)))
        elif delimiter in line:
            lines.append(delimiter.join(field for index, field in enumerate(line.split(delimiter)) if wanted(index)))
        elif not strict:
            lines.append(line)
    return join_lines(lines)


PROGRAMS = (
    Program(
        "cut",
        "-b --bytes=LIST, -c --characters=LIST, -d --delimiter=CHARACTER, -f --fields=LIST, -n, --complement,"
        "-s --only-delimited, --output-delimiter=TEXT, -z --zero-terminated",
        "READ...",
        run=_cut,
        lenient=True,
        summary="Reads its files. Exact output by bytes, characters or fields.",
    ),
)

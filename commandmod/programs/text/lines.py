"""The filters that work line by line: cut, uniq, wc, tac, rev, nl and paste."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import count, cycle, groupby

from commandmod.model import content, values
from commandmod.model.content import Content, Lazy, whole_lines
from commandmod.model.values import Hole, Outcome, Value, natural
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.scanner import Arguments
from commandmod.programs.text.filters import (
    in_any_order,
    join_lines,
    line_by_line,
    read_listed,
    selection,
    split_lines,
    terminator,
)

_UNITS = ("bytes", "characters", "fields")
_NO_END = 1 << 62
_PLAIN_TEXT = bytes(range(32, 127)) + b"\t\n\v\f\r"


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


def _uniq(call: Call) -> Outcome:
    path, *outputs = call.operands or ["-"]
    if len(outputs) > 1:
        return False
    if not outputs or outputs == ["-"] or (path != "-" and call.stat(path).exists is False):
        outcome, source = call.input(path)
        call.out(_unique(source, call.options, terminator(call)))
        return outcome
    opened, stream = call.open_output(outputs[0])  # before it reads, so `uniq f f` empties f
    outcome, source = call.input(path)
    if opened is not False:
        result = content.UNKNOWN_CONTENT if call.unsure else _unique(source, call.options, terminator(call))
        call.state.write(stream, result)
    call.out("")
    return values.all_succeed([opened, outcome])


def _unique(source: Content, options: Arguments, end: bytes) -> Content:
    def transform(data: bytes) -> bytes | None:
        fold = options.has("ignore-case")
        understood = options.only("count", "repeated", "unique", "ignore-case", "zero-terminated")
        if not understood or (fold and not data.isascii()):
            return None
        counted, no_single, no_repeated = map(options.has, ("count", "repeated", "unique"))
        runs = (list(run) for _, run in groupby(split_lines(data, end), bytes.lower if fold else None))
        kept = (run for run in runs if not (no_single if len(run) == 1 else no_repeated))
        return join_lines([b"%7d %s" % (len(run), run[0]) if counted else run[0] for run in kept], end)

    if options.has("count", "group", "all-repeated"):
        return content.derive(transform, source)
    return selection(source, transform, end)


def _wc(call: Call) -> Outcome:
    paths = read_listed(call)
    outcome, sources = call.inputs(paths)
    units = {option.name for option in call.options.given}
    if call.output_used and outcome and len(sources) == len(units) == 1:
        unit, name = units.pop(), values.concat(" ", paths[0]) if paths else ""
        call.out(Lazy(lambda: content.of(values.concat(_padded(call, _count(unit, sources[0])), name, "\n")), *sources))
    return outcome


def _padded(call: Call, count: str | Hole) -> Value:
    if not call.bsd:
        return values.concat(count)
    return f" {count:>7}" if isinstance(count, str) else values.concat(" ", count)


def _count(unit: str, source: Content) -> str | Hole:
    if unit == "bytes":
        return Hole.NUMBER if (size := source.size()) is None else str(size)
    data = in_any_order(source)
    if data is not None and unit == "lines":
        return str(data.count(b"\n"))
    if data is None or unit not in ("words", "chars") or data.translate(None, _PLAIN_TEXT):
        return Hole.NUMBER
    return str(len(data.split() if unit == "words" else data))


def _tac(call: Call) -> Outcome:
    outcome, sources = call.inputs(call.operands)
    if not call.options.given:
        call.out(content.concatenate(*(selection(source, _last_first) for source in sources)))
    return outcome


def _last_first(data: bytes) -> bytes:
    return b"".join(reversed(whole_lines(data)))


def _rev(call: Call) -> Outcome:
    outcome, sources = call.inputs(call.operands)
    call.out(content.concatenate(*(line_by_line(_mirrored, source) for source in sources)))
    return outcome


def _mirrored(data: bytes) -> bytes | None:
    return b"\n".join(line[::-1] for line in data.split(b"\n")) if data.isascii() and b"\0" not in data else None


def _nl(call: Call) -> Outcome:
    outcome, sources = call.inputs(call.operands)
    style = call.options.value("body-numbering") or "t"
    if len(sources) == 1 and call.options.only("body-numbering") and style in ("a", "t"):
        call.out(content.derive(lambda data: _numbered(data, every=style == "a"), sources[0]))
    return outcome


def _numbered(data: bytes, *, every: bool) -> bytes | None:
    if b"\\:" in data:  # it may start a new section
        return None
    numbers = count(1)
    return join_lines([b"%6d\t%s" % (next(numbers), line) if line or every else b" " * 7 for line in split_lines(data)])


def _paste(call: Call) -> Outcome:
    outcome, sources = call.inputs(call.operands)
    given = call.options.value("delimiters")
    gaps = "\t" if given is None else (values.known(given) or "").replace("\\t", "\t").replace("\\n", "\n")
    plain = gaps and gaps.isascii() and "\\" not in gaps and not call.options.has("zero-terminated")
    if outcome and plain and call.operands.count("-") < 2:
        serial = call.options.has("serial")
        call.out(Lazy(lambda: _pasted(sources, values.encode(gaps), serial), *sources))
    return outcome


def _pasted(sources: Sequence[Content], gaps: bytes, serial: bool) -> bytes | None:
    texts = [source.read() for source in sources]
    if None in texts:
        return None
    rows = [split_lines(text or b"") for text in texts]
    if not serial:
        if len(rows) * max(map(len, rows)) > 1_000_000:
            return None
        rows = [[b"".join(file[index : index + 1]) for file in rows] for index in range(max(map(len, rows)))]
    return join_lines([b"".join(b"%s%c" % pair for pair in zip(row, cycle(gaps)))[:-1] for row in rows])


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
    Program(
        "uniq",
        "-c --count, -d --repeated, -D, --all-repeated[=HOW], -f --skip-fields=N, --group[=HOW], -i --ignore-case,"
        "-s --skip-chars=N, -u --unique, -z --zero-terminated, -w --check-chars=N, -NUM",
        "READ WRITE",
        run=_uniq,
        summary="Reads its first operand and writes its second. Exact, also with `-c`, `-d`, `-u` and `-i`.",
    ),
    Program(
        "wc",
        "-c --bytes, -m --chars, -l --lines, -w --words, -L --max-line-length, --files0-from=READ, --total=WHEN",
        "READ...",
        run=_wc,
        bsd=Program(
            "wc", "-c (bytes), -m (chars), -l (lines), -w (words), -L", "READ...", order="first", run=_wc, lenient=True
        ),
        lenient=True,
        summary="Reads its files. Exact output for one count of one input.",
    ),
    Program(
        "tac",
        "-b --before, -r --regex, -s --separator=TEXT",
        "READ...",
        run=_tac,
        lenient=True,
        summary="Reads its files. Exact output by lines.",
    ),
    Program("rev", "", "READ...", run=_rev, lenient=True, summary="Reads its files. Exact output for ASCII."),
    Program(
        "nl",
        "-b --body-numbering=STYLE, -d --section-delimiter=TEXT, -f --footer-numbering=STYLE, -p --no-renumber,"
        "-h --header-numbering=STYLE, -i --line-increment=N, -l --join-blank-lines=N, -n --number-format=FORMAT,"
        "-s --number-separator=TEXT, -v --starting-line-number=N, -w --number-width=N",
        "READ...",
        run=_nl,
        lenient=True,
        summary="Reads its files. Exact output, also with `-ba`.",
    ),
    Program(
        "paste",
        "-d --delimiters=LIST, -s --serial, -z --zero-terminated",
        "READ...",
        run=_paste,
        lenient=True,
        summary="Reads its files. Exact output.",
    ),
)

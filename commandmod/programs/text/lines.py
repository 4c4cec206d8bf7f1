"""tac, rev, nl and paste, which rearrange and decorate lines."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count, cycle

from commandmod.model import content, values
from commandmod.model.content import Content, Lazy
from commandmod.model.values import Outcome
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.text.filters import join_lines, line_by_line, selection, split_lines, whole_lines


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

"""head and tail."""

from __future__ import annotations

from commandmod.model import content, values
from commandmod.model.content import Content, Lazy, whole_lines
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.text.filters import amount, selection, terminator
from commandmod.programs.text.sequences import DEVICES, Repeating


def _ends(call: Call) -> Outcome:
    options, paths = call.options, call.operands
    count = options.value("lines", "bytes", "NUM") or "10"
    if call.name == "tail" and paths and values.prefix(paths[0])[:1] == "+" and not options.given:
        count, paths = paths[0], paths[1:]  # the old `tail +2`
    sources = [(path, *_source(call, path)) for path in paths or ["-"]]
    old_style_misplaced = options.has("NUM") and (len(options.given) > 1 or options.given[0].position > 0)
    if options.has("follow", "f", "F", "r", "b") or old_style_misplaced or not (call.tested or call.output_used):
        return None
    return _print(call, sources, _part(call.name, count))


def _print(call: Call, sources: list[tuple[Value, Outcome, Content]], part: slice | None) -> Outcome:
    options = call.options
    end = None if options.last("lines", "bytes", "NUM") == "bytes" else terminator(call)
    outcome = values.all_succeed(opened for _, opened, _ in sources)
    titled = {"verbose": True, "quiet": False, None: len(sources) > 1}[options.last("verbose", "quiet")]
    may_refuse = titled and call.name == "tail" and options.has("NUM")
    if not titled:
        call.out(content.concatenate(*(_cut(data, part, end) for _, _, data in sources)))
    elif outcome and part != slice(0) and not may_refuse:
        call.out(Lazy(lambda: _titled(sources, part, end), *(data for _, _, data in sources)))
    if part == slice(0) and not outcome:  # it may not get as far as reading
        return None
    return outcome if part and not may_refuse else None


def _source(call: Call, path: Value) -> tuple[Outcome, Content]:
    if path == "-":
        return True, call.stdin(partly=call.name == "head")
    return (True, DEVICES[path]) if isinstance(path, str) and path in DEVICES else call.input(path)


def _part(name: str, count: Value) -> slice | None:
    """Which lines or bytes are kept."""
    sign = values.prefix(count)[:1]
    number = amount(values.drop_prefix(count, sign in ("+", "-")))
    if number is None:
        return None
    if name == "head":
        return slice(-number or None) if sign == "-" else slice(number)
    if sign == "+":
        return slice(max(number - 1, 0), None)
    return slice(-number, None) if number else slice(0)


def _cut(source: Content, part: slice | None, end: bytes | None) -> Content:
    if part and isinstance(source, Repeating) and part.start is None and (part.stop or 0) > 0:
        return source.first(part.stop, end) or content.UNKNOWN_CONTENT
    if end is None:
        return content.derive(lambda data: data[part] if part else None, source)
    return selection(source, lambda data: b"".join(whole_lines(data, end)[part]) if part else None, end)


def _titled(sources: list[tuple[Value, Outcome, Content]], part: slice | None, end: bytes | None) -> Content:
    pieces: list[Content] = []
    for path, _, data in sources:
        title = values.concat("\n" if pieces else "", "==> ", "standard input" if path == "-" else path, " <==\n")
        pieces += (content.of(title), _cut(data, part, end))
    return content.concatenate(*pieces)


_SHARED = "-NUM, -c --bytes=N, -n --lines=N, -q --quiet --silent, -v --verbose, -z --zero-terminated"
_SUMMARY = "Reads its files. Exact output by lines or bytes."

PROGRAMS = (
    Program("head", _SHARED, "READ...", run=_ends, lenient=True, summary=_SUMMARY),
    Program(
        "tail",
        f"{_SHARED}, --follow[=HOW], -f, -F, -r, -b=N, --pid=PID, --retry, -s --sleep-interval=N,"
        "--max-unchanged-stats=N",
        "READ...",
        run=_ends,
        lenient=True,
        summary=_SUMMARY,
    ),
)

"""head and tail."""

from __future__ import annotations

from commandmod.model import content, values
from commandmod.model.content import Content, Lazy
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.text.endless import DEVICES, Repeating
from commandmod.programs.text.filters import amount, selection, terminator, whole_lines


def _ends(call: Call) -> Outcome:
    options, paths = call.options, call.operands
    count = options.value("lines", "bytes", "NUM") or "10"
    if call.name == "tail" and paths and values.prefix(paths[0])[:1] == "+" and not options.given:
        count, paths = paths[0], paths[1:]  # the old `tail +2`
    part = _part(call.name, count)
    end = None if options.last("lines", "bytes", "NUM") == "bytes" else terminator(call)
    sources = [_source(call, path) for path in paths or ["-"]]
    titled = {"verbose": True, "quiet": False, None: len(sources) > 1}[options.last("verbose", "quiet")]
    old_style_misplaced = options.has("NUM") and (len(options.given) > 1 or options.given[0].position > 0)
    if options.has("follow", "f", "F", "r", "b") or old_style_misplaced or not (call.tested or call.is_heard):
        return None
    if titled:
        call.out(_titled(paths or ["-"], sources, part, end) if call.name == "head" or not options.has("NUM") else None)
    else:
        call.out(content.concatenate(*(_cut(data, part, end) for _, data in sources)))
    outcome = values.all_succeed(outcome for outcome, _ in sources)
    if part == slice(0) and not outcome:  # it may not get as far as reading
        return None
    return outcome if part and not (titled and options.has("NUM") and call.name == "tail") else None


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


def _titled(
    paths: list[Value], sources: list[tuple[Outcome, Content]], part: slice | None, end: bytes | None
) -> Content:
    if not all(outcome for outcome, _ in sources) or part == slice(0):
        return content.UNKNOWN_CONTENT

    def compute() -> Content:
        pieces: list[Content] = []
        for path, (_, data) in zip(paths, sources, strict=True):
            title = values.concat("\n" if pieces else "", "==> ", "standard input" if path == "-" else path, " <==\n")
            pieces += (content.of(title), _cut(data, part, end))
        return content.concatenate(*pieces)

    return Lazy(compute, *(data for _, data in sources))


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

"""split and csplit, which cut a file into numbered pieces."""

from __future__ import annotations

from itertools import pairwise

from commandmod.model import values
from commandmod.model.content import Content, whole_lines
from commandmod.model.values import Hole, Outcome, Value, natural
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.scanner import Arguments
from commandmod.programs.text.filters import amount
from commandmod.shell.access import WRITE

_WAYS = ("lines", "NUM", "bytes", "line-bytes", "number")
_LETTERS, _DIGITS = "abcdefghijklmnopqrstuvwxyz", "0123456789"
_MOST_PIECES = 5_000


def _split(call: Call) -> Outcome:
    options = call.options
    path, start = [*call.operands, "x"][:2] if call.operands else ("-", "x")
    outcome, source = call.input(path)
    if outcome is False or len(call.operands) > 2:
        return False
    ending = options.value("additional-suffix") or ""
    if (command := options.value("filter")) is not None:
        with call.maybe():
            call.run_shell(command, env={"FILE": values.concat(start, Hole.NAME, ending)})
        return None
    if "/" in str(options.value("number") or "").removeprefix("l/").removeprefix("r/"):  # K/N prints one piece
        return None
    pieces = _pieces(source, options)
    suffixes = None if pieces is None else _suffixes(len(pieces), options)
    if pieces is None or suffixes is None:
        call.unknown_target(values.concat(start, Hole.NAME, ending), WRITE)
        return None
    names = [values.concat(start, suffix, ending) for suffix in suffixes]
    return _write(call, names, pieces) and outcome


def _pieces(source: Content, options: Arguments) -> list[bytes | None] | None:
    """The content of each piece, if we can tell how many there are."""
    way, size = options.last(*_WAYS) or "lines", amount(options.value(*_WAYS) or "1000")
    if not size or way == "line-bytes" or options.has("separator") or len(options.values(*_WAYS)) > 1:
        return None
    if way == "number":  # versions differ in where the odd bytes go
        return [None] * size if size <= _MOST_PIECES and not options.has("elide-empty-files") else None
    data = source.read()
    if way == "bytes":
        total = source.size()
        if total is None or total > size * _MOST_PIECES:
            return None
        return [data and data[start : start + size] for start in range(0, total, size)]
    if data is None or len(lines := whole_lines(data)) > size * _MOST_PIECES:
        return None
    return [b"".join(lines[start : start + size]) for start in range(0, len(lines), size)]


def _suffixes(count: int, options: Arguments) -> list[str] | None:
    style = options.last("d", "numeric-suffixes", "x", "hex-suffixes")
    digits = _DIGITS if style in ("d", "numeric-suffixes") else _DIGITS + "abcdef"
    alphabet = _LETTERS if style is None else digits
    width = natural(options.value("suffix-length") or "2")
    first = natural(options.value("numeric-suffixes") or "0")
    if not width or width > 200 or first is None or options.value("hex-suffixes"):
        return None
    base = len(alphabet)
    # Unless their length is fixed, suffixes get longer once the first character would be the last of the alphabet.
    room = base**width if options.has("suffix-length") else (base - 1) * base
    if first + count > room:
        return None
    places = [base**power for power in reversed(range(width))]
    return ["".join(alphabet[number // place % base] for place in places) for number in range(first, first + count)]


def _csplit(call: Call) -> Outcome:
    options = call.options
    if len(call.operands) < 2:
        return None
    outcome, source = call.input(call.operands[0])
    if outcome is False:
        return False
    start, width = options.value("prefix") or "xx", natural(options.value("digits") or "2")
    data = source.read()
    lines = whole_lines(data or b"")
    cuts = _cuts(lines, call.operands[1:]) if data and not options.has("suffix-format", "suppress-matched") else None
    if cuts is None or width is None or width > 200:
        call.unknown_target(values.concat(start, Hole.ANY if options.has("suffix-format") else Hole.NUMBER), WRITE)
        return None
    chunks = [b"".join(lines[low:high]) for low, high in pairwise([0, *cuts, len(lines)])]
    pieces: list[bytes | None] = [chunk for chunk in chunks if chunk or not options.has("elide-empty-files")]
    names = [values.concat(start, f"{number:0{width}d}") for number in range(len(pieces))]
    return _write(call, names, pieces) and outcome


def _cuts(lines: list[bytes], patterns: list[Value]) -> list[int] | None:
    """Where each piece after the first starts: for line numbers, or for one `/pattern/` that may repeat."""
    numbers = [natural(pattern) or 0 for pattern in patterns]
    if all(numbers):
        ascending = numbers == sorted(set(numbers)) and numbers[-1] <= len(lines)
        return [number - 1 for number in numbers] if ascending else None
    pattern = values.known(patterns[0]) or ""
    if len(pattern) < 3 or not pattern[0] == pattern[-1] == "/" or patterns[1:] not in ([], ["{*}"]):
        return None
    from commandmod.languages.effort import GaveUp
    from commandmod.languages.posix_regex import compile_posix

    if (compiled := compile_posix(pattern[1:-1], extended=False, captures=False)) is None:
        return None
    try:
        texts = (values.decode(line.removesuffix(b"\n")) for line in lines)
        cuts = [index for index, text in enumerate(texts) if compiled.occurs_in(text)]
    except GaveUp:
        return None
    if len(patterns) > 1:
        return cuts if len(cuts) < _MOST_PIECES else None
    return cuts[:1] or None


def _write(call: Call, names: list[Value], pieces: list[bytes | None]) -> Outcome:
    outcomes = []
    for name, piece in zip(names, pieces, strict=True):
        outcomes.append(call.write(name, piece))
        if outcomes[-1] is False:
            break
    return values.all_succeed(outcomes)


PROGRAMS = (
    Program(
        "split",
        "-a --suffix-length=N, --additional-suffix=SUFFIX, -b --bytes=SIZE, -C --line-bytes=SIZE, -d,"
        "--numeric-suffixes[=FROM], -x, --hex-suffixes[=FROM], -e --elide-empty-files, --filter=CODE, -l --lines=N,"
        "-NUM, -n --number=CHUNKS, -t --separator=CHARACTER, -u --unbuffered, --verbose",
        "READ PREFIX",
        run=_split,
        quiet=True,
        summary="Writes each piece, exactly when cutting by lines or bytes; else files that start with the prefix.",
    ),
    Program(
        "csplit",
        "-b --suffix-format=FORMAT, -f --prefix=PREFIX, -k --keep-files, --suppress-matched, -n --digits=N,"
        "-s -q --quiet --silent, -z --elide-empty-files",
        "READ PATTERN...",
        run=_csplit,
        summary="Writes each piece, exactly for numbers or one pattern; else files that start with the prefix.",
    ),
)

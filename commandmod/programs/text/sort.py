"""sort and shuf. Lines are ordered by text or by number, as wholes or by fields."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial
from itertools import pairwise

from commandmod.model import content, values
from commandmod.model.content import Content, Lazy, SomeOf
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Outcome
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.scanner import Arguments
from commandmod.programs.text.filters import (
    agree,
    in_any_order,
    is_bytewise,
    join_lines,
    read_listed,
    selection,
    shuffled,
    split_lines,
    terminator,
    write_after_reading,
)

_LETTERS = {"ignore-leading-blanks": "b", "ignore-case": "f", "numeric-sort": "n", "reverse": "r"}
_NEUTRAL = ("key", "field-separator", "unique", "stable", "output", "zero-terminated", "buffer-size", "parallel")
_MOST_LINES = 200_000


def _sort(call: Call) -> Outcome:
    options = call.options
    outcome, sources = call.inputs(read_listed(call))
    if options.has("check", "c", "C"):
        call.out("")
        return outcome and None
    if outcome is False:  # it checks every input before it opens its output, but a directory passes that check
        if (output := options.value("output")) and all(call.stat(path).exists for path in call.operands):
            call.write(output, "", append=True)
        call.out("")
        return False
    end, bytewise = terminator(call), is_bytewise(call)
    outcome = _deliver(call, outcome, Lazy(lambda: _sorted(sources, options, end, bytewise), *sources))
    return call.opaque("sort runs a program to compress its work") if options.has("compress-program") else outcome


def _sorted(sources: Sequence[Content], options: Arguments, end: bytes, bytewise: bool) -> Content | bytes:
    if options.has("debug"):
        return content.UNKNOWN_CONTENT
    # With these, which of two equal lines comes first, or is kept, depends on the order of the input.
    stable = options.has("stable") or (options.has("unique") and not options.only("unique", "reverse", "output"))
    texts = [source.read() if stable else in_any_order(source, end) for source in sources]
    if None not in texts:
        lines = [line for text in texts for line in split_lines(text or b"", end)]
        if arranged := _arrange(lines, options):
            data = join_lines(arranged.lines, end)
            return data if bytewise or arranged.universal else shuffled(data, end)
    return SomeOf((line for source in sources for line in source.records(end.decode())), end.decode())


def _shuf(call: Call) -> Outcome:
    end = terminator(call)
    if call.options.has("input-range"):
        return _deliver(call, True, SomeOf([values.UNKNOWN_NUMBER], end.decode()))
    if call.options.has("echo"):
        return _deliver(call, True, SomeOf(call.operands, end.decode()))
    outcome, source = call.input(call.operands[0] if call.operands else "-")
    return False if outcome is False else _deliver(call, outcome, selection(source, None, end))


def _deliver(call: Call, outcome: Outcome, result: Content) -> Outcome:
    output = call.options.value("output")
    call.out(result if output is None else "")
    if output is None:
        return outcome
    with call.maybe() if call.world.presume(outcome) is None else nullcontext():  # an input may be missing
        return values.all_succeed([outcome, write_after_reading(call, output, result)])


class _Arranged(NamedTuple):
    lines: list[bytes]  # as in the C locale
    universal: bool  # other locales agree


class _Key(NamedTuple):
    first: int  # fields, as the bounds of a slice
    last: int | None
    letters: str


class _Unsure(Exception):
    """A number that is read in another way in some locales, or is too long to compare."""


def _arrange(lines: list[bytes], options: Arguments) -> _Arranged | None:
    """None if we can't tell what sort makes of them."""
    keys = _keys(options)
    given = options.value("field-separator")
    separator = values.encode(given) if isinstance(given, str) else None
    if keys is None or len(lines) > _MOST_LINES or (given is not None and len(separator or b"") != 1):
        return None
    if not options.has("stable", "unique"):  # ties are broken on the whole line
        keys.append(_Key(0, None, "r" if options.has("reverse") else ""))
    try:
        rows = [([_extract(line, key, separator) for key in keys], line) for line in lines]
    except _Unsure:
        return None
    for index, key in reversed(list(enumerate(keys))):
        rows.sort(key=partial(_column, index), reverse="r" in key.letters)
    if options.has("unique"):
        rows = rows[:1] + [row for before, row in pairwise(rows) if row[0] != before[0]]
    return _Arranged([line for _, line in rows], all(_agree(a[0], b[0]) for a, b in pairwise(rows)))


def _column(index: int, row: tuple[list[bytes | float], bytes]) -> bytes | float:
    return row[0][index]


def _keys(options: Arguments) -> list[_Key] | None:
    if not options.only(*_LETTERS, *_NEUTRAL):
        return None
    shared = "".join(letter for name, letter in _LETTERS.items() if options.has(name))
    keys = []
    for text in options.values("key"):
        found = re.fullmatch(r"([1-9][0-9]{0,5})([bfnr]*)(?:,([1-9][0-9]{0,5})([fnr]*))?", values.known(text) or "")
        if not found:
            return None
        keys.append(_Key(int(found[1]) - 1, int(found[3]) if found[3] else None, found[2] + (found[4] or "") or shared))
    return keys or [_Key(0, None, shared)]


def _extract(line: bytes, key: _Key, separator: bytes | None) -> bytes | float:
    if key.first or key.last:
        fields = line.split(separator) if separator else re.findall(rb"[ \t\n]*+[^ \t\n]++|[ \t\n]++", line)
        line = (separator or b"").join(fields[key.first : key.last])
    if "n" in key.letters:
        return _number(line)
    line = line.lstrip(b" \t\n") if "b" in key.letters else line
    if "f" in key.letters and not line.isascii():
        raise _Unsure
    return line.upper() if "f" in key.letters else line


def _number(text: bytes) -> float:
    found = re.match(rb"[ \t\n]*+(-?[0-9]*+(?:\.[0-9]+)?)(,[0-9])?", text)
    digits = found[1] if found else b""
    if len(digits) > 15 or (found and found[2]):
        raise _Unsure
    return float(digits) if digits.strip(b"-") else 0.0


def _agree(first: list[bytes | float], second: list[bytes | float]) -> bool:
    mine, theirs = next(((a, b) for a, b in zip(first, second, strict=True) if a != b), (0.0, 0.0))
    return not (isinstance(mine, bytes) and isinstance(theirs, bytes)) or agree(mine, theirs)


PROGRAMS = (
    Program(
        "sort",
        "-b --ignore-leading-blanks, -d --dictionary-order, -f --ignore-case, -g --general-numeric-sort,"
        "-i --ignore-nonprinting, -M --month-sort, -h --human-numeric-sort, -n --numeric-sort, -R --random-sort,"
        "--random-source=FILE, -r --reverse, --sort=WORD, -V --version-sort, --batch-size=N, -c, -C, --check[=HOW],"
        "--compress-program=PROGRAM, --debug, --files0-from=READ, -k --key=KEY, -m --merge, -o --output=WRITE,"
        "-s --stable, -S --buffer-size=N, -t --field-separator=CHARACTER, -T --temporary-directory=DIRECTORY,"
        "--parallel=N, -u --unique, -z --zero-terminated",
        "READ...",
        run=_sort,
        omits="random-source temporary-directory compress-program",
        summary="Reads its files and writes `-o`. Exact by text, number and field, if no locale alters the order.",
    ),
    Program(
        "shuf",
        "-e --echo, -i --input-range=RANGE, -n --head-count=N, -o --output=WRITE, --random-source=FILE, -r --repeat,"
        "-z --zero-terminated",
        "READ",
        run=_shuf,
        omits="random-source",
        summary="Reads its file and writes `-o`. Its output is some of the lines.",
    ),
)

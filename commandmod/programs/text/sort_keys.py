"""How sort orders lines: by text or by number, on whole lines or on fields."""

from __future__ import annotations

import re
from functools import partial
from itertools import pairwise

from commandmod.model import values
from commandmod.model.tuples import NamedTuple
from commandmod.programs.scanner import Arguments
from commandmod.programs.text.collation import agree

_LETTERS = {"ignore-leading-blanks": "b", "ignore-case": "f", "numeric-sort": "n", "reverse": "r"}
_NEUTRAL = ("key", "field-separator", "unique", "stable", "output", "zero-terminated", "buffer-size", "parallel")
_MOST_LINES = 200_000


class Arranged(NamedTuple):
    lines: list[bytes]  # as in the C locale
    universal: bool  # other locales agree


class _Key(NamedTuple):
    first: int  # fields, as the bounds of a slice
    last: int | None
    letters: str


class _Unsure(Exception):
    """A number that is read in another way in some locales, or is too long to compare."""


def arrange(lines: list[bytes], options: Arguments) -> Arranged | None:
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
    return Arranged([line for _, line in rows], all(_agree(a[0], b[0]) for a, b in pairwise(rows)))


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

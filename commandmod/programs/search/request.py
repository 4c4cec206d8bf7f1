"""A search of text, whichever program was asked for it."""

from __future__ import annotations

import sys
from typing import Literal

from commandmod.model import values
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Value, natural
from commandmod.programs.call import Call
from commandmod.programs.scanner import Arguments
from commandmod.programs.search.unordered import records_of

Syntax = Literal["basic", "extended", "perl", "rust"]
Mode = Literal["lines", "matches", "count", "with", "without", "quiet"]


class Wanted(NamedTuple):
    patterns: tuple[str, ...]
    syntax: Syntax
    fixed: bool = False
    ignore_case: bool = False
    words: bool = False
    whole_lines: bool = False
    invert: bool = False

    @property
    def posix(self) -> bool:
        return self.syntax in ("basic", "extended")


class Style(NamedTuple):
    """What is printed: the lines, only their matches, their count, or the names of files with or without any."""

    mode: Mode = "lines"
    named: bool | None = None  # None: if there may be several files
    numbered: bool = False
    name_end: str = ""  # in place of what usually follows a name
    most: int = sys.maxsize  # lines of one file
    context: tuple[int, int] | None = None  # lines before and after
    counts_none: bool = True  # a count of 0 is printed

    @property
    def limited(self) -> bool:
        return self.most < sys.maxsize


def patterns_and_paths(call: Call) -> tuple[list[Value] | None, list[Value]]:
    """The patterns of `-e` and `-f`, or else the first operand. They are None if there is none."""
    if not call.options.has("regexp", "file"):
        return call.operands[:1] or None, call.operands[1:]
    listed = [line for path in call.options.values("file") for line in records_of(call.input(path)[1], "\n")]
    return [*call.options.values("regexp"), *listed], call.operands


def wanted(call: Call, patterns: list[Value], syntax: Syntax, *, ignore_case: bool) -> Wanted | None:
    """None unless the patterns are known."""
    known = [values.known(pattern) for pattern in patterns]
    if None in known:
        return None
    lines = tuple(line for pattern in known for line in (pattern or "").split("\n"))
    if len(lines) > len(known) and syntax in ("perl", "rust"):
        return None
    has = call.options.has
    flags = has("fixed-strings"), ignore_case, has("word-regexp"), has("line-regexp"), has("invert-match")
    return Wanted(lines, syntax, *flags)


def _mode(options: Arguments) -> Mode:
    if options.has("quiet"):
        return "quiet"
    if listing := options.last("files-with-matches", "files-without-match"):
        return "with" if listing == "files-with-matches" else "without"
    if options.has("count"):
        return "count"
    return "matches" if options.has("only-matching") else "lines"


def style(call: Call) -> Style | None:
    """From the options that grep and rg share. None if a number is not known."""
    options = call.options
    mode = _mode(options)
    around = options.value("context", "NUM")
    numbers = [
        options.value("max-count"),
        options.value("before-context") or around,
        options.value("after-context") or around,
    ]
    if any(each is not None and natural(each) is None for each in numbers) or natural(numbers[0]) == 0:
        return None
    most, before, after = map(natural, numbers)
    return Style(
        mode,
        {"with-filename": True, "no-filename": False, None: None}[options.last("with-filename", "no-filename")],
        options.last("line-number", "no-line-number") == "line-number",
        "\0" if options.has("null") else "",
        most or sys.maxsize,
        None if before is None and after is None else (before or 0, after or 0),
    )

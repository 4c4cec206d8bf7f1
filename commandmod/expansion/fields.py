"""Field splitting.

An unknown inside a longer word is taken to stay within it, as it is taken not to climb with `..`; `strict` drops that.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from commandmod.expansion.pieces import BREAK, EXPANDED, Piece
from commandmod.model import values
from commandmod.model.values import Hole, Partial, Value

DEFAULT_SEPARATORS = " \t\n"


def delimiter(separators: str) -> str:
    """A regular expression for what lies between two fields."""
    blank = re.escape("".join(each for each in separators if each in DEFAULT_SEPARATORS))
    other = re.escape("".join(each for each in separators if each not in DEFAULT_SEPARATORS))
    if blank and other:
        return f"[{blank}]*+[{other}][{blank}]*|[{blank}]+"
    if blank:
        return f"[{blank}]+"
    return f"[{other}]" if other else "(?!)"


def split(pieces: Sequence[Piece], separators: Value | None, *, strict: bool) -> Iterator[list[Piece]]:
    if separators is None:
        separators = DEFAULT_SEPARATORS
    if len(pieces) == 1 and pieces[0][1] == EXPANDED and (bounded := _bounded(pieces[0][0], separators)) is not None:
        yield from bounded
        return
    field: list[Piece] = []
    for value, kind in pieces:
        if kind == BREAK:
            yield from _finished(field, strict)
            field = []
        elif kind != EXPANDED:
            field.append((value, kind))
        elif not isinstance(separators, str):
            field.append((values.UNKNOWN, kind))
        elif isinstance(value, Partial) and (value.written or not any(isinstance(part, str) for part in value.parts)):
            field.append((value, kind))
        else:
            for is_delimiter, text in _tokens(value, separators):
                if not is_delimiter:
                    field.append((text, kind))
                elif field or str(text).strip(DEFAULT_SEPARATORS):
                    yield from _finished(field or [("", kind)], strict)
                    field = []
    yield from _finished(field, strict)


def _tokens(value: Value, separators: str) -> Iterator[tuple[bool, Value]]:
    """Its texts and its delimiters, each with whether it is a delimiter."""
    absent = isinstance(value, Partial) and value.repeats
    for part in values.parts_of(value):
        texts = re.split(f"({delimiter(separators)})", part) if isinstance(part, str) else [Partial((part,))]
        for index, text in enumerate(texts):
            if index % 2:
                yield True, text
            elif text:
                yield False, values.repeated(text) if absent else text


def _bounded(value: Value, separators: Value) -> list[list[Piece]] | None:
    """The fields of output that we can bound but not compute."""
    if not isinstance(value, Partial) or value.words is None or not isinstance(separators, str):
        return None
    if "\n" not in separators:
        return None
    return [
        [(values.repeated(piece), kind) for piece, kind in field]
        for word in value.words
        for field in split([(word, EXPANDED)], separators, strict=False)
    ]


def may_split(field: list[Piece]) -> bool:
    """Whether an unknown inside this longer word may hold a separator."""
    return len(field) > 1 and any(map(_is_loose, field))


def _is_loose(piece: Piece) -> bool:
    value, kind = piece
    return isinstance(value, Partial) and kind == EXPANDED and not value.written and Hole.NUMBER not in value.parts


def _finished(field: list[Piece], strict: bool) -> Iterator[list[Piece]]:
    loose = [*map(_is_loose, field)]
    if field and all(loose):
        yield [(values.repeated(value), kind) for value, kind in field]
    elif field:
        yield field
        if strict and any(loose):
            yield [(values.UNKNOWN_WORDS, EXPANDED)]

"""A word while it is being expanded: pieces that remember their quoting."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol, TypeAlias

from commandmod.globs import patterns
from commandmod.model import values
from commandmod.model.values import Value
from commandmod.shell.context import Context
from commandmod.shell.state import State
from commandmod.syntax.nodes import Part, Word

QUOTED = 0
WRITTEN = 1  # unquoted in the line: it may be a pattern
EXPANDED = 2  # the result of an unquoted expansion: it is also split into fields
BREAK = 3  # between the items of "$@"

Piece: TypeAlias = tuple[Value, int]


class ExpansionError(Exception):
    """Bash gives up on the rest of the line, or with `fatal` on the whole shell. zsh always aborts."""

    def __init__(self, *, fatal: bool = False) -> None:
        self.fatal = fatal


class NoMatch(ExpansionError):
    """zsh refuses a pattern that matches nothing."""


class Required(ExpansionError):
    """`${name:?}` ends zsh even from inside `eval`."""


class Expands(Protocol):
    context: Context
    state: State
    zsh: bool
    any_order: bool
    shuffled: bool

    def pieces(self, parts: Sequence[Part], quoted: bool) -> list[Piece]: ...

    def text(self, word: Word) -> Value: ...

    def pattern(self, word: Word) -> str | None: ...


def as_text(pieces: Sequence[Piece]) -> Value:
    if len(pieces) == 1:
        value = pieces[0][0]
        return value if isinstance(value, str) or not value.repeats else values.UNKNOWN
    if any(kind == BREAK for _, kind in pieces):
        return values.join("", [value for value, _ in pieces])
    return values.concat(*(value for value, _ in pieces))


def as_pattern(pieces: Sequence[Piece]) -> str | None:
    texts = []
    for value, kind in pieces:
        if not isinstance(value, str):
            return None
        texts.append(patterns.escape(value) if kind == QUOTED else value)
    return "".join(texts)

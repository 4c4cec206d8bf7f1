"""The text being read, the way back from it to the user's text, and the budgets that keep parsing linear."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable

from commandmod.model.tuples import NamedTuple
from commandmod.syntax.contexts import Context
from commandmod.syntax.nodes import Command, Heredoc, Part, SyntaxProblem

MAX_PIECES = 400_000  # commands, words, quotes and expansions in one text

# Some text is read twice: `((` may open two subshells, and heredocs and backticks are cut out before they are parsed.
_REREADS = 8
_FREE_REREADING = 200_000


class ParseError(Exception):
    """Not valid in the dialect being read."""

    def __init__(self, problem: SyntaxProblem) -> None:
        self.problem = problem


class LimitError(Exception):
    """A budget ran out. Unlike a `ParseError`, it ends the whole parse even from inside backticks."""

    def __init__(self, problem: SyntaxProblem) -> None:
        self.problem = problem


class Pending(NamedTuple):
    """A heredoc whose body has not been read yet."""

    heredoc: Heredoc
    delimiter: str
    quoted: bool
    strips_tabs: bool
    due: int | None = None  # where the body must start, if it was asked for in a substitution that has ended


class Grammar(NamedTuple):
    """The two places where the grammar turns back on itself: a list holds commands, and a word holds expansions."""

    read_command: Callable[[Source, str], Command]
    read_expansion: Callable[[Source, Context], Part]


class Job:
    """What all the sources of one parse share."""

    __slots__ = ("_line_starts", "grammar", "max_depth", "pieces_left", "rereading_left", "text", "zsh")

    def __init__(self, text: str, max_depth: int, grammar: Grammar, *, zsh: bool = False) -> None:
        self.text = text
        self.zsh = zsh
        self.grammar = grammar
        self.max_depth = max_depth
        self.pieces_left = MAX_PIECES
        self.rereading_left = _REREADS * len(text) + _FREE_REREADING
        self._line_starts: list[int] = []

    def problem(self, message: str, position: int, *, limit: bool = False) -> SyntaxProblem:
        if not self._line_starts:
            self._line_starts = [0, *(newline.end() for newline in re.finditer("\n", self.text))]
        line = bisect_right(self._line_starts, position)
        column = position - self._line_starts[line - 1] + 1
        place = f"line {line}, column {column}"
        return SyntaxProblem(f"{message} at {place}" if limit else f"{place}: {message}", position, limit)


class Source:
    """A position in the user's text, or in an excerpt of it that bash reads on its own."""

    __slots__ = (
        "_origins",
        "_starts",
        "depth",
        "extglob",
        "heredocs",
        "in_substitution",
        "job",
        "last_blanks",
        "operator",
        "parent",
        "pos",
        "text",
        "zsh",
    )

    def __init__(self, text: str, job: Job, extglob: bool, parent: Source | None = None) -> None:
        self.text = text
        self.pos = 0
        self.job = job
        self.zsh = job.zsh
        self.extglob = extglob
        self.parent = parent
        self.depth: int = parent.depth if parent else 0
        self.in_substitution = False
        self.last_blanks = (0, 0)
        self.operator = (-1, 0, "")  # the last that was looked for: its start, its end and its text
        self.heredocs: list[Pending] = []  # their bodies start after the next newline
        self._starts: list[int] = []  # where each stretch of an excerpt starts here,
        self._origins: list[int] = []  # and where in the parent

    def excerpt(self, stretches: Iterable[tuple[int, int]]) -> Source:
        """The given stretches, joined. Positions in the result still lead back to the user's text."""
        child = Source("", self.job, self.extglob, self)
        texts = []
        length = 0
        for start, end in stretches:
            self.count()
            child._starts.append(length)
            child._origins.append(start)
            texts.append(self.text[start:end])
            length += end - start
        self.reread(length)
        child.text = "".join(texts)
        return child

    def locate(self, pos: int) -> int:
        """Where `pos` lies in the user's text."""
        source = self
        while source.parent is not None:
            stretch = bisect_right(source._starts, pos) - 1
            pos += source._origins[stretch] - source._starts[stretch]
            source = source.parent
        return pos

    def span(self, start: int, end: int) -> tuple[int, int]:
        if self.parent is None:
            return start, end
        first = self.locate(start)
        return first, self.locate(end - 1) + 1 if end > start else first

    def peek(self) -> str:
        """The next character, or "" at the end."""
        return self.text[self.pos : self.pos + 1]

    def error(self, message: str, pos: int | None = None) -> ParseError:
        return ParseError(self.job.problem(message, self.locate(self.pos if pos is None else pos)))

    def unclosed(self, opener: str, pos: int) -> ParseError:
        return self.error(f"{opener} is never closed", pos)

    def limit(self, what: str) -> LimitError:
        return LimitError(self.job.problem(f"passed the limit {what}", self.locate(self.pos), limit=True))

    def descend(self) -> None:
        """Enter a nested construct. The caller lowers `depth` again; after an error nobody reads on."""
        self.depth += 1
        if self.depth > self.job.max_depth:
            raise self.limit(f"of {self.job.max_depth} levels of nesting")

    def count(self) -> None:
        self.job.pieces_left -= 1
        if self.job.pieces_left < 0:
            raise self.limit(f"of {MAX_PIECES:,} commands, words and expansions")

    def reread(self, characters: int) -> None:
        self.job.rereading_left -= characters
        if self.job.rereading_left < 0:
            raise self.limit("on nesting that has to be read more than once")

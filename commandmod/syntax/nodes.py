"""The whole vocabulary of the syntax tree.

Positions are offsets, in characters, into the text given to the parser; `end` is exclusive.
Left out: comments, line continuations, and which separator (`;` or a newline) stood between two commands.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeAlias

from commandmod.model.tuples import NamedTuple

# Words


class Literal(NamedTuple):
    """Unquoted text: braces, tildes and patterns (extglob's too) in it are still to be expanded."""

    text: str


class Quoted(NamedTuple):
    """Text that stands for itself: `'a'`, `\\a`, a decoded `$'a'`, or plain text in double quotes or a heredoc."""

    text: str


class DoubleQuoted(NamedTuple):
    """`"…"` or `$"…"`. Its text is `Quoted`; `""` has no parts."""

    parts: tuple[Part, ...]


class Parameter(NamedTuple):
    """`$name`, or `${<prefix>name[index]<operator><operand>}`.

    Within double quotes or a heredoc, the operand of `-`, `=`, `?` and `+` holds no `Literal`;
    a pattern or replacement still does, because the outer quotes don't reach it.
    """

    name: str
    prefix: str = ""  # "#" for a length, "!" for indirection, keys or names
    index: Word | None = None  # type: ignore[assignment]  # hides tuple.index; `@` and `*` are a Literal
    operator: str = ""  # :- - := = :? ? :+ + # ## % %% / // /# /% ^ ^^ , ,, ~ ~~ : @, and * as in ${!name*}
    operand: Word | None = None  # the default, pattern, offset or `@` letter; None if nothing is written
    second: Word | None = None  # the replacement of `/`, or the length of `:`
    braced: bool = False
    # zsh has these too, "+" as a prefix, and the operators `:#` and `::=`
    flags: str = ""  # what stands in the parentheses of ${(U)name}, and the signs = ~ ^
    modifiers: tuple[str, ...] = ()  # each without its colon: h, t, gs/a/b/
    inner: Part | None = None  # in place of the name, as in ${${name}#a}


class BadSubstitution(NamedTuple):
    """A `${…}` that bash's parser accepts and that fails when it is expanded. In zsh, any that we can't read."""

    parts: tuple[Part, ...]


class CommandSubstitution(NamedTuple):
    """`$(…)` or backticks. Bash parses backticks and heredocs only when it runs them, so `body.error` may be set."""

    body: Script


class ProcessSubstitution(NamedTuple):
    direction: str  # "<" or ">", or "=" for zsh's temporary file
    body: Script


class Arithmetic(NamedTuple):
    """`$((…))` or `$[…]`. The expression is expanded as in double quotes, and only then parsed."""

    expression: Word


Part: TypeAlias = (
    Literal
    | Quoted
    | DoubleQuoted
    | Parameter
    | BadSubstitution
    | CommandSubstitution
    | ProcessSubstitution
    | Arithmetic
)


class Word(NamedTuple):
    parts: tuple[Part, ...]  # never two Literals in a row
    start: int
    end: int
    constant: str | None  # its one value, if it has no expansion and no unquoted * ? [ { ~ or extglob


class Element(NamedTuple):
    """One item of `name=(…)`: `value` or `[key]=value`."""

    key: Word | None
    value: Word


class Assignment(NamedTuple):
    name: str
    index: Word | None  # type: ignore[assignment]
    append: bool
    value: Word | None  # None for an array
    elements: tuple[Element, ...]
    start: int
    end: int


class Heredoc:
    """Mutable, because the body comes after the rest of the line that asks for it."""

    __slots__ = ("parts",)

    def __init__(self) -> None:
        # As inside double quotes, with the tabs of `<<-` removed. A quoted delimiter gives one Quoted.
        self.parts: tuple[Part, ...] = ()


class Redirect(NamedTuple):
    operator: str  # < > >> >| <> <& >& &> &>> << <<- <<<, and from zsh >>| &>| &>>|
    descriptor: int | str | None  # `2>` gives 2 and `{name}>` the name
    target: Word  # for a heredoc, its delimiter
    heredoc: Heredoc | None
    start: int
    end: int


# The inside of [[ ]]


class Test(NamedTuple):
    """`-f a`, `a == b`, or a bare word as `-n`. The right side of `=~` is one word, its brackets and bars Literal."""

    operator: str
    left: Word
    right: Word | None


class Logic(NamedTuple):
    operator: str  # && or ||, or ! with one operand
    operands: tuple[Condition, ...]


Condition: TypeAlias = Test | Logic

# Commands. A list or pipeline of one plain command is just that command.


class Simple(NamedTuple):
    assignments: tuple[Assignment, ...]
    words: tuple[Word | Assignment, ...]  # Assignments only after declare, typeset, local, export or readonly
    redirects: tuple[Redirect, ...]
    start: int
    end: int  # heredoc bodies lie outside


class Pipeline(NamedTuple):
    commands: tuple[Command, ...]  # `a |& b` is read as `a 2>&1 | b`; empty for a bare `time` or `!`
    negated: bool
    timed: bool
    start: int
    end: int


class AndOr(NamedTuple):
    first: Command
    rest: tuple[tuple[str, Command], ...]  # each with the && or || before it


class Sequence(NamedTuple):
    """Commands in turn, in this shell: a list, or `{ …; }`."""

    commands: tuple[Command, ...]


class Background(NamedTuple):
    command: Command


class Subshell(NamedTuple):
    body: Command


class If(NamedTuple):
    branches: tuple[tuple[Command, Command], ...]  # the condition and body of `if` and each `elif`
    otherwise: Command | None


class For(NamedTuple):
    name: str
    words: tuple[Word, ...] | None  # None without `in`
    body: Command
    select: bool
    start: int
    end: int
    more_names: tuple[str, ...] = ()  # zsh's `for a b in …` takes a word for each


class ArithmeticFor(NamedTuple):
    setup: Word
    condition: Word
    step: Word
    body: Command
    start: int
    end: int


class While(NamedTuple):
    condition: Command
    body: Command
    until: bool


class CaseArm(NamedTuple):
    patterns: tuple[Word, ...]
    body: Command  # an empty Sequence if there is none
    terminator: str  # ;; ;& or ;;&


class Case(NamedTuple):
    subject: Word
    arms: tuple[CaseArm, ...]
    start: int
    end: int


class Conditional(NamedTuple):
    """`[[ … ]]`"""

    condition: Condition
    start: int
    end: int


class ArithmeticCommand(NamedTuple):
    """`(( … ))`"""

    expression: Word
    start: int
    end: int


class Always(NamedTuple):
    """zsh's `{ … } always { … }`"""

    body: Command
    cleanup: Command


class Function(NamedTuple):
    name: str
    body: Command


class Coproc(NamedTuple):
    name: str
    command: Command


class Redirected(NamedTuple):
    """A compound command with redirections."""

    command: Command
    redirects: tuple[Redirect, ...]
    start: int
    end: int


Command: TypeAlias = (
    Simple
    | Pipeline
    | AndOr
    | Sequence
    | Background
    | Subshell
    | If
    | For
    | ArithmeticFor
    | While
    | Case
    | Conditional
    | ArithmeticCommand
    | Always
    | Function
    | Coproc
    | Redirected
)


class SyntaxProblem(NamedTuple):
    message: str  # names the line and column
    position: int
    limit: bool = False  # nesting passed its limit; the text may well be valid


class Script(NamedTuple):
    """What bash would run: with an `error`, the complete lines before it."""

    lines: tuple[Command, ...]  # one for each complete top-level line: a failed expansion drops the rest of its line
    error: SyntaxProblem | None


def descendants(root: tuple[object, ...]) -> Iterator[tuple[object, ...]]:
    """The node, then all the nodes and tuples of nodes below it, in the order they are written."""
    waiting: list[object] = [root]
    while waiting:
        node = waiting.pop()
        if isinstance(node, Heredoc):
            node = node.parts
        if isinstance(node, tuple):
            yield node
            waiting.extend(reversed(node))

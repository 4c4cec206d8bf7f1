"""What one shell process knows: a subshell gets a copy, and its changes end with it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TypeAlias, TypeVar

from commandmod.model import limits, values
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Outcome, Value
from commandmod.shell import directory, streams, variables
from commandmod.shell.directory import Directory
from commandmod.shell.streams import Edge, Stream
from commandmod.shell.variables import Held, Variable
from commandmod.syntax.nodes import Command

T = TypeVar("T")


class Source(NamedTuple):
    """Where the code being walked comes from."""

    span: tuple[int, int] | None = None  # of the command that ran it; None for the line itself
    file: Value | None = None  # the script, as it was named
    physical: str | None = None  # its path, unless the line wrote it
    machine: str | None = None  # the host or container, unless it runs here
    pasted: bool = False  # names that were listed may have been pasted into its text
    vetted: bool = False  # whether or not it is committed, as for a recipe


Traps: TypeAlias = Mapping[str, tuple[tuple[Value, Source] | None, ...]]  # for each event, its possible handlers


class Definition(NamedTuple):
    body: Command
    source: Source


class Scope:
    """Only the three dictionaries that change often are copied; the other fields are replaced, never changed."""

    __slots__ = (
        "arguments",
        "descriptors",
        "directories",
        "frames",
        "functions",
        "inherits",
        "last_word",
        "name",
        "options",
        "outer",
        "stack",
        "traps",
        "variables",
    )

    def __init__(self, start: Directory, outer: Mapping[str, str | None]) -> None:
        self.variables: dict[str, Variable] = {}  # those that the line has set or unset
        self.outer = outer  # the believed part of the outer environment
        self.inherits = True  # False after `env -i`
        self.frames: tuple[Mapping[str, Variable | None], ...] = ()  # per running function, what its locals hide
        self.arguments: tuple[Value, ...] = (values.UNKNOWN_WORDS,)
        self.name: Value = values.UNKNOWN  # $0
        self.last_word: Value = values.UNKNOWN  # $_
        self.functions: Mapping[str, tuple[Definition | None, ...]] = {}  # None: it may not be defined
        self.directories: tuple[Directory, ...] = (start,)  # it is in one of these
        self.stack: tuple[Directory, ...] | None = ()  # of pushd; None once lost
        self.options: Mapping[str, Outcome] = {}  # of `set -o` and `shopt`; absent is off
        self.traps: Traps = {}
        self.descriptors: dict[int, Stream] = {}

    def copy(self) -> Scope:
        other = Scope.__new__(Scope)
        other.variables, other.descriptors = self.variables.copy(), self.descriptors.copy()
        other.outer, other.inherits, other.frames = self.outer, self.inherits, self.frames
        other.arguments, other.name, other.functions = self.arguments, self.name, self.functions
        other.directories, other.stack, other.options, other.traps = (
            self.directories,
            self.stack,
            self.options,
            self.traps,
        )
        other.last_word = self.last_word
        return other

    @property
    def directory(self) -> Directory:
        return self.directories[0] if len(self.directories) == 1 else directory.LOST

    def option(self, name: str) -> Outcome:
        return self.options.get(name, False)

    def variable(self, name: str) -> Variable:
        if found := self.variables.get(name):
            return found
        if name == "IFS":  # bash never takes it from the environment
            return Variable((" \t\n",))
        if not self.inherits:
            return variables.UNSET
        return Variable((self.outer[name],)) if name in self.outer else variables.OUTER

    def set(self, name: str, held: Held) -> None:
        attributes = found.attributes if (found := self.variables.get(name)) else ""
        if self.options.get("allexport") and "x" not in attributes:
            attributes += "x"
        self.variables[name] = Variable((held,), attributes)

    def exported(self) -> dict[str, Value]:
        """What the line has put into the environment of the programs that it starts."""
        return {
            name: held
            for name, variable in self.variables.items()
            if "x" in variable.attributes and isinstance(held := variable.held, str | values.Partial)
        }

    def join(self, other: Scope) -> None:
        if self.variables != other.variables:
            names = {**self.variables, **other.variables}
            self.variables = {name: variables.either(self.variable(name), other.variable(name)) for name in names}
        if self.directories != other.directories:
            both = tuple(dict.fromkeys(self.directories + other.directories))
            self.directories = both if len(both) <= 2 * limits.ALTERNATIVES else (cover_directories(both),)
        if self.arguments != other.arguments:
            self.arguments = tuple(dict.fromkeys(map(values.repeated, self.arguments + other.arguments)))
        if self.last_word != other.last_word:
            self.last_word = values.UNKNOWN
        if self.stack != other.stack:
            self.stack = None
        if self.options != other.options:
            names_set = {**self.options, **other.options}
            self.options = {name: values.agreed((self.option(name), other.option(name))) for name in names_set}
        if self.descriptors != other.descriptors:
            for number in {**self.descriptors, **other.descriptors}:
                mine, theirs = (scope.descriptors.get(number, Edge.OUTSIDE) for scope in (self, other))
                self.descriptors[number] = streams.either(mine, theirs)
        if self.frames != other.frames:
            self.frames = tuple({**theirs, **mine} for mine, theirs in zip(self.frames, other.frames, strict=True))
        self.functions = _join_options(self.functions, other.functions)
        self.traps = _join_options(self.traps, other.traps)


def export_marker(function: str) -> str:
    """The variable, named as bash names it, whose presence says that a function is exported."""
    return f"BASH_FUNC_{function}%%"


def cover_directories(options: tuple[Directory, ...]) -> Directory:
    logical = values.generalize(option.logical for option in options)
    return options[0]._replace(logical=logical, physical=values.generalize(option.physical for option in options))


def _join_options(
    first: Mapping[str, tuple[T | None, ...]], second: Mapping[str, tuple[T | None, ...]]
) -> Mapping[str, tuple[T | None, ...]]:
    if first is second:
        return first
    joined = {}
    for name in {**first, **second}:
        mine, theirs = first.get(name, (None,)), second.get(name, (None,))
        joined[name] = mine + tuple(option for option in theirs if option not in mine)
    return joined

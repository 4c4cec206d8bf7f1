"""Describes a run of a program as an `Invocation`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from types import MappingProxyType

from commandmod.model import content, values
from commandmod.model.causes import Circumstances
from commandmod.model.event import Invocation, Span
from commandmod.model.values import Value
from commandmod.programs.declaration import Program
from commandmod.programs.scanner import Arguments, scan_subcommand
from commandmod.shell.branches import remembered_branches
from commandmod.shell.frame import Frame
from commandmod.shell.state import State
from commandmod.shell.streams import Pipe
from commandmod.shell.variables import Array, Variable

Flags = dict[str, tuple[str | None, ...]]


def describe(
    frame: Frame, name: str | None, words: Sequence[Value], flags: Flags, state: State, span: Span
) -> Invocation:
    argv: list[str] = []
    gaps: list[int] = []
    for word in words:
        if (text := word if isinstance(word, str) else word.written) is None:
            gaps.append(len(argv))
        else:
            argv.append(text)
    scope, source = state.scope, frame.source
    env = {key: _spelling(value) for key, value in scope.exported().items()} if scope.variables else {}
    stdin = data = None
    if isinstance(stream := state.stream(0), Pipe):
        data, frame.run.feeder = state.unread(stream), stream.writer
        stdin = stream.text if stream is frame.pending.heredoc and not (stream.text and data is content.EMPTY) else None
    cwd = scope.directory.current(state.world).shown(state.world)
    return Invocation(
        name,
        tuple(argv),
        tuple(gaps),
        MappingProxyType(flags),
        cwd,
        MappingProxyType(env),
        stdin,
        span,
        not frame.unreached,
        tuple(words),
        source.machine if source.file is None else values.show(source.file),
        source.machine,
        data,
        frame.run,
    )


def circumstances(state: State) -> Circumstances:
    scope, world = state.scope, state.world
    if world.blind:
        return Circumstances((values.UNKNOWN,), lambda name, outer: (values.UNKNOWN,))
    directories = tuple([each.current(world).physical for each in scope.directories])
    values_of = partial(_values_of, scope.variables.copy(), scope.inherits)
    return Circumstances(directories, values_of, remembered_branches(state) if state.memory else {})


def _values_of(variables: Mapping[str, Variable], inherits: bool, name: str, outer: Value | None) -> list[Value | None]:
    """A variable that came from the environment stays exported when the line assigns to it."""
    outer = outer if inherits else None
    variable = variables.get(name)
    if variable is None or not ("x" in variable.attributes or outer is not None):
        return [outer]
    return [None if isinstance(held, Array) else held for held in variable.options]


def declared_flags(program: Program, arguments: Arguments) -> Flags:
    """The options as they are spelled, also those of its subcommands."""
    if not arguments.given and not program.subcommands:
        return {}
    found: dict[str, list[str | None]] = {}
    while True:
        for option in arguments.given:
            found.setdefault(option.spelling, []).append("" if option.value is None else _spelling(option.value))
        if not program.subcommands or not arguments.operands:
            break
        subcommand = program.subcommand(arguments.operands[0])
        if subcommand is None:
            _gather(arguments.operands[1:], found)
            break
        program, arguments = subcommand, scan_subcommand(subcommand, arguments)
    return {name: tuple(given) for name, given in found.items() if name != "…"}


def plain_flags(words: Sequence[Value]) -> Flags:
    """Without a declaration, only `--name=value` tells a value from an operand."""
    found: dict[str, list[str | None]] = {}
    _gather(words, found)
    return {name: tuple(given) for name, given in found.items()}


def _gather(words: Sequence[Value], found: dict[str, list[str | None]]) -> None:
    for word in words:
        if word == "--":
            return
        start = word if isinstance(word, str) else word.prefix
        name, equals, _ = start.lstrip("-").partition("=") if start[:1] == "-" else ("", "", "")
        if name and (equals or isinstance(word, str)):
            text = _spelling(word)
            found.setdefault(name, []).append(text and text.partition("=")[2])


def _spelling(word: Value) -> str | None:
    return word if isinstance(word, str) else word.written

"""A shell that stays open between lines, so that each starts where the one before it left off."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from commandmod.model import values
from commandmod.model.causes import Trace
from commandmod.model.event import Omission, Span, UnknownKind
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Value
from commandmod.shell import directory
from commandmod.shell.directory import Directory
from commandmod.shell.scope import Scope
from commandmod.shell.state import EXIT, State
from commandmod.shell.variables import Array, Held
from commandmod.walk.base import Walk
from commandmod.world.protocols import World


class Leftovers(NamedTuple):
    """What a line leaves in its shell. It holds nothing of that line's tree, and is never changed."""

    scope: Scope
    fresh: Scope | None = None  # the shell as it was when it started
    aliases: Mapping[str, object] = {}
    origins: Mapping[tuple[str, Value | None], Trace] = {}  # of the variables' values
    doubt: str = ""  # why the shell may hold more than this

    def at(self, directories: Sequence[Directory]) -> Leftovers:
        scope = self.scope.copy()
        scope.directories = tuple(directories)
        return self._replace(scope=scope)


class KeptShell:
    """Both ends of one line's walk. `before` is None for a shell that has just started.

    `afterwards`: the line has run already, so the tree is not the one that it met.
    """

    def __init__(self, before: Leftovers | None, *, afterwards: bool = False) -> None:
        self.before, self._afterwards = before, afterwards
        # This stands if the walk never reaches the end of the line.
        self.after = Leftovers(
            Scope(directory.LOST, {}),
            before.fresh if before else None,
            doubt="an earlier line was not followed to its end",
        )

    def again(self) -> KeptShell:
        """For another walk of the same line, which leaves this one's `after` alone."""
        return KeptShell(self.before)

    def resume(self, walk: Walk, state: State) -> None:
        self._fresh = (self.before and self.before.fresh) or state.scope.copy()
        if self.before:
            whole = (0, walk.line_length)
            state.scope, state.memory, state.status = _respanned(self.before.scope, whole), self.before.aliases, None
            walk.assigned.update(self.before.origins)
            if self.before.doubt:
                walk.omit(Omission(self.before.doubt, whole))
        if self._afterwards:
            state.world.disturb()
        self._traps = state.scope.traps

    def keep(self, walk: Walk, states: Sequence[State]) -> None:
        """A shell that exits is taken to be started anew."""
        first, *others = (self._fresh.copy() if each.jump is EXIT else _detached(each) for each in states)
        for other in others:
            first.join(other)
        doubt = self.before.doubt if self.before else ""
        if first.descriptors:
            first.descriptors, doubt = {}, "an earlier line left a redirection in force"
        aliases = {key: True for each in states for key in each.memory if key.startswith("alias ")}
        if aliases:
            doubt = "an earlier line set an alias"
        if walk.findings.has_unknown(UnknownKind.PROGRAM):
            doubt = "an earlier line ran code that is not known"
        origins = {key: Trace(trace.origin) for key, trace in walk.assigned.items() if _holds(first, *key)}
        self.after = Leftovers(first, self._fresh, aliases, origins, doubt)
        for each in states:  # the traps of earlier lines don't run until the shell ends
            if each.jump is not EXIT:
                traps = each.scope.traps
                each.scope.traps = {name: it for name, it in traps.items() if it != self._traps.get(name)}

    def forget_names(self, made_up: Sequence[str]) -> None:
        """For those that stood in for `mktemp`'s random ones."""
        scope = self.after.scope
        for name in made_up:
            scope.variables = {
                key: variable._replace(options=tuple(_held_without(name, held) for held in variable.options))
                for key, variable in scope.variables.items()
            }
            scope.directories = tuple(_directory_without(name, each) for each in scope.directories)
            scope.stack = scope.stack and tuple(_directory_without(name, each) for each in scope.stack)
            scope.arguments = tuple(_without(name, each) for each in scope.arguments)


def _detached(state: State) -> Scope:
    scope = state.scope.copy()
    scope.directories, scope.last_word = _settled(scope.directories, state.world), values.UNKNOWN
    scope.stack = scope.stack and _settled(scope.stack, state.world)
    return scope


def _settled(directories: Sequence[Directory], world: World) -> tuple[Directory, ...]:
    return tuple(each.current(world)._replace(renames_seen=0, absolute=False) for each in directories)


def _holds(scope: Scope, name: str, value: Value | None) -> bool:
    return name in scope.variables and (value is None or value in scope.variables[name].options)


def _respanned(scope: Scope, span: Span) -> Scope:
    """The code of earlier lines has no place in this one, so what it does is put down to the whole line."""
    scope = scope.copy()
    scope.functions = {
        name: tuple(each and each._replace(source=each.source._replace(span=span)) for each in definitions)
        for name, definitions in scope.functions.items()
    }
    scope.traps = {
        name: tuple(each and (each[0], each[1]._replace(span=span)) for each in handlers)
        for name, handlers in scope.traps.items()
    }
    return scope


def _directory_without(name: str, place: Directory) -> Directory:
    return place._replace(logical=_without(name, place.logical), physical=_without(name, place.physical))


def _held_without(name: str, held: Held) -> Held:
    if isinstance(held, Array):
        return held._replace(items={key: _without(name, item) for key, item in held.items.items()})
    return None if held is None else _without(name, held)


def _without(name: str, value: Value) -> Value:
    if not isinstance(value, str):
        return values.UNKNOWN if name in values.show(value) else value
    first, *rest = value.split(name)
    return values.concat(first, *(part for text in rest for part in (values.Hole.NAME, text)))

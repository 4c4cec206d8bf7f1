"""What the steps of one walk share, and what they may ask of the walker."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Protocol

from commandmod.languages.effort import Effort
from commandmod.model.actions import Action
from commandmod.model.causes import Cause, Run, Trace
from commandmod.model.content import Content
from commandmod.model.event import Invocation, Omission, Span, UnknownKind, UnknownTarget
from commandmod.model.flows import Flows
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Outcome, Value
from commandmod.shell.frame import Frame
from commandmod.shell.scope import Source
from commandmod.shell.state import State
from commandmod.syntax.nodes import Script


class Mount(NamedTuple):
    """A folder of this machine, or a volume, as a container gets it."""

    source: Value
    inside: str
    writable: bool
    is_volume: bool


class Machine(NamedTuple):
    """Another host or a container, and what a command starts with there."""

    name: Value
    stdin: Content
    cwd: Value
    env: Mapping[str, Value]
    contained: bool = False  # a container, which can't reach the processes and devices around it
    new: bool = False  # made for this command, so only what it mounts is worth anything
    mounts: Sequence[Mount] = ()


class Context(Protocol):
    strict: bool
    flows: Flows
    steps: int  # commands walked so far
    recipe_effort: Effort
    assigned: dict[tuple[str, Value | None], Trace]  # where each variable's values came from; None for an array's

    @property
    def frame(self) -> Frame: ...

    def entering(self, **changes: object) -> AbstractContextManager[None]:
        """Walk the block in a frame that differs in these fields."""

    def act(self, action: Action) -> None: ...

    def omit(self, omission: Omission) -> None: ...

    def producers(self, runs: Iterable[Run]) -> list[Invocation]:
        """The programs, of those walked so far, whose output these runs give or take."""

    def unknown(
        self,
        kind: UnknownKind,
        reason: str,
        span: Span,
        state: State,
        *,
        target: UnknownTarget | None = None,
        invocation: Invocation | None = None,
        cause: Cause | None = None,
        hook: str = "",
    ) -> None: ...

    def declares(self, name: str) -> bool:
        """Whether the user has declared a program of this name."""

    def spend(self, characters: int) -> None:
        """Count expanded text against its limit."""

    def may_exit(self, state: State) -> None:
        """The expansion under way may fail, which would end the shell."""

    def substitute(self, script: Script, state: State) -> Value:
        """Run `$(…)` and give its output."""

    def connect(self, script: Script, direction: str, state: State) -> str:
        """Start `<(…)` or `>(…)` and give its path."""

    def execute(self, words: Sequence[Value], state: State, span: Span, *, builtins: bool) -> list[State]:
        """Run a program, never a function."""

    def mention(self, words: Sequence[Value], state: State, span: Span) -> None:
        """List a command that is written but not run, as on a branch that is not taken."""

    def evaluate(self, code: Value, state: State, source: Source, *, sourced: bool = False) -> list[State]:
        """Run text in this shell, as `eval` and `source` do."""

    def run_shell(
        self, code: Value, state: State, source: Source, arguments: Sequence[Value], options: Mapping[str, Outcome]
    ) -> None:
        """Run text in a new shell, whose `$0` is the first of the arguments."""

    def run_elsewhere(self, machine: Machine, command: Value | list[Value], state: State, span: Span) -> bool:
        """Run shell code, or a list of words, on another machine. Gives whether it is known only to read."""

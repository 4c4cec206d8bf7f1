"""What the functions of the walk share: where it stands, its budgets and its findings."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterable
from typing import Any

from attrs import evolve

from commandmod.languages.effort import Effort
from commandmod.model import limits
from commandmod.model.actions import Action, ActionKind
from commandmod.model.causes import Cause, Run, producing
from commandmod.model.event import Failing, Invocation, Omission, Span, Unknown, UnknownKind, UnknownTarget
from commandmod.model.platform import Shell
from commandmod.model.tuples import NamedTuple
from commandmod.programs.declaration import Program
from commandmod.shell.context import Context
from commandmod.shell.frame import Frame, Pending
from commandmod.shell.scope import Scope, Source
from commandmod.shell.state import ABORT, EXIT, State
from commandmod.syntax.nodes import Command
from commandmod.walk.elsewhere import RemoteWorld
from commandmod.walk.findings import Findings

_HARMLESS_ACCESSES = frozenset({"read", "metadata"})


class Skipped(NamedTuple):
    """Code that the line has passed by. Unless it is reached later, its commands are listed at the end."""

    node: Command
    scope: Scope
    source: Source
    run: Run
    shell: Shell


class _Entered:
    __slots__ = ("_frame", "_frames")

    def __init__(self, frames: list[Frame], frame: Frame) -> None:
        self._frames, self._frame = frames, frame

    def __enter__(self) -> None:
        self._frames.append(self._frame)

    def __exit__(self, *_: object) -> None:
        self._frames.pop()


class Walk(Context):
    def __init__(
        self, programs: tuple[Program, ...], tick: Callable[[], None], *, strict: bool, line_length: int
    ) -> None:
        self.tick = tick
        self.programs = {name: program for program in programs for name in program.name.split()}
        self.strict = strict
        self.line_length = line_length
        self.failing: Failing | None = None
        self.findings = Findings()
        self.flows = self.findings.flows
        self.assigned = {}
        self.reached: dict[int, Command] = {}  # by id; holding the nodes keeps their ids unique
        self.skipped: dict[int, Skipped] = {}
        self.steps = self.characters = 0
        self.recipe_effort = Effort(tick)
        self._frames = [Frame(self.findings.root, Pending())]

    @property
    def frame(self) -> Frame:
        return self._frames[-1]

    def entering(self, **changes: Any) -> _Entered:
        return _Entered(self._frames, self._frames[-1]._replace(**changes))

    def descending(self, **changes: Any) -> _Entered:
        """`entering` a function, a script or a program."""
        depth = self._frames[-1].depth + 1
        if depth > limits.NESTING:
            raise limits.LimitExceeded("functions, scripts and wrappers that run each other", limits.NESTING)
        return self.entering(depth=depth, **changes)

    @abstractmethod
    def run(self, node: Command, state: State) -> list[State]:
        """The states in which the node may end: at least one."""

    def test(self, node: Command, state: State) -> list[State]:
        """Run a condition."""
        with self.entering(tested=True, in_condition=True):
            return self.run(node, state)

    def skip(self, node: Command, state: State) -> Skipped | None:
        frame = self.frame
        frame.run.idles |= frame.source.file is not None  # what a script skips is not listed
        if frame.source.file is not None or id(node) in self.reached or id(node) in self.skipped:
            return None
        skipped = self.skipped[id(node)] = Skipped(node, state.scope.copy(), frame.source, frame.run.add(), frame.shell)
        return skipped

    def may_exit(self, state: State) -> None:
        failed = state.fork()
        failed.jump = ABORT if self.frame.shell == "zsh" else EXIT
        self.frame.pending.exits += failed.end(False)

    def span(self, start: int, end: int) -> Span:
        return self.frame.source.span or (start, end)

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
    ) -> None:
        frame = self.frame
        cause = cause or Cause(frame.run)
        if frame.unreached:
            return
        if frame.source.machine is not None:  # whatever it does there, it does nothing to our files
            if target and isinstance(state.world, RemoteWorld):
                state.world.unknown_file(target, span, cause)
            self.omit(Omission(f"on {frame.source.machine}: {reason}", span, cause))
            return
        if target is None or not target.accesses <= _HARMLESS_ACCESSES:
            state.world.disturb()
        found = Unknown(kind, reason, span, target, invocation, cause, hook)
        if kind is not UnknownKind.OPAQUE and self.in_vetted_script(state):
            place = f"{frame.source.physical}: " if frame.source.physical else ""
            found = evolve(found, kind=UnknownKind.OPAQUE, reason=place + reason, target=None, softened=found)
        self.findings.add_unknown(found)

    def act(self, action: Action) -> None:
        if self.frame.contained and action.kind in (ActionKind.PROCESS, ActionKind.SYSTEM):
            action = evolve(action, loss="")  # starting the container again puts that right
        if not self.frame.unreached:
            self.findings.actions.setdefault((action, action.cause.run.starter), action)

    def omit(self, omission: Omission) -> None:
        if not self.frame.unreached:
            self.findings.omissions.setdefault(omission)

    def leave_out(self, reason: str, span: Span) -> None:
        if not self.frame.unreached:
            self.findings.left_out.setdefault(Omission(reason, span))

    def producers(self, runs: Iterable[Run]) -> list[Invocation]:
        return [self.findings.invocation_of(run) for run in producing(runs)]

    def declares(self, name: str) -> bool:
        return name in self.programs

    def in_vetted_script(self, state: State) -> bool:
        source = self.frame.source
        return source.vetted or (source.physical is not None and state.world.vetted(source.physical))

    # Budgets

    def step(self, state: State) -> None:
        self.steps += 1
        if self.steps > limits.STEPS:
            raise limits.LimitExceeded("commands walked", limits.STEPS)
        if self.steps > self.frame.script_ends_by and self.in_vetted_script(state):
            if self.frame.run.in_recipe:
                raise limits.LimitExceeded("commands walked in a recipe", limits.RECIPE_STEPS)
            raise limits.LimitExceeded("commands walked in a script", limits.SCRIPT_STEPS)
        scope = state.scope  # each step may copy or compare all of these
        self.spend(len(scope.variables) + len(scope.functions) + 8 * (len(scope.descriptors) + len(state.pipes)))

    @property
    def out_of_budget(self) -> bool:
        """Half the steps are spent, so loops are no longer unrolled."""
        return self.steps > limits.STEPS // 2

    def spend(self, characters: int) -> None:
        self.characters += characters
        if self.characters > limits.EXPANDED_CHARACTERS:
            raise limits.LimitExceeded("characters expanded", limits.EXPANDED_CHARACTERS)
        self.tick()

"""What the functions of the walk share: where it stands, its budgets and its findings."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable

from commandmod.model import limits
from commandmod.model.event import Invocation, Span, Unknown, UnknownKind, UnknownTarget
from commandmod.model.tuples import NamedTuple
from commandmod.programs.declaration import Program
from commandmod.shell.context import Context
from commandmod.shell.scope import Scope, Source
from commandmod.shell.state import EXIT, State
from commandmod.shell.streams import Stream
from commandmod.syntax.nodes import Command
from commandmod.walk.findings import Findings, Place

_HARMLESS_ACCESSES = frozenset({"read", "metadata"})


class Skipped(NamedTuple):
    """Code that the line has passed by. Unless it is reached later, its commands are listed at the end."""

    node: Command
    scope: Scope
    source: Source
    place: Place


class Walk(Context):
    def __init__(
        self, programs: tuple[Program, ...], tick: Callable[[], None], *, strict: bool, line_length: int
    ) -> None:
        self.tick = tick
        self.programs = {name: program for program in programs for name in program.name.split()}
        self.strict = strict
        self.line_length = line_length
        self.findings = Findings()

        self.source = Source()
        self.tested = self.doubtful = self.unordered = self.returnable = self.permanent = False
        self.piped = range(0)
        self.loops = 0
        self.guarded = False  # in a condition, where `set -e` does not apply
        self.repeating = False  # the same run of this code may be walked again
        self.divided = False  # walking one of several directories or values that a command may meet
        self.unreached = False  # only listing the commands of code that will not run
        self.substituted = False  # the command being expanded has run a substitution
        self.spelled: frozenset[object] = frozenset()  # the words that the command spells out
        self.own_input: Stream | None = None  # its heredoc or here-string
        self.cleanups: list[Callable[[State], None]] = []  # for when the command that is being walked has ended
        self.exits: list[State] = []  # the ways on which one of its expansions has failed

        self.reached: dict[int, Command] = {}  # by id; holding the nodes keeps their ids unique
        self.skipped: dict[int, Skipped] = {}
        self.steps = self.characters = self.depth = 0
        self.script_ends_by = limits.STEPS

    @abstractmethod
    def run(self, node: Command, state: State) -> list[State]:
        """The states in which the node may end: at least one."""

    def test(self, node: Command, state: State) -> list[State]:
        """Run a condition."""
        outer = self.tested, self.guarded
        self.tested = self.guarded = True
        states = self.run(node, state)
        self.tested, self.guarded = outer
        return states

    def skip(self, node: Command, state: State) -> Skipped | None:
        if self.source.file is not None or id(node) in self.reached or id(node) in self.skipped:
            return None
        skipped = self.skipped[id(node)] = Skipped(node, state.scope.copy(), self.source, self.findings.reserve())
        return skipped

    def may_exit(self, state: State) -> None:
        failed = state.fork()
        failed.jump = EXIT
        self.exits += failed.end(False)

    def span(self, start: int, end: int) -> Span:
        return self.source.span or (start, end)

    def unknown(
        self,
        kind: UnknownKind,
        reason: str,
        span: Span,
        state: State,
        *,
        target: UnknownTarget | None = None,
        invocation: Invocation | None = None,
    ) -> None:
        if self.unreached:
            return
        if target is None or not target.accesses <= _HARMLESS_ACCESSES:
            state.world.disturb()
        if kind is not UnknownKind.OPAQUE and self.in_vetted_script(state):
            kind, reason, target = UnknownKind.OPAQUE, f"{self.source.physical}: {reason}", None
        self.findings.add_unknown(Unknown(kind, reason, span, target, invocation))

    def declares(self, name: str) -> bool:
        return name in self.programs

    def in_vetted_script(self, state: State) -> bool:
        return self.source.physical is not None and state.world.vetted(self.source.physical)

    # Budgets

    def step(self, state: State) -> None:
        self.steps += 1
        if self.steps > limits.STEPS:
            raise limits.LimitExceeded("commands walked", limits.STEPS)
        if self.steps > self.script_ends_by and self.in_vetted_script(state):
            raise limits.LimitExceeded("commands walked in a script", limits.SCRIPT_STEPS)
        scope = state.scope  # each step may copy or compare all of these
        self.spend(len(scope.variables) + len(scope.functions) + 8 * (len(scope.descriptors) + len(state.pipes)))

    @property
    def weary(self) -> bool:
        """Half the steps are spent, so loops are no longer unrolled."""
        return self.steps > limits.STEPS // 2

    def spend(self, characters: int) -> None:
        self.characters += characters
        if self.characters > limits.EXPANDED_CHARACTERS:
            raise limits.LimitExceeded("characters expanded", limits.EXPANDED_CHARACTERS)
        self.tick()

    def descend(self) -> None:
        self.depth += 1
        if self.depth > limits.NESTING:
            raise limits.LimitExceeded("functions, scripts and wrappers that run each other", limits.NESTING)

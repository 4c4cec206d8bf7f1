"""One run of a declared program: all that its `run` function sees and can do.

Silence is safe. Output that `run` doesn't give is unknown, and so is any that it gives despite an undeclared option.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING

from commandmod.model import content, values
from commandmod.model.actions import Action, ActionKind, Does
from commandmod.model.causes import LITERAL, Cause, Follow, Look, Origin, Trace
from commandmod.model.content import Content
from commandmod.model.event import Invocation, Omission, Span, UnknownKind
from commandmod.model.flows import Spot
from commandmod.model.platform import Shell
from commandmod.model.values import Outcome, Value
from commandmod.programs.makers import plain_name
from commandmod.programs.scanner import Arguments
from commandmod.shell.access import Access
from commandmod.shell.context import Context, Machine
from commandmod.shell.scope import Source
from commandmod.shell.state import State, merge
from commandmod.shell.streams import Edge, Pipe
from commandmod.shell.variables import UNSET, Array, Variable
from commandmod.world.protocols import Kind

if TYPE_CHECKING:
    from commandmod.programs.declaration import Program


class Call(Access):
    """See `Access` for what it can do to files."""

    __slots__ = (
        "after_success",
        "bsd",
        "complained",
        "invocation",
        "name",
        "operands",
        "options",
        "printed",
        "program",
        "ways",
        "words",
    )

    program: Program  # the declaration being followed: a subcommand's, once that is reached
    words: Sequence[Value]  # those after its name
    options: Arguments
    operands: list[Value]

    def __init__(self, context: Context, state: State, span: Span, invocation: Invocation) -> None:
        super().__init__(context, state, span)
        self.invocation = invocation
        self.name = plain_name(invocation.bin or "")
        self.bsd = False  # the declaration being followed is a program's `bsd` variant
        self.printed = False  # standard output is accounted for
        self.complained = False  # it may write to standard error even if it succeeds
        # Set by a builtin that steers the line itself. It has then accounted for its status and all its output.
        self.ways: list[State] | None = None
        self.after_success: tuple[Callable[[], None], ...] = ()

    @property
    def tested(self) -> bool:
        """Whether the line depends on how this ends. If not, an outcome that takes work may be left as None."""
        return self.context.frame.tested

    @property
    def zsh(self) -> bool:
        """For a builtin: whether it is zsh's."""
        return self.context.frame.shell == "zsh"

    def variable(self, name: str) -> Value | None:
        """A variable of its environment that the line sets, or that is believed. None if there is none such."""
        scope = self.state.scope
        variable = scope.variable(name)
        held = variable.held if "x" in variable.attributes or name in scope.outer else None
        return None if isinstance(held, Array) else held

    def recall(self, key: str) -> object:
        """What an earlier program left with `remember`: None if nothing, `FORGOTTEN` if that is not certain."""
        return self.state.memory.get(key)

    def remember(self, key: str, value: object) -> None:
        """Leave a value, which must never change, for later programs on this way of the line."""
        self.state.memory = {**self.state.memory, key: value}

    def maybe(self) -> AbstractContextManager[None]:
        """What is done in the block may or may not happen. For one effect, `optional=True` is cheaper."""
        return self.state.maybe()

    def on_success(self, step: Callable[[], None]) -> None:
        """Take the step as this call ends, only on the way of the line where it has succeeded."""
        self.after_success += (step,)

    # Streams

    def stdin(self, *, partly: bool = False) -> Content:
        """Its standard input. If it reads that only `partly`, what is left for the next program is unknown."""
        return self.state.take(self.state.stream(0), content.UNKNOWN_CONTENT if partly else content.EMPTY)

    @property
    def has_stdin(self) -> bool:
        """Whether the line gives it a pipe, file or heredoc as input."""
        return not isinstance(self.state.stream(0), Edge)

    def input(self, path: Value) -> tuple[Outcome, Content]:
        """Read an operand, where `-` is standard input: whether that works, and what it gives."""
        if path == "-":
            readable = stream.readable if isinstance(stream := self.state.stream(0), Pipe) else True
            return readable, content.EMPTY if readable is False else self.stdin()
        info = self.stat(path)
        data = self.read(path)
        if info.sure and info.kind in (Kind.ABSENT, Kind.DIRECTORY):
            return False, content.EMPTY
        return True if info.sure else None, data

    def inputs(self, paths: Sequence[Value]) -> tuple[Outcome, list[Content]]:
        """Read the operands, or standard input if there are none."""
        results = [self.input(path) for path in paths or ["-"]]
        return values.all_succeed(outcome for outcome, _ in results), [data for _, data in results]

    @property
    def output_used(self) -> bool:
        """Whether its output goes anywhere that we follow."""
        return not isinstance(self.state.stream(1), Edge)

    def out(self, data: Content | Value | bytes | None) -> None:
        """Write to standard output. `out("")` says that it prints nothing, and None that we don't know what."""
        self.printed = True
        stream = self.state.stream(1)
        if not isinstance(stream, Edge):
            unsure = self.context.frame.doubtful or self.options.undeclared
            self.state.write(stream, content.UNKNOWN_CONTENT if unsure else content.of(data))

    def complain(self) -> None:
        """It may write to standard error, even if it succeeds."""
        self.complained = True

    def finish(self, status: int | None) -> Outcome:
        """End a builtin with just this status, and no output but what it has given."""
        self.state.status, self.ways = status, [self.state]
        return self.state.outcome

    def act(
        self,
        kind: ActionKind,
        does: Does,
        target: Value,
        *,
        optional: bool = False,
        loss: str = "",
        words: Sequence[Value] = (),
        kept_in: tuple[str, ...] = (),
    ) -> None:
        """Report an effect that is not on a local file. `loss` names what is then gone or given away for good."""
        certain = self.state.certain and not (optional or self.unsure or self.guessing or self.context.frame.doubtful)
        cause = Cause(self.own_run)
        self.context.act(Action(kind, does, target, certain, self.span, loss, cause, False, tuple(words), kept_in))

    def look_at(self, paths: Sequence[Value], follow: Follow = "starts") -> None:
        """It shows the names, sizes or modes of these, or of what is below them."""
        self.own_run.looks += tuple(Look(values.below(self.cwd.physical, path), follow) for path in paths)

    @contextmanager
    def capturing(self) -> Iterator[list[Content]]:
        """Keep back what the programs that it runs in the block print. The list then holds that."""
        state, outer, pipe, printed = self.state, self.state.scope, Pipe(), list[Content]()
        state.scope = outer.copy()
        state.scope.descriptors[1] = pipe
        self.context.flows.add([pipe], Spot("output", self.own_run))
        try:
            yield printed
        finally:
            state.scope = outer
            printed.append(state.pipes.pop(pipe, content.EMPTY))

    # Doubt

    def incomplete(self, reason: str) -> None:
        """It does more than we report, though to no file here."""
        self.context.omit(Omission(reason, self.span, Cause(self.own_run)))

    def opaque(self, reason: str | None = None) -> Outcome:
        """It does things that we don't model. Report known effects first: after this, none is certain."""
        reason = reason or f"what {self.name} does is not modelled"
        self.context.unknown(UnknownKind.OPAQUE, reason, self.span, self.state, invocation=self.invocation)
        self.out(None)
        self.complain()
        return None

    def unknown_program(self, reason: str) -> Outcome:
        """It runs code that we can't see."""
        self.context.unknown(UnknownKind.PROGRAM, reason, self.span, self.state)
        self.out(None)
        self.complain()
        return None

    # Running others

    def run(
        self,
        words: Sequence[Value],
        *,
        env: Mapping[str, Value | None] | None = None,
        clear_env: bool = False,
        stdin: Content | None = None,
    ) -> Outcome:
        """Start a program in this call's directory, with its streams. None in `env` removes a variable."""
        state, outer = self.state, self.state.scope
        self._enter_child(env or {}, clear_env, stdin)
        with self.context.entering(traces=self._traces_of(words)):
            state.become(merge(self.context.execute(words, state, self.span, builtins=False)))
        state.scope, state.jump = outer, None
        return state.outcome

    def run_shell(
        self,
        code: Value,
        arguments: Sequence[Value] = ("sh",),
        *,
        env: Mapping[str, Value | None] | None = None,
        options: Mapping[str, Outcome] | None = None,
        source: Source | None = None,
        shell: Shell = "bash",
    ) -> Outcome:
        """Run code as `sh -c CODE ARGUMENTS…` does."""
        outer = self.state.scope
        self._enter_child(env or {}, False, None)
        source = source or self.context.frame.source._replace(span=self.span)
        traces = {**self._traces_of(arguments), code: self.traces.get(code, LITERAL)}
        with self.context.entering(traces=traces, shell=shell):
            self.context.run_shell(code, self.state, source, arguments, options or {})
        self.state.scope = outer
        return self.state.outcome

    def run_elsewhere(
        self,
        machine: Value,
        command: Value | list[Value],
        stdin: Content | None = None,
        *,
        cwd: Value = ".",
        env: Mapping[str, Value] | None = None,
    ) -> Outcome:
        """Run shell code, or a list of words, on another machine or in a container."""
        self.run_on(Machine(machine, stdin or content.UNKNOWN_CONTENT, cwd, env or {}), command)
        return None

    def run_on(self, machine: Machine, command: Value | list[Value]) -> bool:
        """The same for any `Machine`. Gives whether the command is known to do nothing there but read."""
        return self.context.run_elsewhere(machine, command, self.state, self.span)

    def run_sql(self, dialect: str, address: Value | None, script: Value) -> None:
        """Report what code in another language tells a database."""
        from commandmod.programs.databases.clients import run_script

        run_script(self, dialect, address, script)

    @property
    def listed(self) -> Trace:
        """For the words that it comes up with, as `find` and `read` do."""
        return Trace(Origin.LISTING, (self.own_run,))

    def producers(self, words: Sequence[Value]) -> list[Invocation]:
        """The programs whose output these words are, as `pgrep` is in `kill $(pgrep x)`."""
        return self.context.producers(run for word in words for run in self.cause(word).word.runs)

    def _traces_of(self, words: Sequence[Value]) -> Mapping[Value, Trace]:
        listed = self.listed
        return {word: self.traces.get(word, listed) for word in map(values.single, words)}

    def _enter_child(self, env: Mapping[str, Value | None], clear_env: bool, stdin: Content | None) -> None:
        self.printed = True
        scope = self.state.scope = self.state.scope.copy()
        scope.directories = (self.cwd,)
        if clear_env:
            scope.variables, scope.inherits = {}, False
        for name, value in env.items():
            scope.variables[name] = UNSET if value is None else Variable((value,), "x")
        if stdin is not None:
            pipe = scope.descriptors[0] = Pipe()
            self.state.pipes[pipe] = stdin

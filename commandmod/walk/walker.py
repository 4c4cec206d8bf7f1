"""The one walker: gives each kind of node to its function, and does what is common to all."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from commandmod.expansion.pieces import ExpansionError, Required
from commandmod.model import content
from commandmod.model.actions import Does
from commandmod.model.event import Omission, Span
from commandmod.model.platform import Platform, Shell
from commandmod.model.values import Outcome, Value
from commandmod.programs import catalog
from commandmod.shell.context import Machine
from commandmod.shell.directory import Directory
from commandmod.shell.frame import Pending
from commandmod.shell.scope import Scope, Source
from commandmod.shell.state import ABORT, EXIT, LINE, State, compact
from commandmod.shell.steering import steering_variable
from commandmod.syntax import nodes
from commandmod.syntax.nodes import Command, Script
from commandmod.walk import (
    alternatives,
    conditions,
    elsewhere,
    errexit,
    execution,
    lists,
    loops,
    scripts,
    simple,
    subshells,
    traps,
)
from commandmod.walk.base import Walk
from commandmod.walk.redirections import redirected
from commandmod.world.blind import BlindWorld
from commandmod.world.protocols import World

if TYPE_CHECKING:
    from commandmod.walk.kept_shell import KeptShell


def _run_redirected(walk: Walk, node: nodes.Redirected, state: State) -> list[State]:
    ended: list[State] = []

    def body(state: State) -> list[State]:
        ended.extend(walk.run(node.command, state))
        return ended

    states = redirected(walk, node.redirects, walk.span(node.start, node.end), state, body)
    unopened = [each for each in states if each not in ended]
    if walk.frame.in_condition or not unopened:
        return states
    return ended + errexit.check(walk, unopened, trapped="ERR" in unopened[0].scope.traps)


_Runner = Callable[[Walk, Any, State], list[State]]
_STRUCTURES: Mapping[type, _Runner] = {
    nodes.Sequence: lists.run_sequence,
    nodes.AndOr: lists.run_and_or,
    nodes.If: lists.run_if,
    nodes.While: loops.run_while,
    nodes.Pipeline: subshells.run_pipeline,
    nodes.Subshell: subshells.run_subshell,
    nodes.Background: subshells.run_background,
    nodes.Coproc: subshells.run_background,
    nodes.Always: lists.run_always,
    nodes.Function: simple.define,
}
# These expand words of their own. Beside each is where the words are.
_EXPANDING: Mapping[type, tuple[_Runner, Callable[[Any], tuple[object, ...]]]] = {
    nodes.Simple: (simple.run_simple, lambda node: node),
    nodes.Redirected: (_run_redirected, lambda node: node.redirects),
    nodes.For: (loops.run_for, lambda node: node.words or ()),
    nodes.ArithmeticFor: (loops.run_arithmetic_for, lambda node: ()),
    nodes.Case: (lists.run_case, lambda node: node.subject),
    nodes.Conditional: (conditions.run_conditional, lambda node: node),
    nodes.ArithmeticCommand: (conditions.run_arithmetic, lambda node: ()),
}


class Walker(Walk):
    def walk(
        self, readings: Mapping[Shell, Script], world: World, platform: Platform, kept: KeptShell | None = None
    ) -> None:
        """Each shell that may read the line is one way of it."""
        first = State(Scope(Directory(world.logical_start, world.start), world.environment), world)
        ways = [first, *(first.fork() for _ in platform.shells[1:])]
        outcomes = []
        for (shell, script), way in zip(readings.items(), ways, strict=True):
            way.scope.options = platform.zsh_options if shell == "zsh" else {}
            with self.entering(shell=shell, tools=platform.tools, repeating=way is not first):
                for state in traps.leave_shell(self, self._run_line(script, way, kept)):
                    self._note_leftovers(state.scope)
                    outcomes.append(state.outcome)
        self.findings.outcomes = outcomes
        self._list_unreached(placed=world.blind)

    def _run_line(self, script: Script, state: State, kept: KeptShell | None) -> list[State]:
        if kept is None:
            return scripts.run_script(self, script, state)
        kept.resume(self, state)
        states = scripts.run_script(self, script, state)
        kept.keep(self, states)
        return states

    def _note_leftovers(self, scope: Scope) -> None:
        """Some agents keep their shell, where these would change what the next line does."""
        if name := steering_variable(scope, exported=True):
            self.omit(Omission(f"{name} may change what programs do", (0, self.line_length)))
        for name in scope.functions:
            if catalog.is_builtin(name) or catalog.find(name):
                self.omit(Omission(f"a function stays in the place of {name}", (0, self.line_length)))

    def run(self, node: Command, state: State) -> list[State]:
        self.reached[id(node)] = node
        trapped = "ERR" in state.scope.traps
        if runner := _STRUCTURES.get(type(node)):
            states = runner(self, node, state)
        else:
            runner, words = _EXPANDING[type(node)]
            self.step(state)
            if state.world.blind or not (state.scope.variables or state.scope.directories[1:]):
                states = self._expanding(runner, node, state)
            else:
                states = alternatives.for_each(self, words(node), state, partial(self._expanding, runner, node))
        if (
            self.frame.in_condition
            or not isinstance(node, errexit.CHECKED)
            or (type(node) is nodes.Pipeline and node.negated)
        ):
            return states
        if type(node) is nodes.Pipeline and len(node.commands) == 1:  # after `time`, the command has had its turn
            return states
        if self.frame.shell == "zsh" and any(errexit.applies(self, each) for each in states):
            if errexit.ends_in_compound(node, state.scope.functions):
                return errexit.may_check(self, states)
            if type(node) is nodes.Pipeline and trapped and state.scope.option("pipefail") is False:
                return states  # its last stage has had its turn
        return errexit.check(self, states, trapped=trapped)

    def _expanding(self, runner: _Runner, node: Command, state: State) -> list[State]:
        pending = Pending()
        try:
            with self.entering(pending=pending):
                states = runner(self, node, state)
        except ExpansionError as error:
            if isinstance(node, nodes.Simple):
                self.leave_out("its words can't be expanded", self.span(node.start, node.end))
            state.write(state.stream(2), content.UNKNOWN_CONTENT)
            if self.frame.shell == "zsh" and not isinstance(error, Required):
                state.jump = ABORT
            elif error.fatal:
                state.jump = EXIT
            else:
                state.jump = None if isinstance(node, nodes.ArithmeticCommand) else LINE
            states = state.end(False, 1)
        if pending.exits:
            states = compact(states + pending.exits)
        for cleanup in pending.cleanups:
            for each in states:
                cleanup(each)
        return states

    def _list_unreached(self, *, placed: bool) -> None:
        """Walk what was skipped, for its invocations alone. Against a tree, what does not run has no directory."""
        while self.skipped:
            node, scope, source, run, shell = self.skipped.pop(next(iter(self.skipped)))
            if id(node) not in self.reached:
                with self.entering(run=run, source=source, shell=shell, unreached=True, divided=not placed):
                    self.run(node, _without_world(scope))

    def substitute(self, script: Script, state: State) -> Value:
        return subshells.substitute(self, script, state)

    def connect(self, script: Script, direction: str, state: State) -> str:
        return subshells.connect(self, script, direction, state)

    def execute(self, words: Sequence[Value], state: State, span: Span, *, builtins: bool) -> list[State]:
        return execution.execute(self, words, state, span, builtins=builtins)

    def mention(self, words: Sequence[Value], state: State, span: Span) -> None:
        with self.entering(unreached=True, divided=not state.world.blind):
            self.execute(words, _without_world(state.scope.copy()), span, builtins=False)

    def evaluate(self, code: Value, state: State, source: Source, *, sourced: bool = False) -> list[State]:
        return scripts.evaluate(self, code, state, source, sourced=sourced)

    def run_shell(
        self, code: Value, state: State, source: Source, arguments: Sequence[Value], options: Mapping[str, Outcome]
    ) -> None:
        scripts.run_shell(self, code, state, source, arguments, options)

    def run_elsewhere(self, machine: Machine, command: Value | list[Value], state: State, span: Span) -> bool:
        actions, omissions = len(self.findings.actions), len(self.findings.omissions)
        elsewhere.run_elsewhere(self, machine, command, state, span)
        changes = any(each.does is not Does.READ for each in list(self.findings.actions.values())[actions:])
        return not changes and len(self.findings.omissions) == omissions


def _without_world(scope: Scope) -> State:
    scope.frames, scope.descriptors = (), {}
    return State(scope, BlindWorld())

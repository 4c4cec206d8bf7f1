"""A simple command: expansion, assignments, redirections, then a function or a program."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import cast

from commandmod.expansion import assignments
from commandmod.expansion.assignments import Items
from commandmod.expansion.store import Store, is_exact
from commandmod.expansion.words import Expander, check_count
from commandmod.model import content, values
from commandmod.model.causes import LITERAL, UNTRACED, Run
from commandmod.model.event import Span
from commandmod.model.flows import Exit, Exposure, Spot
from commandmod.model.values import Outcome, Value
from commandmod.programs import catalog
from commandmod.shell.scope import Definition
from commandmod.shell.state import RETURN, State, compact
from commandmod.shell.streams import Edge
from commandmod.shell.variables import Variable
from commandmod.syntax import nodes
from commandmod.syntax.commands import bare_text
from commandmod.syntax.nodes import Assignment, Word
from commandmod.walk.base import Walk
from commandmod.walk.execution import TAKE_A_DESTINATION
from commandmod.walk.redirections import redirected
from commandmod.walk.subshells import unsettle
from commandmod.walk.traps import inherited, leave_function, without_error_trap


def run_simple(walk: Walk, node: nodes.Simple, state: State) -> list[State]:
    spelled = [word.constant for word in node.words if type(word) is nodes.Word]
    name = spelled[0] if spelled else None
    if state.memory:
        unsettle(state, waiting=name == "wait")
    external = name is not None and name not in state.scope.functions and not catalog.is_builtin(name, walk.frame.shell)
    command = _Command(walk, node, spelled)
    if node.assignments or None in spelled or len(spelled) < len(node.words):
        command.expand(state, any_order=external and _ignores_order(name or "", spelled[-1]))
    elif not spelled and walk.frame.shell == "zsh":
        command.words = _null_command(node, state)
    if command.matched is False:
        walk.leave_out("zsh finds no match for a pattern", command.span)
        return _refused(state, command.hidden)
    refused = [] if command.matched else _refused(state.fork(), command.hidden)
    if state.scope.options.get("xtrace", False) is not False:
        _trace(walk, node, state, command.run)
    if node.redirects:
        states = redirected(walk, node.redirects, command.span, state, command.start, forked=external, run=command.run)
    else:
        states = command.start(state)
    for each in states if command.hidden else ():
        _restore(each, command.hidden)
    return states + refused


def _trace(walk: Walk, node: nodes.Simple, state: State, run: Run) -> None:
    """`set -x`"""
    if "PS4" in state.scope.variables or any(each.name == "PS4" for each in node.assignments):
        Store(walk, state).incomplete("PS4 is expanded for each command, which may run others")
    if state.scope.option("xtrace") and walk.frame.source.file is None and 2 not in state.scope.descriptors:
        sources = any(isinstance(word, Word) and bare_text(word) in ("source", ".") for word in node.words[:1])
        walk.flows.add([Spot("words", run), *([Spot("input", run)] if sources else [])], Exposure(Exit.SHOWN))
    state.write(state.stream(2), content.UNKNOWN_CONTENT)


def _refused(state: State, hidden: Mapping[str, Variable | None]) -> list[State]:
    """zsh does not start a program if one of its patterns matches nothing."""
    _restore(state, hidden)
    state.write(state.stream(2), content.UNKNOWN_CONTENT)
    return state.end(False, 1)


def _null_command(node: nodes.Simple, state: State) -> list[Value]:
    """zsh runs `cat` for redirections alone. The line's own input is taken to be empty, so `> file` truncates."""
    operators = {redirect.operator for redirect in node.redirects}
    fed = any(each.startswith("<") for each in operators) or not isinstance(state.stream(0), Edge)
    return ["cat"] if fed and "<cat" not in operators else []


class _Command:
    """One run of a simple command. Most spell out all their words, and need no `expand`."""

    __slots__ = ("arrays", "hidden", "matched", "node", "run", "shuffled", "span", "status", "traces", "walk", "words")

    def __init__(self, walk: Walk, node: nodes.Simple, spelled: list[str | None]) -> None:
        self.walk, self.node, frame = walk, node, walk.frame
        self.span, self.run = walk.span(node.start, node.end), frame.run.add()
        self.words = cast("list[Value]", spelled)
        self.traces = dict.fromkeys(self.words, UNTRACED if frame.source.pasted else LITERAL)
        self.arrays: Sequence[tuple[Assignment, Items]] = ()
        self.hidden: Mapping[str, Variable | None] = {}  # by its temporary assignments
        self.matched: Outcome = True  # see `Expander.matched`
        self.shuffled = False  # its words are in one of their possible orders
        self.status: int | None = 0  # if it has no word

    def expand(self, state: State, *, any_order: bool) -> None:
        expander = Expander(self.walk, state, any_order=any_order)
        expander.any_count = self.words[:1] == ["echo"] and "echo" not in state.scope.functions
        self.words, self.arrays = _expand(expander, self.node.words)
        self.shuffled, self.traces = expander.shuffled, expander.traces
        if expander.matched is not True:
            self._note_unmatched(expander)
        if self.node.assignments:
            with self.walk.entering(run=self.run):  # they are written before the command, and so listed before it
                self.hidden = _assign(expander, self.node.assignments, temporarily=bool(self.words))
            self.run = self.run.add()
        self.status = state.status if expander.substituted else 0
        if expander.carriers:
            self.walk.flows.words[self.run] = expander.carriers

    def _note_unmatched(self, expander: Expander) -> None:
        """A program's patterns are expanded in its own process. Those of a builtin or function abort the line."""
        first = self.words[0] if self.words else ""
        if not isinstance(first, str):
            self.walk.may_exit(expander.state)
        elif first in expander.state.scope.functions or (first != "command" and catalog.is_builtin(first, "zsh")):
            expander.require_matches()
        self.matched, expander.matched = expander.matched, True

    def start(self, state: State) -> list[State]:
        walk, words = self.walk, self.words
        if not words:
            state.status, state.scope.last_word = self.status, ""
            return [state]
        mark, pipes = (state.world.mark(), state.pipes.copy()) if self.shuffled else (None, {})
        with walk.entering(run=self.run, traces=self.traces):
            states = _call(walk, words, state, self.span)
        last_word = words[-1] if mark is None and (type(words[-1]) is str or is_exact(words[-1:])) else values.UNKNOWN
        for each in states:
            each.scope.last_word = last_word
            for array, items in self.arrays:
                Expander(walk, each).store.assign_array(array.name, items, append=array.append, declaring=True)
            if mark is not None:
                each.write(each.stream(1), content.UNKNOWN_CONTENT, optional=True)
                each.forget_order(mark, pipes)
        return states


def _ignores_order(name: str, last_word: str | None) -> bool:
    """Whether the program does the same to its operands whichever comes first. The last may be a destination."""
    return catalog.find(name) is not None and (last_word is not None or name not in TAKE_A_DESTINATION)


def _expand(
    expander: Expander, items: Sequence[nodes.Word | Assignment]
) -> tuple[list[Value], list[tuple[Assignment, Items]]]:
    """The words, and the arrays among them, which are assigned once `declare` has declared their names."""
    words: list[Value] = []
    arrays: list[tuple[Assignment, Items]] = []
    for item in items:
        if isinstance(item, Assignment):
            words.append(assignments.as_word(expander, item))
            if item.value is None:
                arrays.append((item, assignments.elements(expander, item)))
        else:
            words += expander.words(item)
            check_count(words)
    return words, arrays


def _assign(expander: Expander, items: Sequence[Assignment], *, temporarily: bool) -> dict[str, Variable | None]:
    """Gives what the temporary ones hide."""
    hidden: dict[str, Variable | None] = {}
    expander.any_order = False
    for item in items:
        if temporarily:
            hidden.setdefault(item.name, expander.state.scope.variables.get(item.name))
        assignments.assign(expander, item)
        variables = expander.state.scope.variables
        if temporarily and item.name in variables:
            variables[item.name] = Variable(variables[item.name].options, "x")
    return hidden


def _restore(state: State, hidden: Mapping[str, Variable | None]) -> None:
    for name, variable in hidden.items():
        if variable is None:
            state.scope.variables.pop(name, None)
        else:
            state.scope.variables[name] = variable


def _call(walk: Walk, words: list[Value], state: State, span: Span) -> list[State]:
    definitions = state.scope.functions.get(words[0]) if isinstance(words[0], str) else None
    if definitions is None:
        return walk.execute(words, state, span, builtins=True)
    ways = [state, *(state.fork() for _ in definitions[1:])]
    states = []
    for definition, way in zip(definitions, ways, strict=True):
        run = (
            partial(_call_function, walk, definition) if definition else partial(walk.execute, span=span, builtins=True)
        )
        states += run(words, way)
    return compact(states)


def _call_function(walk: Walk, definition: Definition, words: Sequence[Value], state: State) -> list[State]:
    if walk.frame.unreached:  # its commands are listed where it is defined
        return state.end(None)
    if walk.frame.shell == "zsh":
        return _call_zsh_function(walk, definition, words, state)
    return _run_function(walk, definition, words, state)


def _call_zsh_function(walk: Walk, definition: Definition, words: Sequence[Value], state: State) -> list[State]:
    """It has its own `$0` and EXIT trap, and with `local_options` its own options."""
    scope = state.scope
    name, options, traps = scope.name, scope.options, scope.traps
    scope.name, scope.traps = words[0], {event: each for event, each in traps.items() if event != "EXIT"}
    states = _run_function(walk, definition, words, state)
    for each in states:
        each.scope.name = name
        if each.scope.option("localoptions"):
            each.scope.options = options
        leave_function(walk, each, traps)
    return states


def _run_function(walk: Walk, definition: Definition, words: Sequence[Value], state: State) -> list[State]:
    scope, arguments = state.scope, state.scope.arguments
    scope.arguments, scope.frames = tuple(words[1:]), (*scope.frames, {})
    traps = scope.traps
    if "ERR" in traps and not inherited(scope, walk.frame.shell):
        scope.traps = without_error_trap(traps)
    with walk.descending(source=definition.source, loops=0, returnable=True, argument_traces=walk.frame.traces):
        states = walk.run(definition.body, state)
    for each in states:
        _restore(each, each.scope.frames[-1])
        each.scope.arguments, each.scope.frames = arguments, each.scope.frames[:-1]
        each.jump = None if each.jump is RETURN else each.jump
        if "ERR" in traps:
            each.scope.traps = {"ERR": traps["ERR"], **each.scope.traps}
    return states


def define(walk: Walk, node: nodes.Function, state: State) -> list[State]:
    state.scope.functions = {**state.scope.functions, node.name: (Definition(node.body, walk.frame.source),)}
    if skipped := walk.skip(node.body, state):
        skipped.scope.arguments = (values.UNKNOWN_WORDS,)
    return state.end(True)

"""Loops. Rounds that are known are unrolled; the rest are walked until the state stops changing."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TypeAlias

from commandmod.expansion.store import is_exact
from commandmod.expansion.words import Expander
from commandmod.model import content, limits, values
from commandmod.model.causes import UNTRACED, Trace
from commandmod.model.flows import Spot
from commandmod.model.values import Value
from commandmod.shell import directory, variables
from commandmod.shell.scope import cover_directories
from commandmod.shell.state import Jump, State, compact, merge, set_aside, split
from commandmod.shell.streams import Pipe
from commandmod.shell.variables import Variable
from commandmod.syntax import nodes
from commandmod.syntax.nodes import Command, descendants
from commandmod.walk.base import Walk

# One round: gives the state that goes round again, if any. Those that leave are put in the loop's `done`.
Round: TypeAlias = Callable[[State], State | None]
_UNDECIDED_ROUNDS = 8
_WAYS_OUT = frozenset({"break", "exit", "return"})


class _Loop:
    def __init__(self, walk: Walk, body: Command) -> None:
        self.walk, self.body = walk, body
        self.done: list[State] = []

    def run_body(self, state: State) -> State | None:
        with self.walk.entering(loops=self.walk.frame.loops + 1):
            return self.sort_out(self.walk.run(self.body, state))

    def sort_out(self, states: list[State]) -> State | None:
        again: list[State] = []
        for state in states:
            jump = state.jump
            if jump and jump.kind in ("break", "continue"):
                state.jump = Jump(jump.kind, jump.levels - 1) if jump.levels > 1 else None
            (again if jump in (None, Jump("continue")) else self.done).append(state)
        self.done = set_aside(self.done)
        return merge(again) if again else None

    def settle(self, state: State, one_round: Round) -> State:
        """The state after any number of rounds, or none."""
        attempt = 0
        while True:
            before = state.fork()
            with self.walk.entering(repeating=True):
                again = one_round(state)
            if again is None:
                state = before
                break
            unchanged = before.copy()
            again.join(before)
            state, attempt = again, attempt + 1
            if not widen(state, unchanged, attempt):
                break
        return state

    def repeat(self, state: State | None, one_round: Round) -> State | None:
        """Go round until the loop ends, for as long as that is worth following."""
        undecided = 0
        for count in range(limits.LOOP_ROUNDS):
            if state is None or undecided > _UNDECIDED_ROUNDS or self.walk.out_of_budget:
                break
            share, before = state.share, _progress(state)
            state = one_round(state)
            if state is not None:
                undecided += state.share != share or not share
                if _progress(state) == before and (state.share != share or count > _UNDECIDED_ROUNDS):
                    break
        # It may never end, but for a signal; so it is taken to end at some time.
        return state and self.settle(state, one_round)

    def finish(self, state: State | None) -> list[State]:
        states = self.done + ([state] if state else [])
        self.walk.skip(self.body, states[0])
        return compact(states)


def _progress(state: State) -> object:
    return state.scope.variables.copy(), state.scope.arguments, state.scope.directories, state.pipes.copy()


def run_for(walk: Walk, node: nodes.For, state: State) -> list[State]:
    expander = Expander(walk, state, any_order=not _may_leave_early(node.body, state))
    items = list(state.scope.arguments) if node.words is None else expander.all_words(node.words)
    traces = walk.frame.argument_traces if node.words is None else expander.traces
    walk.flows.add(expander.carried, Spot("variable", node.name))
    items = [*map(values.repeated, items)] if node.select else items
    if node.more_names:  # which word goes to which name is not followed
        items = [*map(values.repeated, [*items, ""])] if items else items
        for name in node.more_names if items else ():
            expander.store.assign(name, values.generalize(items))
    run = partial(_run_items, _Loop(walk, node.body), node.name, items, traces)
    return _in_any_order(walk, run, state) if expander.shuffled else run(state)


def _run_items(
    loop: _Loop, name: str, items: Sequence[Value], traces: Mapping[Value, Trace], first: State
) -> list[State]:
    def one_round(choices: Sequence[Value], state: State) -> State | None:
        loop.walk.step(state)
        Expander(loop.walk, state).store.assign(name, choices[0])
        if len(choices) > 1:
            state.scope.variables[name] = variables.any_of(choices)
        loop.walk.assigned.update({(name, each): traces.get(each, UNTRACED) for each in choices[: limits.CHOICES]})
        return loop.run_body(state)

    if not items or not is_exact(items[:1]):  # with no round it succeeds; the first round still sees the earlier `$?`
        first.status = None if items and first.status != 0 else 0
    state: State | None = first
    for index, item in enumerate(items):
        if state is None:
            break
        if index == limits.LOOP_ROUNDS or loop.walk.out_of_budget or not is_exact([item]):
            rest = [*map(values.single, items[index:])]
            if len(rest) > limits.CHOICES and len(rest) <= limits.LOOP_ROUNDS - index and not loop.walk.out_of_budget:
                # Too many to choose among, but few enough to take one by one.
                state = loop.settle(state, partial(one_round, [rest[0]]))
                continue
            state = loop.settle(state, partial(one_round, rest))
            break
        state = one_round([item], state)
    return loop.finish(state)


def run_while(walk: Walk, node: nodes.While, state: State) -> list[State]:
    loop, started = _Loop(walk, node.body), False

    def one_round(state: State) -> State | None:
        nonlocal started
        status, started = state.status if started else 0, True  # a loop ends with the status of its last round
        with walk.entering(loops=walk.frame.loops + 1):
            succeeded, failed, jumped = split(walk.test(node.condition, state))
        going, leaving = (failed, succeeded) if node.until else (succeeded, failed)
        if leaving:
            leaving.status = status
            loop.done.append(leaving)
        states = [each for each in (loop.sort_out(jumped), going and loop.run_body(going)) if each]
        return merge(states) if states else None

    def run(state: State) -> list[State]:
        return loop.finish(loop.repeat(state, one_round))

    return _in_any_order(walk, run, state) if _order_input(node, state) else run(state)


def run_arithmetic_for(walk: Walk, node: nodes.ArithmeticFor, state: State) -> list[State]:
    loop = _Loop(walk, node.body)

    def one_round(state: State) -> State | None:
        walk.step(state)
        endless = all(isinstance(part, nodes.Literal | nodes.Quoted) and not part.text.strip() for part in parts)
        number = 1 if endless else Expander(walk, state).number(node.condition)
        if not number:
            loop.done.append(state.fork() if number is None else state)
        again = loop.run_body(state) if number != 0 else None
        if again:
            Expander(walk, again).number(node.step)
        return again

    parts = node.condition.parts
    Expander(walk, state).number(node.setup)
    state.end(True)
    return loop.finish(loop.repeat(state, one_round))


def _order_input(node: nodes.While, state: State) -> bool:
    """For `find … | while read`: put lines of unknown order in some order, if the loop takes them all."""
    stream, condition = state.stream(0), node.condition
    if not isinstance(stream, Pipe) or not isinstance(condition, nodes.Simple) or not condition.words:
        return False
    words = [word.constant if isinstance(word, nodes.Word) else None for word in condition.words]
    if words[0] != "read" or _may_leave_early(node.body, state, also="read"):
        return False
    separator = "\0" if "" in words else "\n"
    records = state.unread(stream).unordered(separator)
    if records is not None:
        state.pipes[stream] = content.of("".join(record + separator for record in records))
    return records is not None


def _in_any_order(walk: Walk, run: Callable[[State], list[State]], state: State) -> list[State]:
    mark, pipes, before = state.world.mark(), state.pipes.copy(), state.scope.variables.copy()
    with walk.entering(unordered=True):
        states = run(state)
    for each in states:
        each.forget_order(mark, pipes)
        for name, variable in each.scope.variables.items():
            if variable != before.get(name):
                each.scope.variables[name] = Variable((variables.forgotten(variable.held),), variable.attributes)
    return states


def _may_leave_early(body: Command, state: State, also: str = "") -> bool:
    """Then, as with a counter, what a round does depends on the rounds before it."""
    return state.scope.option("errexit") is not False or any(
        isinstance(node, nodes.Arithmetic | nodes.ArithmeticCommand)
        or (isinstance(node, nodes.Word) and (node.constant in _WAYS_OUT or (also and node.constant == also)))
        for node in descendants(body)
    )


_GENTLE_ATTEMPTS = 2  # after these, all that still changes is forgotten, so that the loop settles
_MOST_ATTEMPTS = 32
_UNKNOWN = content.UNKNOWN_CONTENT


def widen(state: State, before: State, attempt: int) -> bool:
    """`state` already covers `before`. Says whether it has anything new, so that another round must be walked."""
    if attempt > _MOST_ATTEMPTS:
        raise limits.LimitExceeded("walks of a loop that does not settle", _MOST_ATTEMPTS)
    scope, old = state.scope, before.scope
    gentle = attempt <= _GENTLE_ATTEMPTS
    news = state.world.widen(before.world) and attempt <= 2 * _GENTLE_ATTEMPTS
    for name, variable in scope.variables.items():
        earlier = old.variable(name)
        if variable.options != earlier.options:
            wider = variables.widened(earlier, variable)
            wider = wider if gentle else Variable((variables.forgotten(wider.held),), wider.attributes)
            scope.variables[name] = wider
            news |= wider.held != earlier.held
    if scope.directories != old.directories and attempt > 1:
        scope.directories = (cover_directories(scope.directories) if gentle else directory.LOST,)
    if scope.arguments != old.arguments and not gentle:
        scope.arguments = (values.UNKNOWN_WORDS,)
    for pipe, data in state.pipes.items():
        # One that the round itself opened is not seen by the next.
        if data is not (earlier_data := before.unread(pipe)) and (pipe in before.pipes or attempt <= _GENTLE_ATTEMPTS):
            if not gentle:
                state.pipes[pipe] = _UNKNOWN
            elif attempt > 1:
                state.pipes[pipe] = _any_number_of(data)
            news |= earlier_data is not _UNKNOWN and not isinstance(earlier_data, content.SomeOf)
    steering = ("directories", "arguments", "options", "functions", "last_word")
    return news or any(getattr(scope, name) != getattr(old, name) for name in steering)


def _any_number_of(data: content.Content) -> content.Content:
    """Output that grows with each round: its whole lines may come any number of times."""
    pieces = [piece for option in data.alternatives() for piece in option.pieces() if piece is not content.EMPTY]
    if all(isinstance(each, content.SomeOf) or values.suffix(each.text()).endswith("\n") for each in pieces):
        return content.SomeOf(dict.fromkeys(line for piece in pieces for line in piece.records()))
    return _UNKNOWN

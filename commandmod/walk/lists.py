"""Lists and branches: `;`, `&&`, `||`, `if` and `case`."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import nullcontext

from commandmod.expansion.words import Expander
from commandmod.globs import patterns
from commandmod.model import values
from commandmod.model.values import Outcome, Value
from commandmod.shell.state import EXIT, LINE, State, compact, merge, set_aside, split
from commandmod.shell.streams import REST_OF_SCRIPT
from commandmod.syntax import nodes
from commandmod.syntax.commands import bare_text
from commandmod.syntax.nodes import Command, Word, descendants
from commandmod.walk import errexit
from commandmod.walk.base import Walk

_TAKE_A_STATUS = frozenset({"[", "test", "exit", "return", "local"})


def run_sequence(walk: Walk, node: nodes.Sequence, state: State) -> list[State]:
    return in_turn(walk, node.commands, state) if node.commands else state.end(True)


def in_turn(walk: Walk, commands: Sequence[Command], state: State, *, lines: bool = False) -> list[State]:
    """`lines`: these are a script's lines, so one that fails to expand gives way to the next."""
    going = [state]
    jumped: list[State] = []
    feeds = [pipe for pipe, data in state.pipes.items() if data is REST_OF_SCRIPT] if lines else ()
    for index, command in enumerate(commands, 1):
        if not going:
            walk.skip(command, jumped[-1])
            continue
        state = merge(going)
        if feeds and state.pipes.get(feeds[-1]) is not REST_OF_SCRIPT:  # an earlier line may have eaten this one
            jumped.append(state.fork())
            jumped[-1].jump = EXIT
        with walk.entering(tested=True) if index < len(commands) and _tests_status(commands[index]) else nullcontext():
            states, going = walk.run(command, state), []
        for each in states:
            if lines and each.jump is LINE:
                each.jump = None
            (jumped if each.jump else going).append(each)
        jumped = set_aside(jumped)
    return going + compact(jumped)


def _tests_status(command: Command) -> bool:
    """Whether it starts by testing or keeping `$?`, so that the status before it is worth working out."""
    if isinstance(command, nodes.If | nodes.AndOr):
        return _tests_status(command.branches[0][0] if isinstance(command, nodes.If) else command.first)
    if isinstance(command, nodes.Simple):
        if command.words and not (isinstance(first := command.words[0], Word) and bare_text(first) in _TAKE_A_STATUS):
            return False
    elif not isinstance(command, nodes.Case | nodes.Conditional):
        return False
    words = command.subject if isinstance(command, nodes.Case) else command
    return any(isinstance(node, nodes.Parameter) and node.name == "?" for node in descendants(words))


def run_and_or(walk: Walk, node: nodes.AndOr, state: State) -> list[State]:
    states = walk.test(node.first, state)
    for index, (operator, command) in enumerate(node.rest, 1):
        succeeded, failed, states = split(states)
        going, passing = (succeeded, failed) if operator == "&&" else (failed, succeeded)
        if passing:
            states.append(passing)
        if going:
            states += _run_last(walk, node, going) if index == len(node.rest) else walk.test(command, going)
        else:
            walk.skip(command, states[-1])
    return compact(states)


def _run_last(walk: Walk, node: nodes.AndOr, state: State) -> list[State]:
    """Of the commands of an `&&` or `||` list, only the last is no condition."""
    *earlier, last = node.first, *(command for _, command in node.rest)
    matters = walk.frame.shell == "zsh" and errexit.applies(walk, state)
    if not (matters and any(errexit.ends_in_compound(each, state.scope.functions) for each in earlier)):
        return walk.run(last, state)
    overlooked = walk.test(last, state.fork())
    with walk.entering(repeating=True):
        return overlooked + walk.run(last, state)


def run_if(walk: Walk, node: nodes.If, state: State) -> list[State]:
    done: list[State] = []
    pending: State | None = state
    for condition, body in node.branches:
        chosen = None
        if pending:
            chosen, pending, jumped = split(walk.test(condition, pending))
            done += jumped
        else:
            walk.skip(condition, state)
        done += _branch(walk, body, chosen, pending or state)
    if node.otherwise is not None:
        done += _branch(walk, node.otherwise, pending, state)
    elif pending:
        done += pending.end(True)
    return compact(done)


def _branch(walk: Walk, body: Command, chosen: State | None, nearby: State) -> list[State]:
    if chosen:
        return walk.run(body, chosen)
    walk.skip(body, nearby)
    return []


def run_always(walk: Walk, node: nodes.Always, state: State) -> list[State]:
    """The second block runs however the first ends, unless that ends the shell. Its status is dropped."""
    done: list[State] = []
    for each in walk.run(node.body, state):
        if each.jump is EXIT and not walk.frame.returnable:  # a function's `exit` waits for it
            done.append(each)
            continue
        if each.jump is EXIT or (each.jump and each.status != 0 and errexit.applies(walk, each)):
            done.append(each.fork())
            done[-1].jump = EXIT
        jump, status, each.jump = each.jump, each.status, None
        for after in walk.run(node.cleanup, each):
            after.jump, after.status = after.jump or jump, after.status if after.jump else status
            done.append(after)
    return errexit.may_check(walk, done)


def run_case(walk: Walk, node: nodes.Case, state: State) -> list[State]:
    subject = Expander(walk, state).text(node.subject)
    done: list[State] = []
    pending = [state]  # still looking for an arm
    falling: list[State] = []  # after `;&`
    for arm in node.arms:
        walk.step(state)
        chosen, falling, done = falling, [], set_aside(done)
        if pending:
            seeker = merge(pending)
            outcome = _matches_any(Expander(walk, seeker), subject, arm.patterns)
            if outcome is False:
                pending = [seeker]
            else:
                pending = [] if outcome else [seeker.fork()]
                chosen.append(seeker)
        for each in _branch(walk, arm.body, merge(chosen) if chosen else None, state):
            if each.jump or arm.terminator == ";;":
                done.append(each)
            elif arm.terminator == ";&":
                falling.append(each)
            else:
                pending.append(each)
    resumed = any(arm.terminator == ";;&" for arm in node.arms)  # then the status may be that of an arm
    for each in pending:
        each.status = None if resumed and each.status != 0 else 0
    return compact(done + falling + pending)


def _matches_any(expander: Expander, subject: Value, words: Sequence[Word]) -> Outcome:
    outcome: Outcome = False
    for word in words:
        if found := matches(expander, subject, word, extglob=bool(expander.state.scope.option("extglob"))):
            return True
        outcome = None if found is None else outcome
    return outcome


def matches(expander: Expander, subject: Value, word: Word, *, extglob: bool) -> Outcome:
    """Whether a pattern of `case` or `[[ ]]` matches."""
    pattern, ignore_case = expander.pattern(word), expander.state.scope.option("nocasematch")
    extglob = extglob or expander.zsh
    if pattern == "*":
        return True
    if pattern is None or ignore_case is None:
        return None
    if not isinstance(subject, str):
        shape = patterns.shape(patterns.read(pattern, extglob), values.Hole.ANY)
        return None if ignore_case else values.may_equal(subject, shape)
    expander.context.spend(len(subject) * (len(subject) if extglob and "(" in pattern else 1))
    return patterns.matcher(pattern, extglob=extglob, ignore_case=ignore_case)(subject)

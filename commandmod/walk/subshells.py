"""Code that runs in a copy of the shell: `( )`, pipelines, `&`, and substitutions."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import nullcontext
from functools import partial

from commandmod.model import content, values
from commandmod.model.event import UnknownKind
from commandmod.model.values import Partial, Value
from commandmod.shell.state import FAILED, FORGOTTEN, State, compact, merge
from commandmod.shell.streams import Edge, Pipe, Stream
from commandmod.syntax import nodes
from commandmod.syntax.nodes import Command, Script
from commandmod.walk.base import Walk
from commandmod.walk.scripts import run_script
from commandmod.walk.traps import inherited, leave_shell
from commandmod.world.protocols import World

_ONLY_PRINT = frozenset({"head", "tail", "grep", "wc", "cut", "tr", "nl", "cat"})
_IDLE_OPTIONS = frozenset({"noequals", "nobareglobqual", "nonomatch"})  # for words that are all spelled out
_RUNNING = "background"  # in memory: the state before the jobs that have not been waited for


def subshell(
    walk: Walk, state: State, body: Callable[[State], list[State]], descriptors: Mapping[int, Stream] | None = None
) -> list[State]:
    """Its effects on files and its status stay; all else that it changes ends with it."""
    outer = state.scope
    state.scope = outer.copy()
    state.scope.traps = inherited(outer, walk.frame.shell)
    state.scope.descriptors.update(descriptors or {})
    states = leave_shell(walk, body(state))
    for index, each in enumerate(states):
        each.scope, each.jump = outer.copy() if index else outer, None
    return compact(states)


def run_subshell(walk: Walk, node: nodes.Subshell, state: State) -> list[State]:
    return subshell(walk, state, partial(walk.run, node.body))


def run_pipeline(walk: Walk, node: nodes.Pipeline, state: State) -> list[State]:
    with walk.entering(in_condition=True) if node.negated else nullcontext():
        if len(node.commands) > 1:
            states = _run_stages(walk, node.commands, state)
        else:
            states = walk.run(node.commands[0], state) if node.commands else state.end(True)
    for each in states:
        if node.timed:
            each.write(each.stream(2), content.UNKNOWN_CONTENT)
        if node.negated and not each.jump:
            each.end(values.negate(each.outcome), 1)
    return states


def _run_stages(walk: Walk, commands: tuple[Command, ...], state: State) -> list[State]:
    frame, pipefail = walk.frame, state.scope.option("pipefail")
    tested = (frame.tested or state.scope.option("errexit") is not False) and pipefail is not False
    pipes = [Pipe() for _ in commands[1:]]
    first_read = frame.piped.start if frame.piped else state.world.read_count()
    statuses, piped = [], frame.piped
    inputs: dict[int, Stream] = {}
    followed = frame.tested or not _ends_in_the_terminal(walk, commands, state)
    for command, pipe in zip(commands, pipes, strict=False):
        if not followed:
            state.pipes[pipe] = content.UNKNOWN_CONTENT
        pipe.writer, streams = frame.run.add(), {**inputs, 1: pipe if followed else Edge.PIPE}
        walk.flows.add([pipe.writer], pipe)
        with walk.entering(run=pipe.writer, tested=tested, piped=piped):
            state = merge(subshell(walk, state, partial(walk.run, command), streams))
        statuses.append(state.status)
        inputs, piped = {0: pipe}, range(first_read, state.world.read_count())
    with walk.entering(piped=piped):
        states = _run_last_stage(walk, commands[-1], pipes[-1], state)
    if pipefail and frame.shell == "zsh" and not isinstance(commands[-1], nodes.Simple):
        pipefail = None  # after a loop in the shell itself, `set -e` may overlook the earlier stages
    for each in states:
        # A stage whose output is not all read may be ended by SIGPIPE.
        unread = [each.pipes.pop(pipe, content.EMPTY) is not content.EMPTY for pipe in pipes]
        if pipefail is not False and not each.status:
            if any(statuses):
                each.status = FAILED if pipefail else None
            elif None in statuses or any(unread):
                each.status = None
    return states


def _run_last_stage(walk: Walk, command: Command, pipe: Pipe, state: State) -> list[State]:
    if not (walk.frame.shell == "zsh" or state.scope.option("lastpipe")):
        return subshell(walk, state, partial(walk.run, command), {0: pipe})
    before, state.scope.descriptors[0] = state.scope.descriptors.get(0), pipe
    states = walk.run(command, state)
    for each in states:
        each.scope.descriptors.pop(0, None)
        each.scope.descriptors.update({} if before is None else {0: before})
    return states


def _ends_in_the_terminal(walk: Walk, commands: tuple[Command, ...], state: State) -> bool:
    """As in `… | head -5`: nothing depends on what the pipes carry, so the stages need not describe their output."""
    scope = state.scope
    if not isinstance(state.stream(1), Edge) or scope.functions or scope.traps or walk.programs:
        return False
    if not _IDLE_OPTIONS.issuperset(scope.options):
        return False
    return all(
        isinstance(each, nodes.Simple)
        and each.words
        and not (each.redirects or each.assignments)
        and all(isinstance(word, nodes.Word) and word.constant is not None for word in each.words)
        and isinstance(name := each.words[0], nodes.Word)
        and name.constant in _ONLY_PRINT
        for each in commands[1:]
    )


def run_background(walk: Walk, node: nodes.Background | nodes.Coproc, state: State) -> list[State]:
    unsettle(state)
    before = state.world.fork()
    own = {0: Edge.OUTSIDE, 1: Edge.OUTSIDE} if isinstance(node, nodes.Coproc) else {}
    descriptors = own or ({} if isinstance(state.stream(0), Pipe) else {0: Edge.NULL})
    with walk.entering(tested=False):
        state = merge(subshell(walk, state, partial(walk.run, node.command), descriptors))
    leave_running(state, before)
    return state.end(True)


def leave_running(state: State, before: World) -> None:
    state.memory = {**state.memory, _RUNNING: before}


def unsettle(state: State, *, waiting: bool = False) -> None:
    """A command that does not wait for a background job may meet the files before or after it."""
    if (before := state.memory.get(_RUNNING)) is None:
        return
    state.memory = {key: value for key, value in state.memory.items() if key != _RUNNING}
    if waiting:
        return
    if before is not FORGOTTEN and isinstance(before, type(state.world)):
        state.world.join(before.fork())
    else:
        state.world.disturb()


def substitute(walk: Walk, script: Script, state: State) -> Value:
    text = _output(walk, script, state).text()
    if isinstance(text, str):
        return text.replace("\0", "").rstrip("\n")
    if text.words is not None or not text.suffix:
        return text
    return values.concat(Partial(text.parts[:-1]), text.suffix.rstrip("\n"))


def connect(walk: Walk, script: Script, direction: str, state: State) -> str:
    descriptor = next(number for number in range(63, 1 << 30) if number not in state.scope.descriptors)
    pipe, run, source = Pipe(), walk.frame.run.add(), walk.frame.source
    if direction == "<":
        with walk.entering(run=run):
            status, data = state.status, _output(walk, script, state)
        state.pipes[pipe], state.status, pipe.writer = data, status, run
        walk.flows.add([run], pipe)
    scope = state.scope.copy()

    def close(later: State) -> None:
        later.scope.descriptors.pop(descriptor, None)
        still_open = pipe in later.scope.descriptors.values()  # after `exec`
        if direction == ">":
            later.pipes.update({pipe: content.UNKNOWN_CONTENT} if still_open else {})
            consume(later)
        if not still_open:
            later.pipes.pop(pipe, None)

    def consume(later: State) -> None:
        kept = later.scope, later.status, later.jump
        later.scope, later.jump = scope.copy(), None
        with walk.entering(run=run, source=source):
            later.become(merge(subshell(walk, later, partial(_run_inner, walk, script), {0: pipe})))
        later.scope, later.status, later.jump = kept

    state.scope.descriptors[descriptor] = pipe
    walk.frame.pending.cleanups.append(close)
    return f"/dev/fd/{descriptor}"


def _output(walk: Walk, script: Script, state: State) -> content.Content:
    def body(inner: State) -> list[State]:
        if not (walk.frame.shell == "zsh" or inner.scope.option("inherit_errexit")):
            inner.scope.options = {**inner.scope.options, "errexit": False}
        return _run_inner(walk, code, inner)

    pipe, code = Pipe(), _as_cat(script)
    walk.flows.add([pipe], walk.frame.run)
    state.become(merge(subshell(walk, state, body, {1: pipe})))
    if code is not script and state.status != 0 and state.scope.option("errexit") is not False:
        walk.may_exit(state)  # bash 5.2 opens the file in the shell itself
    return state.pipes.pop(pipe, content.EMPTY)


def _as_cat(script: Script) -> Script:
    """`$(< file)` copies the file to its output."""
    match script.lines:
        case [nodes.Simple((), (), [nodes.Redirect("<", None) as redirect]) as only]:
            return script._replace(lines=(only._replace(redirects=(redirect._replace(operator="<cat"),)),))
    return script


def _run_inner(walk: Walk, script: Script, state: State) -> list[State]:
    if script.error:
        kind = UnknownKind.LIMIT if script.error.limit else UnknownKind.PROGRAM
        position = min(script.error.position, walk.line_length)
        span = walk.span(position, min(position + 1, walk.line_length))
        what = "" if script.error.limit else f"a substitution is not valid {walk.frame.shell}: "
        walk.unknown(kind, what + script.error.message, span, state)
    return run_script(walk, script, state)

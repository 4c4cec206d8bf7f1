"""What a shell does as it ends, and when a command fails."""

from __future__ import annotations

from commandmod.model.platform import Shell
from commandmod.model.values import Value
from commandmod.shell.scope import Scope, Source, Traps
from commandmod.shell.state import ABORT, EXIT, State, merge, split
from commandmod.walk.base import Walk


def leave_shell(walk: Walk, states: list[State]) -> list[State]:
    """Run its EXIT trap. A handler for anything else may have run at some time, so it is walked here as possible."""
    if not (states[0].scope.traps or (states[1:] and any(state.scope.traps for state in states))):
        return states
    for state in states:
        if state.jump is ABORT and "EXIT" in state.scope.traps:  # after an error, zsh may skip it
            state.scope.traps = {**state.scope.traps, "EXIT": (*state.scope.traps["EXIT"], None)}
        state.jump = None
    state = merge(states)
    traps, state.scope.traps = dict(state.scope.traps), {}
    traps.pop("ERR", None)
    at_exit = traps.pop("EXIT", ())
    codes = {handler[0] for handler in at_exit if handler}
    for handler in dict.fromkeys(each for handlers in traps.values() for each in handlers):
        if handler and handler[0] not in codes:
            with state.maybe():
                _handle(walk, handler, state)
    ways = [state, *(state.fork() for _ in at_exit[1:])]
    for handler, way in zip(at_exit, ways, strict=False):
        if handler:
            _handle(walk, handler, way)
    return [merge(ways)]


def leave_function(walk: Walk, state: State, outer: Traps) -> None:
    """In zsh, an EXIT trap that a function sets runs as it returns."""
    handlers = state.scope.traps.get("EXIT", ())
    if state.jump is EXIT and "EXIT" not in outer:
        return
    jump, state.jump = state.jump, None
    state.scope.traps = {name: each for name, each in state.scope.traps.items() if name != "EXIT"}
    ways = [state, *(state.fork() for _ in handlers[1:])]
    for handler, way in zip(handlers, ways, strict=False):
        if handler:
            _handle(walk, handler, way)
    state.become(merge(ways))
    state.jump = jump
    if "EXIT" in outer:
        state.scope.traps = {**state.scope.traps, "EXIT": outer["EXIT"]}


def after_failure(walk: Walk, states: list[State]) -> list[State]:
    """Run the ERR trap on the ways on which a command failed."""
    succeeded, failed, result = split(states)
    if failed:
        traps, status = failed.scope.traps, failed.status
        handlers = traps.get("ERR", (None,))
        failed.scope.traps = without_error_trap(traps)
        for handler, way in zip(handlers, [failed, *(failed.fork() for _ in handlers[1:])], strict=True):
            for each in walk.evaluate(handler[0], way, handler[1]) if handler else [way]:
                each.scope.traps = {"ERR": handlers, **each.scope.traps}
                each.status = each.status if each.jump else status
                result.append(each)
    return [succeeded, *result] if succeeded else result


def without_error_trap(traps: Traps) -> Traps:
    return {name: handlers for name, handlers in traps.items() if name != "ERR"}


def inherited(scope: Scope, shell: Shell) -> Traps:
    """What a subshell or function keeps: with `set -E`, or in zsh, the ERR trap."""
    kept = "ERR" in scope.traps and (shell == "zsh" or scope.option("errtrace") is not False)
    return {"ERR": scope.traps["ERR"]} if kept else {}


def _handle(walk: Walk, handler: tuple[Value, Source], state: State) -> None:
    status = state.status
    states = walk.evaluate(handler[0], state, handler[1])
    for each in states:
        each.status, each.jump = each.status if each.jump is EXIT else status, None
    state.become(merge(states))

"""What a shell does as it ends."""

from __future__ import annotations

from commandmod.shell.scope import Source
from commandmod.shell.state import EXIT, State, merge
from commandmod.values import Value
from commandmod.walk.base import Walk


def leave_shell(walk: Walk, states: list[State]) -> list[State]:
    """Run its EXIT trap. A handler for anything else may have run at some time, so it is walked here as possible."""
    if not any(state.scope.traps for state in states):
        return states
    for state in states:
        state.jump = None
    state = merge(states)
    traps, state.scope.traps = dict(state.scope.traps), {}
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


def _handle(walk: Walk, handler: tuple[Value, Source], state: State) -> None:
    status = state.status
    states = walk.evaluate(handler[0], state, handler[1])
    for each in states:
        each.status, each.jump = each.status if each.jump is EXIT else status, None
    state.become(merge(states))

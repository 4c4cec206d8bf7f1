"""The secrets that are no files: variables, the whole environment, and credentials that a program prints."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence

from commandmod.model.actions import Action, ActionKind, Does
from commandmod.model.causes import Cause
from commandmod.model.event import Invocation
from commandmod.model.flows import Exit, Flows, Node, Spot
from commandmod.programs.secrets import handling, names
from commandmod.programs.secrets.following import SHOWN, Follower
from commandmod.programs.secrets.handling import ENVIRONMENT


def exposed_values(
    follower: Follower, flows: Flows, invocations: Sequence[Invocation], outer: Collection[str]
) -> Iterator[Action]:
    """The variables and stored credentials that get out. `outer` has the names in the environment."""
    for secret, start, source in _sources(flows, invocations):
        stops = _filters_out([*filter(names.is_secret, outer)]) if secret == ENVIRONMENT else None
        for exposure in follower.exposures([start], stops):
            if exposure.exit is not Exit.COPIED and not names.is_own_host(secret, exposure.place):
                where = f"to {exposure.place}" if exposure.exit is Exit.SENT else "to a commit"
                loss = f"its value goes {'into the conversation' if exposure == SHOWN else where}"
                does = Does.READ if exposure == SHOWN else Does.MODIFY
                yield Action(ActionKind.SECRET, does, secret, True, source.span, loss, Cause(source.run))


def _sources(flows: Flows, invocations: Sequence[Invocation]) -> Iterator[tuple[str, Node, Invocation]]:
    reached = [each for each in invocations if each.reached]
    for name in sorted(filter(names.is_secret, flows.inherited)) if reached else ():
        node = Spot("variable", name)
        users = (each for each in reached if any(node in nodes for _, nodes in flows.words.get(each.run, ())))
        yield name, node, next(users, reached[0])
    for run, store in flows.credentials.items():
        yield store, Spot("output", run), invocations[run.index or 0]
    for each in reached:
        for printed in handling.printed_variables(each):
            if printed == ENVIRONMENT or names.is_secret(printed):
                yield printed, Spot("output", each.run), each


def _filters_out(secrets: Sequence[str]) -> Callable[[Invocation], bool]:
    """For `env | grep PATH`."""

    def stops(run: Invocation) -> bool:
        patterns = handling.selecting_patterns(run)
        if patterns is None or any(map(names.hints_at_secret, patterns)):
            return False
        parts = [part.strip("^$()\\=").upper() for pattern in patterns for part in pattern.split("|")]
        return all(part.replace("_", "").isalnum() and not any(part in name for name in secrets) for part in parts)

    return stops

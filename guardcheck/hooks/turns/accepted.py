"""What the end of a turn need not bring up: the changes that were approved, excused or told already. And moves."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from commandmod.model.paths import within
from commandmod.model.tuples import NamedTuple
from grounding.transcripts.rows import numbered_rows
from guardcheck.hooks.turns import ACCEPTED, TURN, has, name_of
from guardcheck.state import Session, sessions, store

if TYPE_CHECKING:
    from guardcheck.finding import Finding


class Accepted(NamedTuple):
    places: list[list[str]]  # each a rule's id, and a file or folder
    moves: list[list[str]]  # from where to where, in their order

    def covers(self, rule: str, location: str) -> bool:
        return any(rule == each and within(location, place) for each, place in self.places)

    def destination(self, location: str) -> str:
        for source, target in self.moves:
            location = target + location.removeprefix(source) if within(location, source) else location
        return location


def accept(
    session: Session, findings: Iterable[Finding] = (), rules: Iterable[str] = (), moves: Mapping[str, str] = {}
) -> None:
    """The findings' paths, and all that those rules guard. Failing to note it only makes for a repeat."""
    places = [(each.rule, _location(session.root, path)) for each in findings for path in each.paths]
    places += ((rule, "/") for rule in rules)
    if (places or moves) and has(session, TURN):
        with suppress(OSError):
            row = {"places": places, "moves": [*moves.items()]}
            store.append(sessions.path_of(session, name_of(session, ACCEPTED)), row)


def _location(root: str, path: str) -> str:
    """A finding on more files than were listed ends with their folder and `…`."""
    return os.path.normpath(os.path.join(root, path.removesuffix("/…")))


def accepted(session: Session) -> Accepted:
    rows = [row for _, row in numbered_rows((sessions.load(session, name_of(session, ACCEPTED)) or b"").splitlines())]
    return Accepted(*([each for row in rows for each in row.get(key, ())] for key in Accepted._fields))

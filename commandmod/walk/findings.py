"""The invocations and unknowns of one walk."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TypeAlias

from commandmod.model.event import Invocation, Unknown

# A command is walked after its substitutions but written before them, so it reserves its place first.
Place: TypeAlias = "list[Invocation | Place]"


class Findings:
    __slots__ = ("_all", "_listed", "_unindexed", "_unknowns", "place")

    def __init__(self) -> None:
        self._all: Place = []
        self.place = self._all  # where invocations go now
        self._listed: set[Hashable] = set()
        self._unindexed: list[Invocation] = []  # listed too; few lines need them indexed
        self._unknowns: dict[Hashable, Unknown] = {}

    def reserve(self) -> Place:
        place: Place = []
        self.place.append(place)
        return place

    def add(self, invocation: Invocation, *, once: bool) -> None:
        """`once` is for a command that we walk several times although it need not run several times."""
        if once:
            self._listed.update(map(_identity, self._unindexed))
            self._unindexed.clear()
        if not once or _identity(invocation) not in self._listed:
            self._unindexed.append(invocation)
            self.place.append(invocation)

    def add_unknown(self, unknown: Unknown) -> None:
        invocation = unknown.invocation and (unknown.invocation.words, unknown.invocation.cwd)
        target = unknown.target and unknown.target._replace(content=None)
        key = (unknown.kind, unknown.reason, unknown.span, target, invocation)
        earlier = self._unknowns.setdefault(key, unknown)
        if earlier.target and unknown.target and earlier.target.content is not unknown.target.content:
            self._unknowns[key] = Unknown(unknown.kind, unknown.reason, unknown.span, target)

    def invocations(self) -> tuple[Invocation, ...]:
        return tuple(_flattened(self._all, []))

    def unknowns(self) -> tuple[Unknown, ...]:
        return tuple(self._unknowns.values())


def _identity(invocation: Invocation) -> Hashable:
    return (invocation.span, invocation.words, invocation.cwd, *invocation.env.items())


def _flattened(place: Place, found: list[Invocation]) -> list[Invocation]:
    for item in place:
        if isinstance(item, list):
            _flattened(item, found)
        else:
            found.append(item)
    return found

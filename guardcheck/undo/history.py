"""The calls of one project, and how much of each has been undone."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from commandmod.model.paths import within
from guardcheck.undo.records import Call


class UndoError(LookupError):
    """There is no such call, or nothing of it is left to undo. The message says which."""


class History:
    def __init__(self, calls: Sequence[Call]) -> None:
        self.calls = sorted((call for call in calls if call.kept), key=lambda call: (call.ended, call.number))
        self._undone: defaultdict[int, set[str]] = defaultdict(set)
        for undo in reversed(self.calls):  # latest first, since an undo may have been undone itself
            if undo.reverses and undo.finished and self.left_of(undo):
                self._undone[undo.reverses] |= set(undo.covers) - self._undone[undo.number]

    def left_of(self, call: Call, paths: Sequence[str] = ()) -> set[str]:
        """Its parts that have not been undone, at or below the paths if there are any."""
        left = call.parts - self._undone[call.number]
        if not paths:
            return left
        return {part for part in left if part in call.files and any(within(part, path) for path in paths)}

    def standing(self, call: Call) -> str:
        left = self.left_of(call)
        if not call.finished:
            return "cut short"
        return "done" if left == call.parts else "partly undone" if left else "undone"

    def unfinished(self) -> Call | None:
        return next((call for call in self.calls if not call.finished), None)

    def latest(self, paths: Sequence[str] = ()) -> list[Call]:
        """Those that a plain undo walks back through. An undo is reversed only by its number."""
        return [call for call in reversed(self.calls) if not call.reverses and self.left_of(call, paths)]

    def numbered(self, number: int, paths: Sequence[str] = ()) -> Call:
        call = next((call for call in self.calls if call.number == number), None)
        if call is None:
            raise UndoError(f"there is no call {number}; `guard-check undo --list` shows those that are kept")
        if not self.left_of(call):
            raise UndoError(f"call {number} has been undone already")
        if not self.left_of(call, paths):
            raise UndoError(f"call {number} has no change left to undo at those paths")
        return call

    def overlapping(self, call: Call) -> list[Call]:
        """Those that ran at the same time, and have been undone."""
        others = (each for each in self.calls if each is not call and self._undone[each.number])
        return [each for each in others if each.started <= call.ended and call.started <= each.ended]

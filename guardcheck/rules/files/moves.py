"""A file that is moved within the project takes its matches along: it adds none, and removes none."""

from __future__ import annotations

from commandmod.model.content import EMPTY, Content
from commandmod.model.paths import within
from filemod.model import Change, ChangeKind
from guardcheck.rules.files.content import Baseline
from guardcheck.rules.judgement import Judgement
from guardcheck.rules.placed import PlacedRule


class Moves:
    def __init__(self, judgement: Judgement) -> None:
        self._tree, self._root = judgement.tree, judgement.book.places.root
        self._moves = [(step.location, step.moved_to) for step in judgement.forecast.steps if step.moved_to]

    def baseline(self, placed: PlacedRule, change: Change, before: Content | None) -> Baseline:
        """For the last change of a file."""
        source = self._source(change.location)
        brought = self._tree.original(source) if source != change.location and within(source, self._root) else None
        may_have = [each for each in (before, brought) if each] or [EMPTY]
        gone = change.kind is ChangeKind.DELETE and self._lives_on(placed, change.location)
        kept = (None if gone else before, brought if placed.covers(source) else None)
        return Baseline(may_have, [each for each in kept if each])

    def _source(self, location: str) -> str:
        for old, new in reversed(self._moves):
            location = old + location[len(new) :] if within(location, new) else location
        return location

    def _lives_on(self, placed: PlacedRule, location: str) -> bool:
        """Under a name that the rule covers, it is judged there."""
        end = location
        for old, new in self._moves:
            end = new + end[len(old) :] if within(end, old) else end
        return end != location and (placed.covers(end) or (within(end, self._root) and self._tree.survives(location)))

"""The files that rules guard as they stand, for comparing them before and after an opaque program."""

from __future__ import annotations

import os
from collections.abc import Iterator
from itertools import chain

from commandmod.model.paths import within
from commandmod.model.tuples import NamedTuple
from filemod.model import Change, FileType, Forecast
from guardcheck.rulebook.book import Rulebook
from guardcheck.rules.files.rule import FileRule
from guardcheck.rules.placed import PlacedRule

# Programs rewrite these all the time, so they are watched only where a pattern starts in them.
_MACHINE_MADE = frozenset({".git", "__pycache__", "node_modules", "site-packages"})


def guarded(book: Rulebook, forecast: Forecast) -> Iterator[Change]:
    for step in forecast.steps:
        book.visit(step.location if step.subtree else os.path.dirname(step.location))
    rules = _on_paths(book)
    walked = [placed for placed in rules if not placed.rule.is_any_policy]
    for step in forecast.steps:
        for change in chain([step], step.inside(lambda *entry: any(placed.concerns(*entry) for placed in walked))):
            if change.type is not FileType.DIRECTORY and any(placed.covers(change.location) for placed in rules):
                yield change


class Unsurveyed(NamedTuple):
    """The folders of a project whose changes its survey doesn't find, by how far a rule must go to have them listed."""

    project: str  # empty if there is no survey
    own: list[str]  # for any rule that reaches them
    apart: list[str]  # ignored data and other repositories: for a rule on a folder above them, but not for `**/*.py`
    made: list[str]  # a tool's: only for a rule that starts in them

    def below(self, start: str) -> list[str]:
        """Where to list for a pattern that starts there."""
        if not self.project or any(within(start, each) for each in (*self.own, *self.apart, *self.made)):
            return [start]
        inside = [each for each in self.own if within(each, start)]
        if not within(start, self.project):
            return [start, *inside]
        return inside + [each for each in self.apart if within(each, start) and start != self.project]


def watched(book: Rulebook, unsurveyed: Unsurveyed) -> list[tuple[str, Iterator[str | None]]]:
    """For each rule, its id and the files that it guards there. None comes for any other path that was looked at."""
    from guardcheck.state import state_folder, user_folder

    records = (state_folder(book.found.root), user_folder())  # hooks write there
    skipped = {*map(os.path.realpath, records), unsurveyed.project}
    rules = (each for each in _on_paths(book) if not each.rule.is_any_policy)
    changing = (each for each in rules if not each.rule.on.isdisjoint(("modify", "delete")))
    return [(each.rule.id, _files(each, unsurveyed, skipped)) for each in changing]


def rules_on_paths(book: Rulebook) -> list[FileRule]:
    return [each.rule for each in _on_paths(book)]


def _on_paths(book: Rulebook) -> list[PlacedRule]:
    rules = book.file_rules(reading=False)
    return [each for each in rules if not (each.rule.wipes or each.rule.unsaved or each.rule.outside_project)]


def _is_stable(location: str) -> bool:
    """Devices are not, nor is a git directory but for its hooks: git's own commands rewrite the rest."""
    folder = location + "/"
    is_device = folder.startswith("/dev/") and not folder.startswith("/dev/shm/")
    return not is_device and ("/.git/" not in folder or "/.git/hooks/" in folder)


def _files(placed: PlacedRule, unsurveyed: Unsurveyed, skipped: set[str]) -> Iterator[str | None]:
    every = {pattern.start or "/" for pattern in placed.paths.patterns if not pattern.negated}
    present = (start for start in every if _is_stable(start) and os.access(start, os.F_OK, follow_symlinks=False))
    starts = sorted({each for start in present for each in unsurveyed.below(start)})
    pending = [(start, os.path.isdir(start) and not os.path.islink(start)) for start in starts]
    while pending:
        location, is_directory = pending.pop()
        yield location if not is_directory and placed.covers(location) else None
        if is_directory and location not in skipped and placed.may_cover_below(location):
            try:
                with os.scandir(location) as entries:
                    pending += [
                        (entry.path, entry.is_dir(follow_symlinks=False))
                        for entry in entries
                        if entry.name not in _MACHINE_MADE
                    ]
            except OSError:  # unreadable, or gone meanwhile
                continue

"""The files that rules guard as they stand, for comparing them before and after an opaque program."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from itertools import chain

from filemod.model import Change, FileType, Forecast
from guardcheck.rulebook.book import Rulebook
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


def watched(book: Rulebook, tick: Callable[[], None]) -> Iterator[str]:
    """Only the directories that a rule's patterns can reach are listed."""
    from guardcheck.state import state_folder, user_folder

    records = {os.path.realpath(state_folder(book.found.root)), os.path.realpath(user_folder())}  # hooks write there
    for placed in _on_paths(book):
        rule = placed.rule
        if not rule.is_any_policy and not rule.on.isdisjoint(("modify", "delete")):
            yield from _files(placed, records, tick)


def _on_paths(book: Rulebook) -> list[PlacedRule]:
    rules = book.file_rules(reading=False)
    return [each for each in rules if not (each.rule.wipes or each.rule.unsaved or each.rule.outside_project)]


def _is_stable(location: str) -> bool:
    """Devices are not, nor is a git directory but for its hooks: git's own commands rewrite the rest."""
    folder = location + "/"
    return not folder.startswith("/dev/") and ("/.git/" not in folder or "/.git/hooks/" in folder)


def _files(placed: PlacedRule, skipped: set[str], tick: Callable[[], None]) -> Iterator[str]:
    starts = [start for start in placed.paths.starts() if os.path.lexists(start) and _is_stable(start)]
    pending = [(start, os.path.isdir(start) and not os.path.islink(start)) for start in starts]
    while pending:
        location, is_directory = pending.pop()
        if not is_directory:
            if placed.covers(location):
                yield location
        elif location not in skipped and placed.may_cover_below(location):
            tick()
            try:
                with os.scandir(location) as entries:
                    pending += [
                        (entry.path, entry.is_dir(follow_symlinks=False))
                        for entry in entries
                        if entry.name not in _MACHINE_MADE
                    ]
            except OSError:  # unreadable, or gone meanwhile
                continue

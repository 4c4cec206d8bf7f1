"""The files that rules guard as they stand, for comparing them before and after an opaque program."""

from __future__ import annotations

import os
from collections.abc import Iterator

from guardcheck.rules.placed import PlacedRule
from guardcheck.rules.protection import SETTINGS_RULE
from guardcheck.rules.rulebook import Rulebook


def guards(book: Rulebook, location: str, directory: bool) -> bool:
    book.visit(os.path.dirname(location))
    return any(
        placed.concerns(location, directory) for placed in _on_paths(book) if not (directory and placed.rule.by_name)
    )


def watched(book: Rulebook) -> Iterator[tuple[str, bool]]:
    """Only the directories that a rule's patterns can reach are listed."""
    from guardcheck.state import state_folder, user_folder

    records = {os.path.realpath(state_folder(book.found.root)), os.path.realpath(user_folder())}  # hooks write there
    found: dict[str, bool] = {}
    for placed in _on_paths(book):
        rule = placed.rule
        if not rule.by_name and not rule.on.isdisjoint(("modify", "delete")):
            for location in _files(placed, records):
                found[location] = found.get(location, False) or rule.judges_content or rule.id == SETTINGS_RULE
    return iter(found.items())


def _on_paths(book: Rulebook) -> list[PlacedRule]:
    rules = book.rules(reading=False)
    return [each for each in rules if not (each.rule.wipes or each.rule.unsaved or each.rule.outside_project)]


def _files(placed: PlacedRule, skipped: set[str]) -> Iterator[str]:
    starts = [start for start in placed.paths.starts() if os.path.lexists(start) and not start.startswith("/dev")]
    pending = [(start, os.path.isdir(start) and not os.path.islink(start)) for start in starts]
    while pending:
        location, is_directory = pending.pop()
        if not is_directory:
            if placed.covers(location):
                yield location
        elif location not in skipped and placed.may_cover_below(location):
            try:
                with os.scandir(location) as entries:
                    pending += [
                        (entry.path, entry.is_dir(follow_symlinks=False)) for entry in entries if entry.name != ".git"
                    ]
            except OSError:  # unreadable, or gone meanwhile
                continue

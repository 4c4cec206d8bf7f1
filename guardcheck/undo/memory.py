"""What one survey learnt that the next can use, so that a file is read again only when it has changed."""

from __future__ import annotations

import time
from contextlib import suppress
from typing import Any

from guardcheck.state import file_name, store
from guardcheck.undo.copies import id_at
from guardcheck.undo.entries import Entry
from guardcheck.undo.journal import SURVEYS, Journal
from guardcheck.undo.records import decode, encode, entry_from


class Memory:
    def __init__(self, journal: Journal, name: str) -> None:
        self._path, self._now = f"{journal.folder}/{SURVEYS}/{file_name(journal.root + name)}", time.time_ns()
        self._taken, self._known, self.notes = read_memory(self._path)
        self._notes_before = dict(self.notes)
        self._seen: dict[str, Entry] = {}
        self._learnt = False

    def content_of(self, location: str, entry: Entry, deadline: float) -> str:
        """Empty if the file can't be read in time."""
        known = self._known.get(location)
        if not (known and known.vouches_for(entry, self._taken)):
            known, self._learnt = entry._replace(content=id_at(location, deadline)), True
        self._seen[location] = known
        return known.content

    def save(self) -> None:
        if self._learnt or self.notes != self._notes_before or len(self._seen) != len(self._known):
            with suppress(OSError):
                store.write(self._path, encode([self._now, self._seen, self.notes]), durable=False)


def read_memory(path: str) -> tuple[int, dict[str, Entry], dict[str, Any]]:
    try:
        taken, entries, notes = decode(store.read(path))
        return int(taken), {location: entry_from(each) for location, each in entries.items()}, dict(notes)
    except (OSError, ValueError, TypeError, LookupError, AttributeError):
        return 0, {}, {}

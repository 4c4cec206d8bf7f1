"""Files that were seen to change, as the differences that the rules can judge."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress

from commandmod.model import limits
from commandmod.model.content import Content
from filemod.forecast.differences import Difference, Version
from filemod.model import ChangeKind, FileType
from guardcheck.undo.copies import Copies, id_of_bytes, open_file
from guardcheck.undo.entries import Entry, Kind
from guardcheck.undo.records import FileChange

# ssh and Claude Code (on "don't ask again") rewrite these in the ordinary course of work.
ROUTINE = ("/.ssh/known_hosts", "/.ssh/known_hosts.old", "/.claude/settings.local.json")
_TYPES = {Kind.FILE: FileType.FILE, Kind.LINK: FileType.SYMLINK}


def differences(files: Mapping[str, FileChange], moves: Mapping[str, str], copies: Copies) -> Iterator[Difference]:
    arrived = {*moves.values()}
    for location in sorted(files.keys() - arrived):
        target = moves.get(location, location)
        old, new = files[location].before, files[target].after
        before = Version(location, _Past(old, copies), _TYPES[old.kind]) if old.kind in _TYPES else None
        after = Version(target, _Present(target, new), _TYPES[new.kind]) if new.kind in _TYPES else None
        yield Difference(before, after)


def guessed_moves(files: Mapping[str, FileChange]) -> dict[str, str]:
    """Where each file that is gone has turned up: with the same bytes, or else under the same name."""
    made = {location: change.after for location, change in files.items() if change.kind is ChangeKind.CREATE}
    by_content = {entry.content: location for location, entry in made.items() if entry.content}
    by_name = {os.path.basename(location): location for location in made}
    gone = ((location, change.before) for location, change in files.items() if change.kind is ChangeKind.DELETE)
    found = ((each, by_content.get(old.content) or by_name.get(os.path.basename(each))) for each, old in gone)
    return {source: target for source, target in found if target}


class _Past(Content):
    """Bytes that are gone. Undo or git has them, unless they lay beyond the survey."""

    def __init__(self, entry: Entry, copies: Copies) -> None:
        self.entry, self._copies = entry, copies

    def read(self) -> bytes | None:
        if self.entry.kind is Kind.LINK:
            return self.entry.content.encode(errors="surrogateescape")
        is_small = self.entry.size <= limits.CONTENT_BYTES
        return self._copies.read(self.entry.content) if is_small else None

    def size(self) -> int:
        return self.entry.size


class _Present(Content):
    def __init__(self, location: str, entry: Entry) -> None:
        self._location, self._entry = location, entry

    def read(self) -> bytes | None:
        if self._entry.kind is Kind.LINK:
            return self._entry.content.encode(errors="surrogateescape")
        with suppress(OSError), open_file(self._location) as file:
            return file.read(self._entry.size) if self._entry.size <= limits.CONTENT_BYTES else None
        return None

    def size(self) -> int:
        return self._entry.size

    def extends(self, start: Content) -> bool | None:
        """Of a file that is too large to read, only that it shrank can be seen."""
        if not isinstance(start, _Past):
            return super().extends(start)
        old, data = start.entry, self.read()
        if data is None or not old.content:
            return self._entry.size >= old.size
        return id_of_bytes(data[: old.size]) == old.content

"""What is at a path at one moment, and looking at the disk for it without following a link."""

from __future__ import annotations

import os
import stat
import time
from collections.abc import Callable
from enum import StrEnum
from itertools import islice

from commandmod.model.paths import child, lineage
from commandmod.model.tuples import NamedTuple

TICK = 50_000_000  # nanoseconds by which a file's time may lag the clock


class Kind(StrEnum):
    ABSENT = "absent"
    FILE = "file"
    LINK = "link"
    DIRECTORY = "directory"
    SPECIAL = "special"  # a pipe, socket or device
    UNKNOWN = "unknown"  # behind a folder that can't be entered


class Gap(StrEnum):
    """Why a file's bytes were not kept, or a directory was not listed."""

    NONE = ""
    UNTOUCHED = "untouched"  # nothing in it was at risk
    MOVED = "moved"
    REGENERABLE = "regenerable"
    REPOSITORY = "repository"
    SUBMODULE = "submodule"
    IGNORED = "ignored"  # and large, before an opaque program
    LARGE = "large"  # the same outside any repository
    FILE_LIMIT = "file-limit"
    CALL_LIMIT = "call-limit"
    UNREADABLE = "unreadable"
    FILTERED = "filtered"
    UNSAVED = "unsaved"  # undo is off, or the copy could not be written


class Entry(NamedTuple):
    kind: Kind
    mode: int = 0
    uid: int = 0
    gid: int = 0
    size: int = 0
    content: str = ""  # a link's target; for a file, the id that git gives its bytes, if they were read
    inode: int = 0
    names: int = 1
    modified: int = 0
    changed: int = 0
    gap: Gap = Gap.NONE

    @property
    def identity(self) -> tuple[Kind, int, int, int]:
        """What a move keeps, and a write or a new file of that name does not."""
        return self.kind, self.inode, self.size, self.modified

    def has_content_of(self, other: Entry) -> bool:
        if self.kind is Kind.FILE and not (self.content and other.content):
            return self.identity == other.identity
        return (self.kind, self.content) == (other.kind, other.content)

    def is_like(self, other: Entry) -> bool:
        """Times don't count."""
        return self.has_content_of(other) and (self.mode, self.uid, self.gid) == (other.mode, other.uid, other.gid)

    def vouches_for(self, now: Entry, taken: int) -> bool:
        """Whether the bytes need no second reading. Times are coarse: a fresh file may change again under the same."""
        tick = TICK if self.changed % 10**9 else 2 * 10**9
        unchanged = (self.identity, self.changed) == (now.identity, now.changed)
        return unchanged and bool(self.content) and self.changed < taken - tick


ABSENT = Entry(Kind.ABSENT)
_KINDS = {stat.S_IFREG: Kind.FILE, stat.S_IFLNK: Kind.LINK, stat.S_IFDIR: Kind.DIRECTORY}


def entry_at(path: str, folder: int | None = None) -> Entry:
    """A directory comes as not listed."""
    try:
        status = os.lstat(path, dir_fd=folder)
        kind = _KINDS.get(stat.S_IFMT(status.st_mode), Kind.SPECIAL)
        target = os.readlink(path, dir_fd=folder) if kind is Kind.LINK else ""
    except PermissionError:
        return Entry(Kind.UNKNOWN, gap=Gap.UNREADABLE)
    except (OSError, ValueError):
        return ABSENT
    return Entry(
        kind,
        0 if kind is Kind.LINK else stat.S_IMODE(status.st_mode),
        status.st_uid,
        status.st_gid,
        status.st_size if kind is Kind.FILE else 0,
        target,
        status.st_dev << 64 | status.st_ino,
        status.st_nlink,
        status.st_mtime_ns,
        status.st_ctime_ns,
        Gap.UNTOUCHED if kind is Kind.DIRECTORY else Gap.NONE,
    )


class Scan:
    """Gathers entries, each path once. A directory is listed whole or not at all, so that what is new can be told."""

    def __init__(self, room: int, deadline: float, records: str = "") -> None:
        self.entries: dict[str, Entry] = {}
        self.room = room  # for the entries of the directories that are still to be listed
        self.records = records  # the state folder, which is never entered
        self._deadline = deadline
        self._physical = {"": True}

    def add(self, location: str) -> Entry:
        """Nothing is at a path that leads through a link."""
        if location not in self.entries:
            through_link = not self._is_physical(location.rpartition("/")[0])
            self.entries[location] = ABSENT if through_link else entry_at(location)
        return self.entries[location]

    def add_missing_folders(self, location: str) -> None:
        for folder in lineage(location.rpartition("/")[0]):
            if self._is_physical(folder):
                return
            self.add(folder)

    def leave_out(self, location: str, gap: Gap) -> None:
        self.entries[location] = self.entries[location]._replace(gap=gap)

    def walk(self, top: str, spared: Callable[[str, Entry], Gap]) -> list[str]:
        """Add a path and all below it, but for what `spared` gives a gap. Returns their locations."""
        found = [top]
        for location in found:
            entry = self.add(location)
            gap = Gap.UNTOUCHED if location == self.records else spared(location, entry)
            if entry.kind is Kind.DIRECTORY and not gap:
                names, gap = self.names_in(location)
                found += (child(location, name) for name in names)
            if entry.kind in (Kind.DIRECTORY, Kind.FILE) and gap is not entry.gap:
                self.leave_out(location, gap)
        return found

    def names_in(self, directory: str) -> tuple[tuple[str, ...], Gap]:
        try:
            with os.scandir(directory) as listing:
                names = tuple(each.name for each in islice(listing, self.room + 1))
        except OSError:
            return (), Gap.UNREADABLE
        if len(names) > self.room or time.monotonic() > self._deadline:
            return (), Gap.CALL_LIMIT
        self.room -= len(names)
        self._physical[directory] = True
        return names, Gap.NONE

    def _is_physical(self, folder: str) -> bool:
        if folder not in self._physical:
            physical = True
            for each in reversed([*lineage(folder)]):
                if each not in self._physical:
                    self._physical[each] = physical and entry_at(each).kind in (Kind.DIRECTORY, Kind.UNKNOWN)
                physical = self._physical[each]
        return self._physical[folder]

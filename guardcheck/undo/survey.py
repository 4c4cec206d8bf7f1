"""Around an opaque call, any file of the project may change. Git's index tells which, without our listing them all.

Before the call we copy the index, and look only at what it doesn't vouch for: edited, staged and untracked files.
After it, whatever differs from that copy has changed, and the copy says what it was.
"""

from __future__ import annotations

import stat
import time
from contextlib import suppress
from threading import Thread
from typing import Any

from commandmod.model.limits import LimitExceeded
from commandmod.model.paths import child, lineage, within
from filemod.git import GitError, find_top_level
from filemod.git.worktree import Indexed, WorkTree
from filemod.regenerable import Regenerable
from filemod.sources.disk import DISK, is_there
from guardcheck.undo.copies import Copies, id_of_bytes
from guardcheck.undo.entries import ABSENT, Entry, Gap, Kind, Scan, entry_at
from guardcheck.undo.limits import Limits
from guardcheck.undo.records import Position

MOST_PATHS = 20_000
# What is ignored may be a person's settings or a data set. Only the first is worth a look around every call.
_SMALL_PATHS, _SMALL_BYTES = 1000, 8 * 1024 * 1024
_MANY_TOUCHED = 1000


class Survey:
    """Its methods raise `GitError` or `LimitExceeded` if they can't tell."""

    def __init__(self, root: str, home: str, positions: dict[str, Position], deadline: float) -> None:
        self._root, self._home, self._deadline = root, home, deadline
        self._top = find_top_level(root) or ""
        self._position = positions.get(self._top)
        self._git = self._open_git()
        self._regenerable = Regenerable(DISK, root, home, is_ignored=self._is_ignored)

    def before(self, scan: Scan, notes: dict[str, Any]) -> None:
        """`notes` are kept from one call to the next."""
        if within(self._home, self._root) and not self._git:
            raise GitError("the home folder is no project")
        differing, untracked = self._list()
        unvouched, submodules = self._unvouched(notes)
        if len(differing) + len(untracked) + len(unvouched) > MOST_PATHS:
            raise LimitExceeded("files visited", MOST_PATHS)
        for location in (*differing, *unvouched):
            scan.add_missing_folders(location)
            if scan.add(location).kind is Kind.DIRECTORY:
                scan.walk(location, self.spared)
        for location in submodules:
            if scan.add(location).kind is Kind.DIRECTORY:
                scan.leave_out(location, Gap.SUBMODULE)
        for location in untracked:
            if not self.take_if_small(scan, location) and self._git and not self._git.is_ignored(location):
                scan.walk(location, self.spared)

    def take_if_small(self, scan: Scan, location: str) -> bool:
        trial = Scan(min(scan.room, _SMALL_PATHS), self._deadline, scan.records)
        trial.walk(location, self.spared)
        entries = trial.entries.values()
        is_whole = all(entry.gap is not Gap.CALL_LIMIT for entry in entries)
        if is_whole and sum(entry.size for entry in entries if not entry.gap) <= _SMALL_BYTES:
            scan.entries |= trial.entries
            scan.room -= len(entries) - 1
            return True
        gap = Gap.IGNORED if self._git and within(location, self._top) else Gap.LARGE
        scan.entries.setdefault(location, trial.entries[location]._replace(gap=gap))
        return False

    def after(self, known: dict[str, Entry], scan: Scan, copies: Copies, limits: Limits) -> dict[str, Entry]:
        """What was at each further path that may have changed."""
        differing, untracked = self._list()
        found = self._as_indexed({each: mode for each, mode in differing.items() if each not in known}, scan)
        self._find_contents(found, copies, limits)
        for location in list(found):
            for folder in lineage(location.rpartition("/")[0]):
                if folder in known or folder in found or scan.add(folder).kind is Kind.DIRECTORY:
                    break
                found[folder] = entry_at(self._root)
        return {location: ABSENT for location in untracked if location not in known} | found

    def spared(self, location: str, entry: Entry) -> Gap:
        is_directory = entry.kind is Kind.DIRECTORY
        if is_directory and (location.endswith("/.git") or is_there(location + "/.git")):
            return Gap.REPOSITORY
        return Gap.REGENERABLE if self._regenerable.matches(location, is_directory) else Gap.NONE

    def _list(self) -> tuple[dict[str, bool], list[str]]:
        """The tracked files that may differ from the index, and the outermost untracked paths."""
        differing, untracked = _side_by_side(self._git, self._root) if self._git else ({}, [self._root])
        if self._git and len(differing) > _MANY_TOUCHED:  # as in a copy of a repository
            self._git.refresh()
            differing = (self._open_git() or self._git).differing(self._root)
        if any(within(self._root, each) for each in untracked):
            names, gap = Scan(MOST_PATHS, self._deadline).names_in(self._root)
            if gap:
                raise LimitExceeded("files visited", MOST_PATHS)
            untracked = [child(self._root, name) for name in names]
        return differing, [each for each in untracked if not self._is_a_tools_file(each)]

    def _is_a_tools_file(self, location: str) -> bool:
        return self._regenerable.matches(location, False) and entry_at(location).kind is not Kind.DIRECTORY

    def _unvouched(self, notes: dict[str, Any]) -> tuple[list[str], list[str]]:
        """The files that are staged or that git overlooks, and the submodules. They change only with the index."""
        if not (self._git and self._position):
            return [], []
        version = [self._position.index_stamp, self._position.commit]
        if notes.get("index") != version:
            overlooked, submodules = self._git.passed_over()
            files = {*self._git.staged(self._position.commit), *overlooked}.difference(submodules)
            inside = ([each for each in sorted(group) if within(each, self._root)] for group in (files, submodules))
            notes.update(zip(("files", "submodules"), inside, strict=True), index=version)
        return notes["files"], notes["submodules"]

    def _as_indexed(self, differing: dict[str, bool], scan: Scan) -> dict[str, Entry]:
        indexed = self._git.indexed(differing) if self._git and differing else {}
        usual = entry_at(self._root).mode
        return {each: _entry(file, scan.add(each), differing[each], usual) for each, file in indexed.items()}

    def _find_contents(self, entries: dict[str, Entry], copies: Copies, limits: Limits) -> None:
        """A blob is the file's bytes, unless it is a link's target, or git converts the file, or hashes otherwise."""
        sizes = self._git.sizes({entry.content for entry in entries.values()}) if self._git and entries else {}
        others = {
            location: entry
            for location, entry in entries.items()
            if entry.kind is Kind.LINK or sizes.get(entry.content, entry.size) != entry.size or len(entry.content) != 40
        }
        small = {each.content: size for each in others.values() if (size := sizes.get(each.content)) is not None}
        small = {blob: size for blob, size in small.items() if size <= limits.max_file_bytes}
        blobs = dict(self._git.contents(small)) if self._git else {}
        for location, entry in others.items():
            data = blobs.get(entry.content, b"")
            if entry.kind is Kind.LINK and data:
                entries[location] = entry._replace(content=data.decode(errors="surrogateescape"), size=0)
                continue
            data = data if len(data) == entry.size else data.replace(b"\n", b"\r\n")
            if len(data) == entry.size and entry.content in blobs:
                content = copies.keep_bytes(data) if limits.enabled else id_of_bytes(data)
                entries[location] = entry._replace(content=content)
            else:
                entries[location] = entry._replace(content="", gap=Gap.FILTERED)

    def _open_git(self) -> WorkTree | None:
        return WorkTree(self._top, self._tick, self._position.index_copy) if self._position else None

    def _is_ignored(self, location: str) -> bool:
        return self._git is not None and self._top != self._home and self._git.is_ignored(location)

    def _tick(self) -> None:
        if time.monotonic() > self._deadline:
            raise LimitExceeded("seconds", 0)


def _entry(file: Indexed, now: Entry, mode_differs: bool, usual: int) -> Entry:
    """Of the permissions, git knows only whether a file could be run. The rest are as now, or as the project's."""
    if stat.S_ISLNK(file.mode):
        return Entry(Kind.LINK, 0, file.uid, file.gid, file.size, file.blob)
    mode = now.mode if now.kind is Kind.FILE else usual & 0o666
    if mode_differs or now.kind is not Kind.FILE:
        mode = mode | (mode & 0o444) >> 2 if file.mode & 0o100 else mode & ~0o111
    return Entry(Kind.FILE, mode, file.uid, file.gid, file.size, file.blob)


def _side_by_side(git: WorkTree, folder: str) -> tuple[dict[str, bool], list[str]]:
    """One looks at each file and the other at each folder, which are the two halves of `git status`."""

    def ask_early() -> None:
        with suppress(GitError, LimitExceeded):  # the answer is kept, and so is a failure
            git.untracked(folder)

    thread = Thread(target=ask_early, daemon=True)
    thread.start()
    differing = git.differing(folder)
    thread.join()
    return differing, git.untracked(folder)

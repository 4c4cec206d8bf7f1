"""The paths that a forecast puts at risk, as they are before the call."""

from __future__ import annotations

import os
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import cache

from commandmod.model.limits import LimitExceeded
from commandmod.model.paths import lineage, within
from filemod.git import GitError, find_top_level
from filemod.git.worktree import WorkTree
from filemod.model import Change, ChangeKind, Forecast
from filemod.regenerable import Regenerable
from filemod.sources.disk import DISK
from guardcheck.undo import risks, undo_folder
from guardcheck.undo.copies import on_disk
from guardcheck.undo.entries import Entry, Gap, Kind, Scan, entry_at
from guardcheck.undo.limits import PATHS_IN_A_CALL, Limits, time_limit

_NO_FILES = ("/dev/", "/proc/", "/sys/")
GAPS = {
    Gap.REGENERABLE: "it was not kept, since a tool can make it again",
    Gap.REPOSITORY: "it was not kept, since it is a repository of its own",
    Gap.SUBMODULE: "it was not kept, since it is a submodule",
    Gap.IGNORED: "it was not kept, since it is large and git ignores it",
    Gap.LARGE: "it was not kept, since it is large and outside version control",
    Gap.FILE_LIMIT: "it is too big to keep",
    Gap.CALL_LIMIT: "the call has too much to keep",
    Gap.UNREADABLE: "it could not be read",
    Gap.FILTERED: "git holds it only in a converted form; try `git restore`",
    Gap.UNSAVED: "its copy could not be written",
    Gap.MOVED: "it was moved, and is no longer where it went",
}


class Scope:
    def __init__(self, forecast: Forecast, home: str, deadline: float) -> None:
        self.scan = Scan(PATHS_IN_A_CALL, deadline, os.path.dirname(undo_folder(forecast.root)))
        self.moves: dict[str, str] = {}  # nothing of these is at risk
        self.steps = [step for step in forecast.steps if _is_of_a_file(step.location)]
        self.cut_short = False
        self._deadline = deadline
        self._regenerable = _regenerable(forecast.root, home, self.tick)
        self._bytes_at_risk: set[str] = set()
        self._opaque = risks.is_opaque(forecast)
        try:
            self._take_steps()
        except LimitExceeded:
            self.cut_short = True

    def tick(self) -> None:
        if time.monotonic() > self._deadline:
            raise LimitExceeded("seconds", 0)

    def files_to_copy(self) -> list[str]:
        """Not those of which only the mode changes."""
        entries = self.scan.entries
        return [each for each in self._bytes_at_risk if entries[each].kind is Kind.FILE and not entries[each].gap]

    def _take_steps(self) -> None:
        self._find_moves()
        written = {step.location for step in self.steps if step.kind is not ChangeKind.DELETE}
        for step in self.steps:
            self.tick()
            self.scan.add_missing_folders(step.location)
            if step.location in self.moves:
                self.scan.leave_out(step.location, Gap.MOVED)
                continue
            found = self._found_by(step, written)
            if step.kind is not ChangeKind.METADATA or self._opaque:
                self._bytes_at_risk.update(found)

    def _found_by(self, step: Change, written: set[str]) -> list[str]:
        entry = self.scan.add(step.location)
        is_directory = entry.kind is Kind.DIRECTORY

        def spared(location: str, entry: Entry) -> Gap:
            made = self._regenerable.covers if location == step.location else self._regenerable.matches
            is_directory = entry.kind is Kind.DIRECTORY
            # A file that is written may hold a person's patch, wherever it lies.
            at_will = is_directory or location not in written
            return Gap.REGENERABLE if at_will and made(location, is_directory) else Gap.NONE

        removed = step.kind is ChangeKind.DELETE and (is_directory or not step.moved_to)
        if removed or (step.kind is ChangeKind.METADATA and step.subtree):
            return self.scan.walk(step.location, spared)
        found = [step.location]
        for change in step.inside() if is_directory else ():  # a copy into a folder that is there
            self.tick()
            found.append(change.location)
        written.update(found)
        for location in found:
            if self.scan.add(location).kind is Kind.FILE:
                self.scan.leave_out(location, Gap.NONE)
        return found

    def _find_moves(self) -> None:
        """Those to a free name on the same disk, where the line does nothing else to either end."""
        moves = [step for step in self.steps if step.moved_to]
        if self._opaque or not moves:
            return
        at = Counter(step.location for step in self.steps)
        at_or_below = Counter(folder for step in self.steps for folder in lineage(step.location))
        whole = {step.location for step in self.steps if step.subtree or step.kind is ChangeKind.DELETE}
        for step in moves:
            self.tick()
            ends = (step.location, step.moved_to or "")
            alone = all(at[end] == at_or_below[end] == 1 for end in ends)
            if not alone or any(folder in whole for end in ends for folder in lineage(end.rpartition("/")[0])):
                continue
            if self._is_a_rename(*ends):
                self.moves[ends[0]] = ends[1]

    def _is_a_rename(self, source: str, target: str) -> bool:
        moved, replaced = self.scan.add(source).kind, self.scan.add(target).kind
        is_free = moved in (Kind.FILE, Kind.DIRECTORY) and replaced is Kind.ABSENT
        return is_free and _device(source.rpartition("/")[0]) == _device(target)


def obstacles(
    forecast: Forecast,
    limits: Limits,
    home: str,
) -> tuple[str, ...]:
    """Why undo could not put everything back. It errs on the safe side: git is not asked what a commit holds."""
    found = [f"{risks.describe(action)} can't be reversed" for action in risks.actions_elsewhere(forecast)]
    if risks.is_opaque(forecast):
        found.append("the call may change files that can't be told beforehand")
    if not (forecast.steps or risks.git_folders(forecast)):
        return tuple(found)
    if not limits.enabled:
        return (*found, "undo is turned off")
    scope = Scope(forecast, home, time_limit())
    if _leave_out_too_big(scope, limits) > limits.max_call_bytes or scope.cut_short:
        found.append(GAPS[Gap.CALL_LIMIT])
    if any(step.kind is ChangeKind.DELETE and within(scope.scan.records, step.location) for step in scope.steps):
        found.append("it removes the folder that the copies are kept in")
    devices = (step.path for step in forecast.steps if not _is_of_a_file(step.location))
    return (*found, *(f"{path} is not a file" for path in devices), *not_kept(scope.scan.entries, forecast.root))


def _leave_out_too_big(scope: Scope, limits: Limits) -> int:
    """And what can't be read. Returns the room that the rest takes."""
    total = 0
    for location in scope.files_to_copy():
        size = scope.scan.entries[location].size
        if size > limits.max_file_bytes:
            scope.scan.leave_out(location, Gap.FILE_LIMIT)
        elif not os.access(location, os.R_OK):
            scope.scan.leave_out(location, Gap.UNREADABLE)
        else:
            total += on_disk(size)
    return total


def not_kept(entries: dict[str, Entry], root: str) -> list[str]:
    """What would be gone for good."""
    return [
        f"{shown(location, root)}: {GAPS.get(entry.gap, 'it is not a file')}"
        for location, entry in entries.items()
        if entry.kind is Kind.SPECIAL or entry.gap not in (Gap.NONE, Gap.UNTOUCHED, Gap.MOVED, Gap.REGENERABLE)
    ]


def shown(location: str, root: str) -> str:
    return location[len(root) :].lstrip("/") or "." if within(location, root) else location


def _is_of_a_file(location: str) -> bool:
    return not location.startswith(_NO_FILES) or location.startswith("/dev/shm/")


def _device(location: str) -> int:
    """Of the nearest folder that is there."""
    present = (entry for each in (*lineage(location), "/") if (entry := entry_at(each)).kind is not Kind.ABSENT)
    return next(present).inode >> 64


def _regenerable(root: str, home: str, tick: Callable[[], None]) -> Regenerable:
    """Where git can't tell, the path is taken for a person's."""
    top_of = cache(find_top_level)
    work_tree = cache(lambda top: WorkTree(top, tick))

    def is_tracked(location: str) -> bool:
        top = top_of(location.rpartition("/")[0])
        with suppress(GitError):
            return top is not None and work_tree(top).is_tracked(location)
        return True

    def is_ignored(location: str) -> bool:
        top = top_of(location.rpartition("/")[0])
        with suppress(GitError):
            return top is not None and top != home and work_tree(top).is_ignored(location)
        return False

    return Regenerable(DISK, root, home, is_tracked=is_tracked, is_ignored=is_ignored)

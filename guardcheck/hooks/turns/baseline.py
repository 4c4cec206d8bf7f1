"""A project's files at one moment, and which of them have changed since, however that came about.

A commit stands for most of them, so only those that git lists as edited or untracked are looked at.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress

from commandmod.model import values
from commandmod.model.limits import LimitExceeded
from commandmod.model.paths import within
from commandmod.model.tuples import NamedTuple
from filemod.git import GitError, find_top_level
from filemod.git.process import Git, records
from filemod.git.worktree import WorkTree
from filemod.regenerable import Regenerable
from filemod.sources.disk import DISK
from guardcheck.hooks.watch.history import Position, following_head, following_merge, position, start_of_own_work
from guardcheck.undo.copies import id_at, id_of_bytes
from guardcheck.undo.entries import ABSENT, Entry, Gap, Kind, Scan, entry_at
from guardcheck.undo.limits import time_limit
from guardcheck.undo.records import FileChange, decode, encode, entry_from
from guardcheck.undo.survey import MOST_PATHS

_LARGEST_READ = 8 * 1024 * 1024  # of a larger file, the size and time tell
_STATUS = ("status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=all")
FAILURES = (GitError, LimitExceeded, OSError)


class Baseline(NamedTuple):
    taken: int  # in nanoseconds
    head: Position | None
    files: dict[str, Entry]  # those that are not as HEAD has them

    def encoded(self) -> bytes:
        return encode(self)

    @classmethod
    def decoded(cls, data: bytes | None) -> Baseline | None:
        try:
            taken, head, files = decode(data)
            return cls(taken, head and Position(*head), {each: entry_from(files[each]) for each in files})
        except (ValueError, TypeError, LookupError):
            return None


class Tree:
    """Make it anew after a change. Its methods raise one of `FAILURES` if they can't tell.

    What git ignores is left out, but for single files that `guarded` accepts.
    """

    def __init__(self, root: str, home: str, guarded: Callable[[str], bool] | None = None) -> None:
        self._root, self._home, self._guarded = root, home, guarded
        self._top = find_top_level(root)
        self._git = Git(self._top, lambda: None) if self._top else None
        self._deadline = time_limit()

    def baseline(self) -> Baseline:
        taken, head = time.time_ns(), self._head()
        return Baseline(taken, head, {each: self._entry(each) for each in self._uncommitted()})

    def changes_since(self, baseline: Baseline, *, merged: bool = False) -> dict[str, FileChange]:
        """Those that merely follow a new HEAD, as after a pull, are left out.

        With `merged`, those stay in that were written meanwhile in this repository, as in a sub-agent's worktree.
        """
        old, new = (each.commit if each else "" for each in (baseline.head, self._head()))
        locations = {*baseline.files, *self._uncommitted(), *self._between(old, new)}
        if old != new and self._is_logged(baseline.head):
            following = following_head(baseline.head, locations, commits=True)
            locations -= following.difference(self._written_since(baseline, new) if merged and following else ())
        locations -= following_merge(self._head(), locations)
        before = self._committed(old, locations - baseline.files.keys()) | baseline.files
        changes = {each: FileChange(before.get(each, ABSENT), self._now(each, baseline)) for each in locations}
        return {location: change for location, change in changes.items() if not _is_same(change)}

    def rebased(self, baseline: Baseline, changes: Mapping[str, FileChange]) -> dict[str, FileChange]:
        """The same, from the commit that a pull or a switch led to before the work began. Empty if there was none."""
        old, now = baseline.head, self._head()
        start = start_of_own_work(old, now) if old and now and self._is_logged(old) else ""
        if not old or not start.strip("0") or start == old.commit:
            return {}
        before = self._committed(start, changes.keys() - baseline.files.keys()) | baseline.files
        return {location: change._replace(before=before.get(location, ABSENT)) for location, change in changes.items()}

    def unignored(self, locations: Collection[str]) -> set[str]:
        if self._git is None:
            made = Regenerable(DISK, self._root, self._home)
            return {each for each in locations if not made.matches(each, False)}
        with suppress(GitError):  # as for a path in a submodule
            asked = b"".join(values.encode(each) + b"\0" for each in locations)
            ignored = records(self._git.ask("check-ignore", "-z", "--stdin", stdin=asked, may_decline=True))
            return {*locations}.difference(ignored)
        return {*locations}

    def _head(self) -> Position | None:
        head = position(self._root)
        if self._git and head is None:
            raise GitError("HEAD can't be read")
        return head

    def _is_logged(self, before: Position | None) -> bool:
        """Without a reflog, the conversation's own commits could not be told from others'."""
        now = self._head()
        return bool(before and now and now.logged > before.logged)

    def _uncommitted(self) -> list[str]:
        found = self._as_git_lists(self._git) if self._git else self._listed()
        if len(found) > MOST_PATHS:
            raise LimitExceeded("uncommitted files", MOST_PATHS)
        return found

    def _as_git_lists(self, git: Git) -> list[str]:
        ignored = ["--ignored=matching"] if self._guarded else []
        rows = records(git.compare(*_STATUS, *ignored, "--", f":(literal){self._root}"))
        files = ((row[:2], f"{self._top}/{row[3:]}") for row in rows if not row.endswith("/"))
        return [each for state, each in files if state != "!!" or (self._guarded and self._guarded(each))]

    def _listed(self) -> list[str]:
        if within(self._home, self._root):
            raise GitError("the home folder is no project")
        made, scan = Regenerable(DISK, self._root, self._home), Scan(MOST_PATHS, self._deadline)

        def spared(location: str, entry: Entry) -> Gap:
            is_made = location != self._root and made.matches(location, entry.kind is Kind.DIRECTORY)
            return Gap.REGENERABLE if is_made or location.endswith("/.git") else Gap.NONE

        scan.walk(self._root, spared)
        if any(each.gap is Gap.CALL_LIMIT for each in scan.entries.values()):
            raise LimitExceeded("files outside a repository", MOST_PATHS)
        return [each for each, entry in scan.entries.items() if entry.kind is not Kind.DIRECTORY and not entry.gap]

    def _between(self, old: str, new: str) -> list[str]:
        if old == new or self._git is None:
            return []
        asked = (
            ("diff-tree", "--no-renames", "--ignore-submodules", old, new) if old and new else ("ls-tree", old or new)
        )
        paths = records(self._git.ask(asked[0], "-r", "-z", "--name-only", *asked[1:]))
        return [location for path in paths if within(location := f"{self._top}/{path}", self._root)]

    def _written_since(self, baseline: Baseline, head: str) -> list[str]:
        """The files in the commits that were written since, and that no remote has."""
        if self._git is None:
            return []
        old = [baseline.head.commit] if baseline.head and baseline.head.commit else []
        rows = map(bytes.split, self._git.ask("log", "--format=%at %H", head, "--not", "--remotes", *old).splitlines())
        commits = b"".join(commit + b"\n" for second, commit in rows if int(second) * 10**9 >= baseline.taken)
        asked = ("diff-tree", "--stdin", "-r", "-z", "--name-only", "--no-commit-id", "--no-renames")
        return [f"{self._top}/{path}" for path in records(self._git.ask(*asked, stdin=commits))] if commits else []

    def _committed(self, commit: str, locations: Collection[str]) -> dict[str, Entry]:
        blobs = WorkTree(self._top, lambda: None).committed(commit, locations) if self._top else {}
        return {location: Entry(Kind.FILE, size=size, content=blob) for location, (blob, size) in blobs.items()}

    def _now(self, location: str, baseline: Baseline) -> Entry:
        known = baseline.files.get(location)
        return known if known and known.vouches_for(entry_at(location), baseline.taken) else self._entry(location)

    def _entry(self, location: str) -> Entry:
        entry = entry_at(location)
        if entry.kind is Kind.FILE and entry.size <= _LARGEST_READ:
            return entry._replace(content=id_at(location, self._deadline))
        return entry if entry.kind in (Kind.FILE, Kind.LINK) else ABSENT


def _is_same(change: FileChange) -> bool:
    """A commit gives a link as the id of its target."""
    before, after, _ = change
    is_committed_link = after.kind is Kind.LINK and before.content == id_of_bytes(values.encode(after.content))
    return is_committed_link or before.has_content_of(after)


def version_of(entry: Entry) -> str:
    return f"{entry.kind} {entry.content or entry.identity[1:]}"

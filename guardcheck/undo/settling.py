"""After a call: note what it changed. Mostly its end is reported. If not, we go by what can be seen later."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from commandmod.model.limits import LimitExceeded
from commandmod.model.tuples import NamedTuple
from filemod.git import GitError
from guardcheck.undo import refs, retention
from guardcheck.undo.copies import id_at
from guardcheck.undo.entries import ABSENT, Entry, Gap, Kind, Scan
from guardcheck.undo.journal import Journal, end_of
from guardcheck.undo.limits import PATHS_IN_A_CALL, Limits, time_limit
from guardcheck.undo.records import Call, Caller, FileChange, GitChange, OpenCall
from guardcheck.undo.survey import Survey

_LONGEST_CALL = 24 * 3600 * 10**9
_NOT_SEEN = "a part of its changes, which could not all be looked at"


class Settled(NamedTuple):
    opened: OpenCall
    files: dict[str, FileChange]  # all that changed meanwhile, but for what other calls account for
    complete: bool  # False if a limit or git's failure may have hidden a change
    call: Call | None  # None if there is nothing to undo


class Settler:
    def __init__(self, journal: Journal, limits: Limits, home: str) -> None:
        self._journal, self._limits, self._home = journal, limits, home
        self._open: dict[str, Settled] = {}

    def finish(self, path: str, deadline: float) -> Settled | None:
        """For a call that has just run. Failing to write it down leaves it open, and is no error."""
        opened = self._journal.open_call(path)
        if opened is None:
            return None
        with self._journal.holding_copies():
            look = _Look(opened, self._journal, self._limits, self._home, deadline)
            with self._journal.closing():
                settled = self._settled(look, time.time_ns(), just_now=True)
                try:
                    self._close(path, settled)
                except OSError:
                    settled = settled._replace(call=None)
        retention.account(self._journal, self._limits, deadline)
        return settled

    def sweep(self, deadline: float, over: Caller | None = None) -> None:
        """Close the calls that have ended with no word of it. Of one that never ran, nothing is left.

        Those are all calls of the agent whose turn is `over`, old ones, and a file tool's that has done its edit.
        """

        def is_over(opened: OpenCall) -> bool:
            return opened.caller == over or opened.started < time.time_ns() - _LONGEST_CALL

        with self._journal.holding_copies():
            for path, settled in self._unreported(lambda opened: is_over(opened) or not opened.reports_end):
                if is_over(settled.opened) or _has_done_its_edit(settled):
                    with self._journal.closing():
                        self._close(path, settled)
                if time.monotonic() > deadline:
                    break
        retention.account(self._journal, self._limits, deadline)

    def calls(self) -> list[Call]:
        """The project's, in the order of their ends, with what the open ones seem to have changed."""
        root = self._journal.root
        self._open = dict(self._unreported(lambda opened: opened.caller.root == root))
        found = {each.call.number: each.call for each in self._open.values() if each.call}
        found |= {call.number: call for call in self._journal.calls() if call.caller.root == root}
        return sorted(found.values(), key=lambda call: (call.ended, call.number))

    def close(self, call: Call) -> None:
        """One of `calls`, if it is still open."""
        for path, settled in self._open.items():
            if settled.call is call:
                with self._journal.closing():
                    self._close(path, settled)

    def _unreported(self, wanted: Callable[[OpenCall], bool]) -> Iterator[tuple[str, Settled]]:
        """Oldest first. They stay open."""
        for path in self._journal.open_paths():
            with suppress(FileNotFoundError):  # its own hook has closed it meanwhile
                if (opened := self._journal.open_call(path)) and wanted(opened):
                    look = _Look(opened, self._journal, self._limits, self._home, time_limit())
                    yield path, self._settled(look, end_of(path), just_now=False)

    def _close(self, path: str, settled: Settled) -> None:
        if settled.call and settled.call.kept:
            staged = refs.only_staged(settled.call.git, settled.opened.positions)
            self._journal.copies.fetch(staged, self._limits.max_call_bytes)
        self._journal.close(path, settled.opened, settled.call)

    def _settled(self, look: _Look, ended: int | None, *, just_now: bool) -> Settled:
        opened, changed, git = look.opened, look.files, look.git
        if changed or git:
            others = self._journal.calls(since=opened.started)
            running = self._journal.open_calls()
            if not just_now:
                changed = _as_left(opened, changed, ended, others, running)
                git = _as_left_in_git(opened, git, others)
            changed = _without_others(opened, changed, others, running)
            git = [each for each in git if not any(each in call.git for call in others)]
        files = look.worth_undoing(changed)
        if not (files or git or (opened.lasting and ended)):
            return Settled(opened, changed, look.complete, None)
        moves = {source: target for source, target in look.moves.items() if source in files and target in files}
        beyond = [*opened.lasting, *opened.beyond, *([] if look.complete else [_NOT_SEEN])]
        when = (opened.started, ended or opened.started)
        call = Call(opened.number, opened.caller, opened.command, *when, files, moves, git, beyond, opened.kept)
        return Settled(opened, changed, look.complete, call)


class _Look:
    """One look at the paths of an open call."""

    def __init__(self, opened: OpenCall, journal: Journal, limits: Limits, home: str, deadline: float) -> None:
        self.opened, self._journal, self._limits, self._deadline = opened, journal, limits, deadline
        self._before = dict(opened.entries)
        self._scan = Scan(len(opened.entries) + PATHS_IN_A_CALL, deadline, journal.state)
        self._survey = Survey(opened.caller.root, home, opened.positions, deadline)
        self._uncopied: dict[tuple[Kind, int, int, int], str] = {}  # what may turn up under another name
        self.moves: dict[str, str] = {}
        self._targets: set[str] = set()
        self.complete = True
        self.files = self._changes()
        self.git = self._git_changes() if opened.kept else []

    def _changes(self) -> dict[str, FileChange]:
        if self.opened.surveyed:
            try:
                self._before |= self._survey.after(self._before, self._scan, self._journal.copies, self._limits)
            except (GitError, LimitExceeded, OSError):
                self.complete = False
        self._find_moves()
        seen: set[str] = set()
        for location in sorted(self._before):
            if location not in seen:
                seen.update(self._scan.walk(location, self._spared))
        pairs = ((each, self._before.get(each, ABSENT), self._scan.entries[each]) for each in sorted(seen))
        changes = {each: FileChange(old, self._identified(each, old, now)) for each, old, now in pairs}
        self.complete &= all(new.gap is not Gap.CALL_LIMIT for _, new, _ in changes.values())
        return {location: change for location, change in changes.items() if self._differs(location, change)}

    def _git_changes(self) -> list[GitChange]:
        found = []
        for top, position in self.opened.positions.items():
            try:
                found += refs.changes_since(top, position, lambda: None)
            except GitError:
                self.complete = False
        return found

    def worth_undoing(self, changed: dict[str, FileChange]) -> dict[str, FileChange]:
        """Not what tools do by the way, or each run of the tests would be a call to undo. A new log goes along."""
        if not self.opened.opaque:
            return changed
        named = {each for each in changed if each in self.opened.expected or self._is_moved(each)}
        unmade = {each for each, (old, new, _) in changed.items() if Gap.REGENERABLE not in (old.gap, new.gap)}
        files = named | {each for each in unmade if not _is_logging(each, changed[each])}
        files |= {each for each in unmade if files and changed[each].before.kind is Kind.ABSENT}
        return {location: change for location, change in changed.items() if location in files}

    def _find_moves(self) -> None:
        for source, target in self.opened.moves.items():
            left, arrived = self._scan.add(source), self._scan.add(target)
            if left.kind is Kind.ABSENT and arrived.kind is self._before[source].kind:
                self.moves[source] = target
        for location, old in self._before.items():
            if old.gap not in (Gap.NONE, Gap.UNTOUCHED) and old.inode and old.inode != self._scan.add(location).inode:
                self._uncopied[old.identity] = location
        self._targets.update(self.moves.values())

    def _is_moved(self, location: str) -> bool:
        return location in self.moves or location in self._targets

    def _spared(self, location: str, now: Entry) -> Gap:
        old = self._before.get(location, ABSENT)
        if old.inode != now.inode and (source := self._uncopied.pop(now.identity, None)):
            self._targets.add(self.moves.setdefault(source, location))
        if location in self._targets:
            return Gap.MOVED
        if old.kind is Kind.DIRECTORY:
            return Gap.UNTOUCHED if old.gap and now.kind is Kind.DIRECTORY else Gap.NONE
        if self.opened.opaque and location not in self.opened.expected and not old.content:
            with suppress(GitError, LimitExceeded):
                return self._survey.spared(location, now)
        return Gap.NONE

    def _identified(self, location: str, old: Entry, now: Entry) -> Entry:
        if now.kind is not Kind.FILE or now.gap or (not old.content and old.identity == now.identity):
            return now
        if old.vouches_for(now, self.opened.started):
            return now._replace(content=old.content)
        is_small = now.size <= self._limits.max_file_bytes or now.size == old.size
        return now._replace(content=id_at(location, self._deadline)) if is_small else now

    def _differs(self, location: str, change: FileChange) -> bool:
        before, after, _ = change
        emptied = before.gap in (Gap.CALL_LIMIT, Gap.REGENERABLE) and before.identity != after.identity
        return emptied or self._is_moved(location) or not before.is_like(after)


def _has_done_its_edit(settled: Settled) -> bool:
    written = (change for change in settled.files.values() if change.after.kind in (Kind.FILE, Kind.LINK))
    return settled.call is not None and all(change.sure for change in written)


def _is_logging(location: str, change: FileChange) -> bool:
    """Whether a log is new, or has only been added to."""
    before, after, _ = change
    if after.kind is not Kind.FILE or not (location.endswith(".log") or before.gap in (Gap.IGNORED, Gap.LARGE)):
        return False
    grew = (before.inode, before.mode) == (after.inode, after.mode) and before.size < after.size
    return before.kind is Kind.ABSENT or (grew and before.content in ("", id_at(location, size=before.size)))


def _as_left(
    opened: OpenCall,
    files: dict[str, FileChange],
    ended: int | None,
    calls: Sequence[Call],
    running: Sequence[OpenCall],
) -> dict[str, FileChange]:
    """For a call that ended a while ago. The next call to touch a path saw it as this one left it."""
    later = [(call.started, {each: change.before for each, change in call.files.items()}) for call in calls]
    later += ((call.started, call.entries) for call in running)
    later = sorted((each for each in later if each[0] > (ended or opened.started)), key=lambda each: each[0])
    known = {entry.content for entry in opened.entries.values()} - {""}
    found = {}
    for location, (before, now, _) in files.items():
        after = next((entries[location] for _, entries in later if location in entries), now)
        if after is not now and before.is_like(after):
            continue
        is_ours = after.content in known or (bool(after.content) and after.content == opened.expected.get(location))
        in_time = ended is not None and 0 < after.changed <= ended
        found[location] = FileChange(before, after, is_ours or in_time)
    return found


def _as_left_in_git(opened: OpenCall, changes: list[GitChange], calls: Sequence[Call]) -> list[GitChange]:
    later = {each.key: each.before for call in calls[::-1] if call.started > opened.started for each in call.git}
    left = (each._replace(after=later.get(each.key, each.after)) for each in changes)
    return [each for each in left if each.before != each.after]


def _without_others(
    opened: OpenCall, files: dict[str, FileChange], calls: Sequence[Call], running: Sequence[OpenCall]
) -> dict[str, FileChange]:
    """Without the changes that calls which ran at the same time account for in full."""
    own, later = {}, [call for call in running if call.started > opened.started]
    for location, change in files.items():
        state = change.before
        for other in (call.files[location] for call in calls if location in call.files):
            state = other.after if state.is_like(other.before) else state
        foreseen = (call.expected.get(location) for call in later if location not in opened.expected)
        is_foreseen = opened.opaque and bool(change.after.content) and change.after.content in foreseen
        if not (is_foreseen or (state is not change.before and state.is_like(change.after))):
            own[location] = change
    return own

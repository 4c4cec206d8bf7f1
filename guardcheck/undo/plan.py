"""Works out what undoing a call would do to the tree as it is now, and what it must leave alone. It writes nothing."""

from __future__ import annotations

import os
from collections.abc import Collection, Sequence
from contextlib import suppress

from commandmod.model.paths import child, lineage
from filemod.git import GitError
from guardcheck.undo import refs
from guardcheck.undo.copies import Copies, id_at, open_file
from guardcheck.undo.entries import ABSENT, Entry, Gap, Kind, Scan, entry_at
from guardcheck.undo.limits import Limits
from guardcheck.undo.records import Call, FileChange, GitChange
from guardcheck.undo.scope import GAPS, shown

_CHANGED = "it has changed since that call; --force replaces it, and keeps a copy"
_UNSURE = "the call's end was not reported, so this may be someone else's change; --force replaces it, and keeps a copy"
_HOLDS_MORE = "it holds files that the call did not make"


class Plan:
    """`files` and `git` go from what is there to what was there.

    What is `refused` could be undone once the cause is gone. What is `lost` can't, and the next undo passes over it.
    `overlapping` are calls that ran at the same time and have been undone. With `resuming`, the call is the inverse
    of an undo that was cut short.
    """

    def __init__(
        self,
        call: Call,
        parts: Collection[str],
        copies: Copies,
        limits: Limits,
        *,
        force: bool = False,
        overlapping: Sequence[Call] = (),
        resuming: bool = False,
    ) -> None:
        self.call, self.parts = call, parts
        self.files: dict[str, FileChange] = {}
        self.moves: dict[str, str] = {}
        self.git: list[GitChange] = []
        self.refused: dict[str, str] = {}
        self.lost: dict[str, str] = {}
        self._copies, self._limits = copies, limits
        self._force, self._overlapping, self.resuming = force, overlapping, resuming
        self._scan = Scan(0, 0)
        self._available = copies.available(dict(call.contents()))

        for source, target in call.moves.items():
            if source in parts or target in parts:
                self._move_back(source, target)
        moved = {*call.moves, *call.moves.values()}
        for location in sorted(call.files):
            if location in parts and location not in moved:
                self._restore(location, self._now(location))
        self._spare_last_traces()
        self._spare_what_cannot_be_kept()
        self._make_way()
        self._leave_full_folders()
        self._restore_git([each for each in call.git if each.key in parts])

    @property
    def beyond(self) -> Sequence[str]:
        """What no undo reverses. That is of no concern to one that is narrowed to paths, or that says it again."""
        return self.call.beyond if self.call.parts == set(self.parts) else ()

    @property
    def is_empty(self) -> bool:
        return not (self.files or self.git or self.refused or self.lost or self.beyond)

    def _now(self, location: str) -> Entry:
        now, change = self._scan.add(location), self.call.files[location]
        if now.kind is Kind.FILE and now.size in (each.size for each in change[:2] if each.content):
            return now._replace(content=id_at(location))
        return now

    def _restore(self, location: str, now: Entry) -> None:
        before, after, _ = change = self.call.files[location]
        if now.kind is Kind.UNKNOWN:
            self.refused[location] = "its folder can't be entered; run undo again if that was the call's doing"
        elif before.kind is Kind.DIRECTORY and before.gap in GAPS and before.identity != after.identity:
            self.lost[location] = GAPS[before.gap]
        elif now.is_like(before) or self._is_further_back(location, now):
            return
        elif before.has_content_of(after) or (after.kind is Kind.UNKNOWN and now.has_content_of(before)):
            self._restore_mode(location, now)
        elif now.kind is before.kind is Kind.DIRECTORY:
            if self.resuming:
                self._restore_mode(location, now)
        elif lack := self._lack(before):
            self.lost[location] = lack
        elif objection := self._objection(location, change, now):
            self.refused[location] = objection
        else:
            keeps_mode = now.kind is before.kind is after.kind and before[1:4] == after[1:4] and not self.resuming
            self.files[location] = FileChange(now, _with_mode_of(before, now) if keeps_mode else before)

    def _restore_mode(self, location: str, now: Entry) -> None:
        before, after, _ = self.call.files[location]
        as_left = _with_mode_of(after, now) == after or after.kind is Kind.UNKNOWN or self.resuming or self._force
        if now.kind is not before.kind:
            self.lost[location] = "only its mode was kept, and it is gone"
        elif not as_left:
            self.refused[location] = _CHANGED
        elif (wanted := _with_mode_of(now, before)) != now:
            self.files[location] = FileChange(now, wanted)

    def _lack(self, before: Entry) -> str:
        if before.kind in (Kind.SPECIAL, Kind.UNKNOWN):
            return GAPS.get(before.gap, "it was not a file")
        if before.kind is Kind.FILE and (before.gap or before.content not in self._available):
            return GAPS.get(before.gap, "its copy is gone, or git has pruned it")
        return ""

    def _objection(self, location: str, change: FileChange, now: Entry) -> str:
        before, after, sure = change
        if now.kind is Kind.SPECIAL and after.kind is not Kind.SPECIAL:
            return "it is no longer a file"
        if self._force or (self.resuming and self._is_half_done(location, before, now)):
            return ""
        if now.has_content_of(after):
            return "" if sure or now.kind not in (Kind.FILE, Kind.LINK) else _UNSURE
        return "" if any(self._left_by(call, location, now) for call in self._overlapping) else _CHANGED

    def _is_half_done(self, location: str, wanted: Entry, now: Entry) -> bool:
        """A path is empty while it changes its kind, and a file with several names is written in place."""
        if now.kind is not Kind.FILE or now.inode != wanted.inode:
            return now.kind is Kind.ABSENT
        with suppress(OSError), open_file(location) as file:
            return (self._copies.read(wanted.content) or b"").startswith(file.read())
        return False

    def _is_further_back(self, location: str, now: Entry) -> bool:
        earlier = (call for call in self._overlapping if call.started <= self.call.started)
        return any(self._left_by(call, location, now) for call in earlier)

    def _left_by(self, undone: Call, location: str, now: Entry) -> bool:
        if location not in undone.files:
            return False
        if now.kind is Kind.FILE and not now.content:
            now = now._replace(content=id_at(location))
        return now.is_like(undone.files[location].before)

    def _move_back(self, source: str, target: str) -> None:
        """What was moved has no copy, so it goes back as it is, with whatever has been put into it."""
        (original, left, _), (replaced, arrived, _) = self.call.files[source], self.call.files[target]
        at_source, at_target = self._now(source), self._now(target)
        if at_target.kind is not arrived.kind or (replaced.kind is Kind.FILE and at_target.is_like(replaced)):
            if at_source.kind is not original.kind:
                self.lost[source] = GAPS[Gap.MOVED]
            elif at_target.kind is Kind.ABSENT and replaced.kind is not Kind.ABSENT:  # it is back already
                self._restore(target, at_target)
        elif not (self._force or (self._is_as_moved(arrived, at_target) and self._is_free(left, at_source))):
            self.refused[source] = self.refused[target] = _CHANGED
        else:
            self.moves[target] = source
            self.files[source] = FileChange(at_source, _with_mode_of(at_target, original))
            if lack := self._lack(replaced):
                self.lost[target] = lack
            self.files[target] = FileChange(at_target._replace(gap=Gap.MOVED), ABSENT if lack else replaced)

    def _is_as_moved(self, arrived: Entry, now: Entry) -> bool:
        """An undo of a later edit gives a file new times, so they tell nothing."""
        return (
            now.kind is Kind.DIRECTORY
            or now.has_content_of(arrived)
            or (now.size == arrived.size and now.inode != arrived.inode)
        )

    def _is_free(self, left: Entry, now: Entry) -> bool:
        return now.kind is Kind.ABSENT or now.has_content_of(left)

    def _spare_last_traces(self) -> None:
        """After `gzip big`, if `big` can't come back, `big.gz` is all there is."""
        files = self.call.files
        gone = [each for each in self.lost if files[each].after.kind is Kind.ABSENT]
        gone = [each for each in gone if files[each].before.gap is not Gap.REGENERABLE]
        if gone and not self._force:
            why = f"it may hold what {shown(gone[0], self.call.caller.root)} held; --force removes it"
            for location in self._replaced_files():
                if location in self.files and self.files[location].after.kind is Kind.ABSENT:
                    self._drop(location, self.lost, why)

    def _spare_what_cannot_be_kept(self) -> None:
        room = self._limits.max_total_bytes
        for location in sorted(self._replaced_files(), key=lambda each: self.files[each].before.size):
            room -= self.files[location].before.size
            if room < 0:
                self._drop(location, self.refused, "undo could not keep a copy within its limit; move it away first")

    def _replaced_files(self) -> list[str]:
        return [location for location, change in self.files.items() if needs_copy(change)]

    def _make_way(self) -> None:
        """Each path needs real folders above it. Missing ones are made, and a link is never followed."""
        for location in sorted(self.files):
            if location not in self.files or self.files[location].after.kind is Kind.ABSENT:
                continue
            folders = {each: self._future(each) for each in lineage(location.rpartition("/")[0])}
            blocked = [each for each, kind in folders.items() if kind not in (Kind.DIRECTORY, Kind.ABSENT)]
            if blocked:
                what = "a link" if folders[blocked[-1]] is Kind.LINK else "in the way"
                self._drop(location, self.refused, f"{shown(blocked[-1], self.call.caller.root)} is {what} now")
                continue
            for folder in (each for each, kind in folders.items() if kind is Kind.ABSENT):
                known = self.call.files.get(folder, FileChange(ABSENT, ABSENT)).before
                like = known if known.kind is Kind.DIRECTORY else entry_at(self.call.caller.root)
                self.files[folder] = FileChange(self._scan.add(folder), like._replace(gap=Gap.UNTOUCHED))

    def _future(self, folder: str) -> Kind:
        if folder in self.moves.values():
            return Kind.UNKNOWN
        return self.files[folder].after.kind if folder in self.files else self._scan.add(folder).kind

    def _leave_full_folders(self) -> None:
        for location in sorted(self.files, reverse=True):
            if location not in self.files or not is_removed_folder(location, self.files[location], self.moves):
                continue
            try:
                inside = [child(location, name) for name in os.listdir(location)]
            except OSError as error:
                self._drop(location, self.refused, error.strerror or "it can't be listed")
                continue
            staying = [
                each for each in inside if each not in self.files or self.files[each].after.kind is not Kind.ABSENT
            ]
            if staying:
                is_passed = self.files[location].after.kind is Kind.ABSENT and self.refused.keys().isdisjoint(staying)
                self._drop(location, self.lost if is_passed else self.refused, _HOLDS_MORE)

    def _drop(self, location: str, reasons: dict[str, str], why: str) -> None:
        """A move goes with both its ends."""
        ends = [location]
        for target, source in list(self.moves.items()):
            if location in (source, target):
                ends = [source, target]
                del self.moves[target]
        for end in ends:
            del self.files[end]
            reasons[end] = why

    def _restore_git(self, changes: list[GitChange]) -> None:
        """HEAD, the refs and the index make sense only together, so they go back all or not at all."""
        try:
            pairs = [
                (each, now) for each, now in zip(changes, refs.present(changes), strict=True) if now != each.before
            ]
        except GitError as error:
            self.lost.update({each.key: str(error) for each in changes})
            return
        moved = [each.name for each, now in pairs if now != each.after]
        unseen = self.call.ended == self.call.started and not self.resuming
        if (moved or unseen) and not self._force:
            cause = f"{moved[0]} has changed since that call" if moved else "the call's end was not reported"
            why = f"{cause}; --force moves it back all the same"
            self.refused.update({each.key: why for each, _ in pairs})
        else:
            self.git = [GitChange(each.top, each.name, now, each.before) for each, now in pairs]


def needs_copy(change: FileChange) -> bool:
    """Whether the step destroys a file's bytes."""
    now, wanted, _ = change
    return now.kind is Kind.FILE and now.gap is not Gap.MOVED and not now.has_content_of(wanted)


def is_removed_folder(location: str, change: FileChange, moves: dict[str, str]) -> bool:
    now, wanted, _ = change
    in_the_way = wanted.kind is not Kind.DIRECTORY or location in moves.values()
    return now.kind is Kind.DIRECTORY and in_the_way and location not in moves


def _with_mode_of(entry: Entry, other: Entry) -> Entry:
    return entry._replace(mode=other.mode, uid=other.uid, gid=other.gid)

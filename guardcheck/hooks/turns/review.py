"""Holds all that changed during a turn to the file rules, which catches what no hook saw, as from a background job."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress

from commandmod.model import content, limits
from filemod.forecast.differences import Difference
from guardcheck.diff.judging import Offence, is_checkable, judge_differences
from guardcheck.finding import Finding
from guardcheck.hooks.turns import ACCEPTED, COPIES, TURN, name_of
from guardcheck.hooks.turns.accepted import Accepted, accepted
from guardcheck.hooks.turns.baseline import Baseline, Tree
from guardcheck.hooks.watch.versions import ROUTINE, differences, guessed_moves
from guardcheck.policy.model import Rule
from guardcheck.rulebook.book import Rulebook
from guardcheck.rules.files.rule import FileRule
from guardcheck.state import Session, sessions, store
from guardcheck.undo import copies
from guardcheck.undo.entries import Kind
from guardcheck.undo.limits import limits_of, time_limit
from guardcheck.undo.records import FileChange


class Review:
    """Its methods raise one of `baseline.FAILURES`."""

    def __init__(self, book: Rulebook, session: Session) -> None:
        self._book, self._session = book, session
        self._tree = Tree(book.found.root, book.found.home, self._is_guarded)
        self._folder = sessions.path_of(session, name_of(session, COPIES))
        self._copies = copies.Copies(self._folder, book.found.root)

    def begin(self) -> None:
        for what in (TURN, ACCEPTED):
            sessions.take(self._session, name_of(self._session, what))
        baseline = self._tree.baseline()
        sessions.prepare(self._session)
        self._keep_copies(baseline)
        store.write(sessions.path_of(self._session, name_of(self._session, TURN)), baseline.encoded(), durable=False)

    def findings(self) -> list[Finding]:
        """Those that are news."""
        baseline = Baseline.decoded(sessions.load(self._session, name_of(self._session, TURN)))
        if baseline is None:
            raise store.StoreError("the record of how the files stood is lost")
        known, files = accepted(self._session), self._tree.changes_since(baseline)
        files = {location: change for location, change in files.items() if not location.endswith(ROUTINE)}
        offences = [each for each in self._offences(files, baseline, known) if not known.covers(*_subject(each))]
        if offences and (rebased := self._tree.rebased(baseline, files)):  # what came with a pull is not this turn's
            own = {*map(_subject, self._offences(rebased, baseline, known))}
            offences = [each for each in offences if _subject(each) in own]
        return [each.finding for each in offences]

    def _offences(self, files: Mapping[str, FileChange], baseline: Baseline, known: Accepted) -> Iterator[Offence]:
        gone = (each for each, change in files.items() if change.after.kind is Kind.ABSENT)
        moves = guessed_moves(files) | {each: to for each in gone if _is_new(files.get(to := known.destination(each)))}
        found = _without_converted_line_ends(differences(files, moves, self._copies), baseline)
        return judge_differences(self._book, found, _is_checkable)

    def _is_guarded(self, location: str) -> bool:
        return bool(self._rules_on(location))

    def _rules_on(self, location: str) -> list[FileRule]:
        self._book.visit(location.rpartition("/")[0])
        rules = self._book.file_rules(reading=False)
        return [each.rule for each in rules if each.covers(location) and _is_checkable(each.rule)]

    def _keep_copies(self, baseline: Baseline) -> None:
        """Of the files that no commit holds and whose matches a rule counts. With undo off, no text is kept."""
        files = baseline.files if limits_of(self._book.found).enabled else {}
        files = {each: entry for each, entry in files.items() if entry.kind is Kind.FILE and entry.content}
        files = {each: files[each] for each in files if any(rule.counts_matches for rule in self._rules_on(each))}
        store.make_folder(folder := f"{self._folder}/{copies.COPIES}")
        needed, deadline = {entry.content for entry in files.values()}, time_limit()
        for name in store.names_in(folder):
            if name.removesuffix(copies.PACKED) not in needed:
                os.unlink(f"{folder}/{name}")
        for location, entry in files.items():
            if time_limit(0) > deadline:
                raise store.StoreError("there are too many uncommitted files to keep copies of")
            if entry.size <= limits.CONTENT_BYTES and not self._copies.has(entry.content, entry.size):
                with suppress(FileNotFoundError), copies.open_file(location) as file:
                    self._copies.keep(file)


def _subject(offence: Offence) -> tuple[str, str]:
    return offence.finding.rule, offence.location


def _is_checkable(rule: Rule) -> bool:
    """A call that a rule's `except_by`, `cwd` or `env` excuses has said so, which a diff in CI can't."""
    return is_checkable(rule.replaced(except_by=(), cwd=(), env=()) if rule.is_confined else rule)


def _is_new(change: FileChange | None) -> bool:
    return change is not None and change.before.kind is Kind.ABSENT


def _without_converted_line_ends(found: Iterator[Difference], baseline: Baseline) -> Iterator[Difference]:
    """A file that git checks out with CRLF has LF in the commit that it is compared with."""
    for before, after in found:
        if before and after and before.location not in baseline.files and before.content is not after.content:
            after = after._replace(content=_Unconverted(after.content, before.content))
        yield Difference(before, after)


class _Unconverted(content.Content):
    def __init__(self, present: content.Content, committed: content.Content) -> None:
        self._present, self._committed = present, committed

    def read(self) -> bytes | None:
        data = self._present.read()
        if data is None or b"\r\n" not in data or b"\r\n" in (self._committed.read() or b"\r\n"):
            return data
        return data.replace(b"\r\n", b"\n")

    def size(self) -> int | None:
        return self._present.size()

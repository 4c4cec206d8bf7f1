"""One conversation's standing with the requirements of one project, as it is at this hook."""

from __future__ import annotations

import json
import os
from collections.abc import Collection, Iterable
from functools import cached_property
from zlib import crc32

from guardcheck.finding import Finding
from guardcheck.harnesses import HARNESSES
from guardcheck.harnesses.base import Harness
from guardcheck.harnesses.event import Result
from guardcheck.hooks.turns import BEGINNING, has, name_of, progress
from guardcheck.hooks.turns.baseline import FAILURES, Baseline, Tree, version_of
from guardcheck.hooks.turns.progress import Attempt, Progress
from guardcheck.messages import debts as words
from guardcheck.messages.markers import marker
from guardcheck.messages.text import printable
from guardcheck.rulebook.book import Rulebook
from guardcheck.rules.requirements.debts import Debt, Done, debt_to
from guardcheck.rules.requirements.placed import Requirement
from guardcheck.state import Session, sessions, store
from guardcheck.undo.entries import Entry


class Account:
    """The `Conversation` of `rules.requirements.holding`. It looks at the tree at most once, and only if it must."""

    def __init__(self, book: Rulebook, session: Session) -> None:
        self.book, self.session = book, session
        self.progress = progress.load(session)
        self.failure = ""  # why this hook could not look at the tree, or keep a record
        self.learns_results = session.harness in HARNESSES  # a framework's adapter is not told how a call ends
        self._tree = Tree(book.found.root, book.found.home)
        for folder in self.progress.folders:
            book.visit(folder)

    def begin(self, *, retry: bool = False) -> None:
        """Note how the files stand, unless that is done. It is tried again only once a turn, since it may be slow."""
        if has(self.session, BEGINNING) or (self.progress.trouble and not retry):
            return
        try:
            data, trouble = self._tree.baseline().encoded(), ""
        except FAILURES as error:
            data, trouble = b"", cause_of(error)
        try:
            with progress.editing(self.session) as self.progress:
                self.progress.trouble = trouble
                if data and not has(self.session, BEGINNING):
                    path = sessions.path_of(self.session, name_of(self.session, BEGINNING))
                    store.write(path, data, durable=False)
        except OSError as error:
            self.failure = cause_of(error)

    @cached_property
    def changed(self) -> dict[str, Entry]:
        """Each file that is not as it was when the conversation began. Ask `trouble` whether that is all."""
        baseline = Baseline.decoded(sessions.load(self.session, name_of(self.session, BEGINNING)))
        if baseline is None:
            self.failure = self.failure or self.progress.trouble or "the record of how the files stood is lost"
            return {}
        try:
            changes = self._tree.changes_since(baseline, merged=True)
            return {location: change.after for location, change in changes.items()}
        except FAILURES as error:
            self.failure = cause_of(error)
            return {}

    def trouble(self) -> str:
        self.done()
        return self.failure

    def unignored(self, locations: Collection[str]) -> set[str]:
        return self._tree.unignored(locations)

    def done(self) -> Done:
        return self._done

    @cached_property
    def _done(self) -> Done:
        versions = {location: version_of(entry) for location, entry in self.changed.items()}
        self.catch_up()
        return Done(versions, self.progress.checked, self.progress.excused, self.progress.read)

    def requirements(self, changed: Iterable[str] = ()) -> list[Requirement]:
        for location in changed:
            self.book.visit(location.rpartition("/")[0])
        return self.book.requirements()

    def debts(self) -> list[Debt]:
        return [debt for each in self.requirements(self.changed) if (debt := debt_to(each, self.done()))]

    def checksum(self, debt: Debt) -> int:
        """It differs once the files that the debt is for change again."""
        versions = [(each, self.done().changed.get(each)) for each in debt.changed]
        return crc32(json.dumps([versions, debt.unread]).encode())

    def demand(self, debt: Debt) -> tuple[str, str]:
        requirement, rule = debt.requirement, debt.requirement.rule
        changed = [*map(self.book.places.relative, debt.changed)]
        folder = self.book.places.relative(requirement.policy.root)
        if rule.read:
            return words.to_read([os.path.normpath(os.path.join(folder, each.lstrip("/"))) for each in debt.unread]), ""
        if rule.changed:
            return words.to_change(rule.changed, changed), ""
        miss = self.progress.misses.get(requirement.key) if self.learns_results else "unreported"
        return words.to_run(rule.run, changed), words.advice_on(miss)

    def finding(self, debt: Debt) -> Finding:
        rule, (demand, how) = debt.requirement.rule, self.demand(debt)
        message = f"{demand[0].upper()}{demand[1:]}.{how} {rule.message}".strip()
        return Finding(rule.id, rule.verdict, message, owed=True)

    # The ends of calls

    def conclude(self, results: dict[str, Result]) -> None:
        """Take note of how these calls ended."""
        if any(each.succeeded for each in results.values()) or any(each.excuses for each in self.progress.attempts):
            self.requirements(self.changed)  # before the lock is taken, since it is slow
        try:
            with progress.editing(self.session) as self.progress:
                ended = [each for each in self.progress.attempts if each.call in results]
                self.progress.attempts = [each for each in self.progress.attempts if each not in ended]
                for attempt in ended:
                    self._credit(attempt, results[attempt.call], self.progress)
        except OSError as error:
            self.failure = cause_of(error)

    def catch_up(self) -> None:
        """Codex tells a call's status only in its transcript, and no hook follows a call that outlasts its wait."""
        harness = HARNESSES.get(self.session.harness, Harness)
        waiting = (each for each in self.progress.attempts if each.call_id and each.transcript)
        found = {each.call: harness.recorded_result(each.transcript, each.call_id) for each in waiting}
        if results := {call: result for call, result in found.items() if result}:
            self.conclude(results)

    def _credit(self, attempt: Attempt, result: Result, progress: Progress) -> None:
        key = attempt.requirement
        if not (result.succeeded or attempt.excuses):
            progress.misses[key] = "failed"
            return
        requirement = next((each for each in self.book.requirements() if each.key == key), None)
        files = {each: self.changed[each] for each in requirement.triggers(self.changed)} if requirement else {}
        if attempt.excuses:
            made = {each: version_of(entry) for each, entry in files.items() if _is_made_by(attempt, each, entry)}
            progress.excused[key] = progress.excused.get(key, {}) | made
        elif not self.failure:
            seen = (each for each, entry in files.items() if _was_seen_by(attempt, result, each, entry))
            progress.checked[key] = {each: version_of(files[each]) for each in seen}
            progress.succeeded[key] = result.ended
            progress.misses.pop(key, None)


def _was_seen_by(attempt: Attempt, result: Result, location: str, now: Entry) -> bool:
    """Whether the file is as it was when the required run ended."""
    is_own = location not in attempt.later and (location in attempt.named or not attempt.open_ended)
    return now.changed <= result.ended if is_own else _is_untouched(attempt, location, now)


def _is_made_by(attempt: Attempt, location: str, now: Entry) -> bool:
    return location not in attempt.later and (location in attempt.named or not _is_untouched(attempt, location, now))


def _is_untouched(attempt: Attempt, location: str, now: Entry) -> bool:
    """Its time would miss a deletion or the move of its folder, and its bytes a change that was put back."""
    if attempt.before.get(location) != version_of(now):
        return False
    return now.changed < attempt.started if now.changed else location not in attempt.later


def cause_of(error: Exception) -> str:
    return printable(os.strerror(error.errno) if isinstance(error, OSError) and error.errno else str(error))


def trouble_notice(what: str, cause: str) -> str:
    return f"{marker('error')} {what} can't be checked: {cause}. Tell the user."

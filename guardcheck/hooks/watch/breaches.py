"""What changed during a call, put to the same rules as a forecast."""

from __future__ import annotations

import os
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress

from attrs import evolve

from commandmod.model import limits
from commandmod.model.content import Content
from filemod.forecast.before_and_after import TreeBeforeAndAfter
from filemod.git.survey import covers
from filemod.model import Change, ChangeKind, FileType, Forecast
from filemod.sources.budget import Budget
from filemod.sources.disk import DISK
from filemod.tree.ledger import Ledger
from filemod.tree.original import Original
from guardcheck.finding import Finding
from guardcheck.guard import Guard, judge_forecast, rulebook_of
from guardcheck.harnesses.event import HookError
from guardcheck.hooks.watch.approvals import approved_since
from guardcheck.hooks.watch.history import following_head, in_other_checkouts
from guardcheck.hooks.watch.snapshot import Snapshot
from guardcheck.messages.markers import marker
from guardcheck.messages.text import printable, some_of
from guardcheck.rulebook.book import Rulebook
from guardcheck.rulebook.watching import guarded, rules_on_paths
from guardcheck.state import Session
from guardcheck.undo.copies import Copies, id_of_bytes, open_file
from guardcheck.undo.entries import Entry, Kind
from guardcheck.undo.journal import Journal
from guardcheck.undo.records import FileChange
from guardcheck.undo.settling import Settled
from guardcheck.verdict import Verdict

# ssh and Claude Code (on "don't ask again") rewrite these in the ordinary course of work.
_ROUTINE = ("/.ssh/known_hosts", "/.ssh/known_hosts.old", "/.claude/settings.local.json")
_ADVICE = "Tell the user now. A person may have made the change meanwhile, so leave the files as they are."
_HOW = {ChangeKind.CREATE: " (created)", ChangeKind.DELETE: " (deleted)"}
_MOST_FINDINGS = 8


def breaches(guard: Guard, session: Session, settled: Settled, before: Snapshot, files: dict[str, FileChange]) -> str:
    """What to tell the agent. Empty if no rule was broken."""
    book, moves = rulebook_of(guard), _moves(files)
    every = tuple(_change(guard.root, each, files[each], moves.get(each)) for each in sorted(files))
    forecast = Forecast((), every, (), (), guard.root, before.cwd, _Before(guard.root, files))
    steps = _unexplained(list(guarded(book, forecast)), session, settled, before)
    if not steps:
        return ""
    kinds = {step.path: step.kind for step in steps}
    if session.agent:
        from guardcheck.hooks.subagents import note_changed

        note_changed(session, kinds)
    judged = tuple(step for step in every if step.path in kinds or step.moved_to)
    report = judge_forecast(guard, evolve(forecast, steps=judged))
    if fault := next((each for each in report.findings if each.rule.startswith("unknown-") and not each.paths), None):
        raise HookError(f"{some_of(list(kinds))} changed during this call. {fault.message}")
    broken = list(_broken(report.findings, book, before.excused, kinds))
    return "\n".join([*_notice(broken, kinds), *_advice(settled, broken)])


def _broken(
    findings: Iterable[Finding], book: Rulebook, excused: Container[str], paths: Container[str]
) -> Iterator[Finding]:
    """The findings on these paths. One keeps its message only if that quotes a line which may be shown."""
    rules = {rule.id: rule for rule in rules_on_paths(book) if rule.id not in excused}
    for finding in findings:
        own = tuple(path for path in finding.paths if path in paths)
        if own and finding.verdict is not Verdict.ALLOW and finding.rule in rules:
            is_private = any(book.withholds(os.path.join(book.found.root, path)) for path in own)
            is_quoted = rules[finding.rule].counts_matches and not is_private
            yield evolve(finding, paths=own, message=finding.message if is_quoted else "")


def _moves(files: dict[str, FileChange]) -> dict[str, str]:
    """Where each file that is gone has turned up: with the same bytes, or else under the same name."""
    made = {location: change.after for location, change in files.items() if change.kind is ChangeKind.CREATE}
    by_content = {entry.content: location for location, entry in made.items() if entry.content}
    by_name = {os.path.basename(location): location for location in made}
    gone = ((location, change.before) for location, change in files.items() if change.kind is ChangeKind.DELETE)
    found = ((each, by_content.get(old.content) or by_name.get(os.path.basename(each))) for each, old in gone)
    return {source: target for source, target in found if target}


def _unexplained(steps: list[Change], session: Session, settled: Settled, before: Snapshot) -> tuple[Change, ...]:
    if not steps:
        return ()
    approved, locations = approved_since(session, settled.opened.started), {step.location for step in steps}
    explained = following_head(before.head, locations, commits=before.commits)
    explained |= in_other_checkouts(before.head, locations)
    explained |= {step.location for step in steps if step.data and step.location.endswith(_ROUTINE)}
    return tuple(step for step in steps if step.location not in explained and not covers(approved, step.location))


def _change(root: str, location: str, change: FileChange, moved_to: str | None) -> Change:
    existed, is_there = (each.kind in (Kind.FILE, Kind.LINK) for each in (change.before, change.after))
    kind = ChangeKind.DELETE if not is_there else ChangeKind.MODIFY if existed else ChangeKind.CREATE
    path, data = location.removeprefix(root.rstrip("/") + "/"), _Present(location, change.after) if is_there else None
    file_type = FileType.SYMLINK if change.type is FileType.SYMLINK else FileType.FILE
    return Change(path, kind, file_type, existed, True, (0, 0), location=location, data=data, moved_to=moved_to)


def _notice(findings: list[Finding], kinds: dict[str, ChangeKind]) -> list[str]:
    by_rule: dict[str, list[Finding]] = {}
    for finding in findings:
        by_rule.setdefault(finding.rule, []).append(finding)
    lines = []
    for rule, found in list(by_rule.items())[:_MOST_FINDINGS]:
        paths = dict.fromkeys(path for each in found for path in each.paths)
        listed = some_of([path + _HOW.get(kinds[path], "") for path in paths])
        opening = marker("warn" if found[0].verdict is Verdict.WARN else "changed", rule)
        detail = printable(found[0].message)
        lines.append(f"{opening} {listed} changed during this call, which breaks the rule {rule}. {detail}".rstrip())
    if len(by_rule) > _MOST_FINDINGS:
        lines.append(f"More rules were broken: {some_of(list(by_rule)[_MOST_FINDINGS:])}.")
    return lines


def _advice(settled: Settled, broken: list[Finding]) -> list[str]:
    call, root = settled.call, settled.opened.caller.root
    serious = [os.path.join(root, path) for each in broken if each.verdict is not Verdict.WARN for path in each.paths]
    if call and call.kept and any(location in call.files for location in serious):
        return [f"{_ADVICE} The user can reverse this call with `guard-check undo {call.number}`."]
    return [_ADVICE] if serious else []


class _Past(Content):
    """Bytes that are gone. Undo or git has them, unless they lay beyond the survey."""

    def __init__(self, entry: Entry, copies: Copies) -> None:
        self.entry, self._copies = entry, copies

    def read(self) -> bytes | None:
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


class _Before(TreeBeforeAndAfter):
    """The tree of a call that has run, with the changed files as they were. The hook's own deadline bounds it."""

    def __init__(self, root: str, files: dict[str, FileChange]) -> None:
        super().__init__(Original(DISK, Budget(float("inf")), None, ""), Ledger(root))
        self._files, self._copies = files, Journal(root).copies

    def original(self, location: str) -> Content | None:
        change = self._files.get(location)
        return _Past(change.before, self._copies) if change and change.before.kind is Kind.FILE else None

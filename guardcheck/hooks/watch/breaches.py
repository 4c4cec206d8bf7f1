"""What changed during a call, put to the same rules as a forecast."""

from __future__ import annotations

import os
from collections.abc import Container, Iterable, Iterator

from attrs import evolve

from filemod.forecast.differences import forecast_of
from filemod.git.survey import covers
from filemod.model import Change, ChangeKind
from guardcheck.finding import Finding
from guardcheck.guard import Guard, judge_forecast, rulebook_of
from guardcheck.harnesses.event import HookError
from guardcheck.hooks.turns.accepted import accept
from guardcheck.hooks.watch.approvals import approved_since
from guardcheck.hooks.watch.history import following_head, following_merge, in_other_checkouts
from guardcheck.hooks.watch.snapshot import Snapshot
from guardcheck.hooks.watch.versions import ROUTINE, differences, guessed_moves
from guardcheck.messages.markers import marker
from guardcheck.messages.text import printable, some_of
from guardcheck.rulebook.book import Rulebook
from guardcheck.rulebook.watching import guarded, rules_on_paths
from guardcheck.state import Session
from guardcheck.undo.journal import Journal
from guardcheck.undo.records import FileChange
from guardcheck.undo.settling import Settled
from guardcheck.verdict import Verdict

_ADVICE = "Tell the user now. A person may have made the change meanwhile, so leave the files as they are."
_HOW = {ChangeKind.CREATE: " (created)", ChangeKind.DELETE: " (deleted)"}
_MOST_FINDINGS = 8


def breaches(guard: Guard, session: Session, settled: Settled, before: Snapshot, files: dict[str, FileChange]) -> str:
    """What to tell the agent. Empty if no rule was broken."""
    book, found = rulebook_of(guard), differences(files, guessed_moves(files), Journal(guard.root).copies)
    forecast = evolve(forecast_of(guard.root, [*found]), cwd=before.cwd)
    steps = _unexplained(list(guarded(book, forecast)), session, settled, before)
    if not steps:
        return ""
    kinds = {step.path: step.kind for step in steps}
    if session.agent:
        from guardcheck.hooks.subagents import note_changed

        note_changed(session, kinds)
    judged = tuple(step for step in forecast.steps if step.path in kinds or step.moved_to)
    report = judge_forecast(guard, evolve(forecast, steps=judged))
    if fault := next((each for each in report.findings if each.rule.startswith("unknown-") and not each.paths), None):
        raise HookError(f"{some_of(list(kinds))} changed during this call. {fault.message}")
    broken = list(_broken(report.findings, book, before.excused, kinds))
    accept(session, broken)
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


def _unexplained(steps: list[Change], session: Session, settled: Settled, before: Snapshot) -> tuple[Change, ...]:
    if not steps:
        return ()
    approved, locations = approved_since(session, settled.opened.started), {step.location for step in steps}
    explained = following_head(before.head, locations, commits=before.commits)
    explained |= following_merge(before.head, locations)
    explained |= in_other_checkouts(before.head, locations)
    explained |= {step.location for step in steps if step.data and step.location.endswith(ROUTINE)}
    return tuple(step for step in steps if step.location not in explained and not covers(approved, step.location))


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

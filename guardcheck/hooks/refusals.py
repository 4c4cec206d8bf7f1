"""What a hook does with a report that has findings: use up decisions, log it, and notice a repeat."""

from __future__ import annotations

from contextlib import suppress
from itertools import islice

from attrs import evolve

from guardcheck.finding import Finding
from guardcheck.messages.markers import marker
from guardcheck.report import Report
from guardcheck.state import Session, answers, has_decisions, log, rotation, state_folder
from guardcheck.state.log import Entry
from guardcheck.verdict import STOPPING, Verdict

REMEMBERED = 16


def settle(
    report: Report, session: Session, *, tool: str, cwd: str, call: str = "", parent: str = "", can_ask: bool = True
) -> tuple[Report, str]:
    """The report that stands, and a note for the agent. Trouble with the store costs the note, not the verdict."""
    if has_decisions(session.root):
        from guardcheck.state.lifting import spend

        findings = spend(report.findings, session.root, call=call, parent=parent, can_ask=can_ask)
        report = evolve(report, findings=findings)
    entry = _record(session, report.verdict, report.command, report.findings, tool, cwd)
    if report.verdict is Verdict.ALLOW:
        used = dict.fromkeys((finding.rule, finding.decision) for finding in report.findings if finding.decision)
        return report, "\n".join(f"{marker('excepted', rule)} Allowed by decision {id_}." for rule, id_ in used)
    asking = report.verdict is Verdict.ASK and can_ask
    if entry and asking and call:
        answers.expect(session, call, answers.draft(report.command, question=entry.number))
    return report, _note(entry, asking=asking) if entry else ""


def log_failure(session: Session, command: str, message: str, *, tool: str = "", cwd: str = "") -> None:
    """Log a call that was blocked because the guard could not judge it."""
    _record(session, Verdict.DENY, command, (Finding("error", Verdict.DENY, message),), tool, cwd)


def _record(
    session: Session, verdict: Verdict, command: str, findings: tuple[Finding, ...], tool: str, cwd: str
) -> Entry | None:
    if verdict is Verdict.ALLOW and not any(each.decision or each.verdict is Verdict.WARN for each in findings):
        return None
    caller = {"harness": session.harness, "session": session.id, "agent": session.agent, "tool": tool, "cwd": cwd}
    entry, logged = log.draft(verdict, command, findings, **caller), None
    folder = state_folder(session.root)
    with suppress(OSError), rotation.appending(folder):
        is_early = all(each.owed for each in findings if each.verdict in STOPPING)  # trying again later is right
        logged = log.append(folder, entry._replace(repeats=None if is_early else _repeated(folder, entry)))
    if session.agent:
        from guardcheck.hooks.subagents import note_entry

        note_entry(session, logged or entry)
    return logged


def _repeated(folder: str, entry: Entry) -> int | None:
    """The first refusal of the same thing, if one of this conversation's latest is such."""
    effects = entry.effects()
    earlier = (each for each in log.newest_first(folder, session=entry.session) if each.objections)
    for other in islice(earlier, REMEMBERED if effects else 0):
        same_text = (other.command, other.cwd) == (entry.command, entry.cwd) and _rules(other) == _rules(entry)
        if same_text or effects & other.effects():
            return other.repeats or other.number
    return None


def _rules(entry: Entry) -> set[str]:
    return {objection.rule for objection in entry.objections}


def _note(entry: Entry, *, asking: bool) -> str:
    if entry.repeats is None:
        return f"This is refusal #{entry.number}."
    advice = "Unless it is approved now, stop trying" if asking else "Stop trying"
    return f"{marker('repeat')} This is the same as refusal #{entry.repeats}. {advice} and ask the user."

"""From a report to what the agent is told."""

from __future__ import annotations

from typing import TYPE_CHECKING

from commandmod.model.tuples import NamedTuple
from guardcheck.guard import Guard, rulebook_of, seen_from
from guardcheck.state import Session
from guardcheck.verdict import Verdict

if TYPE_CHECKING:
    from guardcheck.report import Report

ASK_THE_USER = (
    "This needs the user's approval, and there is no way to prompt for it here, so the call was not run. "
    "Stop and ask the user, who can do it or allow it with `guard-check decide`."
)


class Ruling(NamedTuple):
    verdict: Verdict
    text: str = ""  # the reason, or a note that goes with no objection
    report: Report | None = None
    approval: str = ""  # why the user need not be asked

    def adding(self, text: str) -> Ruling:
        return self._replace(text="\n".join(filter(None, (self.text, text))))


def rule_on(report: Report, *, can_ask: bool, note: str = "") -> Ruling:
    """Where nobody can be asked, `ask` becomes a refusal that says so."""
    if any(finding.verdict is Verdict.WARN for finding in report.findings):
        from guardcheck.messages.agent import warnings

        note = f"{warnings(report.command, report.findings)}\n{note}".strip()
    if report.verdict is Verdict.ALLOW:
        return Ruling(Verdict.ALLOW, note, report)
    unaskable = report.verdict is Verdict.ASK and not can_ask
    text = "\n".join(filter(None, (report.reason, ASK_THE_USER if unaskable else "", note)))
    return Ruling(Verdict.DENY if unaskable else report.verdict, text, report)


def with_diff(ruling: Ruling, guard: Guard) -> Ruling:
    """A question ends with the edits that it is about."""
    report = ruling.report
    if ruling.verdict is not Verdict.ASK or report is None or report.forecast is None:
        return ruling
    from guardcheck.undo.diffs import edits

    asked_about = {path for finding in report.findings for path in finding.paths}
    withholds = rulebook_of(seen_from(guard, report.forecast.cwd)).withholds
    return ruling.adding(edits(report.forecast, withholds, asked_about))


def rule_on_record(
    report: Report, session: Session, *, tool: str, cwd: str, can_ask: bool, call: str = "", parent: str = ""
) -> Ruling:
    """Also logs a refusal, and uses up a decision that holds once."""
    note = ""
    if report.findings:
        from guardcheck.hooks.refusals import settle

        if report.forecast:  # the decisions that lifted a finding are those of the project that the call runs in
            session = session._replace(root=report.forecast.root)
        report, note = settle(report, session, tool=tool, cwd=cwd, call=call, parent=parent, can_ask=can_ask)
    return rule_on(report, can_ask=can_ask, note=note)

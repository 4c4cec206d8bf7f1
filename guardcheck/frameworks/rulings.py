"""The part of an adapter's work that is done where the project is, since it uses the project's records."""

from __future__ import annotations

from guardcheck.guard import Guard, in_force
from guardcheck.harnesses import tools
from guardcheck.hooks.ruling import Ruling, rule_on, rule_on_record, with_diff
from guardcheck.report import Report
from guardcheck.state import Session


def knows(guard: Guard, name: str) -> bool:
    return tools.may_judge(name, in_force(guard).tools)


def ruling_on(
    guard: Guard, report: Report, *, final: bool, can_ask: bool, framework: str, conversation: str, tool: str, call: str
) -> Ruling:
    """Only a `final` one is logged, and uses up a decision."""
    if not final:
        return with_diff(rule_on(report, can_ask=can_ask), guard)
    session, cwd = Session(guard.root, conversation, harness=framework), report.forecast.cwd if report.forecast else ""
    return with_diff(rule_on_record(report, session, tool=tool, cwd=cwd, can_ask=can_ask, call=call), guard)

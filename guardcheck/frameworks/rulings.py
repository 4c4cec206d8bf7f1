"""The part of an adapter's work that is done where the project is, since it uses the project's records."""

from __future__ import annotations

import os
import time

from guardcheck.guard import Guard, in_force
from guardcheck.harnesses import tools
from guardcheck.hooks.ruling import Ruling, rule_on, rule_on_record, with_diff
from guardcheck.hooks.turns.events import pending_call
from guardcheck.report import Report
from guardcheck.state import Session
from guardcheck.verdict import Verdict

_STARTED = time.time_ns()


def knows(guard: Guard, name: str) -> bool:
    return tools.may_judge(name, in_force(guard).tools)


def ruling_on(
    guard: Guard, report: Report, *, final: bool, can_ask: bool, framework: str, conversation: str, tool: str, call: str
) -> Ruling:
    """Only a `final` one is logged, and uses up a decision."""
    session, cwd = Session(guard.root, conversation, harness=framework), report.forecast.cwd if report.forecast else ""
    # Where the framework names no conversation, the life of this process is one.
    pending = pending_call(guard, session._replace(id=conversation or f"{os.getpid()}-{_STARTED}"), report)
    report = pending.judged(report) if pending else report
    if not final:
        return with_diff(rule_on(report, can_ask=can_ask), guard)
    ruling = rule_on_record(report, session, tool=tool, cwd=cwd, can_ask=can_ask, call=call)
    if pending and ruling.verdict is not Verdict.DENY:
        pending.note(call)
    return with_diff(ruling, guard)

"""The end of a turn: what is still owed, and what changed against the rules without anyone being told."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from attrs import evolve

from commandmod.model.tuples import NamedTuple
from filemod.forecast.differences import forecast_of
from filemod.model import Change, ChangeKind, FileType
from guardcheck.finding import Finding
from guardcheck.guard import Guard, rulebook_of
from guardcheck.hooks.refusals import settle
from guardcheck.hooks.turns import PROGRESS, SENT_BACK, TURN, UNDER_WAY, has, name_of, progress
from guardcheck.hooks.turns.accepted import accept
from guardcheck.hooks.turns.account import Account, cause_of, trouble_notice
from guardcheck.hooks.turns.baseline import FAILURES
from guardcheck.hooks.turns.review import Review
from guardcheck.messages.agent import advice, remainder
from guardcheck.messages.markers import marker
from guardcheck.messages.text import printable, some_of
from guardcheck.report import Report
from guardcheck.rules.requirements.debts import Debt
from guardcheck.rules.requirements.rule import STOP
from guardcheck.rules.scope import Scope
from guardcheck.state import Session, notices, sessions
from guardcheck.verdict import STOPPING, Verdict

END_OF_TURN = "(the end of the turn)"  # stands in the log where a call has its line
_MOST_RULES = 12
_ON_DEBTS = "Do this now. If you can't, or the user said not to, say what is left undone. You are sent back only once."
_ON_CHANGES = (
    "Tell the user now. If your own work did this, put it right as far as the rules allow. "
    "If not, a person may have made the change, so leave the files as they are."
)


class Ending(NamedTuple):
    for_agent: str = ""  # it is sent back with this
    for_user: str = ""  # if it is not: warnings, and what it has left undone


def end_turn(guard: Guard, session: Session, *, sent_back: bool) -> Ending:
    """An agent that was `sent_back` before is let go, since some harnesses would go round for ever."""
    untold = sessions.take(session, name_of(session, UNDER_WAY))
    sent_back = sent_back or has(session, SENT_BACK)
    troubles = [untold.decode(errors="replace")] if untold else []
    findings = _owed(guard, session, troubles, again=sent_back) if has(session, PROGRESS) else []
    findings += _changed(guard, session, troubles) if has(session, TURN) else []
    findings = _on_record(session, findings)
    trouble = notices.once(session, "\n".join(troubles), heard_now=True, topic=TURN) if troubles else ""
    lines = [*_lines(findings), trouble]
    closing = dict.fromkeys(_ON_DEBTS if each.owed else _ON_CHANGES for each in findings if each.verdict in STOPPING)
    if sent_back or not (closing or trouble):
        return Ending(for_user="\n".join(filter(None, lines)))
    return Ending("\n".join(filter(None, [*lines, *closing])))


def _owed(guard: Guard, session: Session, troubles: list[str], *, again: bool) -> list[Finding]:
    """The debts that are news, or `again` all of them."""
    account = Account(rulebook_of(guard), session)
    due = [each for each in account.debts() if STOP in each.requirement.rule.before and _applies(account, each)]
    new = [each for each in due if account.progress.demanded.get(each.requirement.key) != account.checksum(each)]
    if account.failure:
        troubles.append(trouble_notice("Requirements", account.failure))
    with suppress(OSError), progress.editing(session) as noted:
        noted.left = sorted(account.changed)
        noted.demanded = {each.requirement.key: account.checksum(each) for each in due}
    return [account.finding(each) for each in (due if again else new)]


def _changed(guard: Guard, session: Session, troubles: list[str]) -> list[Finding]:
    try:
        findings = Review(rulebook_of(guard), session).findings()
    except FAILURES as error:
        troubles.append(trouble_notice("This turn's changes", cause_of(error)))
        return []
    accept(session, findings)
    return findings


def _applies(account: Account, debt: Debt) -> bool:
    """Its `branch`, `cwd` and `env` are held against the project's root as it is now."""
    rule, root = debt.requirement.rule, account.book.found.root
    step = Change(".", ChangeKind.MODIFY, FileType.DIRECTORY, True, True, (0, 0), location=root)
    return Scope(forecast_of(root, ()), account.book).applies(rule, debt.requirement.policy, step) is not False


def _on_record(session: Session, findings: Sequence[Finding]) -> list[Finding]:
    """Logs them, and gives those that no decision lifts."""
    if not findings:
        return []
    report, _ = settle(Report(END_OF_TURN, tuple(findings)), session, tool="", cwd=session.root, can_ask=False)
    return [each for each in report.findings if each.verdict is not Verdict.ALLOW]


def _lines(findings: Sequence[Finding]) -> Iterator[str]:
    by_rule: dict[tuple[str, str], Finding] = {}
    for each in findings:
        first = by_rule.setdefault(key := (each.rule, each.message if each.owed else ""), each)
        by_rule[key] = evolve(first, paths=dict.fromkeys((*first.paths, *each.paths)))
    shown = [*by_rule.values()]
    for each in shown[:_MOST_RULES]:
        rule = printable(each.rule)
        opening = marker("owed", rule) if each.owed else marker("changed", rule)
        what = "" if each.owed else f" {some_of(each.paths)} changed during this turn, which breaks the rule."
        yield f"{marker('warn', rule) if each.verdict is Verdict.WARN else opening}{what} {advice(each)}"
    if shown[_MOST_RULES:]:
        yield remainder(shown[_MOST_RULES:])

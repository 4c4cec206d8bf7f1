"""The start of a conversation or a turn: note how the files stand."""

from __future__ import annotations

from contextlib import suppress

from guardcheck.guard import Guard, rulebook_of
from guardcheck.hooks.turns import BEGINNING, PROGRESS, SENT_BACK, UNDER_WAY, has, name_of, progress
from guardcheck.hooks.turns.account import Account, cause_of, trouble_notice
from guardcheck.hooks.turns.baseline import FAILURES
from guardcheck.hooks.turns.review import Review
from guardcheck.state import Session, notices, sessions


def begin(guard: Guard, session: Session, *, prompted: bool, requiring: bool, reviewing: bool) -> str:
    """Gives what to tell the agent if that can't be done. A resumed conversation keeps its progress."""
    sessions.take(session, name_of(session, SENT_BACK))
    if has(session, UNDER_WAY):  # that turn was interrupted, or its program was ended: the next takes it over
        return ""
    troubles = [_begin_account(guard, session) if requiring else "", _begin_review(guard, session) if reviewing else ""]
    if prompted:
        sessions.save(session, name_of(session, UNDER_WAY), b"")
    text = "\n".join(filter(None, troubles))
    return text and notices.once(session, text, heard_now=True, topic=BEGINNING)


def begin_late(guard: Guard, session: Session) -> None:
    """At a call, for a turn whose start was not seen. If that fails, the end of the turn says so."""
    if trouble := _begin_review(guard, session):
        sessions.save(session, name_of(session, UNDER_WAY), trouble.encode())


def _begin_account(guard: Guard, session: Session) -> str:
    is_new, account = not has(session, PROGRESS), Account(rulebook_of(guard), session)
    account.begin(retry=True)
    if not is_new:
        _let_earlier_debts_rest(account)
    trouble = account.failure or account.progress.trouble
    return trouble and trouble_notice("Requirements", trouble)


def _begin_review(guard: Guard, session: Session) -> str:
    try:
        Review(rulebook_of(guard), session).begin()
    except FAILURES as error:
        return trouble_notice("The changes of whole turns", cause_of(error))
    return ""


def _let_earlier_debts_rest(account: Account) -> None:
    """They still hold commands back. But what the user has edited since the last turn is no reason to prolong this."""
    earlier = {debt.requirement.key: account.checksum(debt) for debt in account.debts() if debt.changed}
    with suppress(OSError), progress.editing(account.session) as noted:
        noted.demanded |= earlier

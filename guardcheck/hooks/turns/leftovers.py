"""What the latest conversations still owe, as the files stand now."""

from __future__ import annotations

import os
from collections.abc import Sequence

from guardcheck.finding import Finding
from guardcheck.hooks.turns import PROGRESS, UNDER_WAY, has, name_of
from guardcheck.hooks.turns.account import Account
from guardcheck.hooks.turns.progress import Progress
from guardcheck.rulebook.book import Rulebook
from guardcheck.rules.requirements.debts import Debt
from guardcheck.state import SESSIONS, Session, state_folder, store
from guardcheck.verdict import Verdict

_MOST_CONVERSATIONS = 10


def still_owed(book: Rulebook) -> list[Finding]:
    """One for each requirement. What an agent had to read is its own affair."""
    accounts = [Account(book, each) for each in _latest(book.found.root)]
    debts: dict[str, tuple[Account, Debt]] = {}
    for account in accounts:
        for debt in (each for each in account.debts() if not each.unread):
            first, known = debts.get(debt.requirement.key, (account, debt._replace(changed=())))
            if changed := {*known.changed, *_unsettled(account, debt, accounts)}:
                debts[debt.requirement.key] = first, debt._replace(changed=tuple(sorted(changed)))
    failures = dict.fromkeys(each.failure for each in accounts if each.failure)
    unknown = [Finding("error", Verdict.WARN, f"What is owed is not all known: {each}.") for each in failures]
    return [*(account.finding(debt) for account, debt in debts.values()), *unknown]


def _latest(root: str) -> list[Session]:
    """Newest first."""
    folder, name = os.path.join(state_folder(root), SESSIONS), name_of(Session(root, ""), PROGRESS)
    records = (each for each in store.names_in(folder) if os.path.isfile(f"{folder}/{each}/{name}"))
    newest = sorted(records, key=lambda each: -os.path.getmtime(f"{folder}/{each}/{name}"))[:_MOST_CONVERSATIONS]
    found = (Progress(store.read(f"{folder}/{each}/{name}")) for each in newest)
    return [Session(root, each.session, harness=each.harness) for each in found]


def _unsettled(account: Account, debt: Debt, accounts: Sequence[Account]) -> list[str]:
    """The files that this conversation changed itself, and on which the command has not succeeded in another."""
    is_over = account.progress.left is not None and not has(account.session, UNDER_WAY)
    own = [each for each in debt.changed if not is_over or each in (account.progress.left or ())]
    succeeded = max(each.progress.succeeded.get(debt.requirement.key, 0) for each in accounts)
    since = account.progress.succeeded.get(debt.requirement.key, 0)
    return [each for each in own if succeeded == since or _last_changed(each) > succeeded]


def _last_changed(location: str) -> int:
    """For a file that is gone, when its folder last changed."""
    while not os.path.lexists(location):
        location = os.path.dirname(location)
    return os.lstat(location).st_ctime_ns

"""Around a call that may change something: save what it may lose, and see afterwards what it changed.

Each end runs in a hook of its own, so each imports its modules itself.
"""

from __future__ import annotations

import os
import signal
from contextlib import suppress
from typing import TYPE_CHECKING

from guardcheck.guard import Guard, in_force, rulebook_of, seen_from
from guardcheck.messages.markers import marker
from guardcheck.state import Session
from guardcheck.undo import Saved, limits
from guardcheck.undo.journal import Journal
from guardcheck.undo.records import Caller, OpenCall

if TYPE_CHECKING:
    from filemod.model import Forecast
    from guardcheck.report import Report
    from guardcheck.undo.settling import Settler

_MARGIN_SECONDS = 1.5  # left of the hook's deadline, so that slow saving never turns into a refusal
_UNDO, _BOTH = "Calls can't be undone", "Calls can't be undone, and guarded files are not checked after them"


def before_call(guard: Guard, session: Session, key: str, report: Report, *, reports_end: bool) -> Saved:
    """Whatever goes wrong here changes no verdict."""
    from guardcheck.undo import saving

    found = in_force(guard)
    allowed, caller = limits.limits_of(found), Caller(found.root, session.id, session.agent)
    forecast = report.forecast
    watched = forecast is not None and reports_end and _needs_a_look_after(guard, forecast)
    if forecast is None or not (allowed.enabled or watched):
        return Saved(False)
    request = saving.Request(forecast, report.command, caller, key, allowed, found.home, _deadline(), reports_end)

    def watch(journal: Journal, call: OpenCall) -> object:
        from guardcheck.hooks.watch.snapshot import take_snapshot

        return take_snapshot(guard, forecast, journal, call, request.deadline)

    try:
        outcome = saving.save(request, watch if watched else None)
    except Exception as error:
        return Saved(False, _trouble(_BOTH, error))
    return Saved(outcome.is_whole, _trouble(_UNDO, outcome.error) if outcome.error else "")


def after_call(guard: Guard, session: Session, path: str) -> str:
    """What to tell the agent. `path` is from `end_call`."""
    settled = _settler(guard).finish(path, _deadline())
    if settled is None or not settled.opened.notes:  # None if an undo has dealt with it meanwhile
        return ""
    from guardcheck.hooks.watch.comparison import compare

    return compare(guard, session, settled, _deadline())


def end_turn(guard: Guard, session: Session) -> None:
    """An agent's calls that are still open now were refused or interrupted, or are of a tool with no hook after it."""
    caller = Caller(guard.root, session.id, session.agent)
    with suppress(OSError):
        _settler(guard).sweep(_deadline(), over=caller)


def _needs_a_look_after(guard: Guard, forecast: Forecast) -> bool:
    """`must_not_add` lets a write of unknown text pass, such as a formatter's, and judges it afterwards."""
    from guardcheck.rulebook.watching import rules_on_paths
    from guardcheck.undo.risks import is_opaque

    if is_opaque(forecast):
        return True
    rules = rules_on_paths(rulebook_of(seen_from(guard, forecast.cwd))) if forecast.steps else []
    return any(rule.counts_matches for rule in rules)


def _settler(guard: Guard) -> Settler:
    from guardcheck.undo.settling import Settler

    found = in_force(guard)
    return Settler(Journal(found.root), limits.limits_of(found), found.home)


def _deadline() -> float:
    left = signal.getitimer(signal.ITIMER_REAL)[0]
    return limits.time_limit(left - _MARGIN_SECONDS) if left else limits.time_limit()


def _trouble(consequence: str, error: Exception) -> str:
    cause = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else str(error) or repr(error)
    return f"{marker('error')} {consequence}, since the guard can't use its state folder: {cause}. Tell the user."

"""What each event means for turns. A project with no rules of its own pays only for a few looks at the disk."""

from __future__ import annotations

import os
import time
from typing import TYPE_CHECKING

from commandmod.model.paths import upwards
from guardcheck.guard import Guard, in_force, rulebook_of, seen_from
from guardcheck.harnesses.event import Event, Result
from guardcheck.hooks.turns import PROGRESS, SENT_BACK, TURN, UNDER_WAY, has, name_of
from guardcheck.messages.markers import PREFIX
from guardcheck.policy.model import BUILT_IN, PACKS, POLICY_NAME
from guardcheck.state import SESSIONS, Session, file_name, folder_without_repository

if TYPE_CHECKING:
    from filemod.model import Forecast
    from guardcheck.harnesses.base import Harness
    from guardcheck.hooks.turns.calls import PendingCall
    from guardcheck.report import Report
    from guardcheck.rulebook.discovery import PolicySet


def follow_state_folder(session: Session) -> None:
    """After `git init` the project has another one, and what the conversation owes must not stay behind."""
    earlier = os.path.join(folder_without_repository(session.root), SESSIONS, file_name(session.id))
    if os.path.isdir(earlier) and earlier != session.folder:
        from guardcheck.state import sessions

        sessions.adopt(session, earlier)


def at_start(guard: Guard, session: Session, event: Event) -> str:
    """Gives what to tell the agent. Compaction comes in the middle of a turn."""
    return "" if event.source == "compact" else _begin(guard, session, prompted=False)


def at_prompt(guard: Guard, session: Session, prompt: str) -> str:
    """Neither the notice that a background job has ended begins a turn, nor our own words.

    Gemini CLI makes a prompt of those when we send the agent back, and forgets that we did at the next tool call.
    """
    if prompt.startswith(PREFIX):
        from guardcheck.state import sessions

        sessions.save(session, name_of(session, SENT_BACK), b"")
    if prompt.startswith((PREFIX, "<task-notification>")):
        return ""
    return _begin(guard, session, prompted=True)


def _begin(guard: Guard, session: Session, *, prompted: bool) -> str:
    requiring = _has_own_rules(in_force(guard), "require") or has(session, PROGRESS)
    reviewing = _has_own_rules(in_force(guard), "file") or has(session, TURN)
    if session.agent or not (requiring or reviewing):
        return ""
    from guardcheck.hooks.turns.beginning import begin

    return begin(guard, session, prompted=prompted, requiring=requiring, reviewing=reviewing)


def pending_call(guard: Guard, session: Session, report: Report) -> PendingCall | None:
    """None if no requirement can have a say on it."""
    found, forecast = in_force(guard), report.forecast
    if forecast and (_has_own_rules(found, "require") or has(session, PROGRESS) or _meets_policy(found, forecast)):
        from guardcheck.hooks.turns.calls import PendingCall

        return PendingCall(guard, session, report.command, forecast)
    return None


def before_call(guard: Guard, session: Session, report: Report) -> None:
    """For a call that may now run: the end of the turn is not to bring up what it was let do."""
    found, forecast = in_force(guard), report.forecast
    if forecast is None:
        return
    if not has(session, TURN) and _may_begin_review(found, session, forecast):
        from guardcheck.hooks.turns.beginning import begin_late

        begin_late(guard, session)
    moves = {step.location: step.moved_to for step in forecast.steps if step.moved_to}
    confined = (rule for policy in found.policies for rule in policy.rules if rule.array == "file" and rule.is_confined)
    may_be_excused = bool(forecast.steps or forecast.unknowns) and any(confined)
    if (report.findings or moves or may_be_excused) and has(session, TURN):
        from guardcheck.hooks.turns.accepted import accept
        from guardcheck.rules.scope import excused

        rules = excused(rulebook_of(seen_from(guard, forecast.cwd)), forecast) if may_be_excused else []
        accept(session, report.findings, rules, moves)


def _may_begin_review(found: PolicySet, session: Session, forecast: Forecast) -> bool:
    """No prompt may have been seen, as in a worktree that was entered since. Or the rules lie further down."""
    if _has_own_rules(found, "file"):
        return bool(forecast.steps or forecast.unknowns) and not has(session, UNDER_WAY)  # or it was tried already
    return bool(forecast.steps) and _meets_policy(found, forecast)


def after_call(guard: Guard, session: Session, key: str, harness: Harness) -> None:
    if not has(session, PROGRESS):
        return
    from guardcheck.hooks.turns import progress

    if harness.succeeded is not None and any(each.call == key for each in progress.load(session).attempts):
        from guardcheck.hooks.turns.account import Account

        Account(rulebook_of(guard), session).conclude({key: Result(harness.succeeded, time.time_ns())})


def is_watching(session: Session) -> bool:
    """Whether the end of a turn has anything to check. A parent answers for its sub-agents."""
    return not session.agent and any(has(session, each) for each in (PROGRESS, TURN, UNDER_WAY))


def _has_own_rules(found: PolicySet, array: str) -> bool:
    rules = (rule for policy in found.policies for rule in policy.rules if rule.array == array)
    return any(rule.objects and rule.source not in (*PACKS, BUILT_IN) for rule in rules)


def _meets_policy(found: PolicySet, forecast: Forecast) -> bool:
    """Whether the call changes or reads a file below a policy that is not in force where it starts."""
    locations = [*(each.location for each in forecast.steps), *(each.location for each in forecast.reads)]
    folders = {each.rpartition("/")[0] for each in locations if each.startswith(found.root)}
    unsearched = {each for folder in folders if folder for each in upwards(folder)} - found.searched
    return any(os.access(f"{folder}/{POLICY_NAME}", os.F_OK) for folder in unsearched)

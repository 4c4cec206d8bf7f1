"""What each event does. Whatever an ordinary allowed call doesn't need is imported only when it has work."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING
from zlib import crc32

from commandmod.model.platform import SHELLS, TOOLS, Platform
from guardcheck.guard import Guard, in_force, may_approve, on_platform, seen_from
from guardcheck.harnesses import tools
from guardcheck.harnesses.base import Harness, Json
from guardcheck.harnesses.event import TRIAL_SESSION, Event
from guardcheck.hooks import scope
from guardcheck.hooks.options import Options
from guardcheck.hooks.ruling import Ruling, rule_on, rule_on_record, with_diff
from guardcheck.hooks.turns import TURN
from guardcheck.hooks.turns import events as turns
from guardcheck.state import Session, file_name, has_lessons, notices
from guardcheck.undo import Saved, end_call, has_open_calls, undo_folder
from guardcheck.verdict import Verdict

if TYPE_CHECKING:
    from guardcheck.report import Report


def answer(harness: Harness, options: Options, guard: Guard | None = None) -> Json | None:
    """Raises whatever goes wrong, for the caller to turn into a refusal."""
    if harness.kind is None:
        return harness.no_objection()
    event = harness.event(harness.kind, options.cwd or ".")
    if not scope.applies(event, options) or (event.kind == "before_tool" and tools.is_harmless(event.tool)):
        return harness.no_objection()
    try:
        guard = seen_from(guard, event.cwd) if guard else _load(event, options)
        guard = on_platform(guard, _platform(harness, options))
        if event.kind == "before_tool" and _pending(event, guard) is None:
            return harness.no_objection()
        return _answer(harness, event, options, guard)
    except BaseException as error:
        if event.kind == "before_tool" and event.session != TRIAL_SESSION:
            _log_failure(event, options.root or event.project or event.cwd, error)
        elif event.kind == "after_tool":  # the call may have broken the policy, and undo should know that it ended
            end_call(undo_folder(options.root or event.project or event.cwd), _call_key(event))
        raise


def _answer(harness: Harness, event: Event, options: Options, guard: Guard) -> Json | None:
    session = _session(event, guard.root)
    turns.follow_state_folder(session)
    if event.kind == "before_tool":
        verdict, text, _, approval = _before_tool(harness, event, options, guard, session)
        if approval:
            return harness.approval(approval, _with_mail(text, session))
        if verdict is not Verdict.ALLOW:
            # The reason for a question is shown to the user, not to the model.
            return harness.refusal(verdict.value, text if verdict is Verdict.ASK else _with_mail(text, session))
    elif event.kind == "stop":
        return _stop(harness, event, options, guard, session)
    else:
        text = _observe(harness, event, guard, session)
        if text and event.kind != "after_tool" and not scope.speaks(event, options, session):
            text = ""
    if not harness.takes_context:
        return harness.no_objection()
    text = _with_mail(text, session)
    return harness.context(text) if text else harness.no_objection()


def _stop(harness: Harness, event: Event, options: Options, guard: Guard, session: Session) -> Json | None:
    _observe(harness, event, guard, session)
    for_agent = for_user = ""
    if turns.is_watching(session) and scope.speaks(event, options, session):  # what is found is told only once
        from guardcheck.hooks.turns.ending import end_turn

        for_agent, for_user = end_turn(guard, session, sent_back=harness.was_sent_back)
    if text := _with_mail(for_agent, session):
        return harness.sending_back(text)
    return harness.remark(for_user) if for_user else harness.no_objection()


def _with_mail(text: str, session: Session) -> str:
    """Adds what sub-agents left for this agent."""
    if not session.has_mail():
        return text
    from guardcheck.hooks.subagents import deliver

    return f"{text}\n\n{deliver(session)}".strip()


def _load(event: Event, options: Options) -> Guard:
    return Guard.load(event.cwd, options.policy, policy_ref=options.policy_ref, root=scope.project_of(event, options))


def _platform(harness: Harness, options: Options) -> Platform:
    shells = tuple(shell for shell in SHELLS if shell == options.shell) or harness.shells()
    return Platform(shells, next((each for each in TOOLS if each == options.tools), None), harness.zsh_options)


def _pending(event: Event, guard: Guard) -> tools.ShellCall | tools.FileCall | None:
    return tools.pending(event.tool, event.arguments, in_force(guard).tools)


def _session(event: Event, root: str) -> Session:
    return Session(root, event.session, event.agent, event.harness, event.transcript or None)


def _before_tool(harness: Harness, event: Event, options: Options, guard: Guard, session: Session) -> Ruling:
    can_ask = harness.can_ask
    if options.approve and harness.takes_approval:
        from guardcheck.hooks.approving import with_level

        guard = with_level(guard, type(harness), event.project or guard.root, options)
    report = guard.check_tool(event.tool, event.arguments, event.cwd, transcript=session)
    if event.session == TRIAL_SESSION:
        return rule_on(report, can_ask=can_ask)
    if report.forecast and has_lessons(guard.root):
        from guardcheck.hooks.teaching import teach

        teach(guard, session, report.forecast)
    if pending := turns.pending_call(guard, session, report):
        report = pending.judged(report)
    if report.findings and not scope.speaks(event, options, session):
        return Ruling(Verdict.ALLOW)
    ruling = rule_on_record(
        report,
        session,
        tool=event.tool,
        cwd=event.cwd,
        can_ask=can_ask,
        call=event.call_id,
        parent=event.parent_call_id,
    )
    if ruling.verdict is Verdict.DENY:
        return ruling
    report = ruling.report or report
    saved = _save(event, guard, session, report)
    _prepare_for(guard, session, report)
    turns.before_call(guard, session, report)
    trouble = pending.note(_call_key(event, _pending(event, guard)), event.call_id, event.transcript) if pending else ""
    if trouble and harness.takes_context:
        ruling = ruling.adding(notices.once(session, trouble, heard_now=True, topic=TURN))
    if saved.trouble:
        heard_now = ruling.verdict is Verdict.ASK or harness.takes_context
        ruling = ruling.adding(notices.once(session, saved.trouble, heard_now=heard_now))
    if ruling.verdict is Verdict.ALLOW and harness.takes_approval and may_approve(guard):
        from guardcheck.hooks.approving import approval

        return ruling._replace(approval=approval(harness, session, event.call_id, report, saved))
    return with_diff(ruling, guard)


def _save(event: Event, guard: Guard, session: Session, report: Report) -> Saved:
    from guardcheck.undo.risks import may_change

    if report.forecast is None or not may_change(report.forecast):
        return Saved(whole=report.forecast is not None)
    from guardcheck.hooks.tracking import before_call

    call = _pending(event, guard)
    return before_call(guard, session, _call_key(event, call), report, reports_end=isinstance(call, tools.ShellCall))


def _prepare_for(guard: Guard, session: Session, report: Report) -> None:
    """Note what we will want to know once the call has run."""
    steps = report.forecast.steps if report.forecast else ()
    if session.agent and steps:
        from guardcheck.hooks.subagents import note_call

        note_call(session, guard, report)
    if report.findings or any(step.grounded for step in steps):
        from guardcheck.hooks.watch.approvals import note_approvals

        note_approvals(session, report)


def _call_key(event: Event, call: tools.ShellCall | tools.FileCall | None = None) -> str:
    """The same before and after a call, also in a harness that gives calls no id."""
    text = event.call_id or (call.line if isinstance(call, tools.ShellCall) else call.summary if call else "")
    return file_name(f"{crc32(f'{event.session} {text}'.encode(errors='replace')):08x}-{event.call_id}")


def _after_tool(harness: Harness, event: Event, guard: Guard, session: Session) -> str:
    notice, key = "", _call_key(event, _pending(event, guard))
    turns.after_call(guard, session, key, harness)
    if session.has_question(event.call_id):
        from guardcheck.state.answers import note_accepted

        note_accepted(session, event.call_id)
    if path := end_call(undo_folder(guard.root), key):
        from guardcheck.hooks.tracking import after_call

        notice = after_call(guard, session, path)
    return notice or notices.due(session)


def _observe(harness: Harness, event: Event, guard: Guard, session: Session) -> str:
    """An event that needs no verdict. Returns what to tell the agent."""
    if event.kind in ("prompt", "stop", "subagent_stop") and has_open_calls(guard.root):
        from guardcheck.hooks.tracking import end_turn

        end_turn(guard, session)
    if event.kind == "after_tool":
        return _after_tool(harness, event, guard, session)
    if event.kind in ("start", "subagent_start"):
        from guardcheck.hooks.brief import opening
        from guardcheck.hooks.teaching import start_anew

        start_anew(session)
        return f"{opening(guard)}\n\n{turns.at_start(guard, session, event)}".strip()
    if event.kind == "prompt":
        from guardcheck.state.conversation import remember_prompt

        remember_prompt(session, event.prompt)
        return turns.at_prompt(guard, session, event.prompt)
    if event.kind == "subagent_stop":
        from guardcheck.hooks.subagents import deposit

        deposit(session, cwd=event.cwd, last_words=event.last_words, transcript=event.agent_transcript or None)
    return ""


def _log_failure(event: Event, root: str, error: BaseException) -> None:
    with suppress(Exception):  # the first error is the one to report
        from guardcheck.hooks.failures import describe
        from guardcheck.hooks.refusals import log_failure

        command = event.tool
        with suppress(tools.ToolError):
            if call := tools.pending(event.tool, event.arguments):
                command = call.line if isinstance(call, tools.ShellCall) else call.summary
        log_failure(_session(event, root), command, describe(error), tool=event.tool, cwd=event.cwd)

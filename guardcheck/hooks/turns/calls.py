"""Around a call: hold it back for a requirement, or note what it does towards one."""

from __future__ import annotations

import time
from collections.abc import Sequence
from functools import cached_property

from attrs import evolve

from commandmod.model.event import Invocation
from commandmod.model.flows import Exit
from filemod.git import layout
from filemod.model import Forecast
from guardcheck.finding import Finding
from guardcheck.guard import Guard, judge_of, seen_from
from guardcheck.hooks.turns import progress
from guardcheck.hooks.turns.account import Account, cause_of, trouble_notice
from guardcheck.hooks.turns.progress import Attempt
from guardcheck.judge import Judge
from guardcheck.messages.debts import Miss
from guardcheck.messages.findings import worded
from guardcheck.report import Report
from guardcheck.rules.judgement import Judgement
from guardcheck.rules.requirements.holding import Holder, Supposer
from guardcheck.rules.requirements.order import Order
from guardcheck.rules.requirements.placed import Requirement
from guardcheck.rules.requirements.runs import Runs
from guardcheck.state import Session

_SEARCHING = frozenset({"grep", "egrep", "fgrep", "rg"})
_MOST_ATTEMPTS = 32  # one that the user refused never ends


class PendingCall:
    def __init__(self, guard: Guard, session: Session, line: str, forecast: Forecast) -> None:
        judge, self._forecast = judge_of(seen_from(guard, forecast.cwd)), forecast
        self._if_failing = supposer(judge, line, forecast)
        self._account = Account(judge.book, session)
        self._judgement = Judgement(forecast, judge.book, judge.programs, lambda *_: None)
        self._order, self._runs = Order(forecast), Runs(self._judgement, self._is_in_other_worktree)
        touched = (*(each.location for each in forecast.steps), *(each.location for each in forecast.reads))
        self._requirements = self._account.requirements(touched)

    def judged(self, report: Report) -> Report:
        """The report, with what the requirements have against the call."""
        if not self._requirements:
            return report
        self._account.begin()
        self._account.catch_up()
        holder = Holder(self._judgement, self._runs, self._account, self._if_failing)
        for requirement in self._requirements:
            holder.judge(requirement, edits=self._account.learns_results or not requirement.rule.run)
        findings: list[Finding] = [evolve(worded(*each), owed=True) for each in self._judgement.objections.items()]
        return evolve(report, findings=(*report.findings, *findings)) if findings else report

    def note(self, key: str, call_id: str = "", transcript: str = "") -> str:
        """For a call that may now run. Gives what to tell the agent, once, if that can't be done."""
        if not self._requirements:
            return ""
        blank = Attempt(key, "", time.time_ns(), {}, [], [], call_id=call_id, transcript=transcript)
        tries = {each.key: self._try(blank, each) for each in self._requirements}
        read = files_read(self._forecast, self._requirements)
        try:
            with progress.editing(self._account.session) as noted:
                others = [each for each in noted.attempts if each.call != key]
                others = [each._replace(later=sorted({*each.later, *self._edited})) for each in others]
                noted.attempts = [*others, *(each for each, _ in tries.values() if each)][-_MOST_ATTEMPTS:]
                noted.misses |= {requirement: miss for requirement, (_, miss) in tries.items() if miss}
                noted.read = sorted({*noted.read, *read})
                noted.folders = sorted({*noted.folders, *(each.policy.root for each in self._requirements)})
        except OSError as error:
            return trouble_notice("Requirements", cause_of(error))
        return trouble_notice("Requirements", noted.trouble) if noted.trouble else ""

    @cached_property
    def _edited(self) -> set[str]:
        return {each.location for each in self._order.changes()}

    def _is_in_other_worktree(self, folder: str) -> bool:
        return layout.counterpart(self._forecast.root, folder) != self._forecast.root

    def _try(self, blank: Attempt, requirement: Requirement) -> tuple[Attempt | None, Miss | None]:
        """What the call may do for the requirement, and why that doesn't count as things stand before its end."""
        if runs := self._runs.required(requirement):
            attempt = self._attempt(blank, requirement, runs)
            return (self._begun(attempt, requirement), "unseen") if attempt else (None, "hidden")
        if requirement.rule.except_by and self._runs.is_excusing(requirement):
            return self._begun(blank._replace(named=sorted(self._edited), excuses=True), requirement), None
        return None, next((miss for _, miss in self._runs.tries(requirement)), None)

    def _attempt(self, blank: Attempt, requirement: Requirement, runs: list[Invocation]) -> Attempt | None:
        """None if the line may succeed without the run."""
        order, changes = self._order, self._order.changes(requirement.triggering)
        runs = order.not_outdated(runs, changes) or runs
        if self._if_failing(runs).outcome is not False:
            return None
        later = {each.location for each in changes if order.is_after(each, runs[0])}
        named = {each.location for each in changes} - later
        return blank._replace(named=sorted(named), later=sorted(later), open_ended=order.is_open_ended(runs[0]))

    def _begun(self, attempt: Attempt, requirement: Requirement) -> Attempt:
        versions = self._account.done().changed
        before = {each: versions[each] for each in requirement.triggers(versions)}
        return attempt._replace(requirement=requirement.key, before=before)


def supposer(judge: Judge, line: str, forecast: Forecast) -> Supposer:
    """A line's success proves a run's just if the line can't succeed when that run fails."""

    def if_failing(runs: Sequence[Invocation]) -> Forecast:
        return judge.forecast(line, forecast.cwd, failing=lambda each: any(_is_same(each, run) for run in runs))

    return if_failing


def _is_same(one: Invocation, other: Invocation) -> bool:
    """In two walks of one line. Words such as `mktemp`'s may differ between them, and those are not known."""
    return one.reached and (one.span, one.argv, one.source) == (other.span, other.argv, other.source)


def files_read(forecast: Forecast, requirements: Sequence[Requirement]) -> set[str]:
    """Of the files that they ask for, those whose text the call shows to the agent. A search doesn't count."""
    return {
        read.location
        for read in forecast.reads
        if not (read.search or read.recursive) and any(each.wants_read(read.location) for each in requirements)
        if read.by is None or forecast.invocations[read.by].bin not in _SEARCHING
        if not read.exists  # it has tried, and nothing more can be asked
        or any(each.exit is Exit.SHOWN for each in forecast.exposures(read.cause, read.span, read.location))
    }

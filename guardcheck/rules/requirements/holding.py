"""Refuses the commands and edits of a requirement's `before` while it is not met."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import Protocol, TypeAlias

from commandmod.model.event import Invocation, UnknownKind
from filemod.model import Change, Forecast
from guardcheck.messages.findings import Deed, Why
from guardcheck.rules.judgement import Judgement, Paths
from guardcheck.rules.requirements.debts import Debt, Done, debt_to
from guardcheck.rules.requirements.order import Order
from guardcheck.rules.requirements.placed import Requirement
from guardcheck.rules.requirements.rule import EDIT
from guardcheck.rules.requirements.runs import Runs


class Conversation(Protocol):
    """All that these rules know beyond the forecast. It is asked only about a call that may be held."""

    def trouble(self) -> str:
        """Why what was done is not known, if it is not."""

    def done(self) -> Done: ...

    def unignored(self, locations: Collection[str]) -> set[str]: ...

    def demand(self, debt: Debt) -> tuple[str, str]:
        """What to do, and advice on how."""


Supposer: TypeAlias = Callable[[Sequence[Invocation]], Forecast]  # of the same line, if these runs were to fail


class Holder:
    def __init__(self, judgement: Judgement, runs: Runs, conversation: Conversation, if_failing: Supposer) -> None:
        self._judgement, self._runs, self._order = judgement, runs, Order(judgement.forecast)
        self._conversation, self._if_failing = conversation, if_failing

    def judge(self, requirement: Requirement, *, edits: bool = True) -> None:
        for run, text, sure in self._runs.held(requirement):
            deed = Deed("run", f'"{text}"', certain=sure)
            if not self._is_unknown(requirement, run, deed) and (debt := self._debt_at(requirement, run)):
                self._object(debt, run, deed)
        if edits and EDIT in requirement.rule.before:
            self._judge_edits(requirement)

    def debt_at_end(self, requirement: Requirement, read: Collection[str]) -> Debt | None:
        """What is owed once the line has succeeded, and has shown those files."""
        order, done = self._order, self._conversation.done()
        edits = [each for each in self._edits(requirement) if self._applies(requirement, each)]
        runs = order.not_outdated(self._runs.required(requirement), edits)
        if runs and self._if_failing(runs).outcome is False:
            return None
        return debt_to(requirement, done._replace(read={*done.read, *read}), {each.location for each in edits})

    def _applies(self, requirement: Requirement, edit: Change) -> bool:
        return self._judgement.scope.applies(requirement.rule, requirement.policy, edit) is not False

    def _debt_at(self, requirement: Requirement, held: Invocation) -> Debt | None:
        order = self._order
        runs = [each for each in self._runs.required(requirement) if order.is_after(held, each)]
        edits = [each for each in self._edits(requirement) if not order.is_after(each, held)]
        edits = [each for each in edits if not order.is_inside(each, [held, *runs])]
        debt = debt_to(requirement, self._conversation.done(), {each.location for each in edits})
        if not (debt and runs):
            return debt
        changes = self._counting(requirement, order.changes(requirement.triggering))
        earlier = [each for each in changes if not (order.is_after(each, held) or order.is_inside(each, [held, *runs]))]
        runs = order.not_outdated(runs, earlier)
        return None if runs and self._waits_for(held, runs) else debt

    def _waits_for(self, held: Invocation, runs: Sequence[Invocation]) -> bool:
        """As in `pytest && git commit`. A walk that broke off shows nothing."""
        supposed = self._if_failing(runs)
        if any(each.kind in (UnknownKind.LIMIT, UnknownKind.INTERNAL) for each in supposed.unknowns):
            return False
        reached = {_place(each) for each in supposed.invocations if each.reached}
        return _place(held) not in reached and not reached.isdisjoint(map(_place, runs))

    def _judge_edits(self, requirement: Requirement) -> None:
        edits = self._counting(requirement, self._order.edits()) if requirement.rule.run else self._edits(requirement)
        if not edits or self._is_unknown(requirement, edits[0], _deed(edits[0])):
            return
        if requirement.rule.run:  # it may go on with the files that it has begun, and run the command itself
            debt, runs = debt_to(requirement, self._conversation.done()), self._runs.required(requirement)
            edits = [each for each in edits if debt and each.location not in debt.changed]
            edits = [each for each in edits if not self._order.is_inside(each, runs)]
        else:
            debt = debt_to(requirement, self._conversation.done(), {each.location for each in edits})
            edits = [each for each in edits if requirement.triggering.covers(each.location)]
        for edit in edits:
            if debt:
                self._object(debt, edit, _deed(edit))[edit.path] = False

    def _edits(self, requirement: Requirement) -> list[Change]:
        """The call's changes that bring it into force or that meet it."""
        companions = self._order.edits(requirement.companions) if requirement.rule.changed else []
        return [*self._counting(requirement, self._order.edits(requirement.triggering)), *self._unignored(companions)]

    def _counting(self, requirement: Requirement, edits: list[Change]) -> list[Change]:
        excusable = bool(requirement.rule.except_by)
        return self._unignored([each for each in edits if not excusable or self._applies(requirement, each)])

    def _unignored(self, edits: list[Change]) -> list[Change]:
        unignored = self._conversation.unignored({each.location for each in edits}) if edits else ()
        return [each for each in edits if each.location in unignored]

    def _is_unknown(self, requirement: Requirement, step: Invocation | Change, deed: Deed) -> bool:
        if trouble := self._conversation.trouble():
            self._judgement.doubted(requirement.rule, requirement.policy, step, deed, (Why.OWED_UNKNOWN, trouble))
        return bool(trouble)

    def _object(self, debt: Debt, step: Invocation | Change, deed: Deed) -> Paths:
        rule, reason = debt.requirement.rule, (Why.OWED, *self._conversation.demand(debt))
        if isinstance(step, Invocation) and not deed.certain:
            return self._judgement.doubted(rule, debt.requirement.policy, step, deed, reason)
        return self._judgement.broken(rule, step, deed, reason)


def _place(run: Invocation) -> tuple[object, ...]:
    """The same in two walks of one line, although its words may differ, as with `$?`."""
    return run.span, run.bin, run.source


def _deed(edit: Change) -> Deed:
    return Deed(edit.kind.value, certain=edit.certain)

"""A requirement's example: one line as a whole turn, in which every command succeeds."""

from __future__ import annotations

from collections.abc import Collection

from filemod.model import Forecast
from guardcheck.hooks.turns.baseline import Tree
from guardcheck.hooks.turns.calls import files_read, supposer
from guardcheck.judge import Judge
from guardcheck.policy.model import Policy
from guardcheck.rules.judgement import Judgement
from guardcheck.rules.requirements.debts import Debt, Done
from guardcheck.rules.requirements.holding import Holder
from guardcheck.rules.requirements.placed import Requirement
from guardcheck.rules.requirements.rule import STOP, RequireRule
from guardcheck.rules.requirements.runs import Runs


def is_stopped(judge: Judge, policy: Policy, rule: RequireRule, line: str, forecast: Forecast) -> bool:
    """Whether the line would be refused, or the agent sent back after it."""
    requirement = Requirement(rule, policy, judge.book.places)
    judgement = Judgement(forecast, judge.book, judge.programs, lambda *_: None)
    conversation = _Fresh(Tree(forecast.root, judge.book.found.home))
    holder = Holder(judgement, Runs(judgement), conversation, supposer(judge, line, forecast))
    holder.judge(requirement)
    read = files_read(forecast, [requirement])
    return bool(judgement.objections or (STOP in rule.before and holder.debt_at_end(requirement, read)))


class _Fresh:
    """A conversation in which nothing has happened."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    def trouble(self) -> str:
        return ""

    def done(self) -> Done:
        return Done({}, {}, {}, ())

    def unignored(self, locations: Collection[str]) -> set[str]:
        return self._tree.unignored(locations)

    def demand(self, debt: Debt) -> tuple[str, str]:
        return "meet the rule", ""

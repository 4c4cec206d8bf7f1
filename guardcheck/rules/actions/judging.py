"""`[[action]]` rules against a forecast's actions. One that may or may not happen counts in full."""

from __future__ import annotations

from commandmod.model import values
from commandmod.model.actions import Action, ActionKind
from commandmod.model.values import Outcome
from guardcheck.messages.findings import Deed, Why
from guardcheck.policy.model import Policy
from guardcheck.rules.actions.rule import ActionRule
from guardcheck.rules.judgement import Judgement
from guardcheck.rules.names import is_selected


def judge_actions(judgement: Judgement) -> None:
    for policy in judgement.book.policies:
        for rule in policy.rules:
            if isinstance(rule, ActionRule) and rule.objects:
                for action in judgement.forecast.actions:
                    _judge(judgement, policy, rule, action)
                judgement.tree.tick()


def _judge(judgement: Judgement, policy: Policy, rule: ActionRule, action: Action) -> None:
    if action.kind not in rule.kind or action.does not in rule.on or (rule.loss and not action.loss):
        return
    program = None if action.by is None else judgement.forecast.invocations[action.by].bin
    if not is_selected(rule.programs, program or ""):
        return
    selected = _is_target(rule, action)
    deed = Deed(action.does, action.target, certain=bool(selected), kind=action.kind)
    if selected and (runner := action.cause.run.finder("guess")) and runner.index is not None:
        why = (Why.OPAQUE_WORDS, judgement.forecast.invocations[runner.index].bin)
        judgement.doubted(rule, policy, action, deed._replace(certain=False), why)
    elif selected:
        judgement.broken(rule, action, deed, (Why.LOSS, action.loss) if action.loss else None)
    elif selected is None:
        judgement.doubted(rule, policy, action, deed, (Why.UNKNOWN_PART, "target"))


def _is_target(rule: ActionRule, action: Action) -> Outcome:
    return is_selected(rule.targets, values.single(action.subject), fold=action.kind is ActionKind.NETWORK)

"""The level in force. Only the user raises it, and any other policy can lower it."""

from __future__ import annotations

from collections.abc import Iterable

from guardcheck.policy.model import Policy
from guardcheck.rulebook.discovery import PolicySet
from guardcheck.rules.commands.rule import CommandRule
from guardcheck.verdict import LEVELS, OFF, Level, Setting, lowest


def level_in_force(found: PolicySet, chosen: Level | None, met: Iterable[Policy] = ()) -> Level | None:
    """`chosen` stands in for the user's own setting. `met` are the policies above the paths of one call."""
    own = [policy.approve for policy in found.policies if found.is_users(policy) and policy.approve]
    level = lowest(chosen or (lowest(*own) if own else OFF), *ceilings(found, met))
    return next((each for each in LEVELS if each == level), None)


def approving_rules(found: PolicySet, met: Iterable[Policy] = ()) -> list[tuple[CommandRule, Policy]]:
    own = [policy for policy in found.policies if found.is_users(policy) and policy.approve != OFF]
    rules = [(rule, policy) for policy in own for rule in policy.rules if isinstance(rule, CommandRule)]
    return [] if OFF in ceilings(found, met) else [(rule, policy) for rule, policy in rules if rule.approves]


def ceilings(found: PolicySet, met: Iterable[Policy] = ()) -> list[Setting]:
    return [policy.approve for policy in (*found.policies, *met) if policy.approve and not found.is_users(policy)]

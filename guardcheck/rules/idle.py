"""What a policy says to no effect. No rule loosens another, so `allow` only lists a command for `default`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from commandmod.programs import catalog
from guardcheck.policy.model import Policy, Rule
from guardcheck.rules.commands.rule import CommandRule
from guardcheck.rules.patterns import Command, Matching, pattern, program_names, word_matches
from guardcheck.verdict import STOPPING, Verdict


def idle_parts(policies: Sequence[Policy]) -> Iterator[str]:
    """A sentence on each, which starts with its file."""
    for policy in policies:
        for rule in policy.rules:
            if why := why_idle(rule, policy, policies):
                yield f"{rule.source}: {rule.id} has no effect: {why}"
            elif overruled := _overruled(rule, policies):
                yield f"{rule.source}: a part of {rule.id} has no effect: {_overruling(overruled)}"
        for name in (name for program in policy.programs for name in program.name.split() if catalog.knows(name)):
            yield f"{policy.source}: the declaration of {name} has no effect: guard-check knows that program itself."


def why_idle(rule: Rule, policy: Policy, policies: Sequence[Policy]) -> str | None:
    if rule.objects:
        return None
    if not isinstance(rule, CommandRule):
        return 'no rule loosens another. Write the exemption into that rule, as "!pattern" or except_by.'
    if (overruled := _overruled(rule, policies)).keys() == set(rule.run):
        return _overruling(overruled)
    if policy.default is Verdict.ALLOW and not rule.approves:
        return 'it lists commands for default = "ask" or "deny", which this policy does not set.'
    return None


def effective(policies: Sequence[Policy]) -> Iterator[Rule]:
    """The rules, without the parts that have no effect."""
    for policy in policies:
        for rule in (rule for rule in policy.rules if not why_idle(rule, policy, policies)):
            if isinstance(rule, CommandRule) and (overruled := _overruled(rule, policies)):
                rule = rule.replaced(run=tuple(text for text in rule.run if text not in overruled))
            yield rule


def _overruled(rule: Rule, policies: Sequence[Policy]) -> dict[str, Rule]:
    """Each pattern of an `allow` rule that, as it is written, another rule always stops."""
    if not (isinstance(rule, CommandRule) and rule.verdict is Verdict.ALLOW):
        return {}
    others = [
        each
        for policy in policies
        for each in policy.rules
        if isinstance(each, CommandRule) and each.verdict in STOPPING and not each.is_confined
        if not (each.mentions or each.unless_mentions)
    ]
    return {text: other for text in rule.run for other in reversed(others) if _stops(other, text)}


def _stops(rule: CommandRule, text: str) -> bool:
    listed = pattern(text)
    names = program_names(listed.program)
    own = [run for run in map(pattern, rule.run) if any(word_matches(run.program, name) for name in names)]
    if not own:
        return False
    how = Matching((), strict=False, tick=lambda: None)
    command = Command(listed.program, listed.words, (*own, *map(pattern, rule.unless)), how)
    return any(command.breaks(run, rule.unless) for run in own)


def _overruling(overruled: dict[str, Rule]) -> str:
    stopped = ", ".join(f'{rule.id} stops "{text}"' for text, rule in overruled.items())
    return f"{stopped}, and no rule loosens another. Use that rule's unless, or disable it."

"""A rule in one sentence that an agent can follow."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from guardcheck.messages.text import some_of
from guardcheck.policy.model import Rule
from guardcheck.verdict import Verdict

_OPENINGS = {
    Verdict.DENY: "Never",
    Verdict.ASK: "Ask before you",
    Verdict.WARN: "Try not to",
    Verdict.ALLOW: "You may",
}


def describe(rule: Rule, most: int = 5, *, in_full: bool = False) -> str:
    """It names at most so many patterns of each key. `in_full` names them even if the rule has a summary."""
    through = f", except through {some_of(rule.except_by, most)}" if rule.except_by else ""
    deed = rule.deed(most) if in_full else rule.summary or rule.deed(most)
    words = (_OPENINGS[rule.verdict], deed, *_conditions(rule, most))
    return f"{' '.join(words)}{through}."


def describe_together(rules: Sequence[Rule]) -> str:
    """For rules with one verdict."""
    return f"{_OPENINGS[rules[0].verdict]}: {'; '.join(dict.fromkeys(each.summary or each.deed(2) for each in rules))}."


def _conditions(rule: Rule, most: int) -> Iterator[str]:
    if rule.branch:
        yield f"on {selection(rule.branch, most, 'the branch', 'any branch')}"
    if rule.cwd:
        yield f"from {selection(rule.cwd, most, 'the folder', 'any folder')}"
    if rule.env:
        yield "while " + " and ".join(f"{name} is {selection(each, most, '', 'anything')}" for name, each in rule.env)


def selection(patterns: Sequence[str], most: int, some: str, every: str) -> str:
    """As in "the branch main, release/*", or "any host (except localhost)"."""
    included = [each for each in patterns if not each.startswith("!")]
    exempt = [each[1:] for each in patterns if each.startswith("!")]
    words = every if "*" in included or patterns[0].startswith("!") else f"{some} {some_of(included, most)}".strip()
    return f"{words} (except {some_of(exempt, most)})" if exempt else words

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


def describe(rule: Rule, most: int = 5, *, exemptions: bool = True) -> str:
    """It names at most so many patterns of each key."""
    through = f", except through {some_of(rule.except_by, most)}" if rule.except_by else ""
    words = (_OPENINGS[rule.verdict], rule.deed(most, exemptions=exemptions), *_conditions(rule, most))
    return f"{' '.join(words)}{through}."


def _conditions(rule: Rule, most: int) -> Iterator[str]:
    if rule.branch:
        yield f"on {selection(rule.branch, most, 'the branch', 'any branch')}"
    if rule.cwd:
        yield f"from {selection(rule.cwd, most, 'the folder', 'any folder')}"
    if rule.env:
        yield "while " + " and ".join(f"{name} is {selection(each, most, '', 'anything')}" for name, each in rule.env)


def selection(patterns: Sequence[str], most: int, some: str, every: str, *, exemptions: bool = True) -> str:
    """As in "the branch main, release/*", or "any host (except localhost)"."""
    included = [each for each in patterns if not each.startswith("!")]
    exempt = [each[1:] for each in patterns if each.startswith("!") and exemptions]
    words = every if "*" in included or patterns[0].startswith("!") else f"{some} {some_of(included, most)}".strip()
    return f"{words} (except {some_of(exempt, most)})" if exempt else words

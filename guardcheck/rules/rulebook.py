"""The file rules that bear on one check, put in place only when something asks for them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property

from commandmod.model.paths import upwards, within
from guardcheck.policy.discovery import PolicySet
from guardcheck.policy.model import BUILT_IN, POLICY_NAME, FileRule, Policy
from guardcheck.rules.placed import PlacedRule
from guardcheck.rules.places import Places
from guardcheck.rules.protection import completed
from guardcheck.verdict import Verdict


class Rulebook:
    def __init__(self, found: PolicySet, env: Mapping[str, str]) -> None:
        self.found, self.env = found, env
        self._searched = set(found.searched)
        self._met: list[Policy] = []  # policies that apply because they sit above a path of the line
        self._tracked: list[str] | None = None
        self._placed: dict[tuple[str, bool], list[PlacedRule]] = {}

    @cached_property
    def places(self) -> Places:
        return Places(self.found.root, self.found.home, self.env)

    def visit(self, directory: str) -> None:
        """Take in the policies at and above a directory in which the line does something."""
        for each in upwards(directory or "/"):
            if each in self._searched:
                return
            self._searched.add(each)
            if policy := self.found.policy_in(each):
                self._met.append(policy)

    def visit_below(self, directory: str, tick: Callable[[], None]) -> None:
        """Take in the project's policies below a directory, too. Only those that git tracks are quick to find."""
        if not (within(directory, self.found.root) or within(self.found.root, directory)):
            return
        if self._tracked is None:
            from filemod.git.tracked import tracked_below

            self._tracked = tracked_below(self.found.root, POLICY_NAME, tick)
        for file in self._tracked:
            if within(file, directory):
                self.visit(file.rpartition("/")[0])

    def rules(self, *, reading: bool) -> list[PlacedRule]:
        """The rules on reading, or those on changing."""
        active = (rule for policy in self.found.policies for rule in self._rules_of(policy, reading, confined=False))
        return [*active, *(rule for policy in self._met for rule in self._rules_of(policy, reading, confined=True))]

    def met_files(self) -> list[str]:
        """The project's policies that were taken in for a path of the line."""
        return [policy.source for policy in self._met if within(policy.source, self.found.root)]

    def withholds(self, location: str) -> bool:
        """Whether a rule guards the file against reading, so that its bytes stay out of the report."""
        self.visit(location.rpartition("/")[0])
        return any(rule.covers(location) for rule in self.rules(reading=True))

    def _rules_of(self, policy: Policy, reading: bool, *, confined: bool) -> list[PlacedRule]:
        if reading and policy.source == BUILT_IN:
            return []
        if (policy.source, reading) not in self._placed:
            rules = (rule for rule in completed(policy, self.found) if _applies(rule, reading))
            placed = [PlacedRule(rule, policy, self.places, confined=confined) for rule in rules]
            self._placed[policy.source, reading] = placed
        return self._placed[policy.source, reading]


def _applies(rule: FileRule, reading: bool) -> bool:
    return rule.verdict is not Verdict.ALLOW and ("read" in rule.on if reading else rule.on != {"read"})

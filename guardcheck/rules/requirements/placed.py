"""A requirement with its patterns put in place, and what a set of changed paths owes it."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from functools import cached_property

from guardcheck.policy.model import Policy
from guardcheck.policy.paths import PathSet
from guardcheck.rules.placed import Places
from guardcheck.rules.requirements.rule import RequireRule


class Requirement:
    """Paths are absolute. They are those of files that were created, modified or deleted: both ends of a move."""

    def __init__(self, rule: RequireRule, policy: Policy, places: Places) -> None:
        self.rule, self.policy, self.places = rule, policy, places

    @cached_property
    def _triggering(self) -> PathSet:
        return self.places.place(self.rule.when_changed or ("/",), self.policy.root)

    def triggers(self, changed: Iterable[str]) -> list[str]:
        """Those that bring it into force."""
        return sorted(filter(self._triggering.covers, changed))

    def unaccompanied(self, changed: Collection[str]) -> list[str]:
        """The paths for which a `changed` requirement is unmet. Empty if it is met, or is of another sort."""
        if not self.rule.changed:
            return []
        companions = self.places.place(self.rule.changed, self.policy.root)
        return [] if any(map(companions.covers, changed)) else self.triggers(changed)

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
        self.key = f"{rule.id} {policy.root}"  # several policies may inherit one rule

    @cached_property
    def triggering(self) -> PathSet:
        return self.places.place(self.rule.when_changed or ("/",), self.policy.root)

    def triggers(self, changed: Iterable[str]) -> list[str]:
        """Those that bring it into force."""
        return sorted(filter(self.triggering.covers, changed))

    def unaccompanied(self, changed: Collection[str]) -> list[str]:
        """The paths for which a `changed` requirement is unmet. Empty if it is met, or is of another sort."""
        if not self.rule.changed:
            return []
        return [] if self.is_accompanied(changed) else self.triggers(changed)

    @cached_property
    def companions(self) -> PathSet:
        return self.places.place(self.rule.changed, self.policy.root)

    def is_accompanied(self, changed: Iterable[str]) -> bool:
        return any(map(self.companions.covers, changed))

    def unread(self, read: Collection[str]) -> list[str]:
        """The patterns of `read` that none of these files matches."""
        return [each for each in self.rule.read if not any(map(self._to_read(each).covers, read))]

    def wants_read(self, location: str) -> bool:
        return any(self._to_read(each).covers(location) for each in self.rule.read)

    def _to_read(self, pattern: str) -> PathSet:
        """`README.md` is the one beside the policy, and not any file of that name."""
        return self.places.place((pattern if "/" in pattern else f"/{pattern}",), self.policy.root)

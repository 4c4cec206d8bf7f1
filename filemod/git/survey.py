"""Which files git could bring back. Paths here are absolute and physical."""

from __future__ import annotations

from collections.abc import Collection

from commandmod.model.paths import lineage
from commandmod.model.tuples import NamedTuple


class Survey(NamedTuple):
    """A directory in either set stands for all that is in it. A file in neither is committed as it is."""

    uncommitted: frozenset[str]  # modified, staged or untracked files, and the `.git` of a repository inside
    ignored: frozenset[str]

    def is_uncommitted(self, location: str) -> bool:
        return covers(self.uncommitted, location)

    def is_ignored(self, location: str) -> bool:
        return covers(self.ignored, location)


def covers(paths: Collection[str], location: str) -> bool:
    return any(path in paths for path in lineage(location))

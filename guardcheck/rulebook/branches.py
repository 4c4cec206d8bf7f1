"""The branch that a folder is on at a step of the line."""

from __future__ import annotations

from commandmod.model import values
from commandmod.model.causes import Branches
from commandmod.model.paths import upwards
from commandmod.model.values import Value
from filemod.git import GitError, find_top_level, open_repository


def branches_at(directory: Value, switched: Branches) -> list[Value | None]:
    """The short name of each that it may be on. None stands for a detached HEAD, or no repository."""
    if not isinstance(directory, str):
        return [values.UNKNOWN]
    on_disk = find_top_level(directory)
    top = next((each for each in upwards(directory) if each == on_disk or each in switched), None)
    if top is None:
        return [None]
    return [_checked_out(top) if name is None else name or None for name in switched.get(top, (None,))]


def _checked_out(top: str) -> Value | None:
    try:
        repository = open_repository(top)
        name = repository and repository.branch()
    except GitError:
        return values.UNKNOWN
    return name.removeprefix("refs/heads/") if name else None

"""The branch that a folder is on at a step of the line."""

from __future__ import annotations

from collections.abc import Mapping

from commandmod.programs.git.state.branches import branches_in, is_remembered

from commandmod.model import values
from commandmod.model.paths import upwards
from commandmod.model.values import Value
from filemod.git import find_top_level, open_repository


def branches_at(directory: Value, memory: Mapping[str, object]) -> list[Value | None]:
    """The short name of each that it may be on. None stands for a detached HEAD, or no repository."""
    if not isinstance(directory, str):
        return [values.UNKNOWN]
    on_disk = find_top_level(directory)
    top = next((each for each in upwards(directory) if each == on_disk or is_remembered(memory, each)), None)
    if top is None:
        return [None]
    names = branches_in(memory, top, open_repository(top) if top == on_disk else None)
    return [name and _short(name) for name in names]


def _short(name: Value) -> Value:
    return values.drop_prefix(name, len("refs/heads/")) if values.prefix(name).startswith("refs/heads/") else name

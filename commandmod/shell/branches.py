"""Which git branch is checked out at a step of the line. It is followed even where the rest of git's state is not."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from commandmod.model import values
from commandmod.model.values import Value
from commandmod.shell.state import State

DETACHED = ""
_KEY = "git branch in "


def remember_branches(state: State, top: str, names: Iterable[Value]) -> None:
    state.memory = {**state.memory, _KEY + top: frozenset(names)}


def remembered_branches(state: State) -> Mapping[str, tuple[Value | None, ...]]:
    """By the top of each work tree, the branches that it may be on. None is the one from before the line."""
    return {
        key.removeprefix(_KEY): tuple(sorted(names, key=str)) if isinstance(names, frozenset) else (values.UNKNOWN,)
        for key, names in state.memory.items()
        if key.startswith(_KEY)
    }

"""Files on another machine can't be looked at, so their path alone says whether they can be made again."""

from __future__ import annotations

from attrs import evolve

from commandmod.languages.databases.statements import is_throwaway
from commandmod.model.actions import Action, ActionKind
from filemod import regenerable


def weighed(action: Action) -> Action:
    """Without its loss, if that is only of temporary files, a tool's output or a machine for tests."""
    if action.kind is not ActionKind.REMOTE_FILE or not action.loss:
        return action
    machine, _, path = action.target.partition(":")
    return evolve(action, loss="") if regenerable.by_name(path) or is_throwaway(machine) else action

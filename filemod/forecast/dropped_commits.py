"""Dropped commits whose work stays in files, which the line then removes: `git reset HEAD~ && rm new.py`."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve

from commandmod.model.actions import Action
from commandmod.model.event import Invocation
from commandmod.model.paths import within
from commandmod.programs.git.state.losses import some_of
from filemod.model import BeforeAndAfter, Change, ChangeKind


def with_removed_work(
    actions: Sequence[Action], steps: Sequence[Change], runs: Sequence[Invocation], tree: BeforeAndAfter, root: str
) -> tuple[Action, ...]:
    """What git itself discards, its model has accounted for."""
    deleting = (step for step in steps if step.kind is ChangeKind.DELETE)
    removed = [step.location for step in deleting if step.by is None or runs[step.by].bin != "git"]

    def weighed(action: Action) -> Action:
        gone = (each for each in action.kept_in if any(within(each, place) for place in removed))
        lost = [each.removeprefix(root.rstrip("/") + "/") for each in gone if not tree.survives(each)]
        loss = f"the commits that it drops, since the line also removes their work on {some_of(lost)}"
        return evolve(action, loss=loss) if lost else action

    return tuple(map(weighed, actions))

"""What kinds of thing a forecast may change. Every call passes through here, so nothing here looks at the disk."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from commandmod.model.actions import Action, ActionKind, Does
from commandmod.model.paths import within

if TYPE_CHECKING:
    from commandmod.model.event import Invocation
    from filemod.model import Forecast

_VALUED = ("-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env")
_PRUNING = frozenset({"prune", "repack", "filter-repo"})
_LOOPBACK = ("localhost", "127.0.0.1", "::1", "[::1]", "0.0.0.0")


def may_change(forecast: Forecast) -> bool:
    return bool(
        forecast.steps or is_opaque(forecast) or git_folders(forecast) or lasting_actions(forecast) or prunes(forecast)
    )


def is_opaque(forecast: Forecast) -> bool:
    """Whether it may change files that the forecast doesn't name."""
    writes = (each.target is None or each.target.accesses != {"read"} for each in forecast.unknowns)
    return bool(forecast.omissions) or any(writes)


def git_folders(forecast: Forecast) -> list[str]:
    """Where the line may move a ref or change the index: surely, or by a git that is not known in full."""
    movers = {each.by for each in forecast.actions if each.kind is ActionKind.REF and each.does is not Does.READ}
    folders = []
    for index, invocation in enumerate(forecast.invocations):
        is_git = _is_git(invocation)
        if index in movers or (is_git and not forecast.complete) or _changes_worktrees(invocation):
            options = split_git(invocation)[0] if is_git else ()
            entered = (options[place + 1] for place, option in enumerate(options[:-1]) if option == "-C")
            folders.append(os.path.join(forecast.cwd, invocation.cwd or "", *entered))
    return folders


def changes_worktrees(forecast: Forecast) -> bool:
    return any(map(_changes_worktrees, forecast.invocations))


def harms_repository(forecast: Forecast, git_directory: str) -> bool:
    """Whether the line removes it or sweeps through its files, as `find . -type f` does. Our copies would go too."""
    steps = [step for step in forecast.steps if step.kind != "metadata"]
    is_removed = any(step.kind == "delete" and within(f"{git_directory}/HEAD", step.location) for step in steps)
    inside = [step for step in steps if within(step.location, git_directory)]
    swept = {step.location for step in inside if step.by is None or not _is_git(forecast.invocations[step.by])}
    return is_removed or len(swept) > 1


def prunes(forecast: Forecast) -> bool:
    """Whether git may drop commits that it would otherwise keep for weeks."""
    for _, words in map(split_git, filter(_is_git, forecast.invocations)):
        if words[:2] in (("reflog", "expire"), ("reflog", "delete")) or not _PRUNING.isdisjoint(words[:1]):
            return True
        if words[:1] == ("gc",) and any(word.startswith("--prune") for word in words):
            return True
    return False


def actions_elsewhere(forecast: Forecast) -> list[Action]:
    """The changes that are neither to files nor to local refs."""
    local = (ActionKind.REF, ActionKind.SECRET)
    return [each for each in forecast.actions if each.does is not Does.READ and each.kind not in local]


def lasting_actions(forecast: Forecast) -> list[Action]:
    """Those worth a place in the list of calls: not ending a process, or a request to one's own server."""
    return [
        each
        for each in actions_elsewhere(forecast)
        if each.kind not in (ActionKind.PROCESS, ActionKind.PACKAGE) and each.target not in _LOOPBACK
    ]


def describe(action: Action) -> str:
    if action.kind is ActionKind.PUSH:
        return f"the push to {action.target}"
    return f"the change to {action.target} ({action.kind})"


def _changes_worktrees(invocation: Invocation) -> bool:
    words = split_git(invocation)[1] if _is_git(invocation) else ()
    return words[:1] == ("worktree",) and words[1:2] != ("list",)


def _is_git(invocation: Invocation) -> bool:
    return invocation.bin == "git" and invocation.reached and not invocation.machine


def split_git(git: Invocation) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Git's own options, and the subcommand with its words."""
    place = 1
    while place < len(git.argv) and git.argv[place].startswith("-"):
        place += 2 if git.argv[place] in _VALUED else 1
    return git.argv[1:place], git.argv[place:]

"""What a checkout's own history holds that nothing else does."""

from __future__ import annotations

import os
from collections.abc import Callable

from commandmod.world.repository import GitError
from filemod.git import layout
from filemod.git.process import Git


def has_own_history(top: str, tick: Callable[[], None]) -> bool:
    """Whether deleting its `.git` loses a commit or a stash. True also if git can't tell."""
    if os.path.isdir(top + "/.git"):
        own = ("HEAD", "--branches", "--glob=refs/stas[h]", "--not", "--remotes")
    else:  # a linked worktree or a submodule keeps its refs elsewhere
        own = ("HEAD", "--not", "--branches", "--remotes", "--tags")
    try:
        return bool(Git(top, tick).ask("rev-list", "--ignore-missing", "--max-count=1", *own))
    except GitError:
        return True


def main_worktree(top: str) -> str | None:
    """The checkout that a linked worktree was added to."""
    own = layout.git_directory(top)
    common = own and layout.common_directory(own)
    return os.path.dirname(common) if common and common != own and common.endswith("/.git") else None

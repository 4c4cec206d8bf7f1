"""Git's state, from read-only git commands. Nothing more is imported until a repository is opened."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from commandmod.world.repository import GitError
from filemod.git.layout import find_top_level

if TYPE_CHECKING:
    from filemod.git.repository import GitRepository

__all__ = ["GitError", "find_top_level", "open_repository"]


def open_repository(directory: str, tick: Callable[[], None] = lambda: None) -> GitRepository | None:
    """The repository whose work tree holds the directory. It keeps its answers, so open it anew for each check.

    `tick` is called while git runs, and may raise to end the wait.
    """
    root = find_top_level(directory)
    if root is None:
        return None
    from filemod.git.repository import GitRepository

    return GitRepository(root, tick)

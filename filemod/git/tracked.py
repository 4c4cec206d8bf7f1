"""Finds the tracked files of one name, without starting git in a repository that has none."""

from __future__ import annotations

import os
from collections.abc import Callable

from commandmod.world.repository import GitError
from filemod.git import layout, open_repository

_WHOLE_PATHS = (b"DIRC\0\0\0\2", b"DIRC\0\0\0\3")  # a later version of the index shortens them


def tracked_below(root: str, name: str, tick: Callable[[], None]) -> list[str]:
    """The locations of those in the root's subfolders. Empty if git can't tell."""
    top = root if os.path.isdir(root + "/.git") else layout.find_top_level(root)
    if top is None or not _may_hold(top, root, name):
        return []
    repository = open_repository(top, tick)
    try:
        return repository.tracked(root, f"*/{name}") if repository else []
    except GitError:
        return []


def _may_hold(top: str, root: str, name: str) -> bool:
    own = top + "/.git"
    try:
        index = layout.read(f"{own if os.path.isdir(own) else layout.git_directory(top)}/index")
    except GitError:
        return True
    if not index.startswith(_WHOLE_PATHS):
        return bool(index)
    in_root = os.fsencode(f"{root[len(top) + 1 :]}/{name}\0")
    return index.count(os.fsencode(f"/{name}\0")) > (root != top and in_root in index)

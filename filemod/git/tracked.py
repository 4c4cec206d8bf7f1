"""Finds tracked files by name, and starts git as seldom as it can."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import lru_cache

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


def is_tracked(path: str) -> bool:
    """In any case of its letters, and wherever its links lead. True also if git can't tell."""
    location = os.path.realpath(path)
    top = layout.find_top_level(os.path.dirname(location))
    if top is None or not os.path.exists(index := _index(top)):
        return False
    status = os.stat(index)
    return _index_holds(top, location, (status.st_ino, status.st_mtime_ns))


@lru_cache(maxsize=16)
def _index_holds(top: str, location: str, version: object) -> bool:
    repository = open_repository(top, lambda: None)
    try:
        return repository is None or bool(repository.tracked(top, f":(icase,literal){os.path.relpath(location, top)}"))
    except GitError:
        return True


def _index(top: str) -> str:
    own = top + "/.git"
    return f"{own if os.path.isdir(own) else layout.git_directory(top)}/index"


def _may_hold(top: str, root: str, name: str) -> bool:
    try:
        index = layout.read(_index(top))
    except GitError:
        return True
    if not index.startswith(_WHOLE_PATHS):
        return bool(index)
    in_root = os.fsencode(f"{root[len(top) + 1 :]}/{name}\0")
    return index.count(os.fsencode(f"/{name}\0")) > (root != top and in_root in index)

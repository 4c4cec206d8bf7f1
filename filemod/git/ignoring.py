"""Folders that the repository around them ignores."""

from __future__ import annotations

from commandmod.model.paths import within
from commandmod.world.repository import GitError
from filemod.git import layout, open_repository


def is_ignored(directory: str) -> bool:
    """False also if git can't tell."""
    repository = open_repository(directory)
    survey = repository.survey([directory]) if repository and repository.root != directory else None
    return survey is not None and survey.is_ignored(directory)


def project_root(directory: str, home: str) -> str:
    """The top of the work tree, unless that is a repository of dotfiles, which ignores whole projects."""
    top = layout.find_top_level(directory)
    if top is None or top == directory:
        return directory
    return directory if (within(home, top) or _ignores_all(top)) and is_ignored(directory) else top


def _ignores_all(top: str) -> bool:
    try:
        text = layout.read(top + "/.gitignore") + b"\n" + layout.read(top + "/.git/info/exclude")
    except GitError:
        return False
    return not {b"*", b"/*"}.isdisjoint(text.splitlines())

"""Puts path patterns in place on this machine, with what its file system adds: links and letter case."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from functools import lru_cache

from commandmod.model.paths import within
from filemod.git import layout
from filemod.sources.disk import is_there, temporary_folders
from guardcheck.policy.model import POLICY_NAME
from guardcheck.policy.paths import PathSet, plain_start
from guardcheck.rules.placed import Places, path_set


@lru_cache(maxsize=4096)
def _plain_starts(paths: PathSet) -> tuple[str, ...]:
    return tuple(dict.fromkeys(plain_start(each) for each in paths.patterns if not (each.negated and each.rest)))


def places_of(root: str, home: str, env: Mapping[str, str], physical: Callable[[str], str] | None = None) -> Places:
    """`physical` follows the links of another tree than the disk's."""
    fold = ignores_case(root)
    placer = _Placer(root, home, fold, physical)
    return Places(root, home, temporary_folders(env.get("TMPDIR"), home), fold, placer.place)


class _Placer:
    """Remembers what it looks up, so it serves one check."""

    def __init__(self, root: str, home: str, fold: bool, physical: Callable[[str], str] | None) -> None:
        self._home, self._fold, self._elsewhere = home, fold, physical
        self._physical: dict[str, str | None] = {"": "", root: root, home: home}

    def place(self, patterns: tuple[str, ...], root: str) -> PathSet:
        """Changes have physical paths, so a pattern that names a link applies to where it leads as well."""
        paths = path_set(patterns, root, self._home, self._fold, ())
        git = root.rstrip("/") + "/.git"
        links = []
        for start in _plain_starts(paths):
            if physical := self._leads_to(start):
                links.append((start, physical))
            elif within(start, git) and (elsewhere := _git_directory(root)):
                links.append((start, elsewhere + start[len(git) :]))
        return path_set(patterns, root, self._home, self._fold, tuple(links)) if links else paths

    def _leads_to(self, path: str) -> str | None:
        """The physical path, if something is there and the path runs through a link."""
        physical = (self._elsewhere or self._resolve)(path)
        return None if physical is None or physical == path or physical.startswith("/dev/") else physical

    def _resolve(self, path: str) -> str | None:
        if path in self._physical:
            return self._physical[path]
        parent, _, name = path.rpartition("/")
        above = self._resolve(parent)
        found = None if above is None else f"{above}/{name}"
        if found and not is_there(found):
            found = None if above == parent else found
        elif found and os.path.islink(found):
            found = os.path.realpath(found)
        self._physical[path] = found
        return found


def _git_directory(root: str) -> str | None:
    """The repository's own folder, if that is not `.git` in this root: in a worktree, or above a subproject."""
    if os.path.isdir(root + "/.git"):
        return None
    return layout.repository_of(layout.find_top_level(root))


def ignores_case(root: str) -> bool:
    """Whether the file system at the root takes names in another case for the same file."""
    for path in (f"{root}/{POLICY_NAME}", f"{root}/.git", root):
        if os.access(path, os.F_OK):
            parent, _, name = path.rpartition("/")
            other = f"{parent}/{name.swapcase()}"
            return other != path and os.access(other, os.F_OK) and os.path.samefile(path, other)
    return False

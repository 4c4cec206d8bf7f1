"""What the file system adds to a path: links, letter case, and which folders are scratch space."""

from __future__ import annotations

import os
from collections.abc import Mapping

from commandmod.model.paths import within
from filemod.git import layout
from filemod.sources.disk import is_there, temporary_folders
from guardcheck.policy.model import POLICY_NAME
from guardcheck.policy.paths import spelling

_SINKS = ("null", "zero", "full", "random", "urandom", "tty", "stdin", "stdout", "stderr")
_SINK_FOLDERS = ("/dev/fd/", "/dev/pts/", "/dev/tcp/", "/dev/udp/", "/dev/ttys", "/proc/self/fd/")


class Places:
    """Remembers what it looks up, so it serves one check."""

    def __init__(self, root: str, home: str, env: Mapping[str, str]) -> None:
        self.root, self.home, self._env = root, home, env
        self.fold = ignores_case(root)
        self._temporary: tuple[str, ...] = ()
        self._physical: dict[str, str | None] = {"": "", root: root, home: home}

    def contains(self, directory: str, location: str) -> bool:
        if self.fold:
            return within(spelling(location, True), spelling(directory, True))
        return within(location, directory)

    def relative(self, location: str) -> str:
        """The path as a report gives it."""
        return location[len(self.root) :].lstrip("/") or "." if within(location, self.root) else location

    def is_temporary(self, location: str) -> bool:
        self._temporary = self._temporary or temporary_folders(self._env.get("TMPDIR"), self.home)
        return any(within(location, folder) for folder in self._temporary)

    def is_scratch(self, location: str) -> bool:
        """A temporary folder, or `/dev/null` and its like. The home folder never is, wherever it lies."""
        if location.removeprefix("/dev/") in _SINKS or location.startswith(_SINK_FOLDERS):
            return True
        return self.is_temporary(location) and (self.home in (*self._temporary, "/") or not within(location, self.home))

    def leads_to(self, path: str) -> str | None:
        """The physical path, if something is there and the path runs through a link."""
        physical = self._resolve(path)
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

    def git_directory(self, root: str) -> str | None:
        """The repository's own folder, if that is not `.git` in this root: in a worktree, or above a subproject."""
        if os.path.isdir(root + "/.git"):
            return None
        top = layout.find_top_level(root)
        own = top and layout.git_directory(top)
        return layout.common_directory(own) if own else None


def ignores_case(root: str) -> bool:
    """Whether the file system at the root takes names in another case for the same file."""
    for path in (f"{root}/{POLICY_NAME}", f"{root}/.git", root):
        if os.access(path, os.F_OK):
            parent, _, name = path.rpartition("/")
            other = f"{parent}/{name.swapcase()}"
            return other != path and os.access(other, os.F_OK) and os.path.samefile(path, other)
    return False

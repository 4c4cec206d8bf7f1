"""Names on a disk that ignores case, as a Mac's does unless it was set up otherwise."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from filemod.sources.source import Status
from filemod.tree.nodes import Folder


def folded(name: str) -> str:
    if name.isascii():
        return name.lower()
    from unicodedata import normalize

    return normalize("NFD", name).casefold()


class MadeNames:
    """The names that the line has given, on any of its ways. The disk is asked only when two of them fold alike."""

    def __init__(self, status: Callable[[str], Status | None]) -> None:
        self._status = status
        self._names: dict[str, dict[str, None]] = {}

    def add(self, name: str) -> None:
        self._names.setdefault(folded(name), {})[name] = None

    def spelling(self, folder: Folder, name: str, above: Sequence[str]) -> str:
        """The name under which the folder holds this entry. `above` is the folder's physical path."""
        if folder.changes.get(name) is not None:
            return name
        for other in self._names.get(folded(name), ()) if self._names else ():
            if other != name and folder.get(other) is not None and self._ignores_case(above):
                return other
        return folder.base.spelling(name) if folder.base and name not in folder.changes else name

    def _ignores_case(self, path: Sequence[str]) -> bool:
        """As the nearest folder that is on disk, and has letters in its name, shows."""
        for depth in reversed(range(len(path))):
            parent, name = "/".join(["", *path[:depth]]), path[depth]
            if name != name.swapcase() and (own := self._status(f"{parent}/{name}")):
                return own == self._status(f"{parent}/{name.swapcase()}")
        return False

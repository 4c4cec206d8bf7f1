"""What a forecast needs of a tree, be it the disk, a commit or the index. Locations are absolute and physical."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Protocol

from commandmod.model.tuples import NamedTuple


class Status(NamedTuple):
    """A source without hard links, mounts or a clock gives just the first two."""

    mode: int  # with the file's type, as in `st_mode`
    size: int
    names: int = 1
    device: int = 0
    inode: int = 0
    changed: int = 0  # in nanoseconds


class Source(Protocol):
    """No method follows a link at the end of its location. Each raises `OSError` as its system call would."""

    def stat(self, location: str) -> Status | None:
        """None if nothing is there. It raises only `PermissionError`."""

    def list(self, directory: str) -> Iterator[tuple[str, int]]:
        """Each name, with `S_IFREG` or `S_IFDIR` if that is known for nothing, and else with 0."""

    def read(self, location: str, most: int) -> bytes:
        """The first bytes of a regular file."""

    def readlink(self, location: str) -> str: ...

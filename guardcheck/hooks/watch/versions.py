"""Enough of a file to tell later whether its bytes changed. The bytes themselves are never kept."""

from __future__ import annotations

import os
import stat
from zlib import crc32

from commandmod.model import limits
from commandmod.model.tuples import NamedTuple


class Version(NamedTuple):
    link: bool
    size: int
    stamp: str  # differs after any write
    changed_at: int
    checksum: int | None  # None if the file is too large or can't be read

    def settled_by(self, moment: int) -> bool:
        """Time stamps are coarse, so a file that was fresh at that moment may have changed again under the same one."""
        return self.changed_at < moment - 2 * 10**9

    def has_bytes_of(self, other: Version) -> bool:
        if self.checksum is None or other.checksum is None:
            return (self.size, self.stamp) == (other.size, other.stamp)
        return (self.link, self.size, self.checksum) == (other.link, other.size, other.checksum)


class Reader:
    """Reads versions, within one budget of bytes."""

    def __init__(self, known: dict[str, Version], known_at: int) -> None:
        self._known, self._known_at = known, known_at
        self._budget = limits.BYTES_READ

    def version(self, location: str) -> Version | None:
        """None if no file or link is there."""
        try:
            status = os.lstat(location)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError:
            return self._known.get(location)
        if not stat.S_ISREG(status.st_mode) and not stat.S_ISLNK(status.st_mode):
            return None
        stamp = f"{status.st_ino}:{status.st_mtime_ns}:{status.st_ctime_ns}"
        known = self._known.get(location)
        if known and known.stamp == stamp and known.settled_by(self._known_at):
            return known
        data = None
        if status.st_size <= self._budget:
            data = read(location)
            self._budget -= len(data or b"")
        checksum = None if data is None else crc32(data)
        return Version(stat.S_ISLNK(status.st_mode), status.st_size, stamp, status.st_ctime_ns, checksum)


def read(location: str) -> bytes | None:
    """A file's bytes, or where a link points."""
    try:
        if os.path.islink(location):
            return os.fsencode(os.readlink(location))
        with open(os.open(location, os.O_RDONLY | os.O_NONBLOCK), "rb") as file:
            size = os.fstat(file.fileno()).st_size
            return file.read(size) if size <= limits.CONTENT_BYTES else None
    except OSError:
        return None

"""The disk as a source, and which of its folders are temporary. Names are UTF-8, whatever the locale."""

from __future__ import annotations

import os
from collections.abc import Iterator
from stat import S_IFDIR, S_IFREG

from commandmod.model.paths import TEMPORARY, within
from commandmod.model.values import decode, encode
from filemod.sources.source import Status


class Disk:
    def stat(self, location: str) -> Status | None:
        try:
            found = os.lstat(location if location.isascii() else encode(location))
        except PermissionError:
            raise
        except (OSError, ValueError):
            return None
        return Status(found.st_mode, found.st_size, found.st_nlink, found.st_dev, found.st_ino, found.st_ctime_ns)

    def list(self, directory: str) -> Iterator[tuple[str, int]]:
        with os.scandir(encode(directory)) as entries:
            for entry in entries:
                if entry.is_file(follow_symlinks=False):
                    yield decode(entry.name), S_IFREG
                else:
                    yield decode(entry.name), S_IFDIR if entry.is_dir(follow_symlinks=False) else 0

    def read(self, location: str, most: int) -> bytes:
        # It may have become a FIFO since we looked, and opening one must not block.
        with open(os.open(encode(location), os.O_RDONLY | os.O_NONBLOCK | os.O_NOFOLLOW), "rb") as file:
            return file.read(most) or b""

    def readlink(self, location: str) -> str:
        return decode(os.readlink(encode(location)))


DISK = Disk()


def is_there(path: str) -> bool:
    """`os.path.lexists`, at half the cost for what is missing."""
    try:
        return os.access(path if path.isascii() else encode(path), os.F_OK, follow_symlinks=False)
    except ValueError:  # a character that no file name can hold
        return False


def temporary_folders(tmpdir: str | None, home: str | None) -> tuple[str, ...]:
    """Their physical paths. `$TMPDIR` is one, unless the home folder lies in it."""
    own = os.path.realpath(tmpdir) if tmpdir and tmpdir.startswith("/") else "/"
    return TEMPORARY if within(home or "/", own) else (*TEMPORARY, own)

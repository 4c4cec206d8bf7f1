"""The state folder's format version, its lock, and the two ways in which it is written."""

from __future__ import annotations

import errno
import fcntl
import json
import os
import stat
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from grounding import atomic
from grounding.decoding import text_of

FORMAT = 1
_FORMAT_FILE = "format"
_LOCK_SECONDS = 3.0
_POLL_SECONDS = 0.002
_MOST_BYTES = 64 * 1024 * 1024


class StoreError(OSError):
    """The store can't be used as asked. Like a full disk, that is for a command to report and a hook to outlive."""


def check_format(folder: str) -> bool:
    """Whether the store states its format yet. Raises `StoreError` if that is not ours."""
    data = read(os.path.join(folder, _FORMAT_FILE))
    stated = None if data is None else text_of(data, "replace").strip()
    if stated not in (None, str(FORMAT)):
        raise StoreError(
            f"{folder} has format version {stated[:20]!r}, and this guard-check knows only version {FORMAT}."
            " It was left as it is: upgrade guard-check, or move the folder away."
        )
    return stated is not None


def prepare(folder: str) -> None:
    """Make the store if there is none."""
    if not check_format(folder):
        make_folder(folder)
        write(os.path.join(folder, _FORMAT_FILE), b"%d\n" % FORMAT)


def make_folder(folder: str) -> None:
    os.makedirs(folder, 0o700, exist_ok=True)


@contextmanager
def locked(folder: str) -> Iterator[None]:
    """Keep other writers out. The lock is on the folder itself, so it needs no space and ends with its process."""
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        deadline = time.monotonic() + _LOCK_SECONDS
        while not _try_lock(descriptor):
            if time.monotonic() > deadline:
                raise StoreError(f"{folder} is locked by another process")
            time.sleep(_POLL_SECONDS)
        yield
    finally:
        os.close(descriptor)


def _try_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def read(path: str) -> bytes | None:
    """None if there is no such file. A pipe or device in its place is an error, not a wait."""
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    except (FileNotFoundError, NotADirectoryError):
        return None
    status = os.fstat(descriptor)
    if not stat.S_ISREG(status.st_mode) or status.st_size > _MOST_BYTES:
        os.close(descriptor)
        raise OSError(errno.EINVAL, "File too large" if stat.S_ISREG(status.st_mode) else "Not a regular file", path)
    with open(descriptor, "rb") as file:
        return file.read()


def names_in(folder: str) -> list[str]:
    """Sorted, and without hidden ones, such as drafts and editors' swap files."""
    try:
        return sorted(name for name in os.listdir(folder) if not name.startswith("."))
    except (FileNotFoundError, NotADirectoryError):
        return []


def write(path: str, data: bytes, *, durable: bool = True) -> None:
    try:
        atomic.replace(path, data, mode=0o600, durable=durable)
    except OSError as error:
        error.filename = path  # in place of the draft's name, or of none
        raise


def append(path: str, row: Mapping[str, object]) -> None:
    """Add a line of JSON. If the last one was cut short, this one still starts on a line of its own."""
    line = json.dumps(row, separators=(",", ":")).encode() + b"\n"
    descriptor = os.open(path, os.O_RDWR | os.O_APPEND | os.O_CREAT | os.O_NOFOLLOW | os.O_NONBLOCK, 0o600)
    try:
        size = os.fstat(descriptor).st_size
        if size and os.pread(descriptor, 1, size - 1) != b"\n":
            line = b"\n" + line
        if os.write(descriptor, line) < len(line):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), path)
    finally:
        os.close(descriptor)


def size_of(path: str) -> int:
    return os.path.getsize(path) if os.path.exists(path) else 0


def remove_drafts(folder: str) -> None:
    """Clear away what killed writers left. Only for a folder that is written under the lock, and while holding it."""
    for name in os.listdir(folder):
        if name.startswith(atomic.DRAFT_PREFIX):
            os.unlink(os.path.join(folder, name))

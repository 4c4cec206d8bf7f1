"""Files' bytes, each kept once under the id that git would give them. So one name finds them here or in a commit.

Small ones are packed with gzip, so that a `grep -r` of the project finds no old text. Large ones can be reflinks.
"""

from __future__ import annotations

import fcntl
import hashlib
import os
import stat
import sys
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from filemod.git import GitError, find_top_level
from filemod.git.worktree import WorkTree
from grounding.atomic import DRAFT_PREFIX
from guardcheck.state import store

COPIES = "copies"
PACKED = ".packed"  # not `.gz`, which a `find -delete` may be after
_BLOCK = 4096
_CHUNK = 1024 * 1024
_LARGEST_PACKED = 1024 * 1024
_GZIP = 31  # zlib's name for that format
_FICLONE = 0x40049409


class Copies:
    def __init__(self, folder: str, root: str) -> None:
        self._folder, self._root = f"{folder}/{COPIES}", root
        self.added = 0  # bytes

    def has(self, content: str, size: int) -> bool:
        """A copy that a power cut left short doesn't count. A gzip file ends with the size of what it holds."""
        with suppress(OSError), open_file(self._path(content, size)) as file:
            length = os.fstat(file.fileno()).st_size
            if size > _LARGEST_PACKED:
                return length == size
            return length > 4 and os.pread(file.fileno(), 4, length - 4) == size.to_bytes(4, "little")
        return False

    def keep(self, source: BinaryIO, *, durable: bool = False) -> tuple[str, int]:
        """The id and size are those of the copy, since the source may be changing."""
        size = os.fstat(source.fileno()).st_size
        if size <= _LARGEST_PACKED:
            data = b"".join(_chunks(source, size))
            return self.keep_bytes(data, durable=durable), len(data)
        with self._draft() as (draft, copy):
            clone(source, copy)
            content, size = content_id(copy), os.fstat(copy.fileno()).st_size
            if size <= _LARGEST_PACKED:
                raise OSError("a file shrank while it was being copied")
            if durable:
                os.fsync(copy.fileno())
            os.replace(draft, self._path(content, size))
        self.added += on_disk(size)
        return content, size

    def keep_bytes(self, data: bytes, *, durable: bool = False) -> str:
        content, stored = id_of_bytes(data), packed(data) if len(data) <= _LARGEST_PACKED else data
        store.write(self._path(content, len(data)), stored, durable=durable)
        self.added += on_disk(len(stored))
        return content

    @contextmanager
    def verified(self, content: str, size: int) -> Iterator[Callable[[BinaryIO], object]]:
        """Gives a function that fills an empty file with the copy. Raises `OSError` if that is missing or damaged."""
        with open_file(self._path(content, size)) as copy:
            data = None if size > _LARGEST_PACKED else unpacked(copy.read())
            if (content_id(copy) if data is None else id_of_bytes(data)) != content:
                raise OSError("its copy is damaged")
            yield lambda file: clone(copy, file) if data is None else file.write(data)

    def available(self, sizes: dict[str, int]) -> set[str]:
        """Those of the contents that are here or in git."""
        here = {content for content, size in sizes.items() if self.has(content, size)}
        return here | self._in_git(sizes.keys() - here).keys()

    def fetch(self, contents: Iterable[str], room: float = float("inf"), deadline: float = float("inf")) -> None:
        """Copy here those that git has."""
        sizes = {}
        for content, size in self._in_git(contents).items():
            if size <= room:
                sizes[content], room = size, room - size
        for _, data in self._from_git(sizes):
            if time.monotonic() > deadline:
                return
            self.keep_bytes(data)

    def read(self, content: str) -> bytes | None:
        for name in (content + PACKED, content) if content else ():
            with suppress(OSError), open_file(f"{self._folder}/{name}") as file:
                data = file.read() if name == content else unpacked(file.read())
                if id_of_bytes(data) == content:
                    return data
        return next((data for _, data in self._from_git(self._in_git([content]))), None)

    def _path(self, content: str, size: int) -> str:
        return f"{self._folder}/{content}{PACKED if size <= _LARGEST_PACKED else ''}"

    def _in_git(self, contents: Iterable[str]) -> dict[str, int]:
        top = find_top_level(self._root)
        try:
            return WorkTree(top, lambda: None).sizes(filter(None, contents)) if top else {}
        except GitError:
            return {}

    def _from_git(self, sizes: dict[str, int]) -> Iterator[tuple[str, bytes]]:
        with suppress(GitError):
            yield from WorkTree(find_top_level(self._root) or self._root, lambda: None).contents(sizes)

    @contextmanager
    def _draft(self) -> Iterator[tuple[str, BinaryIO]]:
        draft = f"{self._folder}/{DRAFT_PREFIX}{os.urandom(8).hex()}"
        try:
            with open(os.open(draft, os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o600), "r+b") as file:
                yield draft, file
        except BaseException:
            with suppress(OSError):
                os.unlink(draft)
            raise


def packed(data: bytes) -> bytes:
    return zlib.compress(data, 1, _GZIP)


def unpacked(data: bytes) -> bytes:
    """Empty if it is damaged."""
    try:
        return zlib.decompress(data, _GZIP)
    except zlib.error:
        return b""


def on_disk(size: int) -> int:
    """A file takes whole blocks."""
    return -(-size // _BLOCK) * _BLOCK


def open_file(path: str, folder: int | None = None) -> BinaryIO:
    """For reading. It may have become a link or a pipe since we looked."""
    descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder)
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.close(descriptor)
        raise OSError(f"{path} is no longer a file")
    return open(descriptor, "rb", buffering=0)


def clone(source: BinaryIO, target: BinaryIO) -> None:
    """Copy a whole file into an empty one: by a reflink, which takes no space, where the disk has them."""
    if sys.platform == "linux":
        with suppress(OSError):
            fcntl.ioctl(target, _FICLONE, source.fileno())
            return
    for chunk in _chunks(source, os.fstat(source.fileno()).st_size):
        target.write(chunk)
    target.flush()


def content_id(file: BinaryIO, size: int | None = None) -> str:
    """Of the whole file, or of so many bytes at its start."""
    size = os.fstat(file.fileno()).st_size if size is None else size
    digest = hashlib.sha1(b"blob %d\0" % size, usedforsecurity=False)
    for chunk in _chunks(file, size):
        digest.update(chunk)
    return digest.hexdigest()


def id_at(location: str, deadline: float = float("inf"), *, size: int | None = None) -> str:
    """Empty if the file can't be read, or the time is up."""
    if time.monotonic() < deadline:
        with suppress(OSError), open_file(location) as file:
            return content_id(file, size)
    return ""


def id_of_bytes(data: bytes) -> str:
    return hashlib.sha1(b"blob %d\0%s" % (len(data), data), usedforsecurity=False).hexdigest()


def _chunks(file: BinaryIO, size: int) -> Iterator[bytes]:
    """No further than `size`, for a file that is growing."""
    offset = 0
    while offset < size and (chunk := os.pread(file.fileno(), min(_CHUNK, size - offset), offset)):
        yield chunk
        offset += len(chunk)

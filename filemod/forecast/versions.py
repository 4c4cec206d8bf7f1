"""What git says differs, with the bytes of each version read when a rule asks for them."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator, Sequence
from functools import cached_property

from commandmod.model import limits, values
from commandmod.model.content import Content
from commandmod.model.paths import child
from commandmod.world.repository import SUBMODULE
from filemod.forecast.differences import Difference, Version
from filemod.git.blobs import missing
from filemod.git.diffs import Differ, Pair, Side
from filemod.git.objects import Objects
from filemod.model import FileType
from filemod.sources.disk import DISK

_TYPES = {stat.S_IFLNK: FileType.SYMLINK, SUBMODULE: FileType.DIRECTORY}


def differences(differ: Differ, pairs: Sequence[Pair]) -> Iterator[Difference]:
    """One at a time, so that the bytes of each are dropped once it has been judged."""
    _expect(differ, pairs)
    for old, new in pairs:
        before = _version(differ, old, _Blob(differ, old.id)) if old else None
        if new is None:
            yield Difference(before, None)
        elif old and before and old.id == new.id:
            yield Difference(before, _version(differ, new, before.content))
        elif new.id or new.mode == SUBMODULE:
            yield Difference(before, _version(differ, new, _Blob(differ, new.id)))
        else:
            yield Difference(before, _version(differ, new, _unstored(differ, old, new, before)))


def _expect(differ: Differ, pairs: Sequence[Pair]) -> None:
    """A rule that reads one file will mostly read those with the same extension."""
    alike: dict[str, list[str]] = {}
    for side in (side for pair in pairs for side in pair if side and side.id and side.mode != SUBMODULE):
        alike.setdefault(side.path.rpartition(".")[2], []).append(side.id)
    for blobs in alike.values():
        differ.blobs.expect(blobs)


def _version(differ: Differ, side: Side, content: Content) -> Version:
    kind = _TYPES.get(stat.S_IFMT(side.mode), FileType.FILE)
    return Version(child(differ.root, side.path), content, kind, bool(side.mode & stat.S_IXUSR))


def _unstored(differ: Differ, old: Side | None, new: Side, before: Version | None) -> Content:
    """Git has not looked at the bytes of a file whose mode differs."""
    content = _OnDisk(differ, new, before and before.content)
    if old and before and old.mode ^ new.mode == 0o111 and (data := content.read()) is not None:
        return before.content if data == before.content.read() else content
    return content


class _Blob(Content):
    __slots__ = ("_blob", "_blobs", "_data")

    def __init__(self, differ: Differ, blob: str) -> None:
        self._blobs, self._blob = differ.blobs, blob
        self._data: bytes | None = None

    def read(self) -> bytes | None:
        if self._data is None:
            self._data = self._blobs.read(self._blob)
        return self._data

    def size(self) -> int:
        size = self._blobs.size(self._blob) if self._data is None else len(self._data)
        if size is None:
            raise missing(self._blob)
        return size


class _OnDisk(Content):
    """A file of the work tree, with the line ends that it would be committed with."""

    def __init__(self, differ: Differ, side: Side, committed: Content | None) -> None:
        self._differ, self._side, self._committed = differ, side, committed
        self._location = os.path.join(differ.root, side.path)

    @cached_property
    def _data(self) -> bytes | None:
        if stat.S_ISLNK(self._side.mode):
            return values.encode(DISK.readlink(self._location))
        if self.size() > limits.CONTENT_BYTES:
            return None
        data = DISK.read(self._location, limits.CONTENT_BYTES)
        return data.replace(b"\r\n", b"\n") if b"\r\n" in data and b"\0" not in data and self._is_converted() else data

    def _is_converted(self) -> bool:
        was_kept = self._committed is not None and b"\r\n" in (self._committed.read() or b"")
        return not was_kept and Objects(self._differ.git).converts(self._side.path)

    def read(self) -> bytes | None:
        return self._data

    def size(self) -> int:
        return os.lstat(values.encode(self._location)).st_size

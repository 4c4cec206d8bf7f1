"""The files of a work tree at one step of the line, as versions that can be compared with git's."""

from __future__ import annotations

import posixpath
from collections.abc import Mapping
from functools import cached_property

from commandmod.model import content
from commandmod.model.content import Content
from commandmod.model.paths import lineage
from commandmod.model.values import Outcome
from commandmod.programs.git.common import is_off
from commandmod.world.protocols import FileInfo, Kind, View
from commandmod.world.repository import EXECUTABLE, REGULAR, SUBMODULE, SYMLINK, GitError, Repository, Stored, Tree

_CONFLICT_MARKERS = (b"<<<<<<<", b"|||||||", b"=======", b">>>>>>>")


class WorkTree:
    """It keeps to the view that it was given, so it can be asked later."""

    def __init__(self, repository: Repository, view: View) -> None:
        self.repository, self.view = repository, view
        self._changed = tuple(view.changed())  # copied, since it goes on growing
        self._versions: dict[str, Stored | None] = {}

    def absolute(self, path: str) -> str:
        return posixpath.join(self.repository.root, path) if path else self.repository.root

    def setting(self, key: str) -> str | None:
        """As it was before the line."""
        return self.repository.settings().get(key) if self.repository.may_set(key.rpartition(".")[2]) else None

    def stat(self, path: str) -> FileInfo:
        """Git follows no link, not even on the way to a path."""
        above = self.absolute(posixpath.dirname(path))
        parent = self.view.stat(above)
        if parent.physical not in (above, None):
            return FileInfo(Kind.ABSENT, parent.sure)
        return self.view.stat(self.absolute(path), False)

    @property
    def touches_any(self) -> bool:
        return bool(self._touched)

    def is_touched(self, path: str) -> bool:
        """Whether the line may have changed what is there."""
        return bool(self._touched) and not self._touched.isdisjoint(lineage(path))

    def version(self, path: str) -> Stored | None:
        """The file or link at a path, if there may be one."""
        index = self.repository.index()
        entry, touched = index.files.get(path), self.is_touched(path)
        if entry and not touched and (entry.mode == SUBMODULE or path in index.skip_worktree):
            return entry
        watched = entry and not touched and path not in index.assume_unchanged and path not in index.conflicts
        if watched and path not in self.repository.status().differing:
            return entry
        if path not in self._versions:
            self._versions[path] = self._look(path, entry, touched, unlike=entry if watched else None)
        return self._versions[path]

    def _look(self, path: str, entry: Stored | None, touched: bool, unlike: Stored | None) -> Stored | None:
        info = self.stat(path)
        sure = info.sure or not touched
        if info.kind is Kind.SYMLINK:
            return Stored(SYMLINK, "", content.of(info.link), sure, unlike)
        if info.kind is Kind.FILE:
            mode = EXECUTABLE if (info.mode or 0) & 0o100 else REGULAR
            if entry and entry.mode in (REGULAR, EXECUTABLE) and is_off(self.setting("core.filemode")):
                mode = entry.mode
            return Stored(mode, "", self.view.content(self.absolute(path)), sure, unlike)
        return None if sure and info.kind is not Kind.UNKNOWN else Stored(REGULAR, "", content.UNKNOWN_CONTENT, False)

    def same(self, path: str, first: Stored | None, second: Stored | None) -> Outcome:
        if first is second:
            return True
        if any(version and not version.sure for version in (first, second)):
            return None
        if not (first and second) or first.mode != second.mode:
            return False
        if first.id and second.id:
            return first.id == second.id
        if first.unlike == second or second.unlike == first:
            return False
        if first.data is second.data and first.data is not content.UNKNOWN_CONTENT:
            return True
        ids = {self._id(first), self._id(second)}
        if None in ids or (len(ids) > 1 and self.repository.converts(path)):
            return None
        return len(ids) == 1

    def holds(self, path: str, version: Stored | None) -> Outcome:
        return self.same(path, self.version(path), version)

    def is_unresolved(self, path: str, stages: Mapping[int, Stored]) -> bool:
        """Whether an unmerged file is one side of its conflict, or still has its markers and no line of its own."""
        if any(self.holds(path, stage) for stage in stages.values()):
            return True
        lines = set((self.view.content(self.absolute(path)).read() or b"").splitlines())
        for stage in stages.values():
            lines -= set((self.bytes_of(stage).read() or b"").splitlines())
        return bool(lines) and all(line.startswith(_CONFLICT_MARKERS) for line in lines)

    def differences(self, first: Tree, second: Tree) -> dict[str, Outcome]:
        """The paths at which two trees differ, each with True, or with None if they only may."""
        compared = ((path, self.same(path, first.get(path), second.get(path))) for path in sorted({*first, *second}))
        return {path: None if same is None else True for path, same in compared if not same}

    def bytes_of(self, version: Stored, path: str | None = None) -> Content:
        """Given a path, as a checkout would write them there."""
        if path and version.mode != SYMLINK and self._changes_attributes:
            return content.UNKNOWN_CONTENT
        if version.data is None:
            return self.repository.blob(version.id, None if version.mode == SYMLINK else path)
        data, repository = version.data, self.repository
        return content.Lazy(lambda: None if path and _may_convert(repository, path) else data, data)

    def _id(self, version: Stored) -> str | None:
        if version.data is None:
            return version.id
        data = version.data.read()
        return None if data is None else self.repository.blob_id(data)

    @cached_property
    def _changes_attributes(self) -> bool:
        return any(path.endswith(("/.gitattributes", "/info/attributes")) for path in self._changed)

    @cached_property
    def _touched(self) -> frozenset[str]:
        inside = self.repository.root.rstrip("/") + "/"
        return frozenset(path[len(inside) :] for path in self._changed if path.startswith(inside))


def _may_convert(repository: Repository, path: str) -> bool:
    try:
        return repository.converts(path)
    except GitError:
        return True

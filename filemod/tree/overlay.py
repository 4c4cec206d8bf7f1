"""One version of the tree. Forking it is constant time: folders are copied only when they are written."""

from __future__ import annotations

from commandmod.model import content
from commandmod.model.content import Content
from commandmod.model.tuples import NamedTuple
from filemod.tree import lookup
from filemod.tree.lookup import Found
from filemod.tree.nodes import Either, File, Folder, Node, differing, folder_in, kind_of, merge_folders, options
from filemod.tree.original import Original, descend


class _Written(NamedTuple):
    content: Content
    mode: int | None


class Overlay:
    __slots__ = ("_files", "_last", "_owner", "_shares_files", "disturbed", "modes_lost", "original", "root", "settled")

    def __init__(self, original: Original) -> None:
        self.original, self.root = original, original.root
        self.disturbed = False  # an opaque step has run
        self.settled: frozenset[str] = frozenset()  # folders that have been made since
        self.modes_lost = False  # after a recursive chmod
        self._files: dict[File, _Written] = {}
        self._shares_files = False
        self._last: tuple[object, Found] | None = None
        self._owner = object()  # the folders that carry it are ours alone

    def fork(self) -> Overlay:
        other = Overlay(self.original)
        other.root, other._files = self.root, self._files
        other.disturbed, other.settled, other.modes_lost = self.disturbed, self.settled, self.modes_lost
        self._shares_files = other._shares_files = True
        self._owner = object()
        return other

    def find(self, path: str, *, follow: bool) -> Found:
        key = (path, follow, self.disturbed)
        if self._last is None or self._last[0] != key:  # a step looks at a path, then opens it
            self._last = key, lookup.find(self.root, path, self.original.made, follow=follow, hopeful=self.disturbed)
        return self._last[1]

    def at(self, location: str) -> Node | None:
        return descend(self.root, location)

    def content(self, file: File) -> Content:
        return written.content if (written := self._files.get(file)) else self.original.bytes_of(file)

    def mode(self, file: File) -> int | None:
        if self.modes_lost:
            return None
        return written.mode if (written := self._files.get(file)) else self.original.mode_of(file)

    def is_written(self, file: File) -> bool:
        return file in self._files

    def store(self, file: File, data: Content, mode: int | None) -> None:
        if self._shares_files:
            self._files, self._shares_files = self._files.copy(), False
        self._files[file] = _Written(data, mode)

    def put(self, location: str, node: Node | None) -> None:
        self._last = None
        if location == "/":
            self.root = folder_in(node) or Folder()
            return
        *names, last = location[1:].split("/")
        folder = self.root = self._own(self.root)
        for name in names:
            old = folder.get(name)
            shared = folder_in(old)
            inner = self._own(shared or Folder())
            if inner is not shared:
                others = tuple(option for option in options(old) if shared is None or option is not shared)
                folder.changes[name] = Either((*others, inner)) if others else inner
            folder = inner
        folder.changes[last] = node
        self.original.made.add(last)

    def join(self, other: Overlay) -> None:
        other._owner = self._owner = object()
        self._last = None
        self.root = merge_folders(self.root, other.root)
        self.settled = self.settled & other.settled
        self.disturbed |= other.disturbed
        self.modes_lost |= other.modes_lost
        for file in self._files_differing(other):
            ways = [way for way in (self, other) if way._has(file)]
            modes = {way.mode(file) for way in ways}
            data = content.either(ways[0].content(file), ways[-1].content(file))
            self.store(file, data, modes.pop() if len(modes) == 1 else None)

    def widen(self, before: Overlay) -> bool:
        news = self.disturbed != before.disturbed or _reshaped(self.root, before.root)
        for file in self._files_differing(before):
            old = before.content(file) if before._has(file) else None
            new = content.blur(self.content(file), *([old] if old else []))
            news |= old is not None and list(old.pieces()) != list(new.pieces())
            self.store(file, new, self.mode(file))
        return news

    def _has(self, file: File) -> bool:
        """False for a file that another way of the line made."""
        return file in self._files or file.origin is not None or file.first is not None

    def _files_differing(self, other: Overlay) -> set[File]:
        if self._files is other._files:
            return set()
        return {file for file, _ in self._files.items() ^ other._files.items()}

    def _own(self, folder: Folder) -> Folder:
        if folder.owner is self._owner:
            return folder
        return Folder(folder.base, folder.origin, folder.changes.copy(), self._owner)


def _reshaped(new: Node | None, old: Node | None) -> bool:
    """Whether `new` allows for a kind of entry that `old` did not."""
    if new is old:
        return False
    if {*map(kind_of, options(new))} != {*map(kind_of, options(old))} or type(new) is not type(old):
        return True
    first, second = folder_in(new), folder_in(old)
    if first is None or second is None:
        return False
    return first.base is not second.base or any(
        _reshaped(first.get(name), second.get(name)) for name in differing(first, second)
    )

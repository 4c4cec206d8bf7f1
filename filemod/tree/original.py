"""The tree before the line. Each entry is asked of its source once at most, so a check sees one version of it."""

from __future__ import annotations

import stat
from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from time import time_ns

from commandmod.model import content
from commandmod.model.content import Content
from commandmod.model.limits import LimitExceeded
from commandmod.model.paths import child
from filemod.sources.budget import Budget
from filemod.sources.source import Source, Status
from filemod.tree.case import MadeNames, folded
from filemod.tree.nodes import Either, File, Folder, Link, Node, folder_in

_VOLATILE = ("/proc/", "/sys/")
_BATCH = 4096
_MOST_STAMPS = 1000  # as many changes as a report lists


class Original:
    def __init__(self, source: Source, budget: Budget, withhold: Callable[[str], bool] | None, start: str) -> None:
        self.start = start + "/"  # a physical directory: the way there needs no second look, and keeps its spelling
        self.source, self.budget, self.withhold = source, budget, withhold
        self.root = Folder(_Directory(self, "/"), "/")
        self.privileged = False  # the line takes rights that we may lack, so it can enter folders that we can't
        self.made = MadeNames(self.status)
        self._stored: list[Stored] = []
        self._ended: int | None = None
        self._stamps: dict[str, Status | None] = {}

    def finish(self) -> None:
        """The check is over. What is still unread may be asked for at any later time, even after the line has run.

        File times lag the clock by milliseconds, so the files that are most likely to be asked for get a stamp.
        """
        self.budget.stop_clock()
        for location in islice((each.location for each in self._stored if not each.tried), _MOST_STAMPS):
            self._stamps.setdefault(location, self.status(location))
        self._ended = self._ended or time_ns()

    def status(self, location: str) -> Status | None:
        """None also if it may not be looked at, or has changed since the check ended."""
        try:
            status = self.source.stat(location)
        except PermissionError:
            return None
        if status is None or self._ended is None:
            return status
        if location in self._stamps:
            return status if status == self._stamps[location] else None
        return None if self._ended < status.changed <= time_ns() else status  # a later time is another machine's

    def has_lost(self, directory: str) -> bool:
        """Whether the directory's entries are no longer those of the check's time."""
        try:
            return self._ended is not None and not (self.source.stat(directory) and self.status(directory))
        except PermissionError:
            return False

    def at(self, location: str) -> Node | None:
        """What lay at a physical path before the line."""
        return descend(self.root, location)

    def bytes_of(self, file: File) -> Content:
        if file.first is None:
            readable = file.origin is not None and not file.special and not file.origin.startswith(_VOLATILE)
            file.first = self._store(file.origin) if readable and file.origin else content.UNKNOWN_CONTENT
        return file.first

    def _store(self, location: str) -> Stored:
        self._stored.append(Stored(self, location))
        return self._stored[-1]

    def mode_of(self, file: File) -> int | None:
        if file.mode is None and file.origin and (status := self.status(file.origin)):
            file.mode, file.linked = stat.S_IMODE(status.mode), file.linked or status.names > 1
        return file.mode

    def below(self, directory: str, wanted: Callable[[str, bool], bool] | None) -> Iterator[tuple[str, Node]]:
        """All that lay below a directory, but for what `wanted` refuses."""
        top = folder_in(self.at(directory))
        return walk(top, directory, wanted, self) if top else iter(())

    def hard_links(self, file: File, directory: str) -> list[tuple[str, File]]:
        """The file's other names below a directory."""
        own = self.status(file.origin) if file.origin else None
        if own is None or own.names < 2:
            return []
        others = ((location, node) for location, node in self.below(directory, None) if node is not file)
        return [
            (location, node)
            for location, node in others
            if isinstance(node, File)
            and (other := self.status(location))
            and (other.device, other.inode) == (own.device, own.inode)
        ]


class TreeChanged(LimitExceeded):
    def __init__(self, location: str) -> None:
        Exception.__init__(self, f"came too late: {location} has changed since the check")


class _Unlistable(LimitExceeded):
    def __init__(self, location: str) -> None:
        Exception.__init__(self, f"passed the limit of the guard's rights: {location} can't be listed")


class Stored(Content):
    """The bytes of a file in the source."""

    __slots__ = ("_data", "_tree", "location", "tried")

    def __init__(self, tree: Original, location: str) -> None:
        self._tree, self.location = tree, location
        self._data: bytes | None = None
        self.tried = False

    def read(self) -> bytes | None:
        if not self.tried:
            withheld = self._tree.withhold is not None and self._tree.withhold(self.location)
            self._data, self.tried = None if withheld else self._load(), True
        return self._data

    def size(self) -> int | None:
        if self._data is not None:
            return len(self._data)
        status = self._tree.status(self.location)
        return status.size if status else None

    def origins(self) -> frozenset[str]:
        return frozenset({self.location})

    def _load(self) -> bytes | None:
        status = self._tree.status(self.location)
        if not (status and stat.S_ISREG(status.mode) and self._tree.budget.may_read(status.size)):
            return None
        try:
            data = self._tree.source.read(self.location, status.size + 1)
        except OSError:
            return None
        return data if len(data) == status.size else None


def descend(root: Folder, location: str) -> Node | None:
    node: Node | None = root
    for name in location.split("/"):
        if name:
            folder = folder_in(node)
            node = folder.get(name) if folder else None
    return node


def walk(
    top: Folder, location: str, wanted: Callable[[str, bool], bool] | None, tree: Original
) -> Iterator[tuple[str, Node]]:
    """Each entry below a folder, a folder before what is in it. No link is followed."""
    pending = [(location, top)]
    unlisted = None
    while pending:
        path, folder = pending.pop()
        tree.budget.tick()
        entries = folder.entries()
        unlisted = unlisted or (path if tree.privileged and not is_listable(folder) else None)
        inner = []
        for name in sorted(entries):
            node, entry = entries[name], child(path, name)
            below = None if type(node) is File else folder_in(node)
            if wanted is None or wanted(entry, below is not None):
                yield entry, node
                if below:
                    inner.append((entry, below))
        pending += reversed(inner)
    if unlisted:
        raise _Unlistable(unlisted)


def is_listable(folder: Folder) -> bool:
    """Once it has been listed: whether that worked."""
    return not isinstance(folder.base, _Directory) or folder.base.readable


class _Directory:
    __slots__ = ("_listed", "_path", "_seen", "_spellings", "_tree", "readable")

    def __init__(self, tree: Original, path: str) -> None:
        self._tree, self._path = tree, path
        self._seen: dict[str, Node | None] = {}
        self._spellings: dict[str, str] = {}
        self._listed: dict[str, Node] | None = None
        self.readable = True

    def get(self, name: str) -> Node | None:
        if self._listed is not None and self.readable:
            return self._listed.get(name)
        if name not in self._seen:
            self._seen[name] = self._look(child(self._path, name))
        return self._seen[name]

    def entries(self) -> Mapping[str, Node]:
        if self._listed is None and (self._path + "/").startswith(_VOLATILE):  # the line will find other entries
            self._listed, self.readable = {}, False
        if self._listed is None:
            if self._tree.has_lost(self._path):
                raise TreeChanged(self._path)
            listed: dict[str, Node] = {}
            try:
                entries = self._tree.source.list(self._path)
                while batch := list(islice(entries, _BATCH)):
                    self._tree.budget.visit(len(batch))
                    for name, file_type in batch:
                        if node := self._node(name, file_type):
                            listed[name] = node
            except OSError as error:
                self.readable = isinstance(error, FileNotFoundError | NotADirectoryError)  # it has vanished
            self._listed = listed
        return self._listed

    def spelling(self, name: str) -> str:
        if name not in self._spellings:
            on_the_way = self._tree.start.startswith(child(self._path, name) + "/")
            self._spellings[name] = name if on_the_way else self._respelled(name)
        return self._spellings[name]

    def _respelled(self, name: str) -> str:
        if name.isascii() and (name == name.swapcase() or not self._tree.status(child(self._path, name.swapcase()))):
            return name
        if not self._tree.status(child(self._path, name)) or name in self.entries():
            return name
        wanted = folded(name)
        return next((each for each in self.entries() if folded(each) == wanted), name)

    def _node(self, name: str, file_type: int) -> Node | None:
        if name in self._seen:
            return self._seen[name]
        path = child(self._path, name)
        if file_type == stat.S_IFREG:
            return File(path)
        return Folder(_Directory(self._tree, path), path) if file_type == stat.S_IFDIR else self._look(path)

    def _look(self, path: str) -> Node | None:
        if self._tree.start.startswith(path + "/"):
            return Folder(_Directory(self._tree, path), path)
        try:
            status = self._tree.source.stat(path)
            if status and stat.S_ISLNK(status.mode):
                return Link(self._tree.source.readlink(path), path)
        except PermissionError:  # the line may run with more rights than we have
            return Either((File(path), Folder(_Directory(self._tree, path), path), None))
        except OSError:
            return None
        if status is None:
            return None
        if stat.S_ISDIR(status.mode):
            return Folder(_Directory(self._tree, path), path)
        return File(path, mode=stat.S_IMODE(status.mode), special=not stat.S_ISREG(status.mode))

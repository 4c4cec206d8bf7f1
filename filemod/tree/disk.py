"""The tree as it is on disk. Each entry is looked at once at most, so a check sees one version of it."""

from __future__ import annotations

import os
import stat
from collections.abc import Callable, Iterator, Mapping
from itertools import islice

from commandmod.model import content
from commandmod.model.content import Content
from commandmod.model.limits import LimitExceeded
from commandmod.model.paths import child
from filemod.sources.budget import Budget
from filemod.sources.freshness import Freshness, TreeChanged
from filemod.sources.presence import is_there
from filemod.tree.nodes import Either, File, Folder, Link, Node, folder_in

_VOLATILE = ("/proc/", "/sys/")
_BATCH = 4096


class Disk:
    def __init__(self, budget: Budget, withhold: Callable[[str], bool] | None, start: str) -> None:
        self.start = start + "/"  # a physical directory: the way there needs no second look, and keeps its spelling
        self.budget, self.withhold = budget, withhold
        self.root = Folder(_Directory(self, "/"), "/")
        self.outranked = False  # the line takes rights that we may lack, so it can enter folders that we can't
        self.freshness = Freshness()
        self._stored: list[Stored] = []

    def finish(self) -> None:
        """The check is over. What is still unread may be asked for at any later time, even after the line has run."""
        self.budget.stop_clock()
        self.freshness.mark(each.location for each in self._stored if not each.tried)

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
        if file.mode is None and file.origin and (status := _status(file.origin)):
            file.mode, file.linked = stat.S_IMODE(status.st_mode), file.linked or status.st_nlink > 1
        return file.mode

    def below(self, directory: str, wanted: Callable[[str, bool], bool] | None) -> Iterator[tuple[str, Node]]:
        """All that lay below a directory, but for what `wanted` refuses."""
        top = folder_in(self.at(directory))
        return walk(top, directory, wanted, self) if top else iter(())

    def hard_links(self, file: File, directory: str) -> list[tuple[str, File]]:
        """The file's other names below a directory."""
        own = _status(file.origin) if file.origin else None
        if own is None or own.st_nlink < 2:
            return []
        return [
            (location, node)
            for location, node in self.below(directory, None)
            if isinstance(node, File)
            and node is not file
            and (other := _status(location))
            and os.path.samestat(own, other)
        ]


class _Unlistable(LimitExceeded):
    def __init__(self, location: str) -> None:
        Exception.__init__(self, f"passed the limit of the guard's rights: {location} can't be listed")


class Stored(Content):
    """The bytes of a file on disk."""

    __slots__ = ("_data", "_disk", "location", "tried")

    def __init__(self, disk: Disk, location: str) -> None:
        self._disk, self.location = disk, location
        self._data: bytes | None = None
        self.tried = False

    def read(self) -> bytes | None:
        if not self.tried:
            withheld = self._disk.withhold is not None and self._disk.withhold(self.location)
            self._data, self.tried = None if withheld else self._load(), True
        return self._data

    def size(self) -> int | None:
        if self._data is not None:
            return len(self._data)
        status = _status(self.location)
        return status.st_size if status and self._disk.freshness.holds(self.location, status) else None

    def origins(self) -> frozenset[str]:
        return frozenset({self.location})

    def _load(self) -> bytes | None:
        try:
            # It may have become a FIFO since we looked, and opening one must not block.
            with open(os.open(self.location, os.O_RDONLY | os.O_NONBLOCK | os.O_NOFOLLOW), "rb") as file:
                status = os.fstat(file.fileno())
                usable = stat.S_ISREG(status.st_mode) and self._disk.freshness.holds(self.location, status)
                if not usable or not self._disk.budget.may_read(status.st_size):
                    return None
                data = file.read(status.st_size + 1)
        except OSError:
            return None
        return data if len(data) == status.st_size else None


def descend(root: Folder, location: str) -> Node | None:
    node: Node | None = root
    for name in location.split("/"):
        if name:
            folder = folder_in(node)
            node = folder.get(name) if folder else None
    return node


def walk(
    top: Folder, location: str, wanted: Callable[[str, bool], bool] | None, disk: Disk
) -> Iterator[tuple[str, Node]]:
    """Each entry below a folder, a folder before what is in it. No link is followed."""
    pending = [(location, top)]
    unlisted = None
    while pending:
        path, folder = pending.pop()
        disk.budget.tick()
        entries = folder.entries()
        unlisted = unlisted or (path if disk.outranked and not is_listable(folder) else None)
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
    __slots__ = ("_disk", "_listed", "_path", "_seen", "_spellings", "readable")

    def __init__(self, disk: Disk, path: str) -> None:
        self._disk, self._path = disk, path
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
            if self._disk.freshness.has_lost(self._path):
                raise TreeChanged(self._path)
            listed: dict[str, Node] = {}
            try:
                with os.scandir(self._path) as entries:
                    while batch := list(islice(entries, _BATCH)):
                        self._disk.budget.visit(len(batch))
                        for entry in batch:
                            if node := self._seen[entry.name] if entry.name in self._seen else self._node(entry):
                                listed[entry.name] = node
            except OSError as error:
                self.readable = isinstance(error, FileNotFoundError | NotADirectoryError)  # it has vanished
            self._listed = listed
        return self._listed

    def spelling(self, name: str) -> str:
        if name not in self._spellings:
            on_the_way = self._disk.start.startswith(child(self._path, name) + "/")
            self._spellings[name] = name if on_the_way else self._respelled(name)
        return self._spellings[name]

    def _respelled(self, name: str) -> str:
        if name.isascii() and (name == name.swapcase() or not is_there(child(self._path, name.swapcase()))):
            return name
        if not os.path.lexists(child(self._path, name)) or name in self.entries():
            return name
        from unicodedata import normalize

        folded = normalize("NFD", name).casefold()
        return next((each for each in self.entries() if normalize("NFD", each).casefold() == folded), name)

    def _node(self, entry: os.DirEntry[str]) -> Node | None:
        if entry.is_file(follow_symlinks=False):
            return File(entry.path)
        if entry.is_dir(follow_symlinks=False):
            return Folder(_Directory(self._disk, entry.path), entry.path)
        return self._look(entry.path)

    def _look(self, path: str) -> Node | None:
        try:
            mode = stat.S_IFDIR if self._disk.start.startswith(path + "/") else os.lstat(path).st_mode
            if stat.S_ISLNK(mode):
                return Link(os.readlink(path), path)
        except PermissionError:  # the line may run with more rights than we have
            return Either((File(path), Folder(_Directory(self._disk, path), path), None))
        except (OSError, ValueError):
            return None
        if stat.S_ISDIR(mode):
            return Folder(_Directory(self._disk, path), path)
        return File(path, mode=stat.S_IMODE(mode), special=not stat.S_ISREG(mode))


def _status(path: str) -> os.stat_result | None:
    try:
        return os.lstat(path)
    except OSError:
        return None

"""What may be at a path. None is nothing at all.

Nodes never change, but for a `Folder` in the hands of the overlay that owns it. So copying a tree costs nothing.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Protocol, TypeAlias

from commandmod.model import content, limits
from commandmod.model.content import Content
from commandmod.world.protocols import Kind


class File:
    """An inode: hard links and open descriptors share it. Once written, its bytes are in the overlay."""

    __slots__ = ("first", "linked", "mode", "origin", "special")

    def __init__(
        self, origin: str | None = None, first: Content | None = None, mode: int | None = None, *, special: bool = False
    ) -> None:
        self.origin = origin  # where it lay on disk; None if the line made it
        self.first, self.mode = first, mode  # for a file on disk, filled in when they are wanted
        self.special = special
        self.linked = False  # it has had a second name, on disk (known with its mode) or on some way of the line


class Link:
    __slots__ = ("origin", "target")

    def __init__(self, target: str, origin: str | None = None) -> None:
        self.target, self.origin = target, origin


class Entries(Protocol):
    """The entries that a folder starts with, found as they are asked for."""

    def get(self, name: str) -> Node | None: ...

    def entries(self) -> Mapping[str, Node]: ...

    def spelling(self, name: str) -> str:
        """The entry's own name, on a file system that ignores case."""


class Folder:
    __slots__ = ("base", "changes", "origin", "owner")

    def __init__(
        self,
        base: Entries | None = None,
        origin: str | None = None,
        changes: dict[str, Node | None] | None = None,
        owner: object = None,
    ) -> None:
        self.base, self.origin, self.owner = base, origin, owner
        self.changes = changes or {}

    def get(self, name: str) -> Node | None:
        if name in self.changes:
            return self.changes[name]
        return self.base.get(name) if self.base else None

    def entries(self) -> Mapping[str, Node]:
        found = self.base.entries() if self.base else {}
        if not self.changes:
            return found
        return {name: node for name, node in {**found, **self.changes}.items() if node is not None}


class Either:
    """The ways of the line disagree. At most one option is a folder."""

    __slots__ = ("options",)

    def __init__(self, options: tuple[Option, ...]) -> None:
        self.options = options


Present: TypeAlias = File | Link | Folder
Option: TypeAlias = Present | None
Node: TypeAlias = File | Link | Folder | Either


def options(node: Node | None) -> tuple[Option, ...]:
    return node.options if isinstance(node, Either) else (node,)


def folder_in(node: Node | None) -> Folder | None:
    if isinstance(node, Either):
        return next((option for option in node.options if isinstance(option, Folder)), None)
    return node if isinstance(node, Folder) else None


def kind_of(option: Option) -> Kind:
    if isinstance(option, File):
        return Kind.SPECIAL if option.special else Kind.FILE
    if option is None:
        return Kind.ABSENT
    return Kind.DIRECTORY if isinstance(option, Folder) else Kind.SYMLINK


def merge(nodes: Iterable[Node | None]) -> Node | None:
    """A node that may be any of these."""
    found = list(dict.fromkeys(option for node in nodes for option in options(node)))
    if len(found) == 1:
        return found[0]
    folders = [option for option in found if isinstance(option, Folder)]
    files = [option for option in found if isinstance(option, File)]
    if len(files) > limits.ALTERNATIVES:
        found = [*(option for option in found if option not in files[1:]), File(first=content.UNKNOWN_CONTENT)]
    if len(folders) > 1:
        merged = folders[0]
        for folder in folders[1:]:
            merged = merge_folders(merged, folder)
        found = [*(option for option in found if option not in folders), merged]
    return found[0] if len(found) == 1 else Either(tuple(found))


def merge_folders(first: Folder, second: Folder) -> Folder:
    if first is second:
        return first
    if first.base is not second.base:
        return Folder(_Both(first, second))
    changes = first.changes.copy()
    for name in differing(first, second):
        changes[name] = merge((first.get(name), second.get(name)))
    return Folder(first.base, first.origin, changes)


def differing(first: Folder, second: Folder) -> set[str]:
    return {name for name, _ in first.changes.items() ^ second.changes.items()}


class _Both:
    """Two folders that have nothing in common but their place."""

    def __init__(self, first: Folder, second: Folder) -> None:
        self._folders = first, second
        self._merged: dict[str, Node | None] = {}
        self._names: dict[str, None] | None = None
        self._spellings: dict[str, str] = {}

    def get(self, name: str) -> Node | None:
        if name not in self._merged:
            self._merged[name] = merge(folder.get(name) for folder in self._folders)
        return self._merged[name]

    def entries(self) -> Mapping[str, Node]:
        if self._names is None:  # both folders may rest on one earlier `_Both`, and so on down
            self._names = dict.fromkeys(name for folder in self._folders for name in folder.entries())
        return {name: node for name in self._names if (node := self.get(name))}

    def spelling(self, name: str) -> str:
        if name not in self._spellings:
            found = (folder.base.spelling(name) for folder in self._folders if folder.base)
            self._spellings[name] = next((each for each in found if each != name), name)
        return self._spellings[name]

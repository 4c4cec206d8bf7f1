"""Follows a path as the kernel does, along every way that the tree may be."""

from __future__ import annotations

import posixpath

from commandmod.model import values
from commandmod.model.tuples import NamedTuple
from filemod.tree.case import MadeNames
from filemod.tree.nodes import Either, Folder, Link, Node, merge, options

_MOST_LINKS = 40
_MOST_WAYS = 256
_LONGEST_NAME = 255
_LONGEST_PATH = 4095


class Place(NamedTuple):
    """An entry of a folder that exists."""

    location: str
    node: Node | None


class Found(NamedTuple):
    places: list[Place]
    may_fail: bool  # on some way, the path leads nowhere
    guess: str  # where it leads, or would lead if its folders existed

    @property
    def sure(self) -> bool:
        return len(self.places) == 1 and not self.may_fail


class _Way(NamedTuple):
    names: list[str]  # the physical path so far
    folders: list[Folder]  # the root, and the folder of each name
    pending: list[str]  # last first
    links: int


def find(root: Folder, path: str, made: MadeNames, *, follow: bool, hopeful: bool) -> Found:
    """`follow` concerns a link at the end; a trailing slash follows it too. If `hopeful`, missing folders may exist."""
    search = _Search(made, hopeful)
    if not path or len(path) > 2 * _LONGEST_PATH or "\0" in path:
        return Found([], True, path)
    search.ways.append(_Way([], [root], _components(path), 0))
    for _ in range(_MOST_WAYS):
        if not search.ways:
            break
        search.advance(search.ways.pop(), follow or path.endswith("/"))
    places = [Place(location, merge(nodes) if nodes[1:] else nodes[0]) for location, nodes in search.ends.items()]
    return Found(places, search.may_fail or bool(search.ways), places[0].location if places else search.guess or path)


def _components(path: str) -> list[str]:
    return [name for name in reversed(path.split("/")) if name]


class _Search:
    __slots__ = ("ends", "guess", "hopeful", "made", "may_fail", "ways")

    def __init__(self, made: MadeNames, hopeful: bool) -> None:
        self.made, self.hopeful = made, hopeful
        self.ways: list[_Way] = []
        self.ends: dict[str, list[Node | None]] = {}
        self.may_fail = False
        self.guess = ""

    def advance(self, way: _Way, follow: bool) -> None:
        names, folders, pending, _ = way
        while pending:
            name, folder = pending.pop(), folders[-1]
            if name in (".", ".."):
                if name == ".." and names:
                    del names[-1], folders[-1]
                continue
            if len(name) > _LONGEST_NAME // 4 and len(values.encode(name)) > _LONGEST_NAME:
                self._fail(way, name)
                return
            name = self.made.spelling(folder, name, names)
            node = folder.get(name)
            if not (pending and isinstance(node, Folder)):
                self._branch(way, name, node, follow)
                return
            names.append(name)
            folders.append(node)
        self._end(names, folders[-1])

    def _branch(self, way: _Way, name: str, node: Node | None, follow: bool) -> None:
        names, folders, pending, links = way
        for option in options(node):
            if isinstance(option, Link) and (pending or follow):
                if links == _MOST_LINKS or not option.target:
                    self._fail(way, name)
                    continue
                depth = 0 if option.target.startswith("/") else len(names)
                ahead = _components(option.target + "." * option.target.endswith("/"))  # that must be a directory
                self.ways.append(_Way(names[:depth], folders[: depth + 1], pending + ahead, links + 1))
            elif not pending:
                self._end([*names, name], option)
            elif isinstance(option, Folder):
                self.ways.append(_Way([*names, name], [*folders, option], pending[:], links))
            else:
                self._fail(way, name)
                if self.hopeful and not (
                    isinstance(node, Either) and any(type(each) is Folder for each in node.options)
                ):
                    self.ways.append(_Way([*names, name], [*folders, Folder()], pending[:], links))

    def _end(self, names: list[str], node: Node | None) -> None:
        self.ends.setdefault("/" + "/".join(names), []).append(node)

    def _fail(self, way: _Way, name: str) -> None:
        self.may_fail = True
        self.guess = self.guess or posixpath.normpath("/" + "/".join([*way.names, name, *reversed(way.pending)]))

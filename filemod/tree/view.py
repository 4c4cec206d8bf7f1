"""The tree on one way of the line. It answers the walker's questions about files."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from functools import reduce
from typing import TypeVar

from commandmod.model import content
from commandmod.model.content import Content
from commandmod.model.paths import within
from commandmod.world.protocols import Entry, FileInfo, Kind, Listing
from filemod.tree.ledger import Ledger, Way
from filemod.tree.lookup import Found
from filemod.tree.nodes import Either, File, Folder, Option, folder_in, kind_of, options
from filemod.tree.original import is_listable
from filemod.tree.overlay import Overlay

_FOLDER_MODE = 0o755
_T = TypeVar("_T")


def _only(found: set[_T]) -> _T | None:
    return found.pop() if len(found) == 1 else None


class TreeView:
    def __init__(self, overlay: Overlay, ledger: Ledger, start: str, *, strict: bool) -> None:
        self.overlay, self.ledger, self.start, self.strict = overlay, ledger, start, strict
        self.renames: tuple[tuple[str, str | None], ...] = ()
        self.way = Way()

    def current_way(self) -> Way:
        if not self.way.own:
            bit = 1 << self.ledger.stretches
            self.ledger.stretches += 1
            self.way = Way(bit, self.way.surely | bit, self.way.maybe | bit)
        return self.way

    def locations(self, file: File, opened_at: str) -> list[str]:
        """The names that the file has now."""
        names = [opened_at, *self.ledger.names.get(file, ())]
        for old, new in self.renames:
            names += [new + name[len(old) :] for name in names if new and within(name, old)]
        return [name for name in dict.fromkeys(names) if file in options(self.overlay.at(name))]

    def absolute(self, path: str, cwd: str | None = None) -> str:
        base = self.absolute(cwd) if cwd else self.start
        if cwd and path.startswith("../") and self.overlay.at(base) is None:  # a removed directory keeps its parent
            return self.absolute(path[3:] or ".", base.rpartition("/")[0] or "/")
        if path.startswith("/proc/self/cwd/"):  # the line's own directory, not ours
            return base + path.removeprefix("/proc/self/cwd")
        return path if not path or path.startswith("/") else f"{base}/{path}"

    def stat(self, path: str, follow: bool = True) -> FileInfo:
        found = self.overlay.find(self.absolute(path), follow=follow)
        if found.sure and not isinstance((place := found.places[0]).node, Either) and not path.endswith("/"):
            return self._info(place.location, place.node)
        ends = [(location, option) for location, node in found.places for option in options(node)]
        if path.endswith("/"):
            ends = [(location, option if isinstance(option, Folder) else None) for location, option in ends]
        return self._likeliest(found, ends)

    def _likeliest(self, found: Found, ends: list[tuple[str, Option]]) -> FileInfo:
        """What the ends that a path may have agree on."""
        present = [self._info(*end) for end in ends if end[1] is not None]
        first = present[0] if present else self._info(found.guess, None)
        kinds = {each.kind for each in present}
        may_be_absent = found.may_fail or len(present) < len(ends)
        sure = len(kinds) + may_be_absent == 1 and len(found.places) < 2 and first.sure
        files = [each for each in present if each.kind in (Kind.FILE, Kind.SPECIAL)]
        return FileInfo(
            first.kind if len(kinds) < 2 else Kind.UNKNOWN,
            sure,
            (first.physical or None) if len(found.places) < 2 else None,
            _only({each.mode for each in files or [first]}),
            _only({each.link for each in present} - {None}),
            any(each.edited for each in present),
            any(each.linked for each in files),
            not (sure or self.overlay.disturbed),
        )

    def _info(self, location: str, option: Option) -> FileInfo:
        """The usual case: the path leads to one place, and one thing is there."""
        overlay, edited = self.overlay, self._is_edited(location, option)
        if isinstance(option, File):
            return FileInfo(
                kind_of(option), not overlay.disturbed, location, overlay.mode(option), None, edited, option.linked
            )
        if isinstance(option, Folder):
            sure = not overlay.disturbed or location in overlay.settled
            return FileInfo(Kind.DIRECTORY, sure, location, _FOLDER_MODE, None, edited)
        link, mode = (option.target, _FOLDER_MODE) if option else (None, None)
        return FileInfo(kind_of(option), not overlay.disturbed, location, mode, link, edited)

    def listing(self, path: str) -> Listing | None:
        found = self.overlay.find(self.absolute(path), follow=True)
        folders = [(location, folder) for location, node in found.places if (folder := folder_in(node))]
        if not folders:
            return None
        present = found.sure and found.places[0].node is folders[0][1]
        entries: dict[str, Entry] = {}
        for location, folder in folders:
            self.ledger.listed.add(location)
            for name, node in folder.entries().items():
                if isinstance(node, Either):
                    kinds = {kind_of(option) for option in node.options if option}
                    kind = kinds.pop() if len(kinds) == 1 else Kind.UNKNOWN
                    entries[name] = Entry(name, kind, present and None not in node.options)
                else:
                    entries[name] = Entry(name, kind_of(node), present)
        self.overlay.original.budget.tick()
        complete = not self.overlay.disturbed and all(is_listable(folder) for _, folder in folders)
        return Listing([entries[name] for name in sorted(entries)], complete)

    def note_search(self, path: str) -> None:
        found = self.overlay.find(self.absolute(path), follow=True)
        self.ledger.listed.update(location for location, node in found.places if folder_in(node))

    def note_limit(self) -> None:
        self.ledger.cut_short = True

    def content(self, path: str) -> Content:
        found = self.overlay.find(self.absolute(path), follow=True)
        ends = [option for _, node in found.places for option in options(node)]
        files = [option for option in ends if isinstance(option, File)]
        if not files or path.endswith("/"):
            return content.UNKNOWN_CONTENT
        # Reading a file that is not there gives nothing.
        return self.content_of(files, or_nothing=len(files) < len(ends) or found.may_fail)

    def content_of(self, files: Iterable[File], *, or_nothing: bool = False) -> Content:
        if self.strict and self.overlay.disturbed:
            return content.UNKNOWN_CONTENT
        return reduce(content.either, [*map(self.overlay.content, files), *([content.EMPTY] if or_nothing else [])])

    def may_lead_to(self, path: str, files: Collection[File]) -> bool:
        found = self.overlay.find(self.absolute(path), follow=True)
        return any(option in files for _, node in found.places for option in options(node))

    def changed(self) -> Collection[str]:
        return self.ledger.last_step.keys()

    def snapshot(self) -> TreeView:
        return TreeView(self.overlay.fork(), self.ledger, self.start, strict=self.strict)

    def _is_edited(self, location: str, option: Option) -> bool:
        if option is None:
            return False
        return option.origin != location or (isinstance(option, File) and self.overlay.is_written(option))

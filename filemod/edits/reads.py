"""Records what a line reads."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import cast

from commandmod.model import content
from commandmod.model import operations as ops
from commandmod.model.content import Content
from commandmod.model.values import Outcome, agreed
from commandmod.world.protocols import View
from filemod.model import Read
from filemod.tree.lookup import Place
from filemod.tree.nodes import File, Folder, Link, folder_in, options
from filemod.tree.original import walk
from filemod.tree.view import TreeView


class Reader:
    """A file that is open for reading."""

    def __init__(self, files: list[File], *, may_be_missing: bool) -> None:
        self._files, self._may_be_missing = files, may_be_missing

    def write(self, view: View, data: Content, surely: bool, optional: bool) -> None:
        """Writing to it fails."""

    def is_at(self, view: View, path: str) -> bool:
        return cast(TreeView, view).may_lead_to(path, self._files)

    def reopen(self, view: View, append: bool) -> None:
        """Only what is open for writing is reopened."""

    def content(self, view: View) -> Content:
        if not self._files:
            return content.UNKNOWN_CONTENT
        return cast(TreeView, view).content_of(self._files, or_nothing=self._may_be_missing)


def read(view: TreeView, step: ops.Step, reading: ops.Read) -> tuple[Outcome, Reader]:
    overlay, ledger = view.overlay, view.ledger
    path = view.absolute(step.path, step.cwd)
    found = overlay.find(path, follow=True)
    files: list[File] = []
    outcomes = [False] if found.may_fail else []
    lister = _files_through_links if reading.follows else _files

    def add(location: str, folder: Folder | None, exists: bool) -> None:
        listing = partial(lister, folder, location, reading, view.snapshot()) if folder else None
        shown, search = ledger.shown(location), reading.search and bool(folder)
        entry = Read(
            shown, bool(folder), step.span, search, location, exists, path, listing, reading.follows, step.cause
        )
        cause = (step.cause.word.origin, step.cause.run.starter)
        ledger.reads.setdefault((location, bool(folder), step.span, reading.takes, exists, cause), entry)

    for location, node in found.places or ([Place(found.guess, None)] if path else []):
        add(location, folder_in(node) if reading.recursive else None, node is not None or overlay.disturbed)
        for option in options(node):
            outcomes.append(isinstance(option, Folder) if path.endswith("/") else option is not None)
            if isinstance(option, File) and not path.endswith("/"):
                files.append(option)
                if option.origin not in (None, location):  # moving or linking a file does not hide it
                    add(str(option.origin), None, True)
    for file in files:
        ledger.files_read.setdefault(file, []).append(ledger.read_count)
    ledger.read_count += 1
    unreadable = any(folder_in(node) for _, node in found.places)  # a directory opens, and then fails its reader
    outcome = None if overlay.disturbed or unreadable else agreed(outcomes)
    return outcome, Reader(files, may_be_missing=len(files) < len(outcomes))


def _files(
    folder: Folder, top: str, reading: ops.Read, view: TreeView, wanted: Callable[[str, bool], bool] | None
) -> Iterator[str]:
    """Each file that the read takes, by its place now and by the one it had on disk."""
    start = len(top.rstrip("/")) + 1
    moved = folder.origin != top or bool(folder.changes)

    def taken(location: str, is_directory: bool) -> bool:
        if not (moved or wanted is None or wanted(location, is_directory)):
            return False
        return reading.takes is None or reading.takes(location[start:], is_directory)

    for location, node in walk(folder, top, taken, view.overlay.original):
        names = [name for option in options(node) if isinstance(option, File) for name in (location, option.origin)]
        yield from (name for name in dict.fromkeys(names) if name and (not moved or not wanted or wanted(name, False)))


def _files_through_links(
    folder: Folder, top: str, reading: ops.Read, view: TreeView, wanted: Callable[[str, bool], bool] | None
) -> Iterator[str]:
    """Any directory may hold a link to what is wanted, so none is skipped."""
    pending, seen = [(folder, top, "")], {top}
    while pending:
        folder, top, prefix = pending.pop()
        taken = partial(_is_taken, reading, len(top.rstrip("/")) + 1, prefix)
        for location, node in walk(folder, top, partial(_may_be_taken, taken), view.overlay.original):
            linked = any(isinstance(option, Link) for option in options(node))
            for place, end in view.overlay.find(location, follow=True).places if linked else [(location, node)]:
                if linked and (inner := folder_in(end)) and place not in seen and taken(location, True):
                    seen.add(place)
                    pending.append((inner, place, prefix + location[len(top.rstrip("/")) + 1 :] + "/"))
                files = (each for each in options(end) if isinstance(each, File) and taken(location, False))
                names = (name for file in files for name in (place, file.origin))
                yield from (name for name in dict.fromkeys(names) if name and (not wanted or wanted(name, False)))


def _may_be_taken(taken: Callable[[str, bool], bool], location: str, is_directory: bool) -> bool:
    """What looks like a file may be a link to a directory."""
    return taken(location, True) or (not is_directory and taken(location, False))


def _is_taken(reading: ops.Read, start: int, prefix: str, location: str, is_directory: bool) -> bool:
    return reading.takes is None or reading.takes(prefix + location[start:], is_directory)

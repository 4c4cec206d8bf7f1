"""The changes that a directory stands for, listed only when they are asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from filemod.model import Change, ChangeKind, FileType
from filemod.tree.nodes import Either, File, Folder, Link, Option, folder_in, options
from filemod.tree.original import walk
from filemod.tree.view import TreeView


def file_type(option: Option) -> FileType:
    if isinstance(option, Folder):
        return FileType.DIRECTORY
    return FileType.SYMLINK if type(option) is Link else FileType.FILE


class Contents:
    """All that is in a folder, as `view` has it."""

    def __init__(self, folder: Folder, view: TreeView) -> None:
        self._folder, self._view = folder, view

    def changes(self, change: Change, wanted: Callable[[str, bool], bool] | None) -> Iterator[Change]:
        view, top = self._view, change.location
        original, shown = view.overlay.original, view.ledger.shown
        kind = ChangeKind.CREATE if change.kind is ChangeKind.MODIFY else change.kind
        unsure: tuple[str, ...] = ()  # folders that may not be there
        for location, node in walk(self._folder, top, wanted, original):
            certain = change.certain and not isinstance(node, Either) and not location.startswith(unsure)
            if isinstance(node, Either) and folder_in(node):
                unsure += (location + "/",)
            for option in options(node):
                if option is None or (kind is ChangeKind.METADATA and isinstance(option, Link)):
                    continue
                created = kind is ChangeKind.CREATE
                yield Change(
                    shown(location),
                    kind,
                    file_type(option),
                    option.origin == location or (change.existed and original.at(location) is not None),
                    certain,
                    change.span,
                    location=location,
                    data=view.content_of([option]) if created and isinstance(option, File) else None,
                    sweep=change.sweep,
                    moved_to=change.moved_to and change.moved_to + location[len(top) :],
                    link=option.target if created and isinstance(option, Link) else None,
                    cause=change.cause,
                )

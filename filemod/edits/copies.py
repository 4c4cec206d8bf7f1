"""A copy of a folder, made entry by entry as it is looked into."""

from __future__ import annotations

from collections.abc import Mapping

from commandmod.model import operations as ops
from commandmod.model.paths import child, within
from filemod.tree.nodes import File, Folder, Link, Node, Option, Present, merge, options
from filemod.tree.view import TreeView


def copy_of(option: Present, location: str, landing: str, view: TreeView, how: ops.Copy | ops.Link) -> Present:
    """`view` must be a snapshot, if the option is a folder."""
    if isinstance(option, Folder):
        return Folder(_Copy(option, location, landing, view, how))
    if isinstance(option, Link):
        return Link(option.target)
    if isinstance(how, ops.Link) and not how.symbolic:
        view.ledger.names.setdefault(option, []).extend((location, landing))
        return option
    return File(None, view.content_of([option]), view.overlay.mode(option))


def followed(option: Option, location: str, view: TreeView, how: ops.Copy | ops.Link) -> list[tuple[str, Option]]:
    """What is copied for an entry inside a folder."""
    if not isinstance(option, Link) or how.dereference != "always":
        return [(location, option)]
    found = view.overlay.find(location, follow=True)
    ends = [(end, each) for end, node in found.places for each in options(node)]
    return [(end, None if within(location, end) else each) for end, each in ends] or [(location, None)]


class _Copy:
    def __init__(self, folder: Folder, location: str, landing: str, view: TreeView, how: ops.Copy | ops.Link) -> None:
        self._folder, self._location, self._landing, self._view, self._how = folder, location, landing, view, how
        self._made: dict[str, Node | None] = {}

    def get(self, name: str) -> Node | None:
        if name not in self._made:
            view, how, landing = self._view, self._how, child(self._landing, name)
            view.overlay.original.budget.visit(1)
            self._made[name] = merge(
                source and copy_of(source, location, landing, view, how)
                for option in options(self._folder.get(name))
                for location, source in followed(option, child(self._location, name), view, how)
            )
        return self._made[name]

    def entries(self) -> Mapping[str, Node]:
        return {name: node for name in self._folder.entries() if (node := self.get(name))}

    def spelling(self, name: str) -> str:
        return self._folder.base.spelling(name) if self._folder.base else name

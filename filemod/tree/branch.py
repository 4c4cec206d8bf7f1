"""The tree on one way of the line, with what that way has done to it."""

from __future__ import annotations

from commandmod.model.paths import within
from filemod.tree.ledger import Ledger, Way
from filemod.tree.nodes import File, options
from filemod.tree.overlay import Overlay
from filemod.tree.view import TreeView


class Branch(TreeView):
    def __init__(self, overlay: Overlay, ledger: Ledger, start: str, *, strict: bool) -> None:
        super().__init__(overlay, ledger, start, strict=strict)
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

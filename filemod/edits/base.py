"""What every kind of edit needs: to decide whether it may take a place, and to record what it did."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable

from commandmod.model import operations as ops
from commandmod.model import values
from commandmod.model.causes import VARIABLE, Cause, Origin
from commandmod.model.content import Content
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Outcome
from filemod.model import Change, ChangeKind
from filemod.tree.ledger import Provenance
from filemod.tree.lookup import Found, Place
from filemod.tree.nodes import File, Folder, Link, Node, Option, Present, merge, options
from filemod.tree.subtrees import Contents, file_type
from filemod.tree.view import TreeView

Placing = ops.Write | ops.Transfer  # what puts a new file, link or folder in a place


class Admission(NamedTuple):
    """What becomes of each thing that may be in a place."""

    outcome: Outcome
    going: list[Option]  # replaced or written
    staying: list[Option]


class Edit:
    def __init__(self, tree: TreeView, step: ops.Step) -> None:
        self.tree, self.step = tree, step
        self.overlay, self.ledger = tree.overlay, tree.ledger
        self.path = tree.absolute(step.path, step.cwd)

    def cause(self, location: str) -> Cause:
        """A program's output, such as that of `mktemp`, is a listing only if the line has listed that folder."""
        cause = self.step.cause
        listed = cause.word.origin is not Origin.LISTING or posixpath.dirname(location) in self.ledger.listed
        return cause if listed else Cause(cause.run, VARIABLE)

    def outcome(self, found: Found, outcomes: Iterable[Outcome]) -> Outcome:
        result = values.agreed([*outcomes, *([False] if found.may_fail else [])])
        return None if self.overlay.disturbed or (self.step.optional and result is False) else result

    def admit(self, how: Placing, place: Place, *, optional: bool, folder: bool = False) -> Admission:
        """For a new file, link or `folder`. If the step is `optional`, it may not be taken at all."""
        outcomes: list[Outcome] = []
        going, staying = [], []
        for option in options(place.node):
            taken, outcome = self._takes(how, option, folder)
            outcomes.append(outcome)
            if taken is not False:
                going.append(option)
            if optional or not taken:
                staying.append(option)
        return Admission(values.agreed(outcomes), going, staying)

    def _takes(self, how: Placing, option: Option, folder: bool) -> tuple[Outcome, Outcome]:
        """Whether the step replaces what is there, and whether it succeeds."""
        existing = how.existing
        if option is None:
            return _creates(how) or (None if self.overlay.disturbed else False), True
        if existing == "skip":
            return False, True
        if how.backup and isinstance(how, ops.Move) and existing == "overwrite":
            return True, True  # whatever is there is moved aside
        if isinstance(option, Folder) != folder or existing == "fail":
            return False, None if existing == "maybe" else False  # declining is no error
        if isinstance(option, Folder):
            empty = is_empty(option)
            return empty, empty
        if existing == "noclobber" and not (isinstance(option, File) and option.special):
            return False, False
        return (None, None) if existing == "maybe" else (True, True)

    def place(
        self, how: Placing, place: Place, admission: Admission, new: Present, *, sure: bool, source: str | None = None
    ) -> int:
        """Put a new node where `admit` has let it in."""
        if how.backup:
            self._back_up(how.backup, place.location, admission, sure=sure)
        kind = ChangeKind.MODIFY
        if None in admission.going and _creates(how):
            present = any(admission.going) and self.overlay.original.at(place.location) is not None
            kind = ChangeKind.MODIFY if present else ChangeKind.CREATE
        for old in filter(None, admission.going) if how.backup else ():
            if isinstance(old, Folder) or isinstance(new, Folder):  # it is not written over, but goes as a whole
                kind, backup = ChangeKind.CREATE, self.ledger.steps[-1].location
                self.record(
                    place.location, ChangeKind.DELETE, old, sure=self.ledger.provenance[-1].sure, moved_to=backup
                )
        # Where a link may have the name instead, the lookup has followed it to another place.
        there = options(self.overlay.at(place.location))
        links = [each for each in there if isinstance(each, Link) and each not in options(place.node)]
        self.overlay.put(place.location, merge([new, *admission.staying, *links]))
        return self.record(place.location, kind, new, sure=sure and not admission.staying, source=source)

    def displace(self, backup: ops.Backup, place: Place, *, sure: bool) -> None:
        """Make the backup, and put nothing in its place."""
        present = [*options(place.node)]
        self._back_up(backup, place.location, Admission(True, present, [] if sure else present), sure=sure)
        moved_to = self.ledger.steps[-1].location
        for old in filter(None, present):
            self.record(place.location, ChangeKind.DELETE, old, sure=sure and len(present) == 1, moved_to=moved_to)
        self.overlay.put(place.location, None if sure else merge([None, *present]))

    def _back_up(self, backup: ops.Backup, location: str, admission: Admission, *, sure: bool) -> None:
        suffix = backup.suffix
        if backup.control == "numbered" or (backup.control == "existing" and self.overlay.at(f"{location}.~1~")):
            suffix = next(f".~{n}~" for n in range(1, 1 << 30) if self.overlay.at(f"{location}.~{n}~") is None)
        for old in filter(None, admission.going):
            there = self.overlay.at(location + suffix)
            alone = len(admission.going) == 1 and not admission.staying
            self.overlay.put(location + suffix, old if alone else merge([old, there]))
            if isinstance(old, File):  # it may be open
                self.ledger.names.setdefault(old, []).append(location + suffix)
            kind = ChangeKind.MODIFY if there else ChangeKind.CREATE
            self.record(location + suffix, kind, old, sure=sure and alone)

    def record(
        self,
        location: str,
        kind: ChangeKind,
        node: Option,
        *,
        sure: bool,
        data: Content | None = None,
        source: str | None = None,
        moved_to: str | None = None,
        sweep: bool = False,
        deep: bool = True,
        tree: TreeView | None = None,
    ) -> int:
        """`node` is what the step leaves, or what it removes. `sure` is whether the tree lets it happen for certain."""
        tree = tree or self.tree
        written = kind in (ChangeKind.CREATE, ChangeKind.MODIFY)
        if data is None and written and isinstance(node, File):
            data = tree.content_of([node])
        subtree = None
        if deep and isinstance(node, Folder) and (node.base or node.changes):
            # A folder that is gone for good needs no snapshot to stay as it is.
            gone = kind is ChangeKind.DELETE and sure and moved_to is None
            subtree = Contents(node, tree if gone else tree.snapshot())
        change = Change(
            self.ledger.shown(location),
            kind,
            file_type(node),
            self.overlay.original.at(location) is not None,
            sure and self.step.certain and not tree.overlay.disturbed,
            self.step.span,
            self.step.grounded,
            location,
            data,
            subtree,
            sweep or self.step.discard,
            moved_to,
            node.target if written and isinstance(node, Link) else None,
            self.cause(location),
        )
        return self.ledger.add(change, Provenance(tree.current_way(), sure, source))


def _creates(how: Placing) -> bool:
    return not isinstance(how, ops.Write) or how.create


def is_empty(folder: Folder) -> Outcome:
    entries: Iterable[Node] = folder.entries().values()
    return values.all_succeed(None if None in options(node) else False for node in entries)

"""What every kind of edit needs: to decide whether it may take a place, and to record what it did."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable

from commandmod.model import values
from commandmod.model.causes import VARIABLE, Cause, Origin
from commandmod.model.content import Content
from commandmod.model.event import FileTarget
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Outcome
from filemod.model import Change, ChangeKind
from filemod.tree.branch import Branch
from filemod.tree.ledger import Provenance
from filemod.tree.lookup import Found, Place
from filemod.tree.nodes import File, Folder, Link, Node, Option, merge, options
from filemod.tree.subtrees import Contents, file_type


class Admission(NamedTuple):
    """What becomes of each thing that may be in a place."""

    outcome: Outcome
    going: list[Option]  # replaced or written
    staying: list[Option]


class Edit:
    def __init__(self, branch: Branch, target: FileTarget) -> None:
        self.branch, self.target, self.manner = branch, target, target.manner
        self.overlay, self.ledger = branch.overlay, branch.ledger
        self.path = branch.absolute(target.path, target.cwd)

    def cause(self, location: str) -> Cause:
        """A program's output, such as that of `mktemp`, is a listing only if the line has listed that folder."""
        cause = self.target.cause
        listed = cause.word.origin is not Origin.LISTING or posixpath.dirname(location) in self.ledger.listed
        return cause if listed else Cause(cause.run, VARIABLE)

    def outcome(self, found: Found, outcomes: Iterable[Outcome]) -> Outcome:
        result = values.agreed([*outcomes, *([False] if found.may_fail else [])])
        return None if self.overlay.disturbed or (self.manner.optional and result is False) else result

    def admit(self, place: Place, *, weak: bool, folder: bool = False) -> Admission:
        """For a new file, link or `folder`. If the step is `weak`, it may not be taken at all."""
        outcomes: list[Outcome] = []
        going, staying = [], []
        for option in options(place.node):
            taken, outcome = self._takes(option, folder)
            outcomes.append(outcome)
            if taken is not False:
                going.append(option)
            if weak or not taken:
                staying.append(option)
        return Admission(values.agreed(outcomes), going, staying)

    def _takes(self, option: Option, folder: bool) -> tuple[Outcome, Outcome]:
        """Whether the step replaces what is there, and whether it succeeds."""
        existing = self.manner.existing
        if option is None:
            return self.manner.missing != "skip" or (None if self.overlay.disturbed else False), True
        if existing == "skip":
            return False, True
        if self.manner.backup and self.manner.transfer == "move" and existing == "overwrite":
            return True, True  # whatever is there is moved aside
        if isinstance(option, Folder) != folder or existing == "fail":
            return False, None if existing == "maybe" else False  # declining is no error
        if isinstance(option, Folder):
            empty = is_empty(option)
            return empty, empty
        if existing == "clobber-guard" and not (isinstance(option, File) and option.special):
            return False, False
        return (None, None) if existing == "maybe" else (True, True)

    def place(
        self, place: Place, admission: Admission, new: File | Link | Folder, *, sure: bool, source: str | None = None
    ) -> int:
        """Put a new node where `admit` has let it in."""
        if self.manner.backup:
            self._back_up(place.location, admission, sure=sure)
        kind = self.kind(place.location, admission.going)
        for old in filter(None, admission.going) if self.manner.backup else ():
            if isinstance(old, Folder) or isinstance(new, Folder):  # it is not written over, but goes as a whole
                kind, backup = ChangeKind.CREATE, self.ledger.steps[-1].location
                self.record(
                    place.location, ChangeKind.DELETE, old, sure=self.ledger.provenance[-1].firm, moved_to=backup
                )
        # Where a link may have the name instead, the lookup has followed it to another place.
        there = options(self.overlay.at(place.location))
        links = [each for each in there if isinstance(each, Link) and each not in options(place.node)]
        self.overlay.put(place.location, merge([new, *admission.staying, *links]))
        return self.record(place.location, kind, new, sure=sure and not admission.staying, source=source)

    def displace(self, place: Place, *, sure: bool) -> None:
        """Make the backup, and put nothing in its place."""
        present = [*options(place.node)]
        self._back_up(place.location, Admission(True, present, [] if sure else present), sure=sure)
        backup = self.ledger.steps[-1].location
        for old in filter(None, present):
            self.record(place.location, ChangeKind.DELETE, old, sure=sure and len(present) == 1, moved_to=backup)
        self.overlay.put(place.location, None if sure else merge([None, *present]))

    def kind(self, location: str, replaced: list[Option]) -> ChangeKind:
        if None in replaced and self.manner.missing != "skip":
            present = any(replaced) and self.overlay.disk.at(location) is not None
            return ChangeKind.MODIFY if present else ChangeKind.CREATE
        return ChangeKind.MODIFY

    def _back_up(self, location: str, admission: Admission, *, sure: bool) -> None:
        suffix = self.manner.backup or ""
        if suffix == "#" or (self.manner.keeps_numbering and self.overlay.at(f"{location}.~1~")):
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
        branch: Branch | None = None,
    ) -> int:
        """`node` is what the step leaves, or what it removes. `sure` is whether the tree lets it happen for certain."""
        branch = branch or self.branch
        written = kind in (ChangeKind.CREATE, ChangeKind.MODIFY)
        if data is None and written and isinstance(node, File):
            data = branch.content_of([node])
        subtree = None
        if deep and isinstance(node, Folder) and (node.base or node.changes):
            # A folder that is gone for good needs no snapshot to stay as it is.
            gone = kind is ChangeKind.DELETE and sure and moved_to is None
            subtree = Contents(node, branch if gone else branch.snapshot())
        target = self.target
        change = Change(
            self.ledger.shown(location),
            kind,
            file_type(node),
            self.overlay.disk.at(location) is not None,
            sure and target.certain and not branch.overlay.disturbed,
            target.span,
            target.grounded,
            location,
            data,
            subtree,
            sweep or self.manner.discard,
            moved_to,
            node.target if written and isinstance(node, Link) else None,
            self.cause(location),
        )
        return self.ledger.add(change, Provenance(branch.current_way(), sure, source))


def is_empty(folder: Folder) -> Outcome:
    entries: Iterable[Node] = folder.entries().values()
    return values.all_succeed(None if None in options(node) else False for node in entries)

"""Writing files: opening one, and what is then written to it."""

from __future__ import annotations

from typing import cast

from attrs import evolve

from commandmod.model import content
from commandmod.model import operations as ops
from commandmod.model.content import EMPTY, UNKNOWN_CONTENT, Content
from commandmod.model.values import Outcome
from commandmod.world.protocols import Kind, View
from filemod.edits.base import Admission, Edit
from filemod.edits.folders import change_metadata, make_with_parents
from filemod.model import ChangeKind
from filemod.tree.ledger import Write
from filemod.tree.lookup import Place
from filemod.tree.nodes import File, options
from filemod.tree.view import TreeView

_NEW_MODE = 0o644


class OpenFile:
    """A file that is open for writing. All that is written through it is one step on each of its names."""

    def __init__(self, edit: Edit, how: ops.Write, location: str, file: File, *, optional: bool, sure: bool) -> None:
        self._edit, self._location, self.file = edit, location, file
        self._append, self._optional, self._sure = how.append and not how.from_start, optional, sure
        self.written: Content = EMPTY  # its length is the position in the file
        self._inside = how.from_start  # that position may not be the end
        self._certain = edit.step.certain and not edit.overlay.disturbed
        self._opened, self._reads_before = len(edit.ledger.writes), edit.ledger.read_count
        edit.ledger.writes.append(Write(None, file, self._opened))
        self._twins = edit.overlay.original.hard_links(file, edit.ledger.root)
        self.steps: dict[str, int] = {}

    def write(self, tree: TreeView, data: Content, surely: bool, optional: bool) -> None:
        if data is EMPTY or (not self.steps and data.size() == 0):
            return
        last_step = tree.ledger.last_step
        old = tree.overlay.content(self.file)
        names = tree.locations(self.file, self._location)
        self._inside |= not self._append and any(self.steps.get(name) != last_step.get(name) for name in names)
        data = self._unless_raced(tree, data)
        new = content.overwritten(old, data, self.written.size) if self._inside else content.concatenate(old, data)
        self.written = content.concatenate(self.written, data) if surely and not optional else UNKNOWN_CONTENT
        self.replace(tree, new, surely=surely and not optional, optional=optional and data is not UNKNOWN_CONTENT)

    def replace(self, tree: TreeView, new: Content, *, surely: bool = True, optional: bool = False) -> None:
        overlay, ledger = tree.overlay, tree.ledger
        names = [(name, self.file) for name in tree.locations(self.file, self._location)]
        names += [(name, twin) for name, twin in self._twins if twin in options(overlay.at(name))]
        stored = content.either(overlay.content(self.file), new) if optional or self._optional else new
        for file in {self.file, *(twin for _, twin in self._twins)}:
            overlay.store(file, stored, overlay.mode(file))
        for name, file in names:
            index = self.steps.get(name)
            sure = self._sure and surely and (name == self._location or overlay.at(name) is file)
            if index is None or index != ledger.last_step[name]:
                index = self._edit.record(name, ChangeKind.MODIFY, file, sure=sure, data=new, tree=tree)
                ledger.steps[index] = evolve(ledger.steps[index], certain=sure and self._certain)
                self.steps[name] = index
            else:
                step = ledger.steps[index]
                data = new if surely or step.data is None else content.either(step.data, new)
                ledger.steps[index] = evolve(step, data=data, certain=step.certain or (sure and self._certain))
            ledger.writes.append(Write(index, file, self._opened))

    def reopen(self, tree: TreeView, *, append: bool) -> None:
        if not (append and self._append):
            self.written = UNKNOWN_CONTENT
            self.replace(tree, UNKNOWN_CONTENT, surely=False)

    def _unless_raced(self, tree: TreeView, data: Content) -> Content:
        """If an earlier stage of the pipeline reads this very file, the bytes depend on who came first."""
        if tree.strict and tree.overlay.disturbed:
            return UNKNOWN_CONTENT
        racing, reads = self._edit.step.racing, tree.ledger.files_read.get(self.file, ())
        raced = racing and any(number in racing for number in reads)
        if (raced or (reads and reads[-1] >= self._reads_before)) and not (self._append or self._inside):
            tree.ledger.clobbered.add(self._location)
        return UNKNOWN_CONTENT if raced else data

    def start(self, tree: TreeView, data: Content) -> None:
        """Truncate it, and write `data`."""
        self.written = data if data is EMPTY else self._unless_raced(tree, data)
        self.replace(tree, self.written)


class Writer:
    """The handle on a path, which may have led to several files."""

    def __init__(self, files: list[OpenFile]) -> None:
        self._files = files

    def write(self, view: View, data: Content, surely: bool, optional: bool) -> None:
        for file in self._files:
            file.write(cast(TreeView, view), data, surely, optional)

    def is_at(self, view: View, path: str) -> bool:
        return cast(TreeView, view).may_lead_to(path, [each.file for each in self._files])

    def reopen(self, view: View, append: bool) -> None:
        for file in self._files:
            file.reopen(cast(TreeView, view), append=append)

    def content(self, view: View) -> Content:
        return cast(TreeView, view).content_of(each.file for each in self._files) if self._files else UNKNOWN_CONTENT


def touch(edit: Edit, how: ops.Touch) -> Outcome:
    info = edit.tree.stat(edit.path, how.follow)
    if info.kind is not Kind.ABSENT:
        outcome = change_metadata(edit, ops.SetMetadata(follow=how.follow))
        if info.sure:
            return outcome
    if not how.create:
        # It passes over a missing file, but fails on a path through a file, or a link that loops.
        in_folder = edit.tree.stat(edit.path.rpartition("/")[0] or "/").kind is Kind.DIRECTORY
        is_missing = in_folder and edit.tree.stat(edit.path, False).kind is Kind.ABSENT
        return True if is_missing and not info.disputed else None
    data = UNKNOWN_CONTENT if edit.overlay.disturbed else EMPTY
    return open_file(edit, ops.Write(data, existing="skip", parents=how.parents), edit.path)[0]


def open_file(
    edit: Edit, how: ops.Write, path: str, *, optional: bool = False, mode: int | None = _NEW_MODE
) -> tuple[Outcome, Writer]:
    """Open the path and write the data. `mode` is that of a new file."""
    if how.parents:
        make_with_parents(edit, path.rpartition("/")[0] or "/")
    if path.endswith("/"):
        return False if how.create else None, Writer([])
    exclusive = how.existing == "fail" or (how.existing == "noclobber" and edit.tree.stat(path).kind is Kind.ABSENT)
    in_place = not (how.replace or how.backup)
    found = edit.overlay.find(path, follow=in_place and not exclusive)
    optional = optional or edit.step.optional or len(found.places) > 1
    outcomes, files = [], []
    for place in found.places:
        admission = edit.admit(how, place, optional=optional)
        outcomes.append(admission.outcome)
        if not admission.going:
            continue
        if isinstance(place.node, File) and in_place:
            sure = found.sure and not admission.staying
            file = OpenFile(edit, how, place.location, place.node, optional=bool(admission.staying), sure=sure)
            if how.append:
                file.write(edit.tree, how.data, True, False)
            else:
                file.start(edit.tree, how.data)
            _apply_mode(edit, how.mode, place.node)
        else:
            file = _create(edit, how, place, admission, sure=found.sure, mode=mode)
        files.append(file)
    if found.may_fail and not how.create:  # some programs pass over a missing directory too
        return None, Writer(files)
    return edit.outcome(found, outcomes), Writer(files)


def _create(
    edit: Edit, how: ops.Write, place: Place, admission: Admission, *, sure: bool, mode: int | None
) -> OpenFile:
    """A new file takes the name. Where several things may be there, that stands in for writing to each."""
    overlay, tree = edit.overlay, edit.tree
    olds = [option for option in admission.going if isinstance(option, File)]
    data = UNKNOWN_CONTENT if tree.strict and overlay.disturbed else how.data
    if how.append and olds:
        data = content.concatenate(tree.content_of(olds, or_nothing=len(olds) < len(admission.going)), data)
    elif how.append:
        data = content.concatenate(UNKNOWN_CONTENT if overlay.disturbed else EMPTY, data)
    for old in () if how.replace or how.backup else olds:  # it may have other names
        if len(tree.locations(old, place.location)) > 1:
            OpenFile(edit, how, place.location, old, optional=True, sure=False).replace(tree, UNKNOWN_CONTENT)
    file = File()
    modes = {overlay.mode(old) for old in olds if how.mode or not how.replace} or {mode}
    overlay.store(file, data, modes.pop() if len(modes) == 1 else None)
    _apply_mode(edit, how.mode, file)
    step = edit.place(how, place, admission, file, sure=sure)
    opened = OpenFile(edit, how, place.location, file, optional=False, sure=sure and not admission.staying)
    opened.steps[place.location], opened.written = step, EMPTY if how.from_start else data
    edit.ledger.writes.append(Write(step, file, len(edit.ledger.writes)))
    return opened


def _apply_mode(edit: Edit, change: ops.Mode | None, file: File) -> None:
    if change:
        old = edit.overlay.mode(file)
        edit.overlay.store(file, edit.overlay.content(file), None if old is None else change(old, False))

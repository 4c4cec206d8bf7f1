"""Writing files: opening one, and what is then written to it."""

from __future__ import annotations

from typing import cast

from attrs import evolve

from commandmod.model import content, limits
from commandmod.model.content import EMPTY, UNKNOWN_CONTENT, Content
from commandmod.model.values import Outcome
from commandmod.world.protocols import Kind, World
from filemod.edits.base import Admission, Edit
from filemod.edits.folders import change_metadata, make_with_parents
from filemod.model import ChangeKind
from filemod.tree.branch import Branch
from filemod.tree.ledger import Write
from filemod.tree.lookup import Place
from filemod.tree.nodes import File, options

_NEW_MODE = 0o644


class OpenFile:
    """A file that is open for writing. All that is written through it is one step on each of its names."""

    def __init__(self, edit: Edit, location: str, file: File, *, append: bool, weak: bool, sure: bool) -> None:
        self._edit, self._location, self.file = edit, location, file
        self._append, self._weak, self._sure = append and not edit.manner.from_start, weak, sure
        self.written: Content = EMPTY  # its length is the position in the file
        self._inside = edit.manner.from_start  # that position may not be the end
        self._certain = edit.target.certain and not edit.overlay.disturbed
        self._opened = len(edit.ledger.writes)
        edit.ledger.writes.append(Write(None, file, self._opened))
        self._twins = edit.overlay.disk.hard_links(file, edit.ledger.root)
        self.steps: dict[str, int] = {}

    def write(self, branch: Branch, data: Content, surely: bool, optional: bool) -> None:
        if data is EMPTY or (not self.steps and data.size() == 0):
            return
        last_step = branch.ledger.last_step
        old = branch.overlay.content(self.file)
        names = branch.locations(self.file, self._location)
        self._inside |= not self._append and any(self.steps.get(name) != last_step.get(name) for name in names)
        data = self._unless_raced(branch, data)
        new = _overwritten(old, self.written, data) if self._inside else content.concatenate(old, data)
        self.written = content.concatenate(self.written, data) if surely and not optional else UNKNOWN_CONTENT
        self.replace(branch, new, surely=surely and not optional, weak=optional and data is not UNKNOWN_CONTENT)

    def replace(self, branch: Branch, new: Content, *, surely: bool = True, weak: bool = False) -> None:
        overlay, ledger = branch.overlay, branch.ledger
        names = [(name, self.file) for name in branch.locations(self.file, self._location)]
        names += [(name, twin) for name, twin in self._twins if twin in options(overlay.at(name))]
        stored = content.either(overlay.content(self.file), new) if weak or self._weak else new
        for file in {self.file, *(twin for _, twin in self._twins)}:
            overlay.store(file, stored, overlay.mode(file))
        for name, file in names:
            index = self.steps.get(name)
            sure = self._sure and surely and (name == self._location or overlay.at(name) is file)
            if index is None or index != ledger.last_step[name]:
                index = self._edit.record(name, ChangeKind.MODIFY, file, sure=sure, data=new, branch=branch)
                ledger.steps[index] = evolve(ledger.steps[index], certain=sure and self._certain)
                self.steps[name] = index
            else:
                step = ledger.steps[index]
                data = new if surely or step.data is None else content.either(step.data, new)
                ledger.steps[index] = evolve(step, data=data, certain=step.certain or (sure and self._certain))
            ledger.writes.append(Write(index, file, self._opened))

    def reopen(self, branch: Branch, *, append: bool) -> None:
        if not (append and self._append):
            self.written = UNKNOWN_CONTENT
            self.replace(branch, UNKNOWN_CONTENT, surely=False)

    def _unless_raced(self, branch: Branch, data: Content) -> Content:
        """If an earlier stage of the pipeline reads this very file, the bytes depend on who came first."""
        if branch.strict and branch.overlay.disturbed:
            return UNKNOWN_CONTENT
        racing = self._edit.manner.racing
        raced = racing and any(number in racing for number in branch.ledger.files_read.get(self.file, ()))
        return UNKNOWN_CONTENT if raced else data

    def start(self, branch: Branch, data: Content) -> None:
        """Truncate it, and write `data`."""
        self.written = data if data is EMPTY else self._unless_raced(branch, data)
        self.replace(branch, self.written)


def _overwritten(old: Content, before: Content, new: Content) -> Content:
    """`old`, with `new` put over it at the length of `before`."""

    def compute() -> bytes | None:
        bytes_, offset, data = old.read(), before.size(), new.read()
        if bytes_ is None or offset is None or data is None or offset > limits.CONTENT_BYTES:
            return None
        return bytes_[:offset].ljust(offset, b"\0") + data + bytes_[offset + len(data) :] if data else bytes_

    return content.Lazy(compute, old, before, new)


class Writer:
    """The handle on a path, which may have led to several files."""

    def __init__(self, files: list[OpenFile]) -> None:
        self._files = files

    def write(self, world: World, data: Content, surely: bool, optional: bool) -> None:
        for file in self._files:
            file.write(cast(Branch, world), data, surely, optional)

    def is_at(self, world: World, path: str) -> bool:
        return cast(Branch, world).may_lead_to(path, [each.file for each in self._files])

    def reopen(self, world: World, append: bool) -> None:
        for file in self._files:
            file.reopen(cast(Branch, world), append=append)

    def content(self, world: World) -> Content:
        return cast(Branch, world).content_of(each.file for each in self._files) if self._files else UNKNOWN_CONTENT


def touch(edit: Edit) -> Outcome:
    info = edit.branch.stat(edit.path, edit.manner.follow)
    if info.kind is not Kind.ABSENT:
        outcome = change_metadata(edit)
        if info.sure:
            return outcome
    edit.manner = edit.manner._replace(existing="skip")
    if edit.manner.missing == "skip":
        return None if info.disputed else True
    return open_file(edit, edit.path, UNKNOWN_CONTENT if edit.overlay.disturbed else EMPTY, append=False)[0]


def open_file(
    edit: Edit, path: str, data: Content, *, append: bool, weak: bool = False, mode: int | None = _NEW_MODE
) -> tuple[Outcome, Writer]:
    """Open the path and write `data`. `mode` is that of a new file."""
    manner, branch = edit.manner, edit.branch
    if manner.parents:
        make_with_parents(edit, path.rpartition("/")[0] or "/")
    if path.endswith("/"):
        return None if manner.missing == "skip" else False, Writer([])
    exclusive = manner.existing == "fail" or (
        manner.existing == "clobber-guard" and branch.stat(path).kind is Kind.ABSENT
    )
    found = edit.overlay.find(path, follow=not (manner.replace or manner.backup or exclusive))
    weak = weak or manner.optional or len(found.places) > 1
    outcomes, files = [], []
    for place in found.places:
        admission = edit.admit(place, weak=weak)
        outcomes.append(admission.outcome)
        if not admission.going:
            continue
        if isinstance(place.node, File) and not (manner.replace or manner.backup):
            sure = found.sure and not admission.staying
            file = OpenFile(edit, place.location, place.node, append=append, weak=bool(admission.staying), sure=sure)
            if append:
                file.write(branch, data, True, False)
            else:
                file.start(branch, data)
            _apply_mode(edit, place.node)
        else:
            file = _create(edit, place, admission, data, append=append, sure=found.sure, mode=mode)
        files.append(file)
    if found.may_fail and manner.missing == "skip":  # some programs pass over a missing directory too
        return None, Writer(files)
    return edit.outcome(found, outcomes), Writer(files)


def _create(
    edit: Edit, place: Place, admission: Admission, data: Content, *, append: bool, sure: bool, mode: int | None
) -> OpenFile:
    """A new file takes the name. Where several things may be there, that stands in for writing to each."""
    overlay, branch = edit.overlay, edit.branch
    olds = [option for option in admission.going if isinstance(option, File)]
    if branch.strict and overlay.disturbed:
        data = UNKNOWN_CONTENT
    if append:
        start = branch.content_of(olds, or_nothing=len(olds) < len(admission.going)) if olds else EMPTY
        data = content.concatenate(UNKNOWN_CONTENT if overlay.disturbed and not olds else start, data)
    for old in () if edit.manner.replace or edit.manner.backup else olds:  # it may have other names
        if len(branch.locations(old, place.location)) > 1:
            OpenFile(edit, place.location, old, append=append, weak=True, sure=False).replace(branch, UNKNOWN_CONTENT)
    file = File()
    modes = {overlay.mode(old) for old in olds if edit.manner.mode or not edit.manner.replace} or {mode}
    overlay.store(file, data, modes.pop() if len(modes) == 1 else None)
    _apply_mode(edit, file)
    step = edit.place(place, admission, file, sure=sure)
    opened = OpenFile(edit, place.location, file, append=append, weak=False, sure=sure and not admission.staying)
    opened.steps[place.location], opened.written = step, EMPTY if edit.manner.from_start else data
    edit.ledger.writes.append(Write(step, file, len(edit.ledger.writes)))
    return opened


def _apply_mode(edit: Edit, file: File) -> None:
    if change := edit.manner.mode:
        old = edit.overlay.mode(file)
        edit.overlay.store(file, edit.overlay.content(file), None if old is None else change(old, False))

"""Copies, moves and links."""

from __future__ import annotations

import posixpath
from collections import Counter

from attrs import evolve

from commandmod.model import content, values
from commandmod.model.event import Unknown, UnknownKind, UnknownTarget
from commandmod.model.paths import child, within
from commandmod.model.values import Outcome
from commandmod.shell.access import WRITE
from commandmod.world.protocols import Kind
from filemod.edits.base import Edit
from filemod.edits.copies import copy_of, followed
from filemod.edits.folders import make_with_parents
from filemod.edits.removal import remove
from filemod.edits.writing import open_file
from filemod.model import ChangeKind
from filemod.tree.ledger import Write
from filemod.tree.lookup import Place
from filemod.tree.nodes import File, Folder, Link, folder_in, merge, options


def transfer(edit: Edit) -> Outcome:
    into = _is_directory(edit)
    if into is False and (edit.manner.destination == "directory" or edit.manner.full_path):
        return False
    outcomes: list[Outcome] = []
    taken: set[str] = set()
    # It is looked up once, so it stays the destination even if the link that leads there is among what is moved.
    folder = (into and edit.branch.stat(edit.path).physical) or edit.path
    names = Counter(map(values.basename, edit.target.into))
    for source in edit.target.into:
        edit.overlay.disk.budget.tick()
        name = source.lstrip("/") if edit.manner.full_path else str(values.basename(source))
        landings = [f"{folder}/{'.' if name == '..' else name}"] if into is not False else []
        if not into and edit.manner.destination != "directory":
            landings.append(edit.path)
        origin = edit.branch.absolute(source, edit.target.cwd)
        # A program does not overwrite a file that it has just made. Which comes first is known only if they are named.
        rivals = names[name] > 1 and not edit.manner.backup and edit.branch.stat(origin).kind is not Kind.DIRECTORY
        if rivals and edit.target.cause.word.named and landings[0] in taken:
            outcomes.append(None)
            continue
        weak = edit.manner.optional or len(landings) > 1 or (rivals and not edit.target.cause.word.named)
        outcomes.append(values.agreed([_carry(edit, source, origin, path, weak=weak) for path in landings]))
        taken.update(landings if outcomes[-1] else ())
        if rivals:
            outcomes.append(None)
    return None if edit.overlay.disturbed else values.all_succeed(outcomes)


def _is_directory(edit: Edit) -> Outcome:
    if edit.manner.destination == "name":
        return False
    found = edit.overlay.find(edit.path, follow=edit.manner.destination != "unfollowed")
    answers = [isinstance(option, Folder) for _, node in found.places for option in options(node)]
    if edit.overlay.disturbed and not any(answers):  # an opaque step may have made it
        return edit.manner.destination == "directory" or edit.path.endswith("/")
    return values.agreed([*answers, False] if found.may_fail or not answers else answers)


def _carry(edit: Edit, source: str, origin: str, path: str, *, weak: bool) -> Outcome:
    manner, overlay = edit.manner, edit.overlay
    if manner.parents and (manner.transfer == "symlink" or edit.branch.stat(origin, False).exists is not False):
        make_with_parents(edit, posixpath.dirname(path.rstrip("/")))
    if manner.transfer == "symlink":
        own = overlay.find(origin, follow=True)
        if not manner.backup and own.places and own.guess == overlay.find(path, follow=False).guess:
            edit = Edit(edit.branch, evolve(edit.target, manner=manner._replace(existing="fail")))  # the same file
        return bool(source) and _land(edit, own.guess, Link(source), path, weak=weak)
    if manner.full_path and edit.branch.stat(posixpath.dirname(origin.rstrip("/"))).exists is not False:
        make_with_parents(edit, posixpath.dirname(path.rstrip("/")))
    if manner.replace and overlay.find(origin, follow=False).guess == overlay.find(path, follow=False).guess:
        if edit.branch.stat(path, follow=False).kind is Kind.SYMLINK and not manner.backup:
            remove(Edit(edit.branch, evolve(edit.target, path=path)))  # it makes room, and then has no source
        return False
    moving = manner.transfer == "move"
    found = overlay.find(origin.rstrip("/") or origin if moving else origin, follow=manner.dereference != "never")
    if overlay.disturbed and origin.endswith("/.") and not moving and edit.branch.stat(origin[:-2]).kind is Kind.ABSENT:
        found = overlay.find(origin[:-2], follow=True)  # not the empty folder that a lookup hopes for
    outcomes: list[Outcome] = []
    for location, node in found.places:
        unsure = weak or not found.sure or len(options(node)) > 1
        for option in options(node):
            if option is None and overlay.disturbed:
                outcomes.append(_land_unseen(edit, location, path))
            elif option is None or not _is_carried(edit, source, option):
                outcomes.append(None if option and manner.existing == "skip" else False)  # it may skip it first
                if moving and manner.backup and isinstance(option, Link):
                    _back_up_in_vain(edit, origin, path)
            else:
                outcomes.append(_land(edit, location, option, path, weak=unsure))
    return edit.outcome(found, outcomes)


def _is_carried(edit: Edit, source: str, option: File | Link | Folder) -> bool:
    if not isinstance(option, Folder):
        return not source.endswith("/")
    return edit.manner.directories and not (edit.manner.transfer == "move" and values.basename(source) in (".", ".."))


def _back_up_in_vain(edit: Edit, origin: str, path: str) -> None:
    """mv takes `link/` for a directory until the kernel refuses it, and may not put the backup back."""
    if edit.branch.stat(origin).kind is Kind.DIRECTORY:
        for place in edit.overlay.find(path, follow=False).places:
            if place.node:
                edit.displace(place, sure=False)


def _land_unseen(edit: Edit, location: str, path: str) -> Outcome:
    """The source is missing, but an opaque step may have made it."""
    there = edit.branch.stat(path)
    if edit.manner.directories and edit.manner.transfer != "move" and there.physical and there.kind is not Kind.FILE:
        _doubt_below(edit, there.physical, "that an earlier step may have made")
    if there.kind is Kind.DIRECTORY:
        return None
    return _land(edit, location, File(first=content.UNKNOWN_CONTENT), path.rstrip("/"), weak=True)


def _doubt_below(edit: Edit, location: str, why: str) -> None:
    reason = f"writes files below {edit.ledger.shown(location)} {why}"
    target = UnknownTarget(location, WRITE, recursive=True)
    edit.ledger.unknowns.append(Unknown(UnknownKind.TARGET, reason, edit.target.span, target, cause=edit.target.cause))


def _land(edit: Edit, location: str, option: File | Link | Folder, path: str, *, weak: bool) -> Outcome:
    """Bring what is at `location` to just this path."""
    manner, overlay = edit.manner, edit.overlay
    if path.endswith("/") and not isinstance(option, Folder):
        return None if manner.existing == "skip" else False
    if manner.transfer == "hardlink" and isinstance(option, File):
        option.linked = True
    if manner.transfer == "copy" and isinstance(option, File):
        return _copy_file(edit, option, path, weak=weak)
    found = overlay.find(path.rstrip("/") or path, follow=False)
    if manner.transfer != "move" and path.endswith("/") and edit.branch.stat(path).kind is Kind.DIRECTORY:
        found = overlay.find(path, follow=True)
    weak = weak or len(found.places) > 1
    if path.endswith("/") and found.sure and isinstance(found.places[0].node, File | Link):
        return False
    outcomes = [_land_at(edit, location, option, place, weak=weak, sure=found.sure) for place in found.places]
    return values.agreed([*outcomes, *([False] if found.may_fail else [])])


def _copy_file(edit: Edit, file: File, path: str, *, weak: bool) -> Outcome:
    overlay, manner = edit.overlay, edit.manner
    there = overlay.find(path, follow=True)
    if there.sure and manner.backup and overlay.find(path, follow=False).places[0].node is file:
        return False
    if there.sure and not manner.backup:
        node, named = there.places[0].node, overlay.find(path, follow=False).places[0].node
        through_link = isinstance(named, Link)
        if (node is file and not (through_link and manner.replace)) or (
            node is None and through_link and not manner.replace
        ):
            return None if manner.existing == "skip" else False  # the same file, or a dangling link
    may_be_same = any(file in options(node) for _, node in there.places) and not manner.backup
    outcome, _ = open_file(edit, path, edit.branch.content_of([file]), append=False, weak=weak, mode=overlay.mode(file))
    return None if may_be_same else outcome


def _land_at(
    edit: Edit, location: str, option: File | Link | Folder, place: Place, *, weak: bool, sure: bool
) -> Outcome:
    manner, overlay, branch = edit.manner, edit.overlay, edit.branch
    moving, is_folder = manner.transfer == "move", isinstance(option, Folder)
    same = manner.transfer != "symlink" and _is_same(edit, location, option, place)
    weak = weak or same is None
    if same:
        return manner.existing == "skip" or (None if manner.transfer == "hardlink" else False)
    into_itself = is_folder and within(place.location, location)
    if into_itself and moving:
        if manner.backup and place.node:  # it makes the backup before it finds out
            edit.displace(place, sure=sure and not weak)
        return None if place.node and manner.existing != "overwrite" else False
    if into_itself:  # cp notices only once it meets its own copy
        _doubt_below(edit, place.location, "as it copies a directory into itself")
    if isinstance(option, Folder) and not moving and folder_in(place.node):
        outcome = _merge_into(edit, location, option, place.location, weak=weak or into_itself)
        return not into_itself and outcome
    admission = edit.admit(place, weak=weak or into_itself, folder=is_folder)
    if not admission.going:
        return admission.outcome
    new = option
    if not moving:
        new = copy_of(option, location, place.location, branch.snapshot() if is_folder else branch, manner)
    step = edit.place(place, admission, new, sure=sure, source=location if is_folder else None)
    if isinstance(new, File):
        edit.ledger.names.setdefault(new, []).append(place.location)
        edit.ledger.writes.append(Write(step, new, len(edit.ledger.writes)))
    if moving:
        whole = sure and not admission.staying
        left = [None, *(each for each in options(overlay.at(location)) if each is not option or not whole)]
        overlay.put(location, merge(left))
        edit.record(location, ChangeKind.DELETE, option, sure=whole, moved_to=place.location)
        if is_folder:
            branch.renames += ((location, place.location if whole else None),)
    return False if into_itself else admission.outcome


def _is_same(edit: Edit, location: str, option: File | Link | Folder, place: Place) -> Outcome:
    if place.location == location or place.node is option:
        return True
    leads_there = (
        isinstance(option, Link) and not edit.manner.backup and edit.branch.stat(location).physical == place.location
    )
    if leads_there and edit.manner.transfer == "hardlink":  # ln goes ahead, and `cp -l` does not
        return None
    return values.agreed(each is option or (leads_there and isinstance(each, File)) for each in options(place.node))


def _merge_into(edit: Edit, location: str, folder: Folder, landing: str, *, weak: bool) -> Outcome:
    """Copy each entry of a folder into one that may exist already."""
    overlay, there = edit.overlay, edit.overlay.at(landing)
    if None in options(there):
        overlay.put(landing, merge([Folder(), *(each for each in options(there) if weak or each)]))
        edit.record(landing, ChangeKind.CREATE, Folder(), sure=False)
    weak = weak or any(isinstance(each, File | Link) for each in options(there))
    outcomes = []
    for name, node in sorted(folder.entries().items()):
        overlay.disk.budget.tick()
        ends = [
            end for each in options(node) for end in followed(each, child(location, name), edit.branch, edit.manner)
        ]
        for source, option in ends:
            if option is not None and source != landing:
                outcomes.append(_land(edit, source, option, child(landing, name), weak=weak or len(ends) > 1))
    return values.all_succeed(outcomes)

"""Copies, moves and links."""

from __future__ import annotations

import posixpath
from collections import Counter

from commandmod.model import content, values
from commandmod.model import operations as ops
from commandmod.model.event import Unknown, UnknownKind, UnknownTarget
from commandmod.model.paths import child, within
from commandmod.model.values import Outcome
from commandmod.shell.access import WRITE
from commandmod.world.protocols import Kind
from filemod.edits.base import Admission, Edit
from filemod.edits.copies import copy_of, followed
from filemod.edits.folders import make_with_parents
from filemod.edits.removal import remove
from filemod.edits.writing import open_file
from filemod.model import ChangeKind
from filemod.tree.ledger import Write
from filemod.tree.lookup import Found, Place
from filemod.tree.nodes import File, Folder, Link, Option, Present, folder_in, merge, options


def transfer(edit: Edit, how: ops.Transfer) -> Outcome:
    into, named = _is_directory(edit, how.destination), edit.step.cause.word.named
    full_path = not isinstance(how, ops.Move) and how.full_path
    if into is False and (how.destination == "directory" or full_path):
        return False
    outcomes: list[Outcome] = []
    taken: set[str] = set()
    # It is looked up once, so it stays the destination even if the link that leads there is among what is moved.
    folder = (into and edit.tree.stat(edit.path).physical) or edit.path
    names = Counter(map(values.basename, how.sources))
    for source in how.sources:
        edit.overlay.original.budget.tick()
        name = source.lstrip("/") if full_path else str(values.basename(source))
        landings = _landings(edit, how, folder, name, into)
        origin = edit.tree.absolute(source, edit.step.cwd)
        # Which of two sources of one name comes first is known only if they are named.
        rivals = names[name] > 1 and not how.backup and edit.tree.stat(origin).kind is not Kind.DIRECTORY
        if not (how.careful and rivals and named and landings[0] in taken):
            optional = any((edit.step.optional, len(landings) > 1, rivals and not named))
            outcomes.append(
                values.agreed([_carry(edit, how, source, origin, path, optional=optional) for path in landings])
            )
            taken.update(landings if outcomes[-1] else ())
        if rivals:
            outcomes.append(None)
    return None if edit.overlay.disturbed else values.all_succeed(outcomes)


def _is_directory(edit: Edit, destination: ops.Destination) -> Outcome:
    if destination == "name":
        return False
    found = edit.overlay.find(edit.path, follow=destination != "unfollowed")
    answers = [isinstance(option, Folder) for _, node in found.places for option in options(node)]
    if edit.overlay.disturbed and not any(answers):  # an opaque step may have made it
        return destination == "directory" or edit.path.endswith("/")
    return values.agreed([*answers, False] if found.may_fail or not answers else answers)


def _landings(edit: Edit, how: ops.Transfer, folder: str, name: str, into: Outcome) -> list[str]:
    inside = [f"{folder}/{'.' if name == '..' else name}"] if into is not False else []
    return inside if into or how.destination == "directory" else [*inside, edit.path]


def _carry(edit: Edit, how: ops.Transfer, source: str, origin: str, path: str, *, optional: bool) -> Outcome:
    """Bring one source, which lies at `origin`, to just this path."""
    if isinstance(how, ops.Link) and how.symbolic:
        return _symlink(edit, how, source, origin, path, optional=optional)
    if how.parents and edit.tree.stat(origin, False).exists is not False:
        _make_parents(edit, path)
    if isinstance(how, ops.Move):
        found = edit.overlay.find(origin.rstrip("/") or origin, follow=False)
    elif _prepare_copy(edit, how, origin, path):
        found = _find_original(edit, how, origin)
    else:
        return False
    outcomes: list[Outcome] = []
    for location, node in found.places:
        unsure = optional or not found.sure or len(options(node)) > 1
        for option in options(node):
            if option is None and edit.overlay.disturbed:
                outcomes.append(_land_unseen(edit, how, location, path))
            elif option is None or not _is_carried(how, source, option):
                outcomes.append(_refuse(edit, how, option, origin, path))
            else:
                outcomes.append(_land(edit, how, location, option, path, optional=unsure))
    return edit.outcome(found, outcomes)


def _make_parents(edit: Edit, path: str) -> None:
    make_with_parents(edit, posixpath.dirname(path.rstrip("/")))


def _symlink(edit: Edit, how: ops.Link, text: str, origin: str, path: str, *, optional: bool) -> Outcome:
    if how.parents:
        _make_parents(edit, path)
    own = edit.overlay.find(origin, follow=True)
    if how.careful and not how.backup and own.places and own.guess == edit.overlay.find(path, follow=False).guess:
        how = how._replace(existing="fail")  # the same file
    return bool(text) and _land(edit, how, own.guess, Link(text), path, optional=optional)


def _prepare_copy(edit: Edit, how: ops.Copy | ops.Link, origin: str, path: str) -> bool:
    """Do what comes before a copy or a hard link, and say whether it goes on."""
    if how.full_path and edit.tree.stat(posixpath.dirname(origin.rstrip("/"))).exists is not False:
        _make_parents(edit, path)
    if how.replace and edit.overlay.find(origin, follow=False).guess == edit.overlay.find(path, follow=False).guess:
        if edit.tree.stat(path, follow=False).kind is Kind.SYMLINK and not how.backup:
            remove(Edit(edit.tree, edit.step._replace(path=path)), ops.Remove())  # it makes room, and has no source
        return False
    return True


def _find_original(edit: Edit, how: ops.Copy | ops.Link, origin: str) -> Found:
    if edit.overlay.disturbed and origin.endswith("/.") and edit.tree.stat(origin[:-2]).kind is Kind.ABSENT:
        return edit.overlay.find(origin[:-2], follow=True)  # not the empty folder that a lookup hopes for
    return edit.overlay.find(origin, follow=how.dereference != "never")


def _is_carried(how: ops.Transfer, source: str, option: Present) -> bool:
    if not isinstance(option, Folder):
        return not source.endswith("/")
    return values.basename(source) not in (".", "..") if isinstance(how, ops.Move) else how.recursive


def _refuse(edit: Edit, how: ops.Transfer, option: Option, origin: str, path: str) -> Outcome:
    """mv takes `link/` for a directory until the kernel refuses it, and may not put its backup back."""
    backup = how.backup if isinstance(how, ops.Move) and isinstance(option, Link) else None
    if backup and edit.tree.stat(origin).kind is Kind.DIRECTORY:
        for place in edit.overlay.find(path, follow=False).places:
            if place.node:
                edit.displace(backup, place, sure=False)
    return None if option and how.existing == "skip" else False  # it may skip the source before it fails on it


def _land_unseen(edit: Edit, how: ops.Transfer, location: str, path: str) -> Outcome:
    """The source is missing, but an opaque step may have made it."""
    there = edit.tree.stat(path)
    if not isinstance(how, ops.Move) and how.recursive and there.physical and there.kind is not Kind.FILE:
        _doubt_below(edit, there.physical, "that an earlier step may have made")
    if there.kind is Kind.DIRECTORY:
        return None
    return _land(edit, how, location, File(first=content.UNKNOWN_CONTENT), path.rstrip("/"), optional=True)


def _doubt_below(edit: Edit, location: str, why: str) -> None:
    reason = f"writes files below {edit.ledger.shown(location)} {why}"
    target = UnknownTarget(location, WRITE, recursive=True)
    edit.ledger.unknowns.append(Unknown(UnknownKind.TARGET, reason, edit.step.span, target, cause=edit.step.cause))


def _land(edit: Edit, how: ops.Transfer, location: str, option: Present, path: str, *, optional: bool) -> Outcome:
    """Bring what is at `location` to just this path."""
    slash = path.endswith("/")
    if slash and not isinstance(option, Folder):
        return None if how.existing == "skip" else False
    if isinstance(option, File) and isinstance(how, ops.Copy):
        return _copy_file(edit, how, option, path, optional=optional)
    if isinstance(option, File) and isinstance(how, ops.Link):
        option.linked = True
    if slash and not isinstance(how, ops.Move) and edit.tree.stat(path).kind is Kind.DIRECTORY:
        found = edit.overlay.find(path, follow=True)
    else:
        found = edit.overlay.find(path.rstrip("/") or path, follow=False)
    if slash and found.sure and isinstance(found.places[0].node, File | Link):
        return False
    optional = optional or len(found.places) > 1
    outcomes = [
        _land_at(edit, how, location, option, place, optional=optional, sure=found.sure) for place in found.places
    ]
    return values.agreed([*outcomes, *([False] if found.may_fail else [])])


def _copy_file(edit: Edit, how: ops.Copy, file: File, path: str, *, optional: bool) -> Outcome:
    there = edit.overlay.find(path, follow=True)
    if there.sure:
        node, named = there.places[0].node, edit.overlay.find(path, follow=False).places[0].node
        if how.backup and named is file:
            return False
        if isinstance(named, Link):  # it is written through, unless that leads nowhere or to the source
            refused = not how.replace and (node is file or node is None)
        else:
            refused = node is file
        if refused and not how.backup:
            return None if how.existing == "skip" else False
    may_be_same = any(file in options(node) for _, node in there.places) and not how.backup
    write = ops.Write(edit.tree.content_of([file]), existing=how.existing, replace=how.replace)
    write = write._replace(parents=how.parents, mode=how.mode, backup=how.backup)
    outcome, _ = open_file(edit, write, path, optional=optional, mode=edit.overlay.mode(file))
    return None if may_be_same else outcome


def _land_at(
    edit: Edit, how: ops.Transfer, location: str, option: Present, place: Place, *, optional: bool, sure: bool
) -> Outcome:
    if same := _is_same(edit, how, location, option, place):
        return how.existing == "skip" or (None if isinstance(how, ops.Link) or not how.careful else False)
    if isinstance(how, ops.Move):
        return _move_to(edit, how, location, option, place, optional=optional or same is None, sure=sure)
    return _copy_to(edit, how, location, option, place, optional=optional or same is None, sure=sure)


def _is_same(edit: Edit, how: ops.Transfer, location: str, option: Present, place: Place) -> Outcome:
    if isinstance(how, ops.Link) and how.symbolic:
        return False
    if place.location == location or place.node is option:
        return True
    leads_there = isinstance(option, Link) and not how.backup and edit.tree.stat(location).physical == place.location
    if leads_there and not how.careful:  # it looks only on some of its paths
        return None
    if leads_there and isinstance(how, ops.Link):  # ln goes ahead, and `cp -l` does not
        return None
    return values.agreed(each is option or (leads_there and isinstance(each, File)) for each in options(place.node))


def _move_to(
    edit: Edit, how: ops.Move, location: str, option: Present, place: Place, *, optional: bool, sure: bool
) -> Outcome:
    is_folder = isinstance(option, Folder)
    if is_folder and within(place.location, location):
        if how.backup and place.node:  # it makes the backup before it finds out
            edit.displace(how.backup, place, sure=sure and not optional)
        return None if place.node and how.existing != "overwrite" else False
    admission = edit.admit(how, place, optional=optional, folder=is_folder)
    if admission.going:
        _put(edit, how, location, option, place, admission, sure=sure)
        whole = sure and not admission.staying
        left = [None, *(each for each in options(edit.overlay.at(location)) if each is not option or not whole)]
        edit.overlay.put(location, merge(left))
        edit.record(location, ChangeKind.DELETE, option, sure=whole, moved_to=place.location)
        if is_folder:
            edit.tree.renames += ((location, place.location if whole else None),)
    return admission.outcome


def _copy_to(
    edit: Edit, how: ops.Copy | ops.Link, location: str, option: Present, place: Place, *, optional: bool, sure: bool
) -> Outcome:
    is_folder = isinstance(option, Folder)
    into_itself = is_folder and within(place.location, location)
    if into_itself:  # cp notices only once it meets its own copy
        _doubt_below(edit, place.location, "as it copies a directory into itself")
    if isinstance(option, Folder) and folder_in(place.node):
        outcome = _merge_into(edit, how, location, option, place.location, optional=optional or into_itself)
        return not into_itself and outcome
    admission = edit.admit(how, place, optional=optional or into_itself, folder=is_folder)
    if not admission.going:
        return admission.outcome
    new = copy_of(option, location, place.location, edit.tree.snapshot() if is_folder else edit.tree, how)
    _put(edit, how, location, new, place, admission, sure=sure)
    return not into_itself and admission.outcome


def _put(
    edit: Edit, how: ops.Transfer, location: str, new: Present, place: Place, admission: Admission, *, sure: bool
) -> None:
    step = edit.place(how, place, admission, new, sure=sure, source=location if isinstance(new, Folder) else None)
    if isinstance(new, Folder):
        edit.ledger.carried.append((location, place.location, edit.step))
    if isinstance(new, File):
        edit.ledger.names.setdefault(new, []).append(place.location)
        edit.ledger.writes.append(Write(step, new, len(edit.ledger.writes)))


def _merge_into(
    edit: Edit, how: ops.Copy | ops.Link, location: str, folder: Folder, landing: str, *, optional: bool
) -> Outcome:
    """Copy each entry of a folder into one that may exist already."""
    overlay, there = edit.overlay, edit.overlay.at(landing)
    edit.ledger.carried.append((location, landing, edit.step))
    if None in options(there):
        overlay.put(landing, merge([Folder(), *(each for each in options(there) if optional or each)]))
        edit.record(landing, ChangeKind.CREATE, Folder(), sure=False)
    optional = optional or any(isinstance(each, File | Link) for each in options(there))
    outcomes = []
    for name, node in sorted(folder.entries().items()):
        overlay.original.budget.tick()
        ends = [end for each in options(node) for end in followed(each, child(location, name), edit.tree, how)]
        for source, option in ends:
            if option is not None and source != landing:
                outcomes.append(
                    _land(edit, how, source, option, child(landing, name), optional=optional or len(ends) > 1)
                )
    return values.all_succeed(outcomes)

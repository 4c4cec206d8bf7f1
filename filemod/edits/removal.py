"""Removing files and directories."""

from __future__ import annotations

from commandmod.model.paths import child
from commandmod.model.values import Outcome
from filemod.edits.base import Edit, is_empty
from filemod.model import ChangeKind
from filemod.tree.lookup import Place
from filemod.tree.nodes import Folder, Link, Option, folder_in, merge, options


def remove(edit: Edit) -> Outcome:
    manner, overlay = edit.manner, edit.overlay
    if manner.moved:
        return True
    found = overlay.find(edit.path.rstrip("/") or edit.path, follow=False)
    weak = manner.optional or len(found.places) > 1
    outcomes = [_remove_at(edit, place, weak=weak, reachable=not found.may_fail) for place in found.places]
    if found.may_fail:
        outcomes.append(manner.missing == "skip")
    if manner.missing == "skip" and all(outcomes):  # `rm -f` succeeds whatever an opaque step has done
        return True
    return edit.outcome(found._replace(may_fail=False), outcomes)


def _remove_at(edit: Edit, place: Place, *, weak: bool, reachable: bool, sweep: bool = False) -> Outcome:
    location, node = place
    swept = sweep or not edit.cause(location).word.named
    left: list[Option] = []
    outcomes: set[Outcome] = set()
    for option in options(node):
        if isinstance(option, Link) and edit.path.endswith("/") and not sweep:
            _empty_through_link(edit, weak=weak or len(options(node)) > 1)
        removed, outcome = _takes(edit, option, slash=edit.path.endswith("/") and not sweep)
        outcomes.add(outcome)
        if removed is not False:
            left.append(None)
        if weak or not removed:
            left.append(option)
        if removed is not False:
            sure = bool(removed) and reachable and not weak and len(options(node)) == 1
            whole = isinstance(option, Folder) and edit.target.recursive
            edit.record(location, ChangeKind.DELETE, option, sure=sure, sweep=swept or whole, deep=whole)
    if left != [node]:
        edit.overlay.put(location, merge(left))
    return outcomes.pop() if len(outcomes) == 1 else None


def _takes(edit: Edit, option: Option, *, slash: bool) -> tuple[Outcome, Outcome]:
    """Whether it is removed, and whether the step succeeds."""
    manner = edit.manner
    if isinstance(option, Folder):
        if edit.target.recursive:
            return True, True
        empty = manner.empty_directory != "refuse" and is_empty(option)
        return empty, empty
    if slash and isinstance(option, Link) and not edit.target.recursive:  # `-f` excuses no "is a directory"
        return False, None if manner.missing == "skip" else False
    if option is None or slash:
        may_exist = option is None and edit.overlay.disturbed and manner.empty_directory != "only"
        return None if may_exist else False, manner.missing == "skip"
    return (manner.empty_directory != "only",) * 2


def _empty_through_link(edit: Edit, *, weak: bool) -> None:
    """`rm -r link/` empties the directory that the link leads to, and then fails to remove the link."""
    found = edit.overlay.find(edit.path, follow=True)
    for location, node in found.places if edit.target.recursive else ():
        folder = folder_in(node)
        for name, entry in list(folder.entries().items()) if folder else ():
            place = Place(child(location, name), entry)
            _remove_at(edit, place, weak=weak, reachable=found.sure and node is folder, sweep=True)

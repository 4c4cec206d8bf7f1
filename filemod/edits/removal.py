"""Removing files and directories."""

from __future__ import annotations

from commandmod.model import operations as ops
from commandmod.model.paths import child
from commandmod.model.values import Outcome
from filemod.edits.base import Edit, is_empty
from filemod.model import ChangeKind
from filemod.tree.lookup import Place
from filemod.tree.nodes import Folder, Link, Option, folder_in, merge, options


def remove(edit: Edit, how: ops.Remove) -> Outcome:
    found = edit.overlay.find(edit.path.rstrip("/") or edit.path, follow=False)
    optional = edit.step.optional or len(found.places) > 1
    slash, outcomes = edit.path.endswith("/"), []
    for place in found.places:
        if slash and how.recursive and any(isinstance(option, Link) for option in options(place.node)):
            _empty_through_link(edit, how, optional=optional or len(options(place.node)) > 1)
        swept = not edit.cause(place.location).word.named
        outcomes.append(
            _remove_at(edit, how, place, optional=optional, sure=not found.may_fail, swept=swept, slash=slash)
        )
    if found.may_fail:
        outcomes.append(how.missing_ok)
    if how.missing_ok and all(outcomes):  # `rm -f` succeeds whatever an opaque step has done
        return True
    return edit.outcome(found._replace(may_fail=False), outcomes)


def _remove_at(
    edit: Edit, how: ops.Remove, place: Place, *, optional: bool, sure: bool, swept: bool, slash: bool = False
) -> Outcome:
    location, node = place
    sure = sure and not optional and len(options(node)) == 1
    left: list[Option] = []
    outcomes: set[Outcome] = set()
    for option in options(node):
        removed, outcome = _takes(edit, how, option, slash=slash)
        outcomes.add(outcome)
        if removed is not False:
            left.append(None)
            whole = isinstance(option, Folder) and how.recursive
            edit.record(
                location, ChangeKind.DELETE, option, sure=sure and bool(removed), sweep=swept or whole, deep=whole
            )
        if optional or not removed:
            left.append(option)
    if left != [node]:
        edit.overlay.put(location, merge(left))
    return outcomes.pop() if len(outcomes) == 1 else None


def _takes(edit: Edit, how: ops.Remove, option: Option, *, slash: bool) -> tuple[Outcome, Outcome]:
    """Whether it is removed, and whether the step succeeds."""
    if isinstance(option, Folder):
        removed = how.recursive or (how.empty_directory != "refuse" and is_empty(option))
        return removed, removed
    if slash and isinstance(option, Link) and not how.recursive:  # `-f` excuses no "is a directory"
        return False, None if how.missing_ok else False
    if option is None or slash:
        may_exist = option is None and edit.overlay.disturbed and how.empty_directory != "only"
        return None if may_exist else False, how.missing_ok
    return (how.empty_directory != "only",) * 2


def _empty_through_link(edit: Edit, how: ops.Remove, *, optional: bool) -> None:
    """`rm -r link/` empties the directory that the link leads to, and then fails to remove the link."""
    found = edit.overlay.find(edit.path, follow=True)
    for location, node in found.places:
        folder = folder_in(node)
        for name, entry in list(folder.entries().items()) if folder else ():
            place = Place(child(location, name), entry)
            _remove_at(edit, how, place, optional=optional, sure=found.sure and node is folder, swept=True)

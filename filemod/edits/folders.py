"""Making directories, and changing metadata."""

from __future__ import annotations

from commandmod.model import operations as ops
from commandmod.model import values
from commandmod.model.values import Outcome
from commandmod.world.protocols import Kind
from filemod.edits.base import Edit
from filemod.model import ChangeKind
from filemod.tree.nodes import File, Folder, Link, Option, merge, options


def make_directory(edit: Edit, making: ops.MakeDirectory) -> Outcome:
    return make_with_parents(edit, edit.path) if making.parents else _make(edit, edit.path, exist_ok=False)


def make_with_parents(edit: Edit, path: str) -> Outcome:
    missing = []
    while path.strip("/") and edit.tree.stat(path).kind is not Kind.DIRECTORY:
        missing.append(path)
        path = path.rstrip("/").rpartition("/")[0]
    outcome = _make(edit, path, exist_ok=True) if path.strip("/") else bool(path or missing)
    for each in reversed(missing):
        if outcome is not False:
            outcome = values.all_succeed([outcome, _make(edit, each, exist_ok=True)])
    return outcome


def _make(edit: Edit, path: str, *, exist_ok: bool) -> Outcome:
    overlay = edit.overlay
    found = overlay.find(path.rstrip("/") or path, follow=False)
    optional = edit.step.optional or len(found.places) > 1
    outcomes: list[Outcome] = [False] if found.may_fail else []
    for location, node in found.places:
        others = [option for option in options(node) if option is not None]
        outcomes += (exist_ok and _is_directory(edit, location, option) for option in others)
        if None in options(node):
            outcomes.append(True)
            overlay.put(location, merge([Folder(), *(options(node) if optional else others)]))
            edit.record(location, ChangeKind.CREATE, Folder(), sure=found.sure and not optional and not others)
    outcome = values.agreed(outcomes)
    if not overlay.disturbed:
        return outcome
    if outcome and not optional:  # whatever an opaque step did before, the directory is there now
        overlay.settled |= {found.guess}
    return True if outcome and exist_ok else None


def _is_directory(edit: Edit, location: str, option: Option) -> Outcome:
    if not isinstance(option, Link):
        return isinstance(option, Folder)
    end = edit.tree.stat(location)
    return None if end.disputed else end.kind is Kind.DIRECTORY


def change_metadata(edit: Edit, setting: ops.SetMetadata) -> Outcome:
    overlay, change, recursive = edit.overlay, setting.mode, setting.recursive
    found = overlay.find(edit.path, follow=setting.follow)
    outcomes = []
    for location, node in found.places:
        sure = found.sure and len(options(node)) == 1 and not edit.step.optional
        for option in options(node):
            outcomes.append(option is not None and (isinstance(option, Folder) or not edit.path.endswith("/")))
            if not outcomes[-1] and not overlay.disturbed:
                continue
            edit.record(location, ChangeKind.METADATA, option, sure=sure and outcomes[-1], deep=recursive)
            if change and isinstance(option, File):
                old = overlay.mode(option)
                new = None if old is None or edit.step.optional or len(found.places) > 1 else change(old, False)
                overlay.store(option, overlay.content(option), new)
            overlay.modes_lost |= bool(change and recursive and isinstance(option, Folder))
    return edit.outcome(found, outcomes)

"""Calls and undos as plain data: what `--json` prints, and what the text is made from."""

from __future__ import annotations

from collections.abc import Callable, Collection
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from filemod.model import SHOWN_BYTES
from guardcheck.state import moments
from guardcheck.undo.copies import Copies, open_file
from guardcheck.undo.diffs import diff
from guardcheck.undo.entries import Entry, Kind
from guardcheck.undo.history import History
from guardcheck.undo.plan import Plan
from guardcheck.undo.records import Call, FileChange
from guardcheck.undo.scope import shown


def listed(call: Call, history: History) -> dict[str, Any]:
    return {
        **_heading(call),
        "status": history.standing(call),
        "reverses": call.reverses or None,
        "changes": _changes(call.files, call.caller.root),
        "git": [each.name for each in call.git],
        "irreversible": list(call.beyond),
    }


def outcome(plan: Plan, undo: Call | None) -> dict[str, Any]:
    """Without an `undo`, it is that of a dry run."""
    root = plan.call.caller.root
    names = {each.key: each.name for each in plan.call.git}

    def reasons(found: dict[str, str]) -> list[dict[str, str]]:
        return [{"path": names.get(each) or shown(each, root), "reason": why} for each, why in sorted(found.items())]

    return {
        **_heading(plan.call),
        "undo": undo.number if undo and (undo.files or undo.git) else None,
        "resumed": plan.resuming,
        "changes": _changes(plan.files, root, plan.refused),
        "git": [each.name for each in plan.git if each.key not in plan.refused],
        "refused": reasons(plan.refused),
        "lost": reasons(plan.lost),
        "irreversible": list(plan.beyond),
    }


def diff_of(plan: Plan, copies: Copies, withholds: Callable[[str], bool]) -> str:
    lines: list[str] = []
    moved = {*plan.moves, *plan.moves.values()}
    for location, (now, wanted, _) in sorted(plan.files.items()):
        if Kind.FILE in (now.kind, wanted.kind) and not (now.has_content_of(wanted) or location in moved):
            path = shown(location, plan.call.caller.root)
            hidden = withholds(location)
            lines += diff(path, None, None) if hidden else diff(path, _present(location, now), _kept(wanted, copies))
    return "".join(line + "\n" for line in lines)


def _present(location: str, entry: Entry) -> bytes | None:
    if entry.kind is not Kind.FILE:
        return b""
    with suppress(OSError), open_file(location) as file:
        return file.read() if entry.size <= SHOWN_BYTES else None
    return None


def _kept(entry: Entry, copies: Copies) -> bytes | None:
    if entry.kind is not Kind.FILE:
        return b""
    return copies.read(entry.content) if entry.size <= SHOWN_BYTES else None


def _heading(call: Call) -> dict[str, Any]:
    started = datetime.fromtimestamp(call.started // 10**9, UTC)
    return {"number": call.number, "time": moments.stamp(started), "command": call.command}


def _changes(files: dict[str, FileChange], root: str, but: Collection[str] = ()) -> list[dict[str, str]]:
    return [
        {"path": shown(location, root), "kind": change.kind.value, "type": change.type.value}
        for location, change in sorted(files.items())
        if location not in but
    ]

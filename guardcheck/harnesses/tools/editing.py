"""What the editing tools leave in a file. None means that we can't tell."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

from commandmod.model import limits
from commandmod.model.tuples import NamedTuple
from grounding.editing import EditError, edited


class Replacement(NamedTuple):
    old: bytes
    new: bytes
    everywhere: bool
    joins: bool = False  # Claude Code: deleting text also deletes a line feed that follows it


def replaced(data: bytes, replacements: Sequence[Replacement]) -> bytes | None:
    """An edit that doesn't match may still be made: the tools retry with looser quotes and white space."""
    for old, new, everywhere, joins in replacements:
        if not old:  # fills an empty or new file
            if data.strip():
                return None
            data = new
        elif everywhere and data.count(old) * len(new) > limits.CONTENT_BYTES:
            return None
        else:
            if joins and not new and not old.endswith(b"\n") and old + b"\n" in data.replace(b"\r\n", b"\n"):
                old += b"\n"
            try:
                data = edited(data, old, new, replace_all=everywhere)
            except EditError:
                return None
    return data


def inserted(data: bytes, after_line: int, text: bytes) -> bytes | None:
    lines = data.splitlines(keepends=True)
    before = b"".join(lines[:after_line])
    if not 0 <= after_line <= len(lines) or not text.endswith(b"\n") or before[-1:] not in (b"", b"\n"):
        return None  # the tools disagree on which line feeds to add
    return before + text + data[len(before) :]


def notebook_edited(data: bytes, cell_id: str, mode: str, source: str, cell_type: str) -> bytes | None:
    """As Claude Code saves it. An inserted cell gets a random id, so that result is never known."""
    try:
        notebook = json.loads(data, parse_float=_plain_float, object_hook=_plain_keys)
        cells = notebook["cells"]
        named = [index for index, cell in enumerate(cells) if cell.get("id") == cell_id]
        index = named[0] if named else int(cell_id.removeprefix("cell-"))
        if mode == "delete":
            del cells[index]
        elif mode == "replace" and cell_type in ("", cells[index]["cell_type"]):
            cells[index]["source"] = source
            if cells[index]["cell_type"] == "code":
                cells[index].update(execution_count=None, outputs=[])
        else:
            return None
        return json.dumps(notebook, indent=1, ensure_ascii=False).encode() + b"\n" * data.endswith(b"\n")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None


def _plain_float(text: str) -> float:
    """A number as JavaScript writes it back."""
    number = float(text)
    if "e" in repr(number):
        raise ValueError(text)
    return int(number) if number.is_integer() else number


def _plain_keys(members: dict[str, Any]) -> dict[str, Any]:
    if any(key.isdecimal() for key in members):  # JavaScript moves such keys to the front
        raise ValueError(members)
    return members

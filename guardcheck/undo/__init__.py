"""Keeps what a call is about to lose, and brings it back. docs/undo.md has the manual and the format.

    before a call:  scope, survey ──► saving ──► copies, journal
    after it:       settling ──► journal
    undo:           history ──► plan ──► restoring, by way of undoing

The hook after every call imports this module, so it imports none of those beside it.
"""

from __future__ import annotations

import os

from commandmod.model.tuples import NamedTuple
from guardcheck.state import folder_without_repository, state_folder

UNDO, OPEN = "undo", "open"
KEEP = ".keep"  # in each folder, so that `find . -empty -delete` finds nothing of ours and is not refused
ENDED = ".ended"


class Saved(NamedTuple):
    whole: bool  # undo can bring back all that the forecast names
    trouble: str = ""  # with the state folder, for the agent


def undo_folder(root: str) -> str:
    """It stays where it is when a call runs `git init`, so that this call and those before it can still be undone."""
    earlier = os.path.join(folder_without_repository(root), UNDO)
    return earlier if os.path.isdir(earlier) else os.path.join(state_folder(root), UNDO)


def has_open_calls(root: str) -> bool:
    try:
        return any(name != KEEP for name in os.listdir(f"{undo_folder(root)}/{OPEN}"))
    except OSError:
        return False


def end_call(folder: str, key: str) -> str | None:
    """Mark the latest open call with this key as having run, and give its file. None if nothing was saved for it."""
    try:
        names = [name for name in os.listdir(f"{folder}/{OPEN}") if name.partition("-")[2] == key]
    except OSError:
        return None
    for name in sorted(names, reverse=True):
        path = f"{folder}/{OPEN}/{name}"
        try:
            os.rename(path, path + ENDED)
        except FileNotFoundError:  # an equal call that ran in parallel has taken it
            continue
        except OSError:
            return path
        return path + ENDED
    return None

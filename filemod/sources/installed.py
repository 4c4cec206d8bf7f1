"""Whether a name on PATH leads to GNU's program or BSD's. Neither is started."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable

from commandmod.model.platform import TOOLS, Tools

_SYSTEM_FOLDERS = frozenset({"/bin", "/sbin", "/usr/bin", "/usr/sbin"})
_LIKE_GNU = (b"gnu.org/", b"uutils", b"BusyBox")  # each names itself in its help
_LARGEST_PROGRAM = 16 * 1024 * 1024


def makers(program: str, folders: Iterable[str]) -> tuple[Tools, ...]:
    """Whose it is, or both if we can't tell. `program` is a name to look for in the folders, or an absolute path."""
    native: Tools = "bsd" if sys.platform == "darwin" or "bsd" in sys.platform else "gnu"
    candidates = (os.path.join(folder, program) for folder in folders)
    found = next((path for path in candidates if os.path.isfile(path) and os.access(path, os.X_OK)), None)
    if found is None:
        return (native,)
    folder, name = os.path.split(real := os.path.realpath(found))
    if name.startswith("bsd"):
        return ("bsd",)
    if folder in _SYSTEM_FOLDERS:
        return (native,)
    if maker := _named_in(real, name):
        return (maker,)
    return TOOLS if native == "bsd" else (native,)  # on Linux, a wrapper has only GNU's program to wrap


def _named_in(path: str, name: str) -> Tools | None:
    try:
        with open(path, "rb") as file:
            code = file.read(_LARGEST_PROGRAM)
    except OSError:
        return None
    if any(mark in code for mark in _LIKE_GNU):
        return "gnu"
    return "bsd" if b"usage: " + os.fsencode(name) in code else None

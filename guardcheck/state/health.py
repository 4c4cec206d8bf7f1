"""What is wrong with a project's state, for `doctor`. Hooks keep quiet about these things."""

from __future__ import annotations

import os
import tempfile

from guardcheck.state import SESSIONS, decisions, lessons, state_folder


def problems(root: str) -> list[str]:
    folder = state_folder(root)
    try:
        found = invalid_records(decisions.load(folder)) + lessons.problems(lessons.load(root))
    except OSError as error:
        return [f"{error.filename}: {error.strerror}" if error.filename else str(error)]
    return found + [problem for each in (folder, os.path.join(folder, SESSIONS)) if (problem := _unwritable(each))][:1]


def _unwritable(folder: str) -> str | None:
    """By trying, since permissions say nothing of a full or read-only disk."""
    nearest = folder
    while not os.path.lexists(nearest):
        nearest = os.path.dirname(nearest) or "."
    try:
        with tempfile.TemporaryFile(dir=nearest, buffering=0) as probe:
            probe.write(b"x")
    except OSError as error:
        return f"{nearest} is not a folder that can be written ({error.strerror}), so nothing is logged or kept"
    return None


def invalid_records(records: decisions.Records) -> list[str]:
    return [f"{path} is not a valid decision and grants nothing: {why}" for path, why in records.invalid.items()]

"""What is wrong with a project's state, for `doctor`. Hooks keep quiet about these things."""

from __future__ import annotations

import os

from guardcheck.state import decisions, state_folder


def problems(root: str) -> list[str]:
    folder = state_folder(root)
    try:
        found = invalid_records(decisions.load(folder))
    except OSError as error:
        return [f"{error.filename}: {error.strerror}" if error.filename else str(error)]
    nearest = folder
    while not os.path.lexists(nearest):
        nearest = os.path.dirname(nearest) or "."
    if not (os.path.isdir(nearest) and os.access(nearest, os.W_OK)):
        found.append(f"{nearest} is not a folder that can be written, so nothing is logged")
    return found


def invalid_records(records: decisions.Records) -> list[str]:
    return [f"{path} is not a valid decision and grants nothing: {why}" for path, why in records.invalid.items()]

"""The few files whose text approval needs, beside the forecast. None of that text goes into a report."""

from __future__ import annotations

import os
import stat

from commandmod.model import limits, values
from filemod.git import layout
from filemod.sources.disk import DISK


def text_of(path: str) -> str | None:
    """None unless it is a regular file of ordinary size."""
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode) or status.st_size > limits.CONTENT_BYTES:
            return None
        return values.decode(DISK.read(os.path.realpath(path), status.st_size))
    except OSError:
        return None


def git_settings(root: str, home: str) -> str:
    """The text of the repository's configuration and the user's."""
    folder = layout.repository_of(layout.find_top_level(root))
    paths = (*([f"{folder}/config"] if folder else []), f"{home}/.gitconfig", f"{home}/.config/git/config")
    return "\n".join(filter(None, map(text_of, paths)))


def has_other_names(location: str) -> bool:
    """A write to a hard link changes a file that may lie anywhere."""
    try:
        status = os.lstat(location)
    except OSError:
        return False
    return stat.S_ISREG(status.st_mode) and status.st_nlink > 1

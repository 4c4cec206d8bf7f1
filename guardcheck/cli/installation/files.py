"""Finding and changing settings files."""

from __future__ import annotations

import os
from collections.abc import Callable

from commandmod.model.tuples import NamedTuple
from grounding.atomic import replace
from guardcheck.cli.installation.document import SettingsError, parse_settings, render_settings
from guardcheck.cli.installation.layouts import Json
from guardcheck.policy.model import POLICY_NAME

BACKUP_SUFFIX = ".guard-check.bak"


def project_folder(start: str) -> str:
    """The nearest folder with a policy or a repository, short of the home folder; else `start` itself."""
    start = current = os.path.realpath(start)
    while current not in ("/", os.path.realpath(os.path.expanduser("~"))):
        if any(os.path.lexists(os.path.join(current, name)) for name in (POLICY_NAME, ".git")):
            return current
        current = os.path.dirname(current)
    return start


def read_file(path: str) -> bytes | None:
    if not os.path.exists(path):
        return None
    if not os.path.isfile(path):
        raise SettingsError("it is not a regular file")
    with open(path, "rb") as file:
        return file.read()


class Revision(NamedTuple):
    path: str
    before: bytes | None  # None if there is no such file
    after: bytes

    def save(self) -> str | None:
        """Write it, through a link if it is one. Returns the path of the backup, if there was anything to keep."""
        location = os.path.realpath(self.path)
        os.makedirs(os.path.dirname(location), exist_ok=True)
        if self.before is None:
            replace(location, self.after)
            return None
        status = os.stat(location)
        replace(self.path + BACKUP_SUFFIX, self.before, like=status)
        replace(location, self.after, like=status)
        return self.path + BACKUP_SUFFIX


def revise(path: str, change: Callable[[Json], Json]) -> Revision | None:
    """What `change` makes of a file, or None if that is what it says already."""
    before = read_file(path)
    settings = parse_settings(before or b"")
    changed = change(settings)
    return None if changed == settings else Revision(path, before, render_settings(changed, before or b""))

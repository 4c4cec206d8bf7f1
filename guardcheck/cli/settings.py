"""Finding and changing settings files, for `install`, `uninstall` and `doctor`."""

from __future__ import annotations

import argparse
import os
from collections.abc import Callable
from difflib import unified_diff

from commandmod.model.tuples import NamedTuple
from grounding.atomic import replace
from guardcheck.cli.failures import UsageError
from guardcheck.harnesses import ALIASES, HARNESSES
from guardcheck.harnesses.base import Json
from guardcheck.harnesses.settings import SettingsError, parse_settings, render_settings
from guardcheck.messages.text import printable
from guardcheck.policy.model import POLICY_NAME

BACKUP_SUFFIX = ".guard-check.bak"


def add_harness(parser: argparse.ArgumentParser, *, required: bool) -> None:
    parser.add_argument(
        "harness",
        nargs=None if required else "?",
        type=lambda name: ALIASES.get(name, name),
        choices=list(HARNESSES),
        help=None if required else "by default, all of them",
    )


def add_scope(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--user", action="store_true", help="use the user's settings, which hold in every project")
    parser.add_argument("--dry-run", action="store_true", help="show the change, and write nothing")


def chosen_project(options: argparse.Namespace) -> str:
    if not os.path.isdir(options.cwd):
        raise UsageError(f"--cwd {options.cwd}: no such directory")
    return project_folder(options.cwd)


def plan(path: str, change: Callable[[Json], Json]) -> Revision | None:
    """What `change` makes of a file, or None if that is what it says already."""
    try:
        before = read_file(path)
        settings = parse_settings(before or b"")
        changed = change(settings)
        return None if changed == settings else Revision(path, before, render_settings(changed, before or b""))
    except SettingsError as error:
        raise UsageError(f"{path}: {error}. The file was left as it is.") from error


def carry_out(revision: Revision, done: str, *, dry_run: bool) -> None:
    if dry_run:
        before, after = ((data or b"").decode("utf-8-sig").splitlines() for data in (revision.before, revision.after))
        for line in unified_diff(before, after, revision.path, revision.path, lineterm=""):
            print(printable(line.expandtabs(4)))
        return
    backup = revision.save()
    print(printable(f"{done} {revision.path}"))
    if backup:
        print(printable(f"The file as it was: {backup}"))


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

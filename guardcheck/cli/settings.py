"""Finding and changing settings files, for `install`, `uninstall` and `doctor`."""

from __future__ import annotations

import argparse
import os
from difflib import unified_diff
from importlib.resources import files

from commandmod.model.tuples import NamedTuple
from filemod.git import layout
from grounding.atomic import replace
from grounding.decoding import text_of
from guardcheck.cli.entries import Entry
from guardcheck.cli.failures import UsageError
from guardcheck.harnesses import ALIASES, HARNESSES
from guardcheck.harnesses.base import Harness, Json
from guardcheck.harnesses.settings import (
    Replaces,
    SettingsError,
    parse_settings,
    registrations,
    render_settings,
    with_entries,
)
from guardcheck.messages.text import printable
from guardcheck.policy.model import POLICY_NAME

BACKUP_SUFFIX = ".guard-check.bak"
LOADER_NAME = "guard-check.js"


def add_harness(parser: argparse.ArgumentParser, *, required: bool) -> None:
    parser.add_argument(
        "harness",
        nargs=None if required else "?",
        type=lambda name: ALIASES.get(name, name),
        choices=list(HARNESSES),
        help=None if required else "by default, all of them",
    )


def add_scope(parser: argparse.ArgumentParser) -> None:
    scope = parser.add_mutually_exclusive_group()
    scope.add_argument("--user", action="store_true", help="for you, in every project")
    scope.add_argument("--shared", action="store_true", help="for everyone in this project: a set-up to commit")
    parser.add_argument("--dry-run", action="store_true", help="show the change, and write nothing")


def chosen_project(options: argparse.Namespace) -> str:
    """The nearest folder with a policy or a repository, short of the home folder; else the directory itself."""
    if not os.path.isdir(options.cwd):
        raise UsageError(f"--cwd {options.cwd}: no such directory")
    start: str = os.path.realpath(options.cwd)
    current = start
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


def loader_of(harness: type[Harness], path: str) -> tuple[str, bytes]:
    """Where the script that runs the entries of this file belongs, and its text."""
    parts = (files("guardcheck.harnesses").joinpath(name).read_bytes() for name in ("loader.js", harness.loader))
    return os.path.join(os.path.dirname(path), LOADER_NAME), b"".join(parts)


class Revision(NamedTuple):
    path: str
    before: bytes | None  # None if there is no such file
    after: bytes | None
    done: str = ""  # what to say, before the path. A file of our own is changed without a word, or a backup

    def carry_out(self, *, dry_run: bool) -> None:
        if dry_run:
            before, after = (text_of(data or b"", "replace").splitlines() for data in (self.before, self.after))
            for line in unified_diff(before, after, self.path, self.path, lineterm=""):
                print(printable(line.expandtabs(4)))
        elif self.after is None:
            os.unlink(self.path)
        else:
            self._write(self.after)
        if self.done and not dry_run:
            print(printable(f"{self.done} {self.path}"))

    def _write(self, data: bytes) -> None:
        """Through a link, if it is one. The backup stays the file as it was before we first changed it."""
        location, backup = os.path.realpath(self.path), self.path + BACKUP_SUFFIX
        os.makedirs(os.path.dirname(location), exist_ok=True)
        status = None if self.before is None else os.stat(location)
        if self.done and self.before is not None and not os.path.lexists(backup):
            replace(backup, self.before, like=status)
            print(printable(f"The file as it was: {backup}"))
        replace(location, data, like=status)


def revise(harness: type[Harness], path: str, wanted: dict[str, Json], replaces: Replaces, done: str) -> list[Revision]:
    """What it takes for the file to hold the wanted entries, and none of those that they replace."""
    try:
        before = read_file(path)
        if not wanted and b"guard" not in (before or b""):  # what else is wrong with it is none of our business
            return []
        settings = parse_settings(before or b"", comments=harness.takes_comments)
        changed = with_entries(settings, harness, wanted, replaces)
        after = before if changed == settings else render_settings(changed, before or b"")
        if gone := _orphans(settings) - _orphans(changed):
            done = f"Dropped the entry for {', '.join(sorted(gone))}, which is gone. {done}"
        revisions = [Revision(path, before, after, done)]
        if harness.loader:
            script, text = loader_of(harness, path)
            if changed:  # the script comes last and goes first, since it blocks every call without its entries
                revisions.append(Revision(script, read_file(script), text))
            else:
                revisions = [Revision(script, read_file(script), None), Revision(path, before, None, done)]
    except SettingsError as error:
        raise UsageError(f"{path}: {error}. The file was left as it is.") from error
    return [each for each in revisions if each.after != each.before]


def _orphans(settings: Json) -> set[str]:
    entries = (Entry.read(each.command) for each in registrations(settings))
    return {str(entry.options.root) for entry in entries if entry and entry.is_orphan}


def kept_from_git(project: str, patterns: list[str]) -> list[Revision]:
    """Adds to the repository's own list of ignored files, which its worktrees share and nobody commits."""
    top = layout.find_top_level(project)
    own = top and layout.git_directory(top)
    if not own:
        return []
    path = os.path.join(layout.common_directory(own), "info/exclude")
    before = read_file(path)
    lines = (before or b"").splitlines(keepends=True)
    added = [f"{each}\n".encode() for each in patterns if each.encode() not in map(bytes.strip, lines)]
    if added and lines and not lines[-1].endswith(b"\n"):
        added.insert(0, b"\n")
    return [Revision(path, before, b"".join(lines + added))] if added else []

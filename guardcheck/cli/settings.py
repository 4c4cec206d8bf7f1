"""What `install` and `uninstall` share."""

from __future__ import annotations

import argparse
import os
from collections.abc import Callable
from difflib import unified_diff

from guardcheck.cli.failures import UsageError
from guardcheck.cli.installation.document import SettingsError
from guardcheck.cli.installation.files import Revision, project_folder, revise
from guardcheck.cli.installation.layouts import LAYOUTS, Json
from guardcheck.harnesses import ALIASES
from guardcheck.messages.text import printable


def add_harness(parser: argparse.ArgumentParser, *, required: bool) -> None:
    parser.add_argument(
        "harness",
        nargs=None if required else "?",
        type=lambda name: ALIASES.get(name, name),
        choices=list(LAYOUTS),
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
    try:
        return revise(path, change)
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

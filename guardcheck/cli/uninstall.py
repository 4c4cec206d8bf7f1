"""`guard-check uninstall`: remove the hook from a harness."""

from __future__ import annotations

import argparse
import os

from filemod.git.layout import main_checkout
from guardcheck.cli.entries import Entry
from guardcheck.cli.install import exclusions, of_scope
from guardcheck.cli.options import Parser
from guardcheck.cli.settings import add_harness, add_scope, chosen_project, revise
from guardcheck.harnesses import HARNESSES
from guardcheck.harnesses.base import Harness
from guardcheck.harnesses.settings import Replaces
from guardcheck.hooks.options import PROJECT, SHARED, USER
from guardcheck.messages.text import printable


def run(arguments: list[str]) -> int:
    parser = Parser("uninstall", "Remove what `install` wrote with the same options, and nothing else.")
    add_harness(parser, required=False)
    add_scope(parser)
    parser.add_argument("--cwd", default=".", metavar="DIR", help="the directory to work from")
    options = parser.parse_args(arguments)

    project = chosen_project(options)
    chosen = [HARNESSES[options.harness]] if options.harness else list(HARNESSES.values())
    # All are read before any is written, so that one bad file changes nothing.
    revisions = [
        revision
        for harness in chosen
        for path, replaces in _places(harness, project, options).items()
        for revision in revise(harness, path, {}, replaces, "Removed the hook from")
    ]
    for revision in [*exclusions(project, revisions), *revisions]:
        revision.carry_out(dry_run=options.dry_run)
    if not revisions:
        print("There is no such entry.")
    for harness in () if options.user or options.shared else chosen:
        if revise(harness, path := os.path.join(project, harness.project_files[0]), {}, _is_shared, ""):
            print(printable(f"The team's entries stay in {path}. `uninstall --shared` removes them."))
    return 0


def _places(harness: type[Harness], project: str, options: argparse.Namespace) -> dict[str, Replaces]:
    if options.user:
        return {harness.user_settings(): of_scope(USER, None)}
    committable, main = os.path.join(project, harness.project_files[0]), main_checkout(project)
    if options.shared:
        return {committable: of_scope(SHARED, None)}
    personal = [committable, *([os.path.join(main, harness.local_file)] if harness.local_file else [])]
    return {**dict.fromkeys(personal, _is_personal), harness.user_settings(): of_scope(PROJECT, main)}


def _is_shared(command: str) -> bool:
    entry = Entry.read(command)
    return entry is not None and entry.options.scope == SHARED


def _is_personal(command: str) -> bool:
    return Entry.read(command) is not None and not _is_shared(command)

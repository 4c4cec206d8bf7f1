"""`guard-check uninstall`: remove the hook from a harness."""

from __future__ import annotations

import argparse
from functools import partial

from guardcheck.cli.installation.entries import without_our_entries
from guardcheck.cli.installation.layouts import LAYOUTS
from guardcheck.cli.settings import add_harness, add_scope, carry_out, chosen_project, plan
from guardcheck.messages.text import printable


def run(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        "guard-check uninstall", description="Remove the hook's entries, and nothing else.", allow_abbrev=False
    )
    add_harness(parser, required=False)
    add_scope(parser)
    parser.add_argument("--cwd", default=".", metavar="DIR", help="the directory to work from")
    options = parser.parse_args(arguments)

    project = None if options.user else chosen_project(options)
    layouts = [LAYOUTS[options.harness]] if options.harness else list(LAYOUTS.values())
    # All are read before any is written, so that one bad file changes nothing.
    revisions = [plan(layout.path(project), partial(without_our_entries, layout=layout)) for layout in layouts]
    for revision in filter(None, revisions):
        carry_out(revision, "Removed the hook from", dry_run=options.dry_run)
    if not any(revisions):
        print(printable(f"The hook is not in {', '.join(layout.path(project) for layout in layouts)}"))
    return 0

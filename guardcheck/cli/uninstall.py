"""`guard-check uninstall`: remove the hook from a harness."""

from __future__ import annotations

import argparse
from functools import partial

from guardcheck.cli.settings import add_harness, add_scope, carry_out, chosen_project, plan
from guardcheck.harnesses import HARNESSES
from guardcheck.harnesses.settings import without_our_entries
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
    chosen = [HARNESSES[options.harness]] if options.harness else list(HARNESSES.values())
    # All are read before any is written, so that one bad file changes nothing.
    revisions = [
        plan(harness.settings_path(project), partial(without_our_entries, harness=harness)) for harness in chosen
    ]
    for revision in filter(None, revisions):
        carry_out(revision, "Removed the hook from", dry_run=options.dry_run)
    if not any(revisions):
        print(printable(f"The hook is not in {', '.join(harness.settings_path(project) for harness in chosen)}"))
    return 0

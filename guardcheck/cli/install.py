"""`guard-check install`: register the hook with a harness."""

from __future__ import annotations

import os
import sys

from guardcheck.cli.failures import UsageError
from guardcheck.cli.installation.command import hook_command
from guardcheck.cli.installation.entries import with_our_entries
from guardcheck.cli.installation.layouts import LAYOUTS
from guardcheck.cli.installation.trust import TRUST_STEPS
from guardcheck.cli.options import load_guard, parser_for
from guardcheck.cli.settings import add_harness, add_scope, carry_out, chosen_project, plan
from guardcheck.hooks.options import Options
from guardcheck.messages.text import printable
from guardcheck.policy.errors import PolicyError


def run(arguments: list[str]) -> int:
    parser = parser_for("install", "Register the hook with a harness. Other settings are kept, and so is a backup.")
    add_harness(parser, required=True)
    add_scope(parser)
    parser.add_argument("--resident", action="store_true", help="answer from a process that stays loaded")
    options = parser.parse_args(arguments)

    layout = LAYOUTS[options.harness]
    project = None if options.user else chosen_project(options)
    policy = os.path.abspath(options.policy) if options.policy else None
    command = hook_command(Options(layout.name, project, policy, options.policy_ref), resident=options.resident)
    if any("\ud800" <= character <= "\udfff" for character in command):
        raise UsageError(f"a settings file can't hold a path that is not UTF-8: {command}")

    path = layout.path(project)
    revision = plan(path, lambda settings: with_our_entries(settings, layout, command))
    if revision is None:
        print(printable(f"The hook for {layout.title} is already in {path}"))
    else:
        carry_out(revision, f"Installed the hook for {layout.title} in", dry_run=options.dry_run)
    if not options.dry_run:
        print(f"{TRUST_STEPS.get(layout.name, 'Start a new session.')} To test it: guard-check doctor")
    try:
        load_guard(options)
    except PolicyError as error:
        print(printable(f"guard-check: the hook blocks every call until this is fixed: {error}"), file=sys.stderr)
    return 0

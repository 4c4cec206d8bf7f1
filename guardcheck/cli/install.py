"""`guard-check install`: register the hook with a harness."""

from __future__ import annotations

import os
import shlex
import sys
import sysconfig

import guardcheck
from guardcheck.cli.failures import UsageError
from guardcheck.cli.options import load_guard, parser_for
from guardcheck.cli.settings import add_harness, add_scope, carry_out, chosen_project, plan
from guardcheck.harnesses import HARNESSES
from guardcheck.harnesses.settings import CLIENT, with_our_entries
from guardcheck.hooks.options import Options
from guardcheck.messages.text import printable
from guardcheck.policy.errors import PolicyError


def run(arguments: list[str]) -> int:
    parser = parser_for("install", "Register the hook with a harness. Other settings are kept, and so is a backup.")
    add_harness(parser, required=True)
    add_scope(parser)
    parser.add_argument("--resident", action="store_true", help="answer from a process that stays loaded")
    options = parser.parse_args(arguments)

    harness = HARNESSES[options.harness]
    project = None if options.user else chosen_project(options)
    policy = os.path.abspath(options.policy) if options.policy else None
    command = _hook_command(Options(harness.name, project, policy, options.policy_ref), resident=options.resident)
    if any("\ud800" <= character <= "\udfff" for character in command):
        raise UsageError(f"a settings file can't hold a path that is not UTF-8: {command}")

    path = harness.settings_path(project)
    revision = plan(path, lambda settings: with_our_entries(settings, harness, command))
    if revision is None:
        print(printable(f"The hook for {harness.title} is already in {path}"))
    else:
        carry_out(revision, f"Installed the hook for {harness.title} in", dry_run=options.dry_run)
    if not options.dry_run:
        print(f"{harness.trust_step or 'Start a new session.'} To test it: guard-check doctor")
    try:
        load_guard(options)
    except PolicyError as error:
        print(printable(f"guard-check: the hook blocks every call until this is fixed: {error}"), file=sys.stderr)
    return 0


def _hook_command(options: Options, *, resident: bool) -> str:
    return " ".join(map(_quoted, [*_program(resident), "hook", *options.words()]))


def _program(resident: bool) -> list[str]:
    """`-P` keeps the project's own modules from standing in for ours; `-S` spares the client most of its start-up."""
    if resident:
        packages = os.path.dirname(os.path.dirname(os.path.abspath(guardcheck.__file__)))
        return [sys.executable, "-P", "-S", os.path.join(packages, CLIENT)]
    for script in (os.path.abspath(sys.argv[0]), os.path.join(sysconfig.get_path("scripts"), "guard-check")):
        if os.path.basename(script) == "guard-check" and os.path.isfile(script) and os.access(script, os.X_OK):
            return [script]
    return [sys.executable, "-P", "-m", "guardcheck"]


def _quoted(word: str) -> str:
    """Harnesses fill in `$NAME` before the shell sees any quote, so a `$` is kept apart from what follows it."""
    return shlex.quote(word).replace("$", "$''")

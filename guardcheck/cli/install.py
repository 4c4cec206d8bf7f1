"""`guard-check install`: register the hook with a harness."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Iterator
from contextlib import suppress

from commandmod.model.paths import within
from filemod.git.layout import find_top_level, main_checkout
from filemod.git.tracked import is_tracked
from guardcheck.cli.entries import Entry
from guardcheck.cli.failures import UsageError
from guardcheck.cli.options import add_approve, load_guard, parser_for
from guardcheck.cli.settings import (
    BACKUP_SUFFIX,
    Revision,
    add_harness,
    add_scope,
    chosen_project,
    kept_from_git,
    read_file,
    revise,
)
from guardcheck.harnesses import HARNESSES
from guardcheck.harnesses.base import Harness
from guardcheck.harnesses.settings import Replaces, SettingsError, has_comments, parse_settings, registrations
from guardcheck.hooks.options import LOCAL, PROJECT, SHARED, USER, Options
from guardcheck.messages.text import printable
from guardcheck.policy.errors import PolicyError


def run(arguments: list[str]) -> int:
    parser = parser_for("install", "Guard an agent in this project, for you alone. Other settings are kept.")
    add_harness(parser, required=True)
    add_scope(parser)
    parser.add_argument(
        "--resident",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="answer from a process that stays loaded, as by default, or load the guard for each event",
    )
    add_approve(parser, "spare you the prompt for harmless calls, up to this level")
    options = parser.parse_args(arguments)
    if options.shared and options.approve:
        parser.error("--shared can't go with --approve: each person turns approval on for themselves")
    if options.shared and options.policy:
        parser.error("--shared can't go with --policy, which names a path of this machine")

    harness, project = HARNESSES[options.harness], chosen_project(options)
    policy = os.path.abspath(options.policy) if options.policy else None
    approve = None if harness.no_approval else options.approve
    entry = Entry(
        Options(harness.name, policy=policy, policy_ref=options.policy_ref, approve=approve), options.resident
    )
    if options.user:
        revisions = _put(harness, harness.user_settings(), entry, USER, None)
    elif options.shared:
        revisions = _for_everyone(harness, project, entry)
    else:
        revisions = _for_this_user(harness, project, entry)
    revisions = [*exclusions(project, revisions), *revisions]
    for revision in revisions:
        revision.carry_out(dry_run=options.dry_run)
    if not revisions:
        print(f"The hook for {harness.title} is already installed.")
    if not options.dry_run:
        print(*_next_steps(harness, project, options), sep="\n")
    try:
        load_guard(options)
    except PolicyError as error:
        print(printable(f"guard-check: the hook blocks every call until this is fixed: {error}"), file=sys.stderr)
    return 0


def _for_everyone(harness: type[Harness], project: str, entry: Entry) -> list[Revision]:
    path = os.path.join(project, harness.project_files[0])
    if old := _released_entry(harness, path):
        entry = entry._replace(
            options=entry.options._replace(policy_ref=entry.options.policy_ref or old.options.policy_ref)
        )
    return _put(harness, path, entry, SHARED, None)


def _for_this_user(harness: type[Harness], project: str, entry: Entry) -> list[Revision]:
    """Most harnesses have no project file that is found from everywhere and kept from git, so the user's serves."""
    main = main_checkout(project)
    committable = os.path.join(project, harness.project_files[0])
    if old := _released_entry(harness, committable):
        kept = {key: getattr(entry.options, key) or getattr(old.options, key) for key in ("policy", "policy_ref")}
        entry = entry._replace(options=entry.options._replace(**kept))
    revisions: list[Revision] = []
    local = os.path.join(main, harness.local_file)
    has_local = bool(harness.local_file) and not is_tracked(local) and not has_comments(read_file(local) or b"")
    if has_local:
        revisions += _put(harness, local, entry, LOCAL, main)
    if has_local and _is_whole_repository(main):
        revisions += revise(harness, harness.user_settings(), {}, of_scope(PROJECT, main), "Removed an old entry from")
    else:
        revisions += _put(harness, harness.user_settings(), entry, PROJECT, main)
    if old:  # last, so that there is no moment without a hook
        revisions += revise(harness, committable, {}, _is_released, "Removed this machine's paths from")
    return revisions


def exclusions(project: str, revisions: list[Revision]) -> list[Revision]:
    """So that git never offers to commit this machine's paths, or a backup."""
    main = main_checkout(project)
    inside = [each for each in revisions if within(each.path, project) or within(each.path, main)]
    local_files = [harness.local_file for harness in HARNESSES.values() if harness.local_file]
    patterns = [f"**/{name}" for name in local_files if any(each.path.endswith(name) for each in inside)]
    if any(each.done and each.before is not None for each in inside):
        patterns.append(f"*{BACKUP_SUFFIX}")
    return kept_from_git(project, patterns)


def _is_whole_repository(project: str) -> bool:
    """Whether git leads a harness to this folder from every one below it."""
    is_main = find_top_level(project) == project and os.path.isdir(os.path.join(project, ".git"))
    return is_main and not os.path.exists(os.path.join(project, ".gitmodules"))


def _put(harness: type[Harness], path: str, entry: Entry, scope: str, root: str | None) -> list[Revision]:
    wanted = entry._replace(options=entry.options._replace(root=root, scope=scope)).for_events(harness)
    if any("\ud800" <= character <= "\udfff" for character in f"{root}{entry.options.policy}{sys.executable}"):
        raise UsageError(f"a settings file can't hold a path that is not UTF-8: {root or entry.options.policy}")
    where = ", for this project only," if scope == PROJECT else ""
    return revise(harness, path, wanted, of_scope(scope, root), f"Installed the hook for {harness.title}{where} in")


def of_scope(scope: str, root: str | None) -> Replaces:
    """The user's file holds an entry for each project, and one for all. Any other file holds one of ours.

    With one project's entry go those of the projects that are gone.
    """

    def matches(command: str) -> bool:
        if (entry := Entry.read(command)) is None:
            return False
        if scope == PROJECT:
            return entry.is_orphan or (entry.options.scope == PROJECT and entry.options.root == root)
        return entry.options.scope != PROJECT

    return matches


def _is_released(command: str) -> bool:
    """As version 0.1 wrote it: with this machine's paths, in the file that projects commit."""
    entry = Entry.read(command)
    return entry is not None and entry.absolute and entry.options.scope is None


def _released_entry(harness: type[Harness], path: str) -> Entry | None:
    with suppress(SettingsError):
        settings = parse_settings(read_file(path) or b"", comments=harness.takes_comments)
        return next((Entry.read(each.command) for each in registrations(settings) if _is_released(each.command)), None)
    return None


def _next_steps(harness: type[Harness], project: str, options: argparse.Namespace) -> Iterator[str]:
    if options.approve and harness.no_approval:
        yield f"Approval is not available in {harness.title}, so it stays off: {harness.no_approval}."
    elif options.approve:
        yield f"Calls up to the level {options.approve} will run with no prompt, until you install without --approve."
    if options.shared:
        yield "Commit it with the policy. Teammates need only guard-check on their PATH, and are told if it isn't."
        if os.path.join(project, harness.project_files[0]) not in harness.project_settings(f"{project}/subfolder"):
            yield f"{harness.title} reads it only when started in that folder; a plain `install` covers the others."
    yield f"{harness.trust_step or 'Start a new session.'} To test it: guard-check doctor"

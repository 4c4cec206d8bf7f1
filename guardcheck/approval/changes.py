"""What a call needs for the files that it changes."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from attrs import evolve

from commandmod.model.causes import Origin
from commandmod.model.paths import upwards, within
from commandmod.world.protocols import Kind
from filemod.model import Change, ChangeKind, Standing
from guardcheck.approval.candidate import Candidate
from guardcheck.approval.files import has_other_names
from guardcheck.approval.secrets import Secrets
from guardcheck.approval.triggers import Triggers
from guardcheck.approval.zones import Zone
from guardcheck.rulebook.discovery import PolicySet
from guardcheck.undo.limits import limits_of
from guardcheck.undo.scope import obstacles
from guardcheck.verdict import Need

_TRIGGER = "it changes a file that makes something else run"
_EDIT = "it changes a file of the project"
_ELSEWHERE = "it changes a file outside the project"
_BEYOND_UNDO = frozenset({"chown", "chgrp", "chattr", "chflags", "setfacl", "setfattr", "xattr", "mknod", "mkfifo"})


def needs(call: Candidate, found: PolicySet) -> Iterator[Need]:
    secrets, triggers = Secrets(call), Triggers(call)
    for step in call.forecast.steps:
        for change in (step, *(() if step.kind is ChangeKind.DELETE else step.inside())):
            call.tree.tick()
            if triggers.includes(change.location, is_directory=change.is_directory):
                yield Need(None, _TRIGGER, change.path, step.span)
            elif not change.is_directory and _touches_secret(change, secrets):
                yield Need(None, "it changes or moves a secret", change.path, step.span)
            elif not call.covers_effects(step.cause.run):
                yield _of_change(change, call)
    yield from _of_attempts(call, triggers)
    edits = [step for step in call.forecast.steps if call.zone(step.location) is Zone.PROJECT]
    yield from _of_undo([step for step in edits if not call.covers_effects(step.cause.run)], call, found)


def _of_attempts(call: Candidate, triggers: Triggers) -> Iterator[Need]:
    """`rm -f .git/index.lock` does nothing now, but the file may be there by the time that it runs."""
    changed = {step.location for step in call.forecast.steps}
    for path, span, cause in call.forecast.idle:
        location = call.tree.physical(path)
        if location in changed or call.covers_effects(cause.run):
            continue
        shown = call.places.relative(location)
        if triggers.includes(location, is_directory=call.tree.kind(location) is Kind.DIRECTORY):
            yield Need(None, _TRIGGER, shown, span)
        elif call.zone(location) is Zone.PROJECT:
            yield Need("edits", _EDIT, shown, span)
        elif not call.places.is_scratch(location):
            yield Need(None, _ELSEWHERE, shown, span)


def _touches_secret(change: Change, secrets: Secrets) -> bool:
    return secrets.is_named_like_one(change.location) or bool(change.moved_to and secrets.among([change.location]))


def _of_change(change: Change, call: Candidate) -> Need:
    zone, path, span = call.zone(change.location), change.path, change.span
    if zone not in (Zone.PROJECT, Zone.TEMPORARY):
        return Need(None, _ELSEWHERE, path, span)
    if _reaches_further(change, call):
        return Need(None, "it makes or uses a link that may lead outside the project", path, span)
    if (invocation := call.invocation(change.cause.run)) and invocation.bin in _BEYOND_UNDO:
        return Need(None, "undo could not reverse it", f"what {invocation.bin} does", span)
    if zone is Zone.PROJECT and change.moved_to and call.zone(change.moved_to) is not Zone.PROJECT:
        return Need(None, "it moves a file to where any later call may remove it", path, span)
    if zone is Zone.PROJECT:
        return Need("edits", _EDIT, path, span)
    if _is_anothers(change, call):
        return Need(None, "it changes what may be another program's temporary files", path, span)
    return Need("reads", "it changes only temporary files", path, span)


def _reaches_further(change: Change, call: Candidate) -> bool:
    """A hard link is a second name that later calls would not see through."""
    if change.link is not None:
        target = posixpath.join(posixpath.dirname(change.location), change.link)
        return call.zone(call.tree.physical(target)) is Zone.ELSEWHERE
    if change.kind in (ChangeKind.MODIFY, ChangeKind.METADATA) and has_other_names(change.location):
        return True
    invocation = call.invocation(change.cause.run)
    if invocation is None or change.kind is ChangeKind.DELETE:
        return False
    return invocation.bin in ("ln", "link") or (
        invocation.bin == "cp" and not {"l", "link"}.isdisjoint(invocation.flags)
    )


def _is_anothers(change: Change, call: Candidate) -> bool:
    """The temporary folder itself, a sweep through it, a socket, or a checkout that was there before."""
    location, places = change.location, call.places
    if not change.existed and change.kind is ChangeKind.CREATE:
        return False
    holds_ours = any(within(each, location) for each in (places.root, places.home, *places.temporary))
    is_swept = (
        change.cause.word.origin in (Origin.GLOB, Origin.LISTING) and posixpath.dirname(location) in places.temporary
    )
    if holds_ours or (is_swept and change.existed) or call.tree.kind(location) is Kind.SPECIAL:
        return True
    return any(call.tree.kind(f"{each}/.git") is not Kind.ABSENT for each in upwards(location) if each != "/")


def _of_undo(edits: list[Change], call: Candidate, found: PolicySet) -> Iterator[Need]:
    if not edits:
        return
    only_these = evolve(call.forecast, steps=tuple(edits), unknowns=(), omissions=(), actions=())
    for obstacle in obstacles(only_these, limits_of(found), found.home):
        yield Need(None, "undo could not reverse it", obstacle, edits[0].span)
    removed = {
        step.location: step for step in edits if step.kind is ChangeKind.DELETE and step.existed and not step.moved_to
    }
    removed = {location: step for location, step in removed.items() if not _is_empty_folder(step, call)}
    recovery = call.tree.recovery(found.home, [*removed])
    for location, step in removed.items():
        if recovery.standing(location) is Standing.RECOVERABLE and not recovery.is_tracked(location):
            yield Need("builds", "it removes what only a build brings back", step.path, step.span)


def _is_empty_folder(change: Change, call: Candidate) -> bool:
    return change.is_directory and not call.tree.names(change.location)

"""What a call needs for the folders that its programs run in, and for the names that they show."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from commandmod.model import values
from commandmod.model.causes import Look
from commandmod.model.event import Invocation
from commandmod.model.values import Hole
from guardcheck.approval.candidate import Candidate
from guardcheck.approval.zones import Zone
from guardcheck.verdict import ONLY_READS, Need

# They use no file but through a redirection, wherever they run.
_PLACELESS = frozenset(": [ break cd continue echo exit false popd printf pushd pwd return sleep test true".split())
_LOOKS_ELSEWHERE = "it lists files outside the project"


def needs(call: Candidate) -> Iterator[Need]:
    for invocation in call.forecast.invocations:
        if invocation.reached and not call.covers(invocation.run):
            yield _of_invocation(invocation, call)
    for folder in sorted(each for each in call.forecast.listed if call.zone(each) is Zone.ELSEWHERE):
        yield Need(None, _LOOKS_ELSEWHERE, folder)


def _of_invocation(invocation: Invocation, call: Candidate) -> Need:
    run, span = invocation.run, invocation.span
    for folder in () if invocation.bin in _PLACELESS else call.directories(run):
        if call.zone(folder) is Zone.ELSEWHERE:
            return Need(None, "it runs outside the project", values.show(folder), span)
    for look in (look for each in (run, *run.alike) for look in each.looks):
        if place := _elsewhere(look, call):
            return Need(None, _LOOKS_ELSEWHERE, place, span)
    if not any(each.edits for each in (run, *run.alike)):
        return Need("reads", ONLY_READS, span=span)
    if call.starts_in_project(run):
        return Need("edits", "it is told to edit the project", " ".join(invocation.argv[:3]), span)
    return Need(None, "it is told to edit outside the project", " ".join(invocation.argv[:3]), span)


def _elsewhere(look: Look, call: Candidate) -> str | None:
    if look.follow == "always":
        return "wherever links lead"
    if not isinstance(look.path, str) and Hole.ANY in look.path.parts:
        return values.show(look.path)
    path = values.show(look.path)
    folder, name = posixpath.split(path)
    is_link_itself = look.follow == "never" and name not in ("", ".", "..")
    location = posixpath.join(call.tree.physical(folder), name) if is_link_itself else call.tree.physical(path)
    return location if call.zone(location) is Zone.ELSEWHERE and location != "/dev/null" else None

"""What is and isn't active in one harness."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Literal

from commandmod.model.tuples import NamedTuple
from guardcheck.cli.installation.command import CLIENT
from guardcheck.cli.installation.document import SettingsError, parse_settings
from guardcheck.cli.installation.entries import Registration, registrations, switched_off
from guardcheck.cli.installation.files import read_file
from guardcheck.cli.installation.layouts import Json, Layout
from guardcheck.cli.installation.trial import try_hook
from guardcheck.cli.installation.trust import TRUST_STEPS, codex_trust
from guardcheck.resident.client import socket_path


class Remark(NamedTuple):
    level: Literal["ok", "note", "problem"]
    text: str


def diagnose(layout: Layout, project: str) -> list[Remark]:
    """Nothing, if the hook is not installed for this harness."""
    remarks: list[Remark] = []
    files: dict[str, Json] = {}
    for path in dict.fromkeys([*(os.path.join(project, name) for name in layout.project_files), layout.user_path()]):
        try:
            files[path] = parse_settings(read_file(path) or b"", comments=layout.name == "gemini")
        except (SettingsError, OSError) as error:
            remarks.append(Remark("problem", f"{path} can't be read, so no hook in it runs: {error}"))
    for path, settings in files.items():
        if found := list(registrations(settings)):
            remarks += _switches(files, found)
            remarks += _trials(layout, path, found, project)
            remarks += _gaps(layout, path, found)
            remarks += _resident_folder(found)
            remarks += _trust(layout, path, project)
    return remarks


def _switches(files: dict[str, Json], found: list[Registration]) -> Iterator[Remark]:
    for path, settings in files.items():
        if switch := next(filter(None, (switched_off(settings, each) for each in found)), None):
            yield Remark("problem", f"the hook is switched off by {switch} in {path}")


def _trials(layout: Layout, path: str, found: list[Registration], project: str) -> Iterator[Remark]:
    gates = {each.command: each for each in found if each.event in layout.gates}
    if not gates:
        yield Remark("problem", f"{path} has no hook on {layout.gates[0]}, so nothing is refused")
    for gate in gates.values():
        if fault := try_hook(layout.name, gate, project):
            yield Remark("problem", f"the hook in {path} doesn't work: {fault}")
        else:
            yield Remark("ok", f"the hook in {path} refused a sample call")


def _gaps(layout: Layout, path: str, found: list[Registration]) -> Iterator[Remark]:
    """Where it differs from what `install` writes."""
    remedy = f"`guard-check install {layout.name}{' --user' if path == layout.user_path() else ''}` puts that right"
    for each in found:
        if each.event not in layout.gates:
            continue
        if not layout.fail_closed.items() <= each.hook.items():
            switch = next(iter(layout.fail_closed))
            yield Remark("problem", f"{each.event} lacks {switch}, so a crash lets the call through; {remedy}")
        if each.matcher not in (None, "", "*", layout.matchers[each.event]):
            yield Remark("problem", f"{each.event} sees only the tools that match {each.matcher}; {remedy}")
    if missing := [event for event in layout.matchers if all(each.event != event for each in found)]:
        yield Remark("note", f"it is not registered for {', '.join(missing)}; {remedy}")
    if layout.name == "cursor" and os.path.islink(path):
        yield Remark("problem", f"{path} is a link, which Cursor is reported to ignore")


def _resident_folder(found: list[Registration]) -> Iterator[Remark]:
    if any(CLIENT in each.command for each in found):
        try:
            socket_path(dict(os.environb))
        except OSError as error:
            yield Remark("note", f"resident mode is not in use, so each call loads the guard anew: {error}")


def _trust(layout: Layout, path: str, project: str) -> Iterator[Remark]:
    if layout.name == "codex":
        trusted, evidence = codex_trust(path, project)
        if trusted is False:
            yield Remark("problem", f"{evidence}. {TRUST_STEPS['codex']}")
        else:
            yield Remark("ok" if trusted else "note", evidence)
    elif layout.name in TRUST_STEPS and path != layout.user_path():
        yield Remark("note", TRUST_STEPS[layout.name])

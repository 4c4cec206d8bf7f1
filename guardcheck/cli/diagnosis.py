"""What is and isn't active in one harness."""

from __future__ import annotations

import json
import os
import shlex
import subprocess
from collections.abc import Iterator

from guardcheck.cli.settings import read_file
from guardcheck.harnesses.base import TIMEOUT_SECONDS, Harness, Json, Remark
from guardcheck.harnesses.settings import (
    CLIENT,
    Registration,
    SettingsError,
    parse_settings,
    registrations,
    switched_off,
)
from guardcheck.messages.markers import marker
from guardcheck.messages.text import shorten
from guardcheck.policy.model import POLICY_NAME
from guardcheck.resident.client import socket_path


def diagnose(harness: type[Harness], project: str) -> list[Remark]:
    """Nothing, if the hook is not installed for this harness."""
    remarks: list[Remark] = []
    files: dict[str, Json] = {}
    for path in dict.fromkeys(
        [*(os.path.join(project, name) for name in harness.project_files), harness.user_settings()]
    ):
        try:
            files[path] = parse_settings(read_file(path) or b"", comments=harness.takes_comments)
        except (SettingsError, OSError) as error:
            remarks.append(Remark("problem", f"{path} can't be read, so no hook in it runs: {error}"))
    for path, settings in files.items():
        if found := list(registrations(settings)):
            remarks += _switches(files, found)
            remarks += _trials(harness, path, found, project)
            remarks += _gaps(harness, path, found)
            remarks += _resident_folder(found)
            remarks += harness.inspect(path, project)
    return remarks


def _switches(files: dict[str, Json], found: list[Registration]) -> Iterator[Remark]:
    for path, settings in files.items():
        if switch := next(filter(None, (switched_off(settings, each) for each in found)), None):
            yield Remark("problem", f"the hook is switched off by {switch} in {path}")


def _trials(harness: type[Harness], path: str, found: list[Registration], project: str) -> Iterator[Remark]:
    gates = {each.command: each for each in found if each.event in harness.gates}
    if not gates:
        yield Remark("problem", f"{path} has no hook on {harness.gates[0]}, so nothing is refused")
    for gate in gates.values():
        if fault := _try_hook(harness, gate, project):
            yield Remark("problem", f"the hook in {path} doesn't work: {fault}")
        else:
            yield Remark("ok", f"the hook in {path} refused a sample call")


def _gaps(harness: type[Harness], path: str, found: list[Registration]) -> Iterator[Remark]:
    """Where it differs from what `install` writes."""
    remedy = (
        f"`guard-check install {harness.name}{' --user' if path == harness.user_settings() else ''}` puts that right"
    )
    for each in found:
        if each.event not in harness.gates:
            continue
        if not harness.fail_closed.items() <= each.hook.items():
            switch = next(iter(harness.fail_closed))
            yield Remark("problem", f"{each.event} lacks {switch}, so a crash lets the call through; {remedy}")
        if each.matcher not in (None, "", "*", harness.matchers[each.event]):
            yield Remark("problem", f"{each.event} sees only the tools that match {each.matcher}; {remedy}")
    if missing := [event for event in harness.matchers if all(each.event != event for each in found)]:
        yield Remark("note", f"it is not registered for {', '.join(missing)}; {remedy}")


def _resident_folder(found: list[Registration]) -> Iterator[Remark]:
    if any(CLIENT in each.command for each in found):
        try:
            socket_path(dict(os.environb))
        except OSError as error:
            yield Remark("note", f"resident mode is not in use, so each call loads the guard anew: {error}")


def _try_hook(harness: type[Harness], registration: Registration, project: str) -> str | None:
    """Run it as the harness would, on a call that every policy refuses. Says what is wrong, or None if it refused."""
    line = f"echo > {shlex.quote(f'{project}/{POLICY_NAME}')}"
    payload = json.dumps(harness.sample_call(registration.event, line, project))
    try:
        done = subprocess.run(
            ["/bin/sh", "-c", registration.command],
            input=payload,
            cwd=project,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=TIMEOUT_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return f"it gave no answer in {TIMEOUT_SECONDS} seconds"
    if done.returncode:
        last_line = done.stderr.strip().rpartition("\n")[2]
        return f"it exits with status {done.returncode}: {shorten(last_line, 300)}"
    try:
        verdict, reason = harness.read_refusal(json.loads(done.stdout or "{}"))
    except (ValueError, AttributeError):
        return f"it prints more than one JSON object: {shorten(done.stdout, 300)}"
    if marker("error") in reason:
        return reason.partition("\n")[0].removeprefix(marker("error")).strip()
    return None if verdict == "deny" else "it let a forbidden call through"

"""Runs an installed entry as its harness would, on sample calls: whether it refuses, and what a call costs."""

from __future__ import annotations

import json
import os
import shlex
import subprocess
import time
from statistics import median

from guardcheck.cli.entries import Entry
from guardcheck.harnesses.base import TIMEOUT_SECONDS, Harness, Remark
from guardcheck.harnesses.settings import Registration
from guardcheck.messages.markers import marker
from guardcheck.messages.text import shorten
from guardcheck.policy.model import POLICY_NAME
from guardcheck.resident.client import socket_path
from guardcheck.resident.worker import DEBUG_VARIABLE, SIGNATURE

LOADING_SECONDS = 15.0  # that the resident process gets to start
_PAUSE_SECONDS = 0.3
_WARM_ROUNDS = 5


class _Sample:
    def __init__(self, harness: type[Harness], gate: Registration, start: str) -> None:
        self._harness, self._gate, self._start = harness, gate, start

    def run(self, event: str, line: str) -> subprocess.CompletedProcess[str]:
        """Raises `subprocess.TimeoutExpired`."""
        project = {self._harness.project_variable: self._start} if self._harness.project_variable else {}
        return subprocess.run(
            ["/bin/sh", "-c", self._gate.command],
            input=json.dumps(self._harness.sample_call(event, line, self._start)),
            cwd=self._start,
            env=os.environ | project | {DEBUG_VARIABLE: "1"},
            capture_output=True,
            text=True,
            errors="replace",
            timeout=TIMEOUT_SECONDS,
        )

    def call(self) -> tuple[float, bool]:
        """The seconds that the hooks around a harmless call take, and whether the resident process answered them."""
        after = next(event for event, kind in self._harness.events.items() if kind == "after_tool")
        began = time.perf_counter()
        answers = [self.run(event, "ls | head") for event in (self._gate.event, after)]
        return time.perf_counter() - began, all(SIGNATURE in each.stderr for each in answers)


def fault_of(harness: type[Harness], gate: Registration, start: str) -> str | None:
    """What is wrong with its answer to a call that every policy refuses. None if it refused."""
    if (entry := Entry.read(gate.command)) and entry.resident and entry.missing:
        return f"{entry.missing} is gone. Run `guard-check install {harness.name}` again"
    try:
        done = _Sample(harness, gate, start).run(gate.event, f"echo > {shlex.quote(f'{start}/{POLICY_NAME}')}")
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


def cost(harness: type[Harness], gate: Registration, start: str, install: str) -> Remark:
    """`install` is the command that would write the entry anew."""
    sample, entry = _Sample(harness, gate, start), Entry.read(gate.command)
    cause = _unusable_folder() if entry and entry.resident else f"`{install}` would use the resident process"
    deadline = time.monotonic() + (0 if cause else LOADING_SECONDS)
    try:
        while not (call := sample.call())[1] and time.monotonic() < deadline:
            time.sleep(_PAUSE_SECONDS)
        seconds, is_warm = call
        if is_warm:
            seconds = median(sample.call()[0] for _ in range(_WARM_ROUNDS))
            return Remark("ok", f"a call costs {seconds * 1000:.0f} ms, answered by the resident process")
    except subprocess.TimeoutExpired:
        return Remark("problem", f"a harmless call got no answer in {TIMEOUT_SECONDS} seconds")
    cause = cause or f"the resident process did not answer within {LOADING_SECONDS:g} seconds"
    return Remark("note", f"a call costs {seconds * 1000:.0f} ms, since each hook starts cold: {cause}")


def _unusable_folder() -> str:
    try:
        socket_path(dict(os.environb))
    except OSError as error:
        return str(error)
    return ""

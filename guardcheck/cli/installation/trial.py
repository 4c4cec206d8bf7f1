"""Runs a registered command as its harness would, on a call that every policy refuses. The call itself is not run."""

from __future__ import annotations

import json
import shlex
import subprocess

from guardcheck.cli.installation.entries import Registration
from guardcheck.cli.installation.layouts import TIMEOUT_SECONDS, Json
from guardcheck.hooks.event import TRIAL_SESSION
from guardcheck.messages.markers import marker
from guardcheck.messages.text import shorten
from guardcheck.policy.model import POLICY_NAME


def try_hook(harness: str, registration: Registration, project: str) -> str | None:
    """What is wrong, or None if the call was refused as it should be."""
    payload = json.dumps(_sample(harness, registration.event, project))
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
        verdict, reason = _decision(harness, json.loads(done.stdout or "{}"))
    except (ValueError, AttributeError):
        return f"it prints more than one JSON object: {shorten(done.stdout, 300)}"
    if marker("error") in reason:
        return reason.partition("\n")[0].removeprefix(marker("error")).strip()
    return None if verdict == "deny" else "it let a forbidden call through"


def _sample(harness: str, event: str, project: str) -> Json:
    command = {"command": f"echo > {shlex.quote(f'{project}/{POLICY_NAME}')}"}
    if harness == "copilot":
        return {"sessionId": TRIAL_SESSION, "cwd": project, "toolName": "bash", "toolArgs": command}
    tool = {"gemini": "run_shell_command", "cursor": "Shell"}.get(harness, "Bash")
    marks = {"codex": {"turn_id": "0"}, "cursor": {"cursor_version": "0", **command}}.get(harness, {})
    call = {"hook_event_name": event, "tool_name": tool, "tool_input": command}
    return {"session_id": TRIAL_SESSION, "cwd": project, **call, **marks}


def _decision(harness: str, answer: Json) -> tuple[object, str]:
    if harness == "gemini":
        return answer.get("decision"), str(answer.get("reason"))
    if harness == "cursor":
        return answer.get("permission"), str(answer.get("user_message"))
    decision = answer if harness == "copilot" else answer.get("hookSpecificOutput", {})
    return decision.get("permissionDecision"), str(decision.get("permissionDecisionReason"))

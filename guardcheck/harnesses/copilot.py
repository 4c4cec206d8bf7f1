"""Copilot CLI, from its documentation. Its own payloads name no event; those for Claude Code's hooks do."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from guardcheck.harnesses.base import TIMEOUT_SECONDS, Harness, Json
from guardcheck.harnesses.event import TRIAL_SESSION, Kind

# The first of these keys that a payload has tells its event.
_TELLTALES: Mapping[str, Kind | None] = {
    "toolResult": "after_tool",
    "error": "after_tool",
    "toolName": "before_tool",
    "source": "start",
    "prompt": "prompt",
    "stopReason": None,
    "reason": None,
}


class Copilot(Harness):
    name, title = "copilot", "Copilot CLI"
    project_files = (".github/hooks/guard-check.json", ".github/copilot/settings.json")
    user_file, home_variable = ".copilot/hooks/guard-check.json", "COPILOT_HOME"
    required = {"version": 1}
    matchers = {
        "preToolUse": "bash|powershell|create|edit|str_replace_editor|apply_patch|view|grep|rg",
        "postToolUse": "bash",
        "sessionStart": "",
        "userPromptSubmitted": "",
    }
    gates = ("preToolUse",)
    trust_step = "Copilot CLI loads a repository's hooks only in a trusted folder."
    keys = {"session": ("sessionId", "session_id"), "prompt": ("prompt",)}

    @classmethod
    def entry(cls, command: str, gate: bool) -> Json:
        return {"type": "command", "bash": command, "timeoutSec": TIMEOUT_SECONDS}

    @classmethod
    def sample_call(cls, event: str, line: str, cwd: str) -> Json:
        return {"sessionId": TRIAL_SESSION, "cwd": cwd, "toolName": "bash", "toolArgs": {"command": line}}

    @classmethod
    def read_refusal(cls, answer: Json) -> tuple[object, str]:
        return super().read_refusal({"hookSpecificOutput": answer})

    @property
    def kind(self) -> Kind | None:
        if self.event_name in self.events:
            return self.events[self.event_name]
        unmarked: Kind | None = None if self.event_name else "before_tool"
        return next((kind for key, kind in _TELLTALES.items() if key in self.payload), unmarked)

    def call(self) -> tuple[str, Any]:
        return (self.text("toolName"), self.payload.get("toolArgs")) if "toolName" in self.payload else super().call()

    @property
    def can_ask(self) -> bool:
        return True

    def refusal(self, verdict: str, reason: str) -> Json:
        return {"permissionDecision": verdict, "permissionDecisionReason": reason}

    @property
    def takes_context(self) -> bool:
        return self.kind in ("after_tool", "start")

    def context(self, text: str) -> Json:
        return {"additionalContext": text}

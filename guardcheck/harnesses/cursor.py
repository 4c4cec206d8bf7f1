"""Cursor, from its documentation."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, ClassVar

from guardcheck.harnesses.base import Harness, Json
from guardcheck.hooks.event import Kind


class Cursor(Harness):
    name = "cursor"
    events: ClassVar[Mapping[str, Kind]] = {
        **Harness.events,  # it also runs Claude Code's hooks
        "beforeShellExecution": "before_tool",
        "beforeReadFile": "before_tool",
        "preToolUse": "before_tool",
        "postToolUse": "after_tool",
        "postToolUseFailure": "after_tool",
        "sessionStart": "start",
        "beforeSubmitPrompt": "prompt",
    }
    keys: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "session": ("conversation_id", "session_id"),
        "transcript": ("transcript_path",),
        "prompt": ("prompt",),
    }

    def call(self) -> tuple[str, Any]:
        if self.event_name == "beforeShellExecution":
            return "Shell", {"command": self.payload.get("command")}
        if self.event_name == "beforeReadFile":
            return "Read", {"file_path": self.payload.get("file_path")}
        return super().call()

    def project(self) -> str:
        roots = self.payload.get("workspace_roots")
        return roots[0] if isinstance(roots, list) and roots and isinstance(roots[0], str) else ""

    @property
    def can_ask(self) -> bool:
        return self.event_name == "beforeShellExecution"

    def refusal(self, verdict: str, reason: str) -> Json:
        answer = {"permission": verdict, "user_message": reason}
        return answer if self.event_name == "beforeReadFile" else {**answer, "agent_message": reason}

    def no_objection(self) -> Json | None:
        """Here silence counts as a failure, and `allow` leaves the user's own prompt in place."""
        if self.kind == "before_tool":
            return {"permission": "allow"}
        return {"continue": True} if self.kind == "prompt" else {}

    @property
    def takes_context(self) -> bool:
        return self.kind in ("after_tool", "start")

    def context(self, text: str) -> Json:
        return {"additional_context": text}

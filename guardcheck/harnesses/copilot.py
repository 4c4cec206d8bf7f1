"""Copilot CLI, from its documentation. Its own payloads name no event; those for Claude Code's hooks do."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, ClassVar

from guardcheck.harnesses.base import Harness, Json
from guardcheck.hooks.event import Kind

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
    name = "copilot"
    keys: ClassVar[Mapping[str, tuple[str, ...]]] = {"session": ("sessionId", "session_id"), "prompt": ("prompt",)}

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

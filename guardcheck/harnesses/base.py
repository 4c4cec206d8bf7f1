"""What an adapter is. The defaults are Claude Code's protocol, which the other harnesses vary."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any, ClassVar, TypeAlias

from guardcheck.hooks.event import Event, Kind
from guardcheck.hooks.options import HookError

Json: TypeAlias = dict[str, Any]


class Harness:
    """Reads one payload, and words the answers to it. An answer of None prints nothing."""

    name: ClassVar[str]
    events: ClassVar[Mapping[str, Kind]] = {
        "PreToolUse": "before_tool",
        "PostToolUse": "after_tool",
        "PostToolUseFailure": "after_tool",
        "SessionStart": "start",
        "UserPromptSubmit": "prompt",
        "SubagentStart": "subagent_start",
        "SubagentStop": "subagent_stop",
        "Stop": "stop",
    }
    # The keys that each field of an `Event` may come under.
    keys: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "session": ("session_id",),
        "agent": ("agent_id",),
        "transcript": ("transcript_path",),
        "agent_transcript": ("agent_transcript_path",),
        "call_id": ("tool_use_id",),
        "parent_call_id": ("parent_tool_use_id",),
        "prompt": ("prompt",),
        "last_words": ("last_assistant_message",),
    }
    project_variable: ClassVar[str] = ""

    def __init__(self, payload: Json) -> None:
        self.payload = payload

    @property
    def event_name(self) -> str:
        return self.text("hook_event_name")

    @property
    def kind(self) -> Kind | None:
        """None for an event that is none of our business. One without a name is taken to need a verdict."""
        return self.events.get(self.event_name) if self.event_name else "before_tool"

    def event(self, kind: Kind, default_cwd: str) -> Event:
        tool, arguments = self.call()
        if kind == "before_tool" and not tool:
            raise HookError("the payload names no tool")
        if not isinstance(self.payload.get("cwd") or "", str):
            raise HookError('the payload\'s "cwd" is not a string')
        project = self.project()
        cwd = os.path.abspath(self.text("cwd") or project or default_cwd)
        texts = {field: self.text(*keys) for field, keys in self.keys.items()}
        return Event(kind, self.name, cwd, project, tool=tool, arguments=arguments, **texts)

    def call(self) -> tuple[str, Any]:
        return self.text("tool_name"), self.payload.get("tool_input")

    def project(self) -> str:
        return os.environ.get(self.project_variable, "")

    def text(self, *keys: str) -> str:
        return next((value for value in map(self.payload.get, keys) if value and isinstance(value, str)), "")

    @property
    def can_ask(self) -> bool:
        """Whether `ask` stops the call until a person answers."""
        return False

    def refusal(self, verdict: str, reason: str) -> Json:
        decision = {"permissionDecision": verdict, "permissionDecisionReason": reason}
        return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **decision}}

    def no_objection(self) -> Json | None:
        """Never `allow`, which would skip the user's own prompt."""
        return None

    @property
    def takes_context(self) -> bool:
        """Whether text in the answer to this event reaches the model."""
        return self.kind != "subagent_stop"

    def context(self, text: str) -> Json:
        if self.kind == "stop":  # the agent goes on, with this text
            return {"decision": "block", "reason": text}
        return {"hookSpecificOutput": {"hookEventName": self.event_name, "additionalContext": text}}

"""Gemini CLI. A headless run hangs on `ask`, and the payload doesn't say whether it is one."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar

from guardcheck.harnesses.base import Harness, Json
from guardcheck.hooks.event import Kind


class Gemini(Harness):
    name = "gemini"
    events: ClassVar[Mapping[str, Kind]] = {
        "BeforeTool": "before_tool",
        "AfterTool": "after_tool",
        "SessionStart": "start",
        "BeforeAgent": "prompt",
    }
    project_variable = "GEMINI_PROJECT_DIR"

    def refusal(self, verdict: str, reason: str) -> Json:
        return {"decision": verdict, "reason": reason}

    @property
    def takes_context(self) -> bool:
        return self.kind != "before_tool"

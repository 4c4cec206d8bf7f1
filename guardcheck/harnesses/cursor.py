"""Cursor, from its documentation."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import Any

from commandmod.model.platform import SHELLS, Shell
from guardcheck.harnesses.base import TIMEOUT_SECONDS, Harness, Json, Remark
from guardcheck.harnesses.event import Kind
from guardcheck.harnesses.shells import first_known


class Cursor(Harness):
    name, title = "cursor", "Cursor"
    project_files = (".cursor/hooks.json",)
    user_file = ".cursor/hooks.json"
    required = {"version": 1}
    matchers = {
        "beforeShellExecution": "",
        "preToolUse": "^(Write|Delete|Read|Grep|MCP:.*)$",
        "postToolUse": "^(Shell|Write|Delete|MCP:.*)$",
        "postToolUseFailure": "^Shell$",
        "sessionStart": "",
        "beforeSubmitPrompt": "",
        "stop": "",
    }
    gates = ("beforeShellExecution", "preToolUse")
    fail_closed = {"failClosed": True}
    shell_tool = "Shell"
    events = {
        **Harness.events,  # it also runs Claude Code's hooks
        "beforeShellExecution": "before_tool",
        "beforeReadFile": "before_tool",
        "preToolUse": "before_tool",
        "postToolUse": "after_tool",
        "postToolUseFailure": "after_tool",
        "sessionStart": "start",
        "beforeSubmitPrompt": "prompt",
        "stop": "stop",
    }
    keys = {
        "session": ("conversation_id", "session_id"),
        "transcript": ("transcript_path",),
        "prompt": ("prompt",),
    }

    @classmethod
    def entry(cls, command: str, gate: bool) -> Json:
        return {"command": command, "timeout": TIMEOUT_SECONDS, **(cls.fail_closed if gate else {})}

    @classmethod
    def inspect(cls, path: str, start: str) -> Iterator[Remark]:
        if os.path.islink(path):
            yield Remark("problem", f"{path} is a link, which Cursor is reported to ignore")

    @classmethod
    def sample_call(cls, event: str, line: str, cwd: str) -> Json:
        return {**super().sample_call(event, line, cwd), "cursor_version": "0", "command": line}

    @classmethod
    def read_refusal(cls, answer: Json) -> tuple[object, str]:
        return answer.get("permission"), str(answer.get("user_message"))

    def shells(self) -> tuple[Shell, ...]:
        """It is not known whether it takes the user's shell or bash."""
        return SHELLS if "zsh" in first_known(os.environ.get("SHELL")) else ("bash",)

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
    def kind(self) -> Kind | None:
        """A turn that the user has broken off is left for the next one to take over."""
        return None if self.payload.get("status") in ("aborted", "error") else super().kind

    @property
    def succeeded(self) -> bool | None:
        if self.event_name.endswith("Failure"):
            return False
        status = re.search(r'(?<!\\)"exitCode": ?(-?\d+)', self.text("tool_output"))
        return status[1] == "0" if status else None

    @property
    def was_sent_back(self) -> bool:
        return bool(self.payload.get("loop_count"))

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

    def warning(self, text: str) -> Json:
        return self.context(f"Tell the user: {text}")

    def remark(self, text: str) -> Json | None:
        return self.no_objection()

    def sending_back(self, text: str) -> Json:
        return {"followup_message": text}

    def context(self, text: str) -> Json:
        return {"additional_context": text}

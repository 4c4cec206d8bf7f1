"""Copilot CLI. Its own payloads name no event; those for Claude Code's hooks do."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from typing import Any

from commandmod.model.paths import within
from guardcheck.harnesses.base import PLUGIN, TIMEOUT_SECONDS, Harness, Json, Remark, recorded, up_to_the_top
from guardcheck.harnesses.event import TRIAL_SESSION, Kind

# The first of these keys that a payload has tells its event.
_TELLTALES: Mapping[str, Kind | None] = {
    "toolResult": "after_tool",
    "error": "after_tool",
    "toolName": "before_tool",
    "source": "start",
    "prompt": "prompt",
    "response": "subagent_stop",
    "agentName": None,
    "stopReason": "stop",
    "reason": None,
}


class Copilot(Harness):
    name, title = "copilot", "Copilot CLI"
    project_files = (".github/hooks/guard-check.json", ".github/copilot/settings.json")
    user_file, home_variable = ".copilot/hooks/guard-check.json", "COPILOT_HOME"
    required = {"version": 1}
    matchers = {
        "preToolUse": "",  # nothing marks the name of an MCP tool
        "postToolUse": "bash|create|edit|str_replace_editor|apply_patch|task|.*-.*",
        "sessionStart": "",
        "userPromptSubmitted": "",
        "subagentStop": "",
        "agentStop": "",
    }
    gates = ("preToolUse",)
    no_approval = "a hook's approval would override your --deny-tool rules and path limits"
    project_variable = "COPILOT_PROJECT_DIR"
    events = {**Harness.events, "sessionStart": "start"}
    keys = {
        "session": ("parentAgentId", "parent_agent_id", "sessionId", "session_id"),  # a sub-agent has one of its own
        "agent": ("agentId", "agent_id"),
        "prompt": ("prompt",),
        "last_words": ("response", "last_assistant_message"),
    }

    @classmethod
    def entry(cls, command: str, gate: bool) -> Json:
        return {"type": "command", "bash": command, "timeoutSec": TIMEOUT_SECONDS}

    @classmethod
    def project_settings(cls, start: str) -> list[str]:
        return super().project_settings(up_to_the_top(start)[-1])

    @classmethod
    def plugin_hooks(cls, start: str) -> list[str]:
        """One from a marketplace in a folder is loaded from there, and any other is copied."""
        settings, found = cls._own_file("settings.json"), []
        for key, is_on in dict(recorded(settings, "enabledPlugins")).items():
            name, _, market = key.partition("@")
            if is_on and name == PLUGIN:
                folder = recorded(settings, "extraKnownMarketplaces", market, "source", "path")
                found.append(
                    f"{folder}/plugins/claude" if folder else cls._own_file(f"installed-plugins/{market}/{name}")
                )
        return [os.path.join(folder, "hooks/hooks.json") for folder in found]

    @classmethod
    def inspect(cls, path: str, start: str) -> Iterator[Remark]:
        trusted = any(within(start, folder) for folder in recorded(cls._own_file("config.json"), "trustedFolders"))
        opted_in = os.environ.get("GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS") == "true"
        if path in cls.project_settings(start) and not (trusted or opted_in):
            advice = "Start `copilot` here once, and have it remember the folder"
            yield Remark("problem", f"`copilot -p` skips {path}, since this folder isn't trusted. {advice}")

    @classmethod
    def _own_file(cls, name: str) -> str:
        return os.path.join(os.path.dirname(os.path.dirname(cls.user_settings())), name)

    @classmethod
    def sample_call(cls, event: str, line: str, cwd: str) -> Json:
        call = {"sessionId": TRIAL_SESSION, "cwd": cwd, "toolName": "bash", "toolArgs": {"command": line}}
        return call | {"toolResult": {}} if cls.events.get(event) == "after_tool" else call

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
        if "toolName" in self.payload:
            return self.text("toolName"), self.payload.get("toolArgs")
        tool, arguments = super().call()
        # To a hook of Claude Code's, it shows the patch of a GPT model as an edit.
        is_patch = tool == "Edit" and isinstance(arguments, str) and not arguments.lstrip().startswith("{")
        return "apply_patch" if is_patch else tool, arguments

    @property
    def succeeded(self) -> bool | None:
        result = self.payload.get("toolResult") or self.payload.get("tool_result")
        text = result.get("textResultForLlm") or result.get("text_result_for_llm") if isinstance(result, dict) else ""
        status = re.search(r"<[^<>]* with exit code (-?\d+)>\s*$", str(text)[-200:])
        return status[1] == "0" if status else None

    @property
    def can_ask(self) -> bool:
        return True

    def refusal(self, verdict: str, reason: str) -> Json:
        return {"permissionDecision": verdict, "permissionDecisionReason": reason}

    @property
    def takes_context(self) -> bool:
        return self.kind in ("after_tool", "start")

    def warning(self, text: str) -> Json:
        return self.context(f"Tell the user: {text}")

    def remark(self, text: str) -> Json | None:
        return None

    def context(self, text: str) -> Json:
        return {"additionalContext": text}

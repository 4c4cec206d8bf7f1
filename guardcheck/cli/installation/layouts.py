"""Where each harness keeps its hooks, and the entries that we put there."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from commandmod.model.tuples import NamedTuple

Json: TypeAlias = dict[str, Any]

TIMEOUT_SECONDS = 30  # a resident process and then the client may each use the hook's whole deadline


class Layout(NamedTuple):
    name: str
    title: str
    project_files: tuple[str, ...]  # we write to the first
    user_file: str  # below the home folder
    home_variable: str  # replaces the first folder of `user_file`
    gates: tuple[str, ...]  # the events that can refuse a call
    matchers: Mapping[str, str]  # each event that we register, with the tools that it is for
    entry: Callable[[str, str, bool], Json]  # from the command, the matcher and whether the event is a gate
    fail_closed: Json  # what a gate's hook needs so that a crash or a timeout blocks
    required: Json  # at the top of the file

    def user_path(self) -> str:
        if moved := os.environ.get(self.home_variable):
            below = self.user_file if self.name == "gemini" else self.user_file.partition("/")[2]
            return os.path.join(os.path.abspath(moved), below)
        return os.path.join(os.path.expanduser("~"), self.user_file)

    def path(self, project: str | None) -> str:
        """The file that we write, for a project or else for the user."""
        return os.path.join(project, self.project_files[0]) if project else self.user_path()

    def entries(self, command: str) -> dict[str, Json]:
        return {event: self.entry(command, matcher, event in self.gates) for event, matcher in self.matchers.items()}


_ON_FAILURE = {"onFailure": "block"}
_FAIL_CLOSED = {"failClosed": True}
OR_BLOCK = " || exit 2"  # Gemini CLI has no switch, and runs the command after any other failure


def _matching(matcher: str) -> Json:
    return {"matcher": matcher} if matcher else {}


def _claude_entry(command: str, matcher: str, gate: bool) -> Json:
    hook = {"type": "command", "command": command, "timeout": TIMEOUT_SECONDS, **(_ON_FAILURE if gate else {})}
    return {**_matching(matcher), "hooks": [hook]}


def _gemini_entry(command: str, matcher: str, gate: bool) -> Json:
    hook = {"type": "command", "command": command + (OR_BLOCK if gate else ""), "timeout": TIMEOUT_SECONDS * 1000}
    return {**_matching(matcher), "hooks": [hook]}


def _cursor_entry(command: str, matcher: str, gate: bool) -> Json:
    return {"command": command, **_matching(matcher), "timeout": TIMEOUT_SECONDS, **(_FAIL_CLOSED if gate else {})}


def _copilot_entry(command: str, matcher: str, gate: bool) -> Json:
    return {"type": "command", **_matching(matcher), "bash": command, "timeoutSec": TIMEOUT_SECONDS}


_SESSION_EVENTS = dict.fromkeys(("SessionStart", "UserPromptSubmit", "SubagentStart", "SubagentStop", "Stop"), "")
_GEMINI_TOOLS = "run_shell_command|write_file|replace|read_file|read_many_files|grep_search|search_file_content"

_ALL = (
    Layout(
        name="claude",
        title="Claude Code",
        project_files=(".claude/settings.json", ".claude/settings.local.json"),
        user_file=".claude/settings.json",
        home_variable="CLAUDE_CONFIG_DIR",
        gates=("PreToolUse",),
        matchers={
            "PreToolUse": "Bash|Monitor|PowerShell|Write|Edit|MultiEdit|NotebookEdit|Read|Grep",
            "PostToolUse": "Bash|Agent|Task",
            "PostToolUseFailure": "Bash",
            **_SESSION_EVENTS,
        },
        entry=_claude_entry,
        fail_closed=_ON_FAILURE,
        required={},
    ),
    Layout(
        name="codex",
        title="Codex",
        project_files=(".codex/hooks.json",),
        user_file=".codex/hooks.json",
        home_variable="CODEX_HOME",
        gates=("PreToolUse",),
        matchers={"PreToolUse": "Bash|apply_patch", "PostToolUse": "Bash|wait_agent", **_SESSION_EVENTS},
        entry=_claude_entry,
        fail_closed=_ON_FAILURE,
        required={},
    ),
    Layout(
        name="gemini",
        title="Gemini CLI",
        project_files=(".gemini/settings.json",),
        user_file=".gemini/settings.json",
        home_variable="GEMINI_CLI_HOME",
        gates=("BeforeTool",),
        matchers={
            "BeforeTool": f"^({_GEMINI_TOOLS})$",
            "AfterTool": "^run_shell_command$",
            "SessionStart": "",
            "BeforeAgent": "",
        },
        entry=_gemini_entry,
        fail_closed={},
        required={},
    ),
    Layout(
        name="cursor",
        title="Cursor",
        project_files=(".cursor/hooks.json",),
        user_file=".cursor/hooks.json",
        home_variable="",
        gates=("beforeShellExecution", "preToolUse"),
        matchers={
            "beforeShellExecution": "",
            "preToolUse": "^(Write|Delete|Read|Grep)$",
            "postToolUse": "^Shell$",
            "sessionStart": "",
            "beforeSubmitPrompt": "",
        },
        entry=_cursor_entry,
        fail_closed=_FAIL_CLOSED,
        required={"version": 1},
    ),
    Layout(
        name="copilot",
        title="Copilot CLI",
        project_files=(".github/hooks/guard-check.json", ".github/copilot/settings.json"),
        user_file=".copilot/hooks/guard-check.json",
        home_variable="COPILOT_HOME",
        gates=("preToolUse",),
        matchers={
            "preToolUse": "bash|powershell|create|edit|str_replace_editor|apply_patch|view|grep|rg",
            "postToolUse": "bash",
            "sessionStart": "",
            "userPromptSubmitted": "",
        },
        entry=_copilot_entry,
        fail_closed={},
        required={"version": 1},
    ),
)
LAYOUTS = {layout.name: layout for layout in _ALL}

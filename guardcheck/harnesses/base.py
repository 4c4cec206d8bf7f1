"""What we know of a harness. The defaults are Claude Code's ways, which the others vary, each in a file of its own."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from typing import Any, Literal, TypeAlias

from commandmod.model.tuples import NamedTuple
from guardcheck.harnesses.event import TRIAL_SESSION, Event, HookError, Kind

Json: TypeAlias = dict[str, Any]


TIMEOUT_SECONDS = 30  # a resident process and then the client may each use the hook's whole deadline
OR_BLOCK = " || exit 2"  # ends a command in a harness that runs the call after any other failure
SESSION_EVENTS = dict.fromkeys(("SessionStart", "UserPromptSubmit", "SubagentStart", "SubagentStop", "Stop"), "")


class Remark(NamedTuple):
    """One line of what `doctor` says."""

    level: Literal["ok", "note", "problem"]
    text: str


class Harness:
    """The class says how the hook is registered. An instance reads one payload, and words the answers to it."""

    name: str
    title: str

    # Settings

    project_files: tuple[str, ...]  # we write to the first
    user_file: str  # below the home folder
    home_variable = ""  # moves the first folder of `user_file`
    takes_comments = False
    required: Json = {}  # at the top of the file
    matchers: Mapping[str, str]  # each event that we register, with the tools that it is for
    gates: tuple[str, ...] = ("PreToolUse",)  # the events that can refuse a call
    fail_closed: Json = {}  # what a gate's hook needs so that a crash or a timeout blocks
    trust_step = ""  # what the user must do before a project's hooks run

    @classmethod
    def user_settings(cls) -> str:
        if moved := os.environ.get(cls.home_variable):
            return os.path.join(os.path.abspath(moved), cls.user_file.partition("/")[2])
        return os.path.join(os.path.expanduser("~"), cls.user_file)

    @classmethod
    def settings_path(cls, project: str | None) -> str:
        """The file that we write, for a project or else for the user."""
        return os.path.join(project, cls.project_files[0]) if project else cls.user_settings()

    @classmethod
    def entries(cls, command: str) -> dict[str, Json]:
        return {
            event: ({"matcher": matcher} if matcher else {}) | cls.entry(command, event in cls.gates)
            for event, matcher in cls.matchers.items()
        }

    @classmethod
    def entry(cls, command: str, gate: bool) -> Json:
        hook = {"type": "command", "command": command, "timeout": TIMEOUT_SECONDS}
        return {"hooks": [hook | cls.fail_closed if gate else hook]}

    # For `doctor`

    @classmethod
    def inspect(cls, path: str, project: str) -> Iterator[Remark]:
        """What else decides whether the hook in this file runs."""
        if cls.trust_step and path != cls.user_settings():
            yield Remark("note", cls.trust_step)

    shell_tool = "Bash"

    @classmethod
    def sample_call(cls, event: str, line: str, cwd: str) -> Json:
        call = {"hook_event_name": event, "tool_name": cls.shell_tool, "tool_input": {"command": line}}
        return {"session_id": TRIAL_SESSION, "cwd": cwd, **call}

    @classmethod
    def read_refusal(cls, answer: Json) -> tuple[object, str]:
        """The verdict and the reason that the harness would find in an answer."""
        decision = answer.get("hookSpecificOutput", {})
        return decision.get("permissionDecision"), str(decision.get("permissionDecisionReason"))

    # Protocol. An answer of None prints nothing.

    events: Mapping[str, Kind] = {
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
    keys: Mapping[str, tuple[str, ...]] = {
        "session": ("session_id",),
        "agent": ("agent_id",),
        "transcript": ("transcript_path",),
        "agent_transcript": ("agent_transcript_path",),
        "call_id": ("tool_use_id",),
        "parent_call_id": ("parent_tool_use_id",),
        "prompt": ("prompt",),
        "last_words": ("last_assistant_message",),
    }
    project_variable = ""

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

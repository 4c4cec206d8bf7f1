"""What we know of a harness. The defaults are Claude Code's ways, which the others vary, each in a file of its own."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Literal, TypeAlias

from commandmod.model.paths import upwards, within
from commandmod.model.platform import Shell
from commandmod.model.tuples import NamedTuple
from filemod.git import find_top_level
from guardcheck.harnesses.event import TRIAL_SESSION, Event, HookError, Kind, Result

Json: TypeAlias = dict[str, Any]


TIMEOUT_SECONDS = 30  # a resident process and then the client may each use the hook's whole deadline
# Ends a command in a harness that runs the call after any other failure, and after one that gives no reason.
OR_BLOCK = " || { echo 'guard-check failed, so this call is blocked. Tell the user.' >&2; exit 2; }"
PLUGIN = "guard-check"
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

    project_files: tuple[str, ...]  # the first is the one to commit
    local_file = ""  # a project file that is not for git, and that is found from all of the repository
    user_file: str  # below the home folder
    home_variable = ""  # moves the first folder of `user_file`
    takes_comments = False
    required: Json = {}  # at the top of the file
    matchers: Mapping[str, str]  # each event that we register, with the tools that it is for
    gates: tuple[str, ...] = ("PreToolUse",)  # the events that can refuse a call
    fail_closed: Json = {}  # what a gate's hook needs so that a crash or a timeout blocks
    loader = ""  # for a harness that has plugins and no hooks: our script that runs the entries, beside their file
    placeholder: Json | None = None  # stays where an entry was removed, if the position of the others matters
    trust_step = ""  # what the user must do before our entries run
    no_approval = "a hook can't skip its prompts"  # why we never approve a call there; empty if we do

    @classmethod
    def user_settings(cls) -> str:
        if moved := os.environ.get(cls.home_variable):
            return os.path.join(os.path.abspath(moved), cls.user_file.partition("/")[2])
        return os.path.join(os.path.expanduser("~"), cls.user_file)

    @classmethod
    def entries(cls, command: Callable[[str], str]) -> dict[str, Json]:
        """`command` gives the shell command for an event."""
        return {
            event: ({"matcher": matcher} if matcher else {}) | cls.entry(command(event), event in cls.gates)
            for event, matcher in cls.matchers.items()
        }

    @classmethod
    def entry(cls, command: str, gate: bool) -> Json:
        hook = {"type": "command", "command": command, "timeout": TIMEOUT_SECONDS}
        return {"hooks": [hook | cls.fail_closed if gate else hook]}

    # For `doctor`. `start` is the folder that the harness is started in.

    @classmethod
    def project_settings(cls, start: str) -> list[str]:
        """The project files that it reads."""
        return [os.path.join(start, name) for name in cls.project_files]

    @classmethod
    def plugin_hooks(cls, start: str) -> list[str]:
        """The hooks file of our plugin, if that is installed and enabled."""
        return []

    @classmethod
    def inspect(cls, path: str, start: str) -> Iterator[Remark]:
        """What else decides whether the entries in this file run. A problem means that they don't."""
        yield from ()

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
        "source": ("source",),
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
        if isinstance(arguments, dict):
            arguments = self.as_resolved(tool, arguments, cwd)
        texts = {field: self.text(*keys) for field, keys in self.keys.items()}
        return Event(kind, self.name, cwd, project, tool=tool, arguments=arguments, **texts)

    def call(self) -> tuple[str, Any]:
        return self.text("tool_name"), self.payload.get("tool_input")

    def as_resolved(self, tool: str, arguments: Json, cwd: str) -> Json:
        """The arguments, with each path replaced by the one that the tool will really use."""
        return arguments

    def shells(self) -> tuple[Shell, ...]:
        """The shell that runs its lines, or both if we can't tell."""
        return ("bash",)

    # The user's start-up files may have turned off the error for a pattern that matches nothing.
    zsh_options: Mapping[str, bool | None] = {"nonomatch": None}

    def project(self) -> str:
        return os.environ.get(self.project_variable, "")

    def text(self, *keys: str) -> str:
        return next((value for value in map(self.payload.get, keys) if value and isinstance(value, str)), "")

    @property
    def succeeded(self) -> bool | None:
        """After a shell command: whether its status was 0. None if the event doesn't say, or it is still running."""
        response = self.payload.get("tool_response")
        code = response.get("exit_code") if isinstance(response, dict) else None
        return code == 0 if isinstance(code, int) else None

    @classmethod
    def recorded_result(cls, transcript: str, call_id: str) -> Result | None:
        """For a harness whose events don't tell. None until the command has ended."""
        return None

    @property
    def was_sent_back(self) -> bool:
        """At the end of a turn: whether a hook has prolonged this turn already."""
        return bool(self.payload.get("stop_hook_active"))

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
    def takes_approval(self) -> bool:
        """Whether this very call may be approved."""
        return False

    @property
    def prompts(self) -> bool:
        """Whether the user is asked about calls that nothing approves."""
        return self.text("permission_mode") in ("default", "acceptEdits")

    def approval(self, reason: str, note: str) -> Json:
        """Skips the prompt, but not the user's own deny rules, ask rules or sandbox. The note is for the model."""
        decision = self.refusal("allow", reason)["hookSpecificOutput"]
        return {"hookSpecificOutput": decision | ({"additionalContext": note} if note else {})}

    @property
    def takes_context(self) -> bool:
        """Whether text in the answer to this event reaches the model."""
        return self.kind not in ("subagent_stop", "stop")

    def warning(self, text: str) -> Json:
        """For the start of a session: tells the agent, and the user too where that is possible."""
        return {"systemMessage": text, **self.context(f"Tell the user: {text}")}

    def remark(self, text: str) -> Json | None:
        """For the end of a turn: tells the user, where that is possible, and lets the agent stop."""
        return {"systemMessage": text}

    def sending_back(self, text: str) -> Json:
        """For the end of a turn: the agent goes on, with this text."""
        return {"decision": "block", "reason": text}

    def context(self, text: str) -> Json:
        return {"hookSpecificOutput": {"hookEventName": self.event_name, "additionalContext": text}}


def up_to_the_top(start: str) -> list[str]:
    """The folder, and those above it in the same work tree."""
    top = find_top_level(start) or start
    return [folder for folder in upwards(start) if within(folder, top)]


def recorded(path: str, *keys: str) -> Any:
    """A value in one of a harness's own JSON files. Empty if it isn't there."""
    from guardcheck.harnesses.settings import parse_settings

    try:
        with open(path, "rb") as file:
            value: Any = parse_settings(file.read(), comments=True)
        for key in keys:
            value = value[key]
    except (OSError, ValueError, LookupError, TypeError):
        return {}
    return value


def lexical(path: str) -> str:
    """As Node resolves a path: `..` goes before any link is followed, and `~` is a name like any other."""
    path = os.path.normpath(path) if path else path
    return f"./{path}" if path.startswith("~") else path

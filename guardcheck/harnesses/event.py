"""What a harness tells us, in the same words for all of them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal, TypeAlias

from commandmod.model.tuples import NamedTuple

Kind: TypeAlias = Literal["before_tool", "after_tool", "start", "prompt", "subagent_start", "subagent_stop", "stop"]


TRIAL_SESSION = "guard-check-doctor"  # its calls are samples, which leave no record


class HookError(ValueError):
    """The hook was given options or a payload that it can't use."""


class Result(NamedTuple):
    """How a shell command ended."""

    succeeded: bool
    ended: int  # in nanoseconds


class Event(NamedTuple):
    """Text that the harness didn't send is empty."""

    kind: Kind
    harness: str
    cwd: str
    project: str = ""  # the folder that the harness was started in
    session: str = ""
    agent: str = ""  # the sub-agent's id
    transcript: str = ""
    agent_transcript: str = ""
    call_id: str = ""  # the same before and after a call
    parent_call_id: str = ""  # Codex reports a patch inside a shell command as a call of its own
    tool: str = ""
    arguments: Mapping[str, object] | str | None = None
    prompt: str = ""
    last_words: str = ""
    source: str = ""  # why a session starts, such as "compact"

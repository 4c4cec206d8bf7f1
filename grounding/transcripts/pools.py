"""Sorts a transcript's entries into the pools that can be cited, and leaves out what nobody really said."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from grounding.grammar import TOOL_RESULT, USER
from grounding.quotes import GAP
from grounding.transcripts.entries import Entry, Prompt, ToolCall, ToolResult
from grounding.transcripts.rows import strings_in

# Harnesses wrap their own additions in these. One that is never closed runs to the end.
_TAGS = (
    r"system[-_]reminder|task-notification|(?:local-)?command-[a-z]+|bash-[a-z]+|ide_[a-z_]+|[a-z-]+-hook|hook_[a-z]+"
    r"|(?:teammate|agent|cross-session)-message|subagent_notification|environment_context|turn_aborted"
    r"|user_(?:instructions|shell_command)"
)
_ADDITION = re.compile(rf"<({_TAGS})[\s>].*?(?:</\1>|\Z)", re.DOTALL)
# None of a message that starts like this was typed, even if what it wraps holds a closing tag.
_NOTICE = re.compile(
    r"\s*(?:\[Request interrupted by user|\w+ hook feedback:|Caveat: The messages below"
    r"|This session is being continued from|# AGENTS\.md instructions"
    r"|<(?:bash-|local-command-|command-|task-notification|teammate-message|hook_prompt|user_shell_command))"
)
# A refusal repeats the quote that it refused, so it must never be a source for the next try.
_GUARD_PARAGRAPH = re.compile(r"\[guard-check: .*?(?:\n[ \t\r]*\n|\Z)", re.DOTALL)
_GUARD_OUTPUT = ("[guard-check: ", "Command blocked by PreToolUse hook", "Tool call blocked by PreToolUse hook")
_HOOK_ERROR = re.compile(r"(?:<tool_use_error>|Error: )?PreToolUse:\S+ hook ")
_RUNS_GUARD = re.compile(r"(?:^|[\s;&|(/])guard-?check\s")
_EXIT_STATUS = re.compile(r"\AExit code \d+\n")
_LINE_NUMBER = re.compile(r"^ *\d+[\t→]", re.MULTILINE)

_AGENT_TOOLS = ("Agent", "Task", "SendMessage", "spawn_agent", "wait_agent", "wait", "close_agent", "list_agents")
_MOST_PENDING = 256  # calls that wait for their result


class Message(NamedTuple):
    pool: str
    line: int
    text: str
    call: ToolCall | None = None  # what a tool's result answers


def messages(entries: Iterable[Entry], pools: Container[str]) -> Iterator[Message]:
    pending: dict[str, ToolCall] = {}
    for entry in entries:
        if isinstance(entry, Prompt) and USER in pools:
            yield Message(USER, entry.line, typed_part(entry.text))
        elif isinstance(entry, ToolCall) and TOOL_RESULT in pools:
            pending[entry.id] = entry
            if len(pending) > _MOST_PENDING:
                del pending[next(iter(pending))]
        elif isinstance(entry, ToolResult) and TOOL_RESULT in pools:
            call = pending.pop(entry.id, None)
            yield from (Message(TOOL_RESULT, entry.line, text, call) for text in _printed(entry.text, call))


def typed_part(prompt: str) -> str:
    """A prompt without what a harness added to it, and without any pasted message of the guard's."""
    return "" if _NOTICE.match(prompt) else _GUARD_PARAGRAPH.sub(GAP, _ADDITION.sub(GAP, prompt))


def supplied(call: ToolCall) -> str:
    """All the text that the agent gave a tool to work on."""
    arguments = call.arguments
    if isinstance(arguments, dict) and "command" in arguments:  # its description is never printed
        arguments = arguments["command"]
    return "\n".join(strings_in(arguments))


def _printed(text: str, call: ToolCall | None) -> Iterator[str]:
    """The readings of a tool's own output. A sub-agent's report is a model's words, not a tool's."""
    if _HOOK_ERROR.match(text) or (call and (call.tool in _AGENT_TOOLS or _runs_guard(call))):
        return
    for marker in _GUARD_OUTPUT:
        text = text.partition(marker)[0]
    text = _ADDITION.sub(GAP, _EXIT_STATUS.sub("", text))
    yield text
    if call and call.tool == "Read":
        yield _LINE_NUMBER.sub("", text)


def _runs_guard(call: ToolCall) -> bool:
    given = supplied(call)
    return "guard" in given and _RUNS_GUARD.search(given) is not None

"""Codex's transcripts, which it calls rollouts."""

from __future__ import annotations

import glob
import os
import re
import shlex
from collections.abc import Iterable, Iterator

from grounding.transcripts.entries import Command, Entry, Prompt, Speech, ToolCall, ToolResult
from grounding.transcripts.rows import Row, numbered_rows, parsed, string, table, texts

_KINDS = ("session_meta", "turn_context", "event_msg", "response_item", "compacted")
_SHELL_TOOLS = ("exec_command", "shell", "shell_command", "local_shell_call")
# What Codex puts before a program's own output. A patch that is run through the shell has two of them.
_PREAMBLE = r"\A(?:(?:(?:Chunk ID|Exit code|Wall time|Process|Original token|Total output|Script).*\n)+Output:\n)+"


def recognises(row: Row) -> bool:
    return row.get("type") in _KINDS and isinstance(row.get("payload"), dict)


class Reader:
    """Reads one file's rows in order, since the first says whose thread it is."""

    def __init__(self) -> None:
        self._thread: Row = {}
        self._cwd = ""

    def entries(self, line: int, row: Row) -> Iterator[Entry]:
        kind, payload = row["type"], row["payload"]
        if kind in ("session_meta", "turn_context"):
            self._cwd = string(payload.get("cwd")) or self._cwd
            if kind == "session_meta" and not self._thread:  # a fork repeats its parent's after its own
                self._thread = payload
        elif kind == "event_msg" and not _is_subagent(self._thread):
            yield from _prompts(line, payload)
        elif kind == "response_item":
            yield from self._item(line, payload, table(row.get("metadata")))

    def _item(self, line: int, item: Row, metadata: Row) -> Iterator[Entry]:
        kind, call = item.get("type"), string(item.get("call_id"))
        if kind in ("function_call_output", "custom_tool_call_output"):
            yield ToolResult(line, call, "\n".join(map(_output, texts(item.get("output")))))
        elif kind in ("function_call", "custom_tool_call", "local_shell_call"):
            tool = string(item.get("name")) or kind
            arguments = parsed(string(item.get("arguments"))) or table(item.get("action"))
            yield ToolCall(line, call, tool, arguments or item.get("input") or item.get("arguments"))
            if tool in _SHELL_TOOLS and (command := _command(arguments)):
                directory = os.path.join(self._cwd, string(arguments.get("workdir")))
                yield Command(command, os.path.normpath(directory) if directory else None, line)
        elif kind == "message" and item.get("role") == "assistant" and not metadata.get("compaction_output"):
            if not metadata.get("inherited_user_message"):
                yield from (Speech(line, text) for text in texts(item.get("content")))
        elif kind == "message" and metadata.get("inherited_user_message") and self._inherits_from_person(item):
            yield Prompt(line, "\n".join(texts(item.get("content"))))

    def _inherits_from_person(self, item: Row) -> bool:
        kinds = table(item.get("internal_chat_message_metadata_passthrough")).get("content_item_kinds")
        return kinds == ["user.text"] and self._thread.get("parent_thread_id") == self._thread.get("session_id")


def _is_subagent(thread: Row) -> bool:
    return thread.get("thread_source") == "subagent" or "subagent" in table(thread.get("source"))


def _prompts(line: int, event: Row) -> Iterator[Prompt]:
    item = table(event.get("item"))
    if event.get("type") == "item_completed" and item.get("type") == "UserMessage":
        yield Prompt(line, "\n".join(texts(item.get("content"))))
    elif event.get("type") == "user_message" and event.get("kind") in ("plain", None):
        yield Prompt(line, string(event.get("message")))


def _output(text: str) -> str:
    wrapped = parsed(text) if text.startswith("{") else {}
    if isinstance(wrapped.get("output"), str) and ("chunk_id" in wrapped or "metadata" in wrapped):
        return string(wrapped["output"])
    return re.sub(_PREAMBLE, "", text)


def _command(arguments: Row) -> str:
    given = arguments.get("cmd") or arguments.get("command")
    if not isinstance(given, list):
        return string(given)
    words = [string(word) for word in given]
    return words[2] if len(words) == 3 and words[1] in ("-c", "-lc") else shlex.join(words)


def parent_thread(first: Row) -> str:
    """The thread that started this one, from the first row of its transcript. Empty if there is none."""
    return string(table(first.get("payload")).get("parent_thread_id"))


def thread_file(transcript: str, thread: str) -> str | None:
    """A sub-agent's hooks are given its own transcript; another thread's lies in the same tree of dates."""
    day = os.path.dirname(transcript)
    name = f"rollout-*-{glob.escape(os.path.basename(thread))}.jsonl"
    if not os.path.basename(transcript).startswith("rollout-"):
        return None
    found = glob.glob(os.path.join(glob.escape(day), name))
    found = found or glob.glob(os.path.join(glob.escape(day), "../../..", "[0-9]*/[0-9]*/[0-9]*", name))
    return os.path.normpath(found[0]) if found else None


def command_end(lines: Iterable[bytes], call_id: str) -> tuple[int, int] | None:
    """The status of a call's command and when it ended, in milliseconds. None if it has not."""
    for _, row in numbered_rows(line for line in lines if call_id.encode(errors="replace") in line):
        payload = table(row.get("payload"))
        item, ended = table(payload.get("item")), payload.get("completed_at_ms")
        if item.get("id") == call_id and isinstance(status := item.get("exit_code"), int) and isinstance(ended, int):
            return status, ended
    return None

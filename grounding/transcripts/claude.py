"""Claude Code's transcripts."""

from __future__ import annotations

import os
from collections.abc import Iterator

from grounding.transcripts.entries import Command, Entry, Injected, Prompt, Speech, ToolCall, ToolResult
from grounding.transcripts.rows import Row, string, table, tables, texts

_SHELL_TOOLS = ("Bash", "Monitor")
_BOOKKEEPING = ("call-started", "file-history-snapshot", "last-prompt", "queue-operation", "summary")
_NOT_TYPED = ("isMeta", "isSidechain", "isCompactSummary", "isVisibleInTranscriptOnly", "hookText", "toolUseResult")


def recognises(row: Row) -> bool:
    kind = row.get("type")
    if kind in ("user", "assistant"):
        return isinstance(row.get("message"), dict)
    return kind in _BOOKKEEPING or (isinstance(kind, str) and ("sessionId" in row or "attachment" in row))


def entries(line: int, row: Row) -> Iterator[Entry]:
    kind, content = row.get("type"), table(row.get("message")).get("content")
    if kind == "assistant":
        yield from assistant_entries(line, content, string(row.get("cwd")) or None)
    elif kind == "user" and table(row.get("permissionDecision")).get("decision") != "reject":
        yield from user_entries(line, content, typed=_is_typed(row))
    elif kind == "attachment" and (queued := table(row.get("attachment"))).get("type") == "queued_command":
        typed = queued.get("commandMode", "prompt") == "prompt" and _is_typed(queued) and _is_typed(row)
        yield from user_entries(line, queued.get("prompt"), typed=typed)


def assistant_entries(line: int, content: object, cwd: str | None = None) -> Iterator[Entry]:
    yield from (Speech(line, text) for text in texts(content))
    for block in tables(content):
        if block.get("type") != "tool_use":
            continue
        tool, arguments = string(block.get("name")), table(block.get("input"))
        yield ToolCall(line, string(block.get("id")), tool, arguments)
        if tool in _SHELL_TOOLS and (command := string(arguments.get("command"))):
            yield Command(command, cwd, line)


def user_entries(line: int, content: object, *, typed: bool) -> Iterator[Entry]:
    results = [block for block in tables(content) if block.get("type") == "tool_result"]
    for block in results:
        yield ToolResult(line, string(block.get("tool_use_id")), "\n".join(texts(block.get("content"))))
    if text := "\n".join(texts(content)):
        yield Prompt(line, text) if typed and not results else Injected(line, text)


def _is_typed(row: Row) -> bool:
    if any(row.get(flag) for flag in _NOT_TYPED):
        return False
    if row.get("origin") is not None:
        return table(row["origin"]).get("kind") == "human"
    return row.get("promptSource") in ("typed", "sdk", None)  # older versions give no source


def subagent_file(transcript: str, agent: str) -> str | None:
    """A sub-agent's hooks are given its parent's transcript; its own lies in a folder beside that."""
    path = os.path.join(transcript.removesuffix(".jsonl"), "subagents", f"agent-{os.path.basename(agent)}.jsonl")
    return path if os.path.isfile(path) else None

"""A conversation that a program holds as a list of messages."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from grounding.decoding import text_of, without_mark
from grounding.transcripts import claude, codex
from grounding.transcripts.entries import Entry, ToolCall, ToolResult
from grounding.transcripts.rows import Row, parsed, string, table, tables, texts


def entries(messages: Iterable[object]) -> Iterator[Entry]:
    """The entries of messages in the shapes that model APIs use. Their `line` is the message's position."""
    reader = codex.Reader()
    for line, given in enumerate(messages, start=1):
        message = _message(given)
        role, content = message.get("role") or message.get("type"), message.get("content")
        if codex.recognises(message):
            yield from reader.entries(line, message)
        elif claude.recognises(message):
            yield from claude.entries(line, message)
        elif role in ("user", "human"):
            yield from claude.user_entries(line, content, typed=True)
        elif role in ("tool", "tool_result"):
            yield ToolResult(line, string(message.get("tool_call_id")), "\n".join(texts(content)))
        elif role == "function_call_output":
            yield ToolResult(line, string(message.get("call_id")), "\n".join(texts(message.get("output"))))
        elif role == "function_call":
            yield _call(line, message)
        elif role in ("assistant", "ai"):
            yield from claude.assistant_entries(line, content)
            yield from (_call(line, call) for call in tables(message.get("tool_calls")))


def _message(given: object) -> Row:
    if isinstance(given, bytes):
        return parsed(text_of(given, "replace"))
    if isinstance(given, str) and (line := without_mark(given)).startswith('{"'):
        return parsed(line)  # a transcript's own line, which must not pass for the user's words
    if isinstance(given, str):
        return {"role": "user", "content": given}
    if isinstance(given, Mapping):
        return dict(given)
    if isinstance(given, tuple) and len(given) == 2:
        return {"role": given[0], "content": given[1]}
    return {name: getattr(given, name, None) for name in ("role", "type", "content", "tool_calls", "tool_call_id")}


def _call(line: int, call: Row) -> ToolCall:
    function = table(call.get("function")) or call
    arguments = function.get("arguments") or function.get("args")
    identity = string(call.get("call_id") or call.get("id"))
    return ToolCall(line, identity, string(function.get("name")), parsed(string(arguments)) or arguments)

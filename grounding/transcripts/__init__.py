"""Reads the transcripts of Claude Code and Codex, a row at a time. Unknown and broken rows are skipped."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from grounding.transcripts import claude, codex
from grounding.transcripts.entries import Command, Entry, Speech, ToolCall
from grounding.transcripts.rows import lines_of, numbered_rows

__all__ = ["Command", "commands", "last_words", "lines_of", "parent_agent", "read", "recognises", "relatives"]


def recognises(row: object) -> bool:
    """Whether a parsed line belongs to a transcript."""
    return isinstance(row, dict) and (codex.recognises(row) or claude.recognises(row))


def read(lines: Iterable[bytes]) -> Iterator[Entry]:
    reader = codex.Reader()
    for line, row in numbered_rows(lines):
        yield from reader.entries(line, row) if codex.recognises(row) else claude.entries(line, row)


def commands(lines: Iterable[bytes]) -> Iterator[Command]:
    return (entry for entry in read(lines) if isinstance(entry, Command))


def last_words(lines: Iterable[bytes]) -> tuple[str, bool]:
    """The assistant's last text, if it spoke, and whether it stopped there rather than at a tool call."""
    words, finished = "", False
    for entry in read(lines):
        if isinstance(entry, Speech) and entry.text.strip():
            words, finished = entry.text, True
        elif isinstance(entry, ToolCall):
            finished = False
    return words, finished


def parent_agent(lines: Iterable[bytes]) -> str:
    """The id of the thread that started a sub-agent, where its transcript gives one."""
    return next((codex.parent_thread(row) for _, row in numbered_rows(lines)), "")


def relatives(transcript: str, session: str, agent: str) -> list[str]:
    """The other transcripts that a sub-agent may cite: its own for tool results, the root's for the user's words."""
    found = (claude.subagent_file(transcript, agent), codex.thread_file(transcript, session))
    return [path for path in found if path and path != transcript]

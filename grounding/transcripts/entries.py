"""What a transcript holds, whichever harness wrote it. `line` counts from 1."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias


class Prompt(NamedTuple):
    """What the person typed."""

    line: int
    text: str


class Injected(NamedTuple):
    """Text in the person's place that came from a hook, a timer or another agent."""

    line: int
    text: str


class Speech(NamedTuple):
    """What the assistant said aloud. Its thinking is never read."""

    line: int
    text: str


class ToolCall(NamedTuple):
    line: int
    id: str
    tool: str
    arguments: object


class ToolResult(NamedTuple):
    line: int
    id: str
    text: str


class Command(NamedTuple):
    """A shell line that the agent asked for."""

    text: str
    cwd: str | None
    line: int


Entry: TypeAlias = Prompt | Injected | Speech | ToolCall | ToolResult | Command

"""JSON rows, read without trust in their shape: the formats are internal to each harness and change."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

from grounding.decoding import text_of

Row: TypeAlias = dict[str, Any]

ROW_BYTES = 32 * 1024 * 1024
_TEXT_BLOCKS = ("text", "input_text", "output_text")


def lines_of(path: str) -> Iterator[bytes]:
    """The lines of a file. One that is too long to hold comes out empty. Raises `OSError`."""
    with open(path, "rb") as file:
        while line := file.readline(ROW_BYTES):
            if len(line) == ROW_BYTES:
                while line and not line.endswith(b"\n"):
                    line = file.readline(ROW_BYTES)
                line = b""
            yield line


def numbered_rows(lines: Iterable[bytes]) -> Iterator[tuple[int, Row]]:
    """Each line that is a JSON object. Any other, such as a last one that is still being written, is skipped."""
    for number, line in enumerate(lines, start=1):
        if row := parsed(text_of(line, "replace")):
            yield number, row


def parsed(text: str) -> Row:
    try:
        return table(json.loads(text, strict=False))
    except (ValueError, RecursionError):
        return {}


def table(value: object) -> Row:
    return value if isinstance(value, dict) else {}


def tables(value: object) -> list[Row]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list | tuple) else []


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def texts(content: object) -> list[str]:
    """The text of a message's content, which is a string or a list of blocks."""
    if isinstance(content, str):
        return [content]
    return [string(block.get("text")) for block in tables(content) if block.get("type") in _TEXT_BLOCKS]


def strings_in(value: object) -> Iterator[str]:
    """Every string value, at any depth, in order."""
    pending = [value]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            yield item
        elif isinstance(item, dict | list):
            pending += reversed(item.values() if isinstance(item, dict) else item)

"""Markdown that opens with a block of `key: value` lines: the part of YAML that a decision record needs."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from typing import TypeAlias

Value: TypeAlias = str | list[str] | None

_END_OF_LINE = r"(?:\r\n|\r|\n|\Z)"
_BLOCK = rf"(?s)\s*---[ \t]*{_END_OF_LINE}(.*?)(?<=[\r\n])---[ \t]*{_END_OF_LINE}"
_QUOTED = r""""(?:[^"\\]|\\.)*"|'(?:[^']|'')*'"""
_COMMENT = r"(?:\s+#.*)?"


def split(text: str) -> tuple[dict[str, Value], str]:
    """The fields, and all that follows them, untouched. Raises `ValueError`."""
    block = _block(text)
    fields: dict[str, Value] = {}
    items: list[str] | None = None  # of a list that may follow, one item a line
    for line in map(str.strip, re.split("[\r\n]", block[1])):
        if not line or line.startswith("#"):
            continue
        if line.startswith("- ") and items is not None:
            items.append(_scalar(line[2:].strip()))
            fields[next(reversed(fields))] = items
            continue
        key, colon, rest = map(str.strip, line.partition(":"))
        if not colon or key in fields:
            raise ValueError(f"{key} is given twice" if colon else f"the line {line!r} is not `key: value`")
        fields[key] = _value(rest)
        items = [] if fields[key] is None else None
    return fields, text[block.end() :]


def join(fields: Mapping[str, Value | bool], body: str) -> str:
    return "".join(["---\n", *(f"{key}: {_spelled(value)}\n" for key, value in fields.items()), "---\n", body])


def updated(text: str, changes: Mapping[str, str]) -> str:
    """The text with these single-line fields set. Comments, line endings and the body stay as they are."""
    start, end = _block(text).span(1)
    lines = text[start:end]
    for key, value in changes.items():
        line = f"{key}: {_spelled(value)}"
        if old := re.search(rf"(?<![^\r\n])[ \t]*{key}[ \t]*:[^\r\n]*", lines):
            lines = lines[: old.start()] + line + lines[old.end() :]
        else:
            lines += line + ("\r\n" if lines.endswith("\r\n") else lines[-1])
    return text[:start] + lines + text[end:]


def _block(text: str) -> re.Match[str]:
    if block := re.match(_BLOCK, text):
        return block
    raise ValueError("it does not start with front matter between two lines of ---")


def _spelled(value: Value | bool) -> str:
    if isinstance(value, str) and re.fullmatch(r"\w[\w:.-]*\w", value) and value != "null":
        return value
    spelled = json.dumps(value, ensure_ascii=False)
    return spelled if spelled.isprintable() else json.dumps(value)


def _value(text: str) -> Value:
    if re.fullmatch(rf"(?:null|~)?{_COMMENT}|#.*", text):
        return None
    if not text.startswith("["):
        return _scalar(text)
    item = rf"""{_QUOTED}|[^\s,\[\]"'][^,\[\]]*"""
    listed = re.fullmatch(rf"\[((?:\s*(?>{item})\s*(?:,|(?=\])))*)\s*\]{_COMMENT}", text)
    if not listed:
        raise ValueError(f'can\'t read the list {text}: write it like ["a", "b"]')
    return [_scalar(each.strip()) for each in re.findall(item, listed[1])]


def _scalar(text: str) -> str:
    if text[0] in "\u201c\u201d\u2018\u2019":
        raise ValueError(f"{text} has curly quotation marks: use straight ones")
    if text[0] not in "\"'":
        return re.split(r"\s+#", text)[0]
    quoted = re.fullmatch(rf"({_QUOTED}){_COMMENT}", text)
    if not quoted:
        raise ValueError(f"can't read the quoted text {text}")
    return str(json.loads(quoted[1])) if text[0] == '"' else quoted[1][1:-1].replace("''", "'")

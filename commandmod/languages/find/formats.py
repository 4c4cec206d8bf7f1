"""What find's printing actions print for one file."""

from __future__ import annotations

import re
from collections.abc import Callable

from commandmod.languages.find.model import Primary
from commandmod.model import values
from commandmod.model.values import Hole, Value

_TOKEN = r"(?s)\\[0-7]{1,3}|\\.?|%[-+ #0-9.]*(?:[ABCT].|.)?|[^\\%]+"
_ESCAPES = dict(zip("abfnrtv\\", "\a\b\f\n\r\t\v\\", strict=True))


def printed(action: Primary, path: Value, start: Value, describe: Callable[[str], Value] | None = None) -> Value:
    """`describe` gives the value of a directive that is not about the path, such as `%s`."""
    if action.name.endswith(("print", "print0")):
        return values.concat(path, "\0" if action.name.endswith("0") else "\n")
    if not action.name.endswith("printf") or not isinstance(form := action.arguments[-1], str):
        return values.UNKNOWN
    pieces: list[Value | Hole] = []
    for token in re.findall(_TOKEN, form):
        if token == r"\c":
            break
        if token[0] == "\\":
            pieces.append(_escape(token))
        elif token[0] != "%" or token == "%%":
            pieces.append(token.replace("%%", "%"))
        elif token in ("%p", "%f", "%h", "%P", "%H"):
            pieces.append(_part_of_path(token, path, start))
        else:
            pieces.append(describe(token) if describe else Hole.ANY)
    return values.concat(*pieces)


def _escape(token: str) -> str | Hole:
    if token[1:2] and token[1] in "01234567":
        return chr(code) if (code := int(token[1:], 8)) < 128 else Hole.ANY
    return _ESCAPES.get(token[1:], Hole.ANY)


def _part_of_path(token: str, path: Value, start: Value) -> Value:
    if token in ("%p", "%H"):
        return path if token == "%p" else start
    if values.suffix(path).endswith("/"):
        return values.UNKNOWN
    if token == "%f":
        return values.basename(path)
    if token == "%h" and isinstance(path, str):
        return path.rpartition("/")[0] if "/" in path else "."
    if token == "%P" and isinstance(start, str):
        below = values.drop_prefix(path, len(start))
        return values.drop_prefix(below, values.prefix(below).startswith("/"))
    return values.UNKNOWN

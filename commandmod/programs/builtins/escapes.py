"""The backslash escapes of `echo -e` and `printf`, which differ only in how they write octal numbers."""

from __future__ import annotations

import re
from typing import Literal

from commandmod.model import values
from commandmod.syntax.escapes import decode_ansi_c

Dialect = Literal["echo", "argument", "format", "dash"]
_COMMON = r"[abeEfnrtv\\]|x[0-9A-Fa-f]{1,2}|u[0-9A-Fa-f]{1,4}|U[0-9A-Fa-f]{1,8}"
_ESCAPES = {
    "echo": rf"{_COMMON}|c|0[0-7]{{0,3}}",
    "argument": rf"{_COMMON}|c|0?[0-7]{{1,3}}",
    "format": rf"{_COMMON}|['\"?]|[0-7]{{1,3}}",
    "dash": r"[abcefnrtv\\]|0?[0-7]{1,3}",
}


def unescape(text: str, dialect: Dialect) -> tuple[str, bool]:
    """The text, and whether a `\\c` in it ends all output."""
    if "\\" not in text:
        return text, False
    pieces = re.split(rf"\\({_ESCAPES[dialect]})", text)
    for index in range(1, len(pieces), 2):
        escape = pieces[index]
        if escape == "c":
            return "".join(pieces[:index]), True
        if escape[0].isdecimal():
            pieces[index] = values.decode(bytes([int(escape, 8) & 0xFF]))
        else:
            pieces[index] = decode_ansi_c("\\" + escape) or "\0"
    return "".join(pieces), False

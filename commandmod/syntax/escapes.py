"""The backslash escapes of `$'…'`."""

from __future__ import annotations

import re

from commandmod.model import values

_ESCAPE = (
    rb"(?s)\\(?:(?P<octal>[0-7]{1,3})|x\{(?P<braced>[0-9A-Fa-f]*)\}?|x(?P<hex>[0-9A-Fa-f]{1,2})"
    rb"|(?P<unicode>u[0-9A-Fa-f]{1,4}|U[0-9A-Fa-f]{1,8})|c(?P<control>\\\\|.)|(?P<letter>[abeEfnrtv\\'\"?]))"
)
_LETTERS = dict(zip(b"abeEfnrtv\\'\"?", b"\a\b\x1b\x1b\f\n\r\t\v\\'\"?", strict=True))


def decode_ansi_c(text: str) -> str:
    """What `$'text'` stands for in a UTF-8 locale. Other bytes come back as surrogate escapes; a NUL ends the text."""
    if "\\" not in text:
        return text
    return values.decode(re.sub(_ESCAPE, _decode, values.encode(text)).partition(b"\0")[0])


def _decode(escape: re.Match[bytes]) -> bytes:
    kind = escape.lastgroup or ""
    written = escape[kind]
    if kind == "unicode":
        return _encode_code_point(int(written[1:], 16))
    if kind == "letter":
        byte = _LETTERS[written[0]]
    elif kind == "control":
        byte = 0x7F if written == b"?" else written[0] & 0x1F
    elif kind == "octal":
        byte = int(written, 8) & 0xFF
    else:
        byte = int(written[-2:] or b"0", 16)
    return bytes((byte,))


def _encode_code_point(point: int) -> bytes:
    """The original UTF-8, which bash still writes: surrogates pass, and a character has up to six bytes."""
    if point < 0x80:
        return bytes((point,))
    if point >= 1 << 31:
        return b""
    following = (point.bit_length() - 2) // 5
    first = (0xFF80 >> following) & 0xFF | point >> 6 * following
    return bytes((first, *(0x80 | (point >> 6 * place) & 0x3F for place in reversed(range(following)))))

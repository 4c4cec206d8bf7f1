"""What a write or an edit leaves in a file. The program and the forecast share it, so they cannot differ."""

from __future__ import annotations


class EditError(ValueError):
    """The old string is not in the file exactly once."""


def written(before: bytes, content: bytes) -> bytes:
    """`content`, with CRLF line endings if the file had only those and `content` has no opinion."""
    return _to_crlf(content) if adapts(content) and _is_crlf(before) else content


def adapts(content: bytes) -> bool:
    """Whether what a write of `content` leaves depends on the file's line endings."""
    return b"\n" in content and b"\r" not in content and b"\0" not in content


def edited(before: bytes, old: bytes, new: bytes, *, replace_all: bool = False) -> bytes:
    """`before` with `old` replaced by `new`. A line feed in either also stands for the file's CRLF."""
    if _is_crlf(before) or old not in before:
        old, new = _to_crlf(old), _to_crlf(new)
    first = before.find(old)
    if first < 0:
        raise EditError("--old-string was not found")
    if not replace_all and before.find(old, first + 1) >= 0:
        count = max(before.count(old), 2)  # `count` misses matches that overlap
        raise EditError(f"--old-string matches {count} times: add more of the text around it, or --replace-all")
    return before.replace(old, new)


def _is_crlf(data: bytes) -> bool:
    return b"\0" not in data and 0 < data.count(b"\r\n") == data.count(b"\n")


def _to_crlf(data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")

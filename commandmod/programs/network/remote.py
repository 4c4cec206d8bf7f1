"""The names of things on other machines."""

from __future__ import annotations

from commandmod.model import values
from commandmod.model.values import Hole, Value


def remote_path(word: Value) -> Value | None:
    """The path in `host:path`, or None if the word names a local file."""
    parts = values.parts_of(word)
    for index, part in enumerate(parts):
        if isinstance(part, str):
            host, colon, path = part.partition(":")
            if "/" in host or (colon and not host and index == 0):
                return None
            if colon:
                return values.concat(path, *parts[index + 1 :])
    return None


def file_name(url: Value, *, with_query: bool = False) -> Value:
    """The last segment of a URL's path, which may be empty."""
    if not isinstance(url, str):
        if any(isinstance(part, str) and ("?" in part or "#" in part) for part in url.parts):
            if "?" not in url.prefix:
                return values.UNKNOWN_NAME
            return values.concat(file_name(url.prefix), Hole.NAME if with_query else "")
        return "" if url.suffix.endswith("/") else values.basename(url)
    address, mark, query = url.partition("#")[0].partition("?")
    path = address.split("://", 1)[-1].partition("/")[2]
    return path.rpartition("/")[2] + (mark + query if with_query else "")

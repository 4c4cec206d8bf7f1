"""The host that an address names."""

from __future__ import annotations

import re

from commandmod.model import values
from commandmod.model.values import Hole, Value

_SCHEME = re.compile(r"[A-Za-z][\w+.-]*://")
_LOOPBACK = re.compile(r"(?:[\w.-]+\.)?localhost|127(?:\.\d+){1,3}|0\.0\.0\.0|::1?|host\.docker\.internal")
_HOLE = "\0"


def host_of(address: Value) -> Value:
    """In lower case, without the scheme, user, port or path of `https://me@Example.com:8443/x`."""
    host = _authority(address)[0].rpartition("@")[2].lower()
    host = host[1:].partition("]")[0] if host.startswith("[") else host if host == "::1" else host.partition(":")[0]
    first, *others = host.removesuffix(".").split(_HOLE)
    return values.concat(first, *(piece for other in others for piece in (values.UNKNOWN, other)))


def has_clear_host(url: Value) -> bool:
    """Not if a hole may make the host a user's name, as in `localhost:$PORT`, or parsers may disagree on it."""
    parts = (part if isinstance(part, str) else "0" if part is Hole.NUMBER else _HOLE for part in values.parts_of(url))
    return not re.search(r"[\0\\\s]|@.*@", _authority("".join(parts))[0])


def path_of(url: Value) -> str:
    """Without its query, and with `…` for what is unknown."""
    return re.split("[?#]", _authority(url)[1])[0].replace(_HOLE, "…")


def is_loopback(host: Value) -> bool:
    return isinstance(host, str) and bool(_LOOPBACK.fullmatch(host))


def _authority(address: Value) -> tuple[str, str]:
    text = "".join(part if isinstance(part, str) else _HOLE for part in values.parts_of(address))
    if scheme := _SCHEME.match(text):
        text = text[scheme.end() :]
    end = re.search("[/?#]|$", text)
    return (text[: end.start()], text[end.start() :]) if end else (text, "")

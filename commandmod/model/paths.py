"""Small questions about clean paths, which are answered from their text alone."""

from __future__ import annotations

from collections.abc import Iterator

TEMPORARY = ("/tmp", "/var/tmp", "/dev/shm", "/private/tmp", "/private/var/tmp", "/var/folders", "/private/var/folders")


def child(folder: str, name: str) -> str:
    return f"/{name}" if folder == "/" else f"{folder}/{name}"


def within(path: str, folder: str) -> bool:
    """Whether it is the folder or lies below it."""
    return path.startswith(folder) and (folder == "/" or path[len(folder) : len(folder) + 1] in ("", "/"))


def upwards(path: str) -> Iterator[str]:
    """The path, then each folder above it."""
    while path:
        yield path
        path = "" if path == "/" else path.rpartition("/")[0] or "/"


def lineage(path: str) -> Iterator[str]:
    """Like `upwards`, but it stops short of the top: `/`, or the folder that a relative path starts in."""
    while path:
        yield path
        path = path.rpartition("/")[0]

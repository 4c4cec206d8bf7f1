"""A path pattern of a policy: its syntax, and what its segments match."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Literal

from commandmod.model.tuples import NamedTuple

ANY_DIRECTORIES = "**"
_SPECIAL = frozenset("*?[\\")


class Glob(NamedTuple):
    base: Literal["root", "home", "absolute"]
    start: tuple[str, ...]  # the plain names that follow the base
    rest: tuple[str, ...]  # the segments from the first wildcard on
    directories: bool  # it matches directories alone
    negated: bool


@lru_cache(maxsize=4096)
def parse_pattern(text: str) -> Glob:
    negated = text.startswith("!")
    body = text[negated:]
    body = body if body.endswith("\\ ") else body.rstrip(" ")
    base: Literal["root", "home", "absolute"] = "root"
    anchored = "/" in body.rstrip("/") or body in ("/", ".", "./")
    if body.startswith("//"):
        base, anchored = "absolute", True
    elif body.partition("/")[0] == "~":
        base, anchored, body = "home", True, body[1:]
    segments = [segment for segment in body.split("/") if segment not in ("", ".")]
    if segments[-1:] == [ANY_DIRECTORIES]:
        segments.append("*")
    if not anchored:
        segments.insert(0, ANY_DIRECTORIES)
    plain = next((index for index, segment in enumerate(segments) if not is_plain(segment)), len(segments))
    return Glob(base, tuple(segments[:plain]), tuple(segments[plain:]), body.endswith("/"), negated)


def check_pattern(text: str) -> None:
    """Raise `ValueError` for a pattern that would not match what its writer surely means."""
    body = text.removeprefix("!")
    if not body.strip():
        raise ValueError("it is empty")
    if body != body.lstrip() or not body.replace("\t", "").isprintable():
        raise ValueError("it starts with white space or holds an invisible character")
    if body.startswith("#"):
        raise ValueError("gitignore syntax takes it for a comment. Write \\# for a name that starts with #")
    if body.startswith(("$HOME", "${")):
        raise ValueError("variables are not expanded. Write ~/ for the home folder")
    if ".." in body.split("/"):
        raise ValueError("a pattern can't climb with '..'. Start it with ~/ or // to leave the project")
    if "\\" in body and re.search(r"\\(?:[\w/]|$)", body.replace("\\\\", "")):
        raise ValueError("a backslash only escapes a wildcard. Separate folders with /")
    if "{" in body and re.search(r"(?<!\\)\{[^{}]*,[^{}]*\}", body):
        raise ValueError("gitignore syntax has no {a,b}. Write a pattern for each")
    if "[" in body and re.search(r"(?<!\\)\[[^\]]*(?:/|$)", body):
        raise ValueError("a [ is not closed. Write \\[ for the character itself")


def is_plain(segment: str) -> bool:
    return _SPECIAL.isdisjoint(segment)


def plain_ends(segment: str) -> tuple[str, str]:
    """What every name that it matches starts with, and ends with. Either may be empty."""
    pieces = segment.split("*")
    return (pieces[0], pieces[-1]) if all(map(is_plain, pieces)) else ("", "")


def literally(location: str) -> str:
    """The pattern for just this absolute path."""
    return "/" + "".join("\\" + each if each in _SPECIAL or each == " " else each for each in location)


@lru_cache(maxsize=4096)
def name_test(segment: str) -> Callable[[str], object]:
    """A test of one name. The usual shapes need no regular expression, which would cost start-up time."""
    before, star, after = segment.partition("*")
    if not (is_plain(before) and is_plain(after)):
        from commandmod.globs.wildmatch import matcher

        return matcher(segment)
    if not star:
        return segment.__eq__
    least = len(before) + len(after)
    return lambda name: name.endswith(after) and name.startswith(before) and len(name) >= least

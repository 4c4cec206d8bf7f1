"""rsync's include and exclude rules."""

from __future__ import annotations

from collections.abc import Callable

from commandmod.globs.wildmatch import matcher
from commandmod.model import values
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Value

_KINDS = {"-": False, "exclude": False, "+": True, "include": True}


class _Rule(NamedTuple):
    includes: bool
    directories_only: bool
    anchored: bool
    matches: Callable[[str], object]


class Filters:
    """The first rule that matches decides. After one that we can't read, no later one counts for sure."""

    def __init__(self, *, exact: bool) -> None:
        self.rules: list[_Rule] = []
        self.exact = exact

    def add(self, kind: str, line: Value) -> None:
        """`kind` is "include", "exclude" or "filter"."""
        text = values.known(line)
        if text is not None and (kind == "filter" or text.startswith(("- ", "+ "))):
            kind, _, text = text.partition(" ")
        translated = None if text is None or kind not in _KINDS else _translate(text)
        if translated is None:
            # What an unread rule excludes only makes the rest unsure, but what it may include can't be ruled out.
            self.exact = False
            self.rules += [] if kind == "exclude" else [_Rule(True, False, False, bool)]
            return
        for pattern, directories_only in translated:
            self.rules.append(_Rule(_KINDS[kind], directories_only, pattern[0] == "/", matcher(pattern.lstrip("/"))))

    def takes(self, name: str, is_directory: bool) -> bool:
        """`name` is relative to the top of the transfer."""
        parts = name.split("/")
        tails = ["/".join(parts[start:]) for start in range(len(parts))]
        for rule in self.rules:
            if (is_directory or not rule.directories_only) and any(
                map(rule.matches, tails[: 1 if rule.anchored else None])
            ):
                return rule.includes
        return True


def _translate(pattern: str) -> list[tuple[str, bool]] | None:
    """Patterns in git's syntax, each with whether it is for directories alone."""
    if pattern.endswith("/***"):
        return [(pattern[:-4], True), (pattern[:-1], False)] if "**" not in pattern[:-4] and pattern[:-4] else None
    bare = pattern.removesuffix("/")
    middle = bare.removeprefix("**/").removesuffix("/**")
    return None if "**" in middle or bare.strip("/") in ("", "!") else [(bare, bare != pattern)]

"""Ignore files, as git reads them. Paths are relative to one top directory, with no `./` and no slash at the end."""

from __future__ import annotations

from commandmod.globs.wildmatch import has_wildcard, matcher
from commandmod.model import values
from commandmod.model.tuples import NamedTuple
from grounding.decoding import without_mark


class _Pattern(NamedTuple):
    text: str
    negated: bool
    directories_only: bool
    anchored: bool  # matched against the whole path, not the last name
    literal: bool


class IgnoreRules:
    """Layers of patterns, where a later layer and a later line win. Adding a layer gives new rules."""

    __slots__ = ("_fold", "_layers")

    def __init__(self, *, ignore_case: bool = False) -> None:
        self._fold = ignore_case
        self._layers: tuple[tuple[str, list[_Pattern]], ...] = ()

    def extended(self, text: str | bytes, directory: str = "") -> IgnoreRules:
        """These rules, overridden by those of an ignore file that lies in `directory`."""
        lines = without_mark(values.decode(text) if isinstance(text, bytes) else text).split("\n")
        patterns = [pattern for line in reversed(lines) if (pattern := _parse(line))]
        if not patterns:
            return self
        rules = IgnoreRules(ignore_case=self._fold)
        rules._layers = ((directory + "/" if directory else "", patterns), *self._layers)
        return rules

    def decide(self, path: str, is_directory: bool) -> bool | None:
        """True if the path is ignored, False if a `!` pattern takes it back, and None if no pattern names it.

        The directories above it are not considered: a walk does not enter an ignored one.
        """
        name = path.rpartition("/")[2]
        for base, patterns in self._layers:
            if not path.startswith(base):
                continue
            for text, negated, directories_only, anchored, literal in patterns:
                if directories_only and not is_directory:
                    continue
                subject = path[len(base) :] if anchored else name
                if subject == text if literal and not self._fold else matcher(text, fold=self._fold)(subject):
                    return not negated
        return None

    def ignores(self, path: str, is_directory: bool) -> bool:
        """Whether the path, or a directory above it, is ignored."""
        above = (path[:index] for index, character in enumerate(path) if character == "/")
        return any(self.decide(directory, True) for directory in above) or bool(self.decide(path, is_directory))


def _parse(line: str) -> _Pattern | None:
    line = line.removesuffix("\r")
    text = line.rstrip(" ")
    if text != line and (len(text) - len(text.rstrip("\\"))) % 2:
        text += " "
    if text.startswith("#"):
        return None
    negated, directories_only = text.startswith("!"), text.endswith("/")
    text = text.removeprefix("!").removesuffix("/")
    anchored, text = "/" in text, text.removeprefix("/")
    return _Pattern(text, negated, directories_only, anchored, not has_wildcard(text)) if text else None

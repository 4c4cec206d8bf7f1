"""Paths that are partly unknown: which existing files they may be, and whether a pattern may match a new one."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from commandmod.globs.policy import ANY_DIRECTORIES, is_plain
from commandmod.model import values
from commandmod.model.paths import within
from commandmod.model.values import Hole, Value
from commandmod.world.protocols import Kind
from filemod.model import BeforeAndAfter
from guardcheck.policy.paths import Placed, spelling
from guardcheck.rules.names import overlap

_FILLER = "\0"  # a name that only a wildcard matches


class Shape:
    """Such a path. With `recursive` it stands for everything below it as well."""

    def __init__(self, path: Value, tree: BeforeAndAfter, *, recursive: bool, fold: bool) -> None:
        parts = [path] if isinstance(path, str) else list(path.parts)
        self._tree, self._fold, self.recursive = tree, fold, recursive
        if isinstance(parts[-1], str):
            parts[-1] = _cleaned(parts[-1]).removesuffix("/.").rstrip("/")
        self._parts = [_cleaned(part) if isinstance(part, str) else part for part in parts]
        if any(isinstance(part, str) and ".." in part.split("/") for part in self._parts[1:]):
            self._parts = [Hole.ANY, str(self._parts[-1]).rpartition("..")[2] if values.suffix(path) else ""]
        first = self._parts[0] if isinstance(self._parts[0], str) else ""
        # The deepest directory that it is known to lie in.
        self.directory = (first if len(self._parts) == 1 and recursive else first.rpartition("/")[0]) or "/"
        self._tokens = [token for part in self._parts for token in self._spelled(part)]

    def _spelled(self, part: str | Hole) -> Sequence[str | Hole]:
        return spelling(part, self._fold) if isinstance(part, str) else (part,)

    def may_be(self, location: str) -> bool:
        location = spelling(location, self._fold)
        if not self.recursive and not location.endswith(self._ending()):
            return False
        return any(overlap(form, location) for form in self._forms())

    def _ending(self) -> str:
        return spelling(self._parts[-1], self._fold) if isinstance(self._parts[-1], str) else ""

    def _forms(self) -> list[list[str | Hole]]:
        return [self._tokens, [*self._tokens, "/", Hole.ANY]] if self.recursive else [self._tokens]

    def spelled_out(self, bases: Sequence[str]) -> list[str]:
        """The path with a meaningless name for each unknown. One that starts unknown is tried in each of the bases."""
        text = "".join(part if isinstance(part, str) else _FILLER for part in self._parts)
        if text.startswith("/"):
            return [text]
        rest = text[1:] if text.startswith(_FILLER + "/") else "/" + text
        return [base.rstrip("/") + rest for base in bases]

    def may_match(self, pattern: Placed) -> bool:
        """Whether the pattern may match a new file of this shape, or a directory that the file would be in."""
        whole = not pattern.rest and self._tree.kind(pattern.start or "/", follow=True) is Kind.DIRECTORY
        holds_files = pattern.directories or whole
        for tokens in _pattern_forms(pattern, self._fold):
            wanted = [tokens, [*tokens, "/", Hole.ANY]] if holds_files else [tokens]
            if any(overlap(form, each) for form in self._forms() for each in wanted):
                return True
        return False

    def existing(self, starts: Sequence[str], wanted: Callable[[str, bool], bool]) -> Iterator[str]:
        """The files that it may be, at or below the starts."""
        for start in starts:
            if within(self.directory, start):
                start = self.directory
            elif not within(start, self.directory):
                continue
            directory = (kind := self._tree.kind(start)) is Kind.DIRECTORY
            if kind is not Kind.ABSENT and (wanted(start, directory) or start == "/"):
                entries = self._tree.existing(start, self._narrowing(wanted)) if directory else [(start, False)]
                yield from (path for path, is_folder in entries if not is_folder and self.may_be(path))

    def _narrowing(self, wanted: Callable[[str, bool], bool]) -> Callable[[str, bool], bool]:
        def narrowed(location: str, is_directory: bool) -> bool:
            if not wanted(location, is_directory):
                return False
            below = [*spelling(location, self._fold), "/", Hole.ANY]
            return not is_directory or self._tokens[0] is Hole.ANY or any(overlap(f, below) for f in self._forms())

        return narrowed


def _cleaned(text: str) -> str:
    while "//" in text or "/./" in text:
        text = text.replace("//", "/").replace("/./", "/")
    return text


def _pattern_forms(pattern: Placed, fold: bool) -> list[list[str | Hole]]:
    """A pattern as text with holes. `**` is no directory or some, and `?` and `[…]` widen to any part of a name."""
    forms: list[list[str | Hole]] = [[*spelling(pattern.start, fold)]]
    for segment in pattern.rest:
        if segment == ANY_DIRECTORIES:
            forms = [*forms[:8], *([*form, "/", Hole.ANY] for form in forms[-8:])]
        else:
            forms = [[*form, "/", *_segment_tokens(spelling(segment, fold))] for form in forms]
    return forms


def _segment_tokens(segment: str) -> list[str | Hole]:
    if is_plain(segment.replace("*", "")):
        return [Hole.NAME if character == "*" else character for character in segment]
    import re

    pieces = re.findall(r"\\.|\[[!^]?\]?(?:\[:\w+:\]|[^\]])*\]|.", segment, re.DOTALL)
    return [Hole.NAME if piece[0] in "*?[" else piece[-1] for piece in pieces]

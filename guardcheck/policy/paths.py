"""A list of path patterns, matched one name at a time.

Going name by name is what lets a walk skip a directory in which nothing can match, and costs each file one step.
As in git, the last pattern that matches a path decides, and a path that none matches follows its directory.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from commandmod.globs.policy import ANY_DIRECTORIES, is_plain, name_test, parse_pattern, plain_ends
from commandmod.model.paths import within
from commandmod.model.tuples import NamedTuple

_REMEMBERED_DIRECTORIES = 20_000


class Placed(NamedTuple):
    """A pattern whose base is filled in."""

    start: str  # absolute, without wildcards; "" for the root of the file system
    rest: tuple[str, ...]
    directories: bool
    negated: bool


class _State(NamedTuple):
    """How far the patterns have come at one directory."""

    covered: bool
    active: tuple[tuple[int, int], ...]  # a pattern, and the segment of its rest that the next name may match
    open: bool  # something below may be covered
    # The patterns that a file in it may complete, last first; and the ends of names, one of which it then must have.
    final: tuple[tuple[int, Callable[[str], object]], ...] = ()
    prefixes: tuple[str, ...] = ()
    suffixes: tuple[str, ...] = ()


_CLOSED = _State(covered=False, active=(), open=False)


def spelling(text: str, fold: bool) -> str:
    """One form for the names that a file system may take as the same."""
    if not text.isascii():
        from unicodedata import normalize

        text = normalize("NFC", text)
    return text.casefold() if fold else text


class PathSet:
    """`links` gives the physical path of each start that has another; a pattern then applies at both."""

    __slots__ = ("_above", "_fold", "_shared", "_starts", "_states", "_tests", "patterns")

    def __init__(
        self, patterns: Iterable[str], root: str, home: str, fold: bool = False, links: Sequence[tuple[str, str]] = ()
    ) -> None:
        self._fold = fold
        self.patterns = tuple(each for text in patterns for each in _place(text, root, home, links))
        self._tests = [[name_test(spelling(segment, fold)) for segment in each.rest] for each in self.patterns]
        self._starts: dict[str, list[int]] = {}
        self._above: set[str] = set()
        self._states: dict[str, _State] = {}
        self._shared: dict[tuple[bool, tuple[tuple[int, int], ...], bool], _State] = {}  # most directories are alike
        for index, pattern in enumerate(self.patterns):
            start = spelling(pattern.start, fold)
            self._starts.setdefault(start, []).append(index)
            while start and not pattern.negated:
                self._above.add(start := start.rpartition("/")[0])

    def covers(self, location: str, is_directory: bool = False) -> bool:
        if self._fold or not location.isascii():
            location = spelling(location, self._fold)
        if is_directory or location == "/":
            return self._state(location.rstrip("/")).covered
        directory, _, name = location.rpartition("/")
        state = self._states.get(directory) or self._state(directory)
        last = -1
        if name.endswith(state.suffixes) or name.startswith(state.prefixes):
            for index, test in state.final:
                if test(name):
                    last = index
                    break
        for index in self._starts.get(location, ()):
            if index > last and not (self.patterns[index].rest or self.patterns[index].directories):
                last = index
        return state.covered if last < 0 else not self.patterns[last].negated

    def may_cover_below(self, directory: str) -> bool:
        return self._state(spelling(directory, self._fold).rstrip("/")).open

    def starts(self) -> list[str]:
        """Paths at or below which all that it covers lies. None of them is below another."""
        return outermost(each.start or "/" for each in self.patterns if not each.negated)

    def _state(self, directory: str) -> _State:
        missing = []
        while (state := self._states.get(directory)) is None:
            missing.append(directory)
            if not directory:
                state = _State(covered=False, active=(), open=True)
                break
            directory = directory.rpartition("/")[0]
        if len(self._states) > _REMEMBERED_DIRECTORIES:
            self._states = {}
        for directory in reversed(missing):
            state = self._states[directory] = self._enter(state, directory) if state.open else _CLOSED
        return state

    def _enter(self, outer: _State, directory: str) -> _State:
        name = directory.rpartition("/")[2]
        reached = {(index, 0) for index in self._starts.get(directory, ())}
        for index, segment in outer.active:
            if self.patterns[index].rest[segment] == ANY_DIRECTORIES:
                reached.add((index, segment))
            elif self._tests[index][segment](name):
                reached.add((index, segment + 1))
        last, active = -1, set()
        for index, segment in reached:
            rest = self.patterns[index].rest
            if segment == len(rest):
                last = max(last, index)
            while segment < len(rest):
                active.add((index, segment))
                segment = segment + 1 if rest[segment] == ANY_DIRECTORIES else len(rest)
        covered = outer.covered if last < 0 else not self.patterns[last].negated
        is_open = directory in self._above or self._is_open(covered, active)
        if (key := (covered, tuple(sorted(active)), is_open)) not in self._shared:
            self._shared[key] = _State(*key, *self._final(key[1]))
        return self._shared[key]

    def _final(
        self, active: Sequence[tuple[int, int]]
    ) -> tuple[tuple[tuple[int, Callable[[str], object]], ...], tuple[str, ...], tuple[str, ...]]:
        final = []
        prefixes: list[str] = []
        suffixes: list[str] = []
        for index, segment in reversed(active):
            pattern = self.patterns[index]
            if segment + 1 == len(pattern.rest) and not pattern.directories:
                final.append((index, self._tests[index][segment]))
                start, end = plain_ends(spelling(pattern.rest[segment], self._fold))
                (suffixes if end else prefixes).append(end or start)
        return tuple(final), tuple(prefixes), tuple(suffixes)

    def _is_open(self, covered: bool, active: set[tuple[int, int]]) -> bool:
        """A later `!dir/**` shuts out the patterns before it."""
        for index, segment in sorted(active, reverse=True):
            pattern = self.patterns[index]
            if not pattern.negated:
                return True
            if pattern.rest[segment:] == (ANY_DIRECTORIES, "*") and not pattern.directories:
                return False
        return covered


def outermost(paths: Iterable[str]) -> list[str]:
    """Those that are not below another."""
    found: list[str] = []
    for path in sorted(set(paths), key=lambda each: each.split("/")):
        if not (found and within(path, found[-1])):
            found.append(path)
    return found


def _place(text: str, root: str, home: str, links: Sequence[tuple[str, str]]) -> list[Placed]:
    glob = parse_pattern(text)
    base = {"root": root, "home": home, "absolute": ""}[glob.base].rstrip("/")
    placed = Placed("/".join((base, *glob.start)), glob.rest, glob.directories, glob.negated)
    named = plain_start(placed)
    rest = placed.rest if named == placed.start else ()
    others = [placed._replace(start=physical, rest=rest) for start, physical in links if start == named]
    return [placed, *others]


def plain_start(pattern: Placed) -> str:
    """Its start; for a bare name, which matches at any depth, the one in the root."""
    bare = len(pattern.rest) == 2 and pattern.rest[0] == ANY_DIRECTORIES and is_plain(pattern.rest[1])
    return f"{pattern.start}/{pattern.rest[1]}" if bare else pattern.start

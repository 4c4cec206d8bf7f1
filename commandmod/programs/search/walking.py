"""Lists the files that a recursive search takes, as far as its budget goes."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from commandmod.globs.patterns import name_shape
from commandmod.model import limits, values
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Hole, Value
from commandmod.world.protocols import Entry, Kind, View

# Past these, files are known only by where they lie.
MOST_ENTRIES = 50_000  # that one program's walk visits
MOST_IN_BRANCH = 20_000  # below one entry of its starting point, so that a huge `node_modules` costs only itself
_MOST_FROM_THE_TOP = 2_000

# Whether a search takes an entry, given its path below the starting point and whether it is a directory.
Takes = Callable[[str, bool], bool]


class EntryBudget:
    """How many more entries a walk may visit."""

    __slots__ = ("_in_branch", "left", "tick")

    def __init__(self, tick: Callable[[], None]) -> None:
        self.left, self._in_branch, self.tick = MOST_ENTRIES, 0, tick

    def start_at(self, located: str) -> None:
        """No budget would do for a whole machine, so little is spent on trying."""
        if not located.strip("/"):
            self.left = min(self.left, _MOST_FROM_THE_TOP)

    def take(self, depth: int) -> bool:
        self._in_branch = self._in_branch + 1 if depth > 1 else 0
        if not self.left or self._in_branch > MOST_IN_BRANCH or depth > limits.NESTING:
            return False
        self.left -= 1
        if self.left % 512 == 0:
            self.tick()
        return True


class Found(NamedTuple):
    path: str  # below the starting point
    kind: Kind
    sure: bool


class Walk:
    """`found` are the entries below a directory, and `gaps` the directories in which there may be others."""

    def __init__(self, view: View, root: str | None, takes: Takes, tick: Callable[[], None], *, follow: bool) -> None:
        self.view, self.root, self.takes, self.follow = view, root, takes, follow
        self.budget = EntryBudget(tick)
        self.budget.start_at(root or ".")
        self.found: list[Found] = []
        self.gaps: list[str] = []  # each is empty or ends in a slash
        try:
            whole = root is not None and self._enter("", True, ())
        except limits.LimitExceeded:  # this may be asked for after the walk of the line has ended
            whole = False
        if not whole:
            self.found, self.gaps = [], [""]
        if self.gaps:
            view.note_limit()

    def shapes(self, prefix: Value, globs: Sequence[Value] = ()) -> list[Value]:
        """What the paths in the gaps look like, with `prefix` before them. Their names match one of any `globs`."""
        places = [values.concat(values.concat(prefix, gap) or "./", Hole.ANY) for gap in self.gaps]
        return [values.concat(place, name_shape(glob)) for place in places for glob in globs or ("",)]

    def _enter(self, directory: str, sure: bool, above: tuple[str | None, ...]) -> bool:
        """False if we can't tell all that is in it."""
        physical = self.view.stat(f"{self.root}/{directory}").physical if self.follow else None
        if self.follow and physical in above:
            return True
        listing = self.view.listing(f"{self.root}/{directory}")
        if listing is None or not listing.complete:
            return False
        for entry in listing.entries:
            before = len(self.found)
            if not self._visit(directory, entry._replace(sure=sure and entry.sure), (*above, physical)):
                if directory or not self.budget.left or entry.kind is Kind.UNKNOWN:
                    return False
                del self.found[before + 1 :]
                self.gaps.append(f"{entry.name}/")
        return True

    def _visit(self, directory: str, entry: Entry, above: tuple[str | None, ...]) -> bool:
        path, kind = directory + entry.name, entry.kind
        if self.follow and kind is Kind.SYMLINK:
            info = self.view.stat(f"{self.root}/{path}")
            kind, entry = (kind, entry._replace(sure=False)) if info.exists is False else (info.kind, entry)
        if kind is Kind.UNKNOWN or not self.budget.take(len(above)):
            return False
        if not self.takes(path, kind is Kind.DIRECTORY):
            return True
        self.found.append(Found(path, kind, entry.sure))
        return kind is not Kind.DIRECTORY or self._enter(f"{path}/", entry.sure, above)


def as_prefix(start: Value) -> Value:
    """What is printed before the paths below a starting point. The empty one is the working directory."""
    return start if not start or values.suffix(start).endswith("/") else values.concat(start, "/")

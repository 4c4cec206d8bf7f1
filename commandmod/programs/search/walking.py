"""Lists the files that a recursive search takes, and knows what rg, fd and ag skip: the hidden and the ignored."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from commandmod.globs import patterns
from commandmod.globs.ignore import IgnoreRules
from commandmod.globs.patterns import name_shape
from commandmod.languages import markers
from commandmod.model import limits, values
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Hole, Value
from commandmod.programs.call import Call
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


class SkipRules(NamedTuple):
    """How one run of a program skips."""

    hidden: bool = False  # it takes hidden entries
    files: tuple[str, ...] = ()  # the names of its ignore files other than git's, the strongest first
    git: bool = True  # it heeds git's ignore files
    outside_git: bool = False  # also where there is no repository
    parents: bool = True  # it heeds ignore files above the starting point
    globs: Sequence[Value] = ()  # one takes what it names, whatever else would skip that; with `!` it skips
    names: Sequence[str] | None = None  # it takes only files with such names, even hidden ones
    max_depth: int | None = None
    exact: bool = True  # False if it may skip more


class _Rules(NamedTuple):
    own: tuple[IgnoreRules, ...]
    git: IgnoreRules | None  # None outside a repository


class SkipFilter:
    """The filter for one starting point. It reads no ignore file until it is asked about an entry."""

    def __init__(self, call: Call, start: Value, skips: SkipRules) -> None:
        self.skips, self.view, self.home = skips, call.snapshot(), call.variable("HOME")
        self.start, self.cwd = start, call.cwd.physical
        self.top = (call.stat(start or ".").physical or "").strip("/")
        self.exact = skips.exact and all(isinstance(glob, str) for glob in skips.globs)
        self._rules: dict[str, _Rules] = {}
        self._globs: IgnoreRules | None = None

    def __call__(self, path: str, is_directory: bool, /) -> bool:
        skips, name = self.skips, path.rpartition("/")[2]
        if skips.max_depth is not None and path.count("/") >= skips.max_depth:
            return False
        if (named := self._by_globs(path, is_directory)) is not None:
            return named
        whole = f"{self.top}/{path}".lstrip("/")
        own, git = self._rules_of(whole.rpartition("/")[0])
        verdicts = (rules.decide(whole, is_directory) for rules in (*own, git) if rules)
        ignored = next((verdict for verdict in verdicts if verdict is not None), None)
        if ignored:
            return False
        if skips.names is not None and not is_directory:
            return any(patterns.matcher(glob)(name) for glob in skips.names)
        return skips.hidden or ignored is False or not name.startswith(".")

    def names(self) -> Sequence[Value]:
        wanted = [markers.filled(glob, "*") for glob in self.skips.globs if not values.prefix(glob).startswith("!")]
        return (
            [each.rpartition("/")[2] for glob in wanted for each in patterns.alternatives(glob)]
            or self.skips.names
            or ()
        )

    def _by_globs(self, path: str, is_directory: bool) -> bool | None:
        globs = self.skips.globs
        if not globs:
            return None
        if self._globs is None:
            usable = [glob for glob in globs if isinstance(glob, str) or not glob.prefix.startswith("!")]
            lines = [line for glob in usable for line in patterns.alternatives(markers.filled(glob, "*"))]
            self._globs = IgnoreRules().extended("\n".join(lines))
        shown = values.show(values.below(self.start or ".", path)).removeprefix(f"{values.show(self.cwd)}/")
        named = self._globs.decide(shown.removeprefix("./"), is_directory)
        selective = not is_directory and any(not values.prefix(glob).startswith("!") for glob in globs)
        return False if named is None and selective else named

    def _rules_of(self, directory: str) -> _Rules:
        """Those that hold in a directory, which is named from the root without a leading slash."""
        missing = []
        place: str | None = directory
        while place is not None and place not in self._rules:
            missing.append(place)
            place = place.rpartition("/")[0] if place else None
        if place is None:
            git = IgnoreRules() if self.skips.git and self.skips.outside_git else None
            rules = _Rules(tuple(IgnoreRules() for _ in self.skips.files), git)
        else:
            rules = self._rules[place]
        for place in reversed(missing):
            rules = self._rules[place] = self._entering(rules, place)
        return rules

    def _entering(self, rules: _Rules, directory: str) -> _Rules:
        own, git = rules
        heeded = self.skips.parents or len(directory) >= len(self.top)
        if self.skips.git and self.view.stat(f"/{directory}/.git").kind in (Kind.DIRECTORY, Kind.FILE):
            excludes = self._global_excludes() + self._text(f"/{directory}/.git/info/exclude") * heeded
            git = IgnoreRules().extended(excludes, directory)
        if not heeded:
            return _Rules(own, git)
        texts = (self._text(f"/{directory}/{name}") for name in self.skips.files)
        own = tuple(each.extended(text, directory) for each, text in zip(own, texts, strict=True))
        return _Rules(own, git and git.extended(self._text(f"/{directory}/.gitignore"), directory))

    def _global_excludes(self) -> str:
        if not isinstance(self.home, str):
            return ""
        settings = self._text(f"{self.home}/.gitconfig") + self._text(f"{self.home}/.config/git/config")
        named = re.search(r"(?im)^\s*excludesfile\s*=\s*(\S+)", settings)
        return self._text(named[1].replace("~", self.home) if named else f"{self.home}/.config/git/ignore")

    def _text(self, path: str) -> str:
        path = "/" + path.lstrip("/")
        if self.view.stat(path).kind is not Kind.FILE:
            return ""
        text = self.view.content(path).text()
        self.exact &= isinstance(text, str) and "{" not in text
        return text + "\n" if isinstance(text, str) else ""

"""A file rule with its patterns put in place on this machine."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, lru_cache

from commandmod.model.paths import within
from commandmod.model.tuples import NamedTuple
from guardcheck.policy.model import Policy
from guardcheck.policy.paths import PathSet, spelling
from guardcheck.rules.files.rule import FileRule

path_set = lru_cache(maxsize=4096)(PathSet)
_SINKS = ("null", "zero", "full", "random", "urandom", "tty", "stdin", "stdout", "stderr")
_SINK_FOLDERS = ("/dev/fd/", "/dev/pts/", "/dev/tcp/", "/dev/udp/", "/dev/ttys", "/proc/self/fd/")


class Places(NamedTuple):
    """Where things are on this machine, as far as a path's text can be held against it."""

    root: str
    home: str
    temporary: tuple[str, ...]
    fold: bool  # the file system ignores case
    place: Callable[[tuple[str, ...], str], PathSet]  # puts patterns below a root, and where its links lead too

    def contains(self, directory: str, location: str) -> bool:
        if self.fold:
            return within(spelling(location, True), spelling(directory, True))
        return within(location, directory)

    def relative(self, location: str) -> str:
        """The path as a report gives it."""
        return location[len(self.root) :].lstrip("/") or "." if within(location, self.root) else location

    def is_temporary(self, location: str) -> bool:
        return any(within(location, folder) for folder in self.temporary)

    def is_scratch(self, location: str) -> bool:
        """A temporary folder, or `/dev/null` and its like. The home folder never is, wherever it lies."""
        if location.removeprefix("/dev/") in _SINKS or location.startswith(_SINK_FOLDERS):
            return True
        return self.is_temporary(location) and (self.home in (*self.temporary, "/") or not within(location, self.home))


class PlacedRule:
    """`confined` is for a policy that applies only because it sits above a path: it has no say outside its folder."""

    def __init__(self, rule: FileRule, policy: Policy, places: Places, *, confined: bool = False) -> None:
        self.rule, self.policy, self._places, self._confined = rule, policy, places, confined
        self._everywhere = not (confined or rule.outside_project)
        self._patterns = ("//", *rule.paths) if rule.outside_project else rule.paths

    @cached_property
    def paths(self) -> PathSet:
        return self._places.place(self._patterns, self.policy.root)

    def guards_read(self, location: str, is_directory: bool) -> bool:
        """`covers`, but a `by_name` rule needs no look at links for a file of the project: its own name decides."""
        places = self._places
        if not (self.rule.by_name and places.contains(places.root, location)):
            return self.covers(location, is_directory)
        unlinked = path_set(self._patterns, self.policy.root, places.home, places.fold, ())
        return unlinked.covers(location, is_directory) and self.has_say(location)

    def covers(self, location: str, is_directory: bool = False) -> bool:
        return self.paths.covers(location, is_directory) and (self._everywhere or self.has_say(location))

    def may_cover_below(self, directory: str) -> bool:
        if not self.paths.may_cover_below(directory):
            return False
        return self.has_say(directory) or (self._confined and self._places.contains(directory, self.policy.root))

    def concerns(self, location: str, is_directory: bool) -> bool:
        """Whether a walk needs this entry."""
        return self.covers(location, is_directory) or (is_directory and self.may_cover_below(location))

    def has_say(self, location: str) -> bool:
        if self._confined and not self._places.contains(self.policy.root, location):
            return False
        if self.rule.outside_project:
            return not (self._places.contains(self.policy.project, location) or self._places.is_scratch(location))
        return True

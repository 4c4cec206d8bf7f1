"""A file rule with its patterns put in place on this machine."""

from __future__ import annotations

from functools import cached_property, lru_cache

from commandmod.model.paths import within
from guardcheck.policy.model import FileRule, Policy
from guardcheck.policy.paths import PathSet, plain_start
from guardcheck.rules.places import Places


@lru_cache(maxsize=4096)
def _path_set(
    patterns: tuple[str, ...], root: str, home: str, fold: bool, links: tuple[tuple[str, str], ...]
) -> PathSet:
    return PathSet(patterns, root, home, fold, links)


@lru_cache(maxsize=4096)
def _plain_starts(paths: PathSet) -> tuple[str, ...]:
    return tuple(dict.fromkeys(plain_start(each) for each in paths.patterns if not (each.negated and each.rest)))


def place(patterns: tuple[str, ...], root: str, places: Places) -> PathSet:
    """Changes have physical paths, so a pattern that names a link applies to where it leads as well."""
    paths = _path_set(patterns, root, places.home, places.fold, ())
    git = root.rstrip("/") + "/.git"
    links = []
    for start in _plain_starts(paths):
        if physical := places.leads_to(start):
            links.append((start, physical))
        elif within(start, git) and (elsewhere := places.git_directory(root)):
            links.append((start, elsewhere + start[len(git) :]))
    return _path_set(patterns, root, places.home, places.fold, tuple(links)) if links else paths


class PlacedRule:
    """`confined` is for a policy that applies only because it sits above a path: it has no say outside its folder."""

    def __init__(self, rule: FileRule, policy: Policy, places: Places, *, confined: bool = False) -> None:
        self.rule, self.policy, self._places, self._confined = rule, policy, places, confined
        self._everywhere = not (confined or rule.outside_project)
        self._patterns = ("//", *rule.paths) if rule.outside_project else rule.paths

    @cached_property
    def paths(self) -> PathSet:
        return place(self._patterns, self.policy.root, self._places)

    def guards_read(self, location: str, is_directory: bool) -> bool:
        """`covers`, but a `by_name` rule needs no look at links for a file of the project: its own name decides."""
        places = self._places
        if not (self.rule.by_name and places.contains(places.root, location)):
            return self.covers(location, is_directory)
        unlinked = _path_set(self._patterns, self.policy.root, places.home, places.fold, ())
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

"""Where a file's content could be got back from: a commit, a remote, the tool that made it, or a twin."""

from __future__ import annotations

import posixpath
import stat
from collections.abc import Iterator, Sequence
from functools import cached_property

from commandmod.model import limits
from commandmod.model.content import Content
from commandmod.model.paths import child, upwards, within
from commandmod.world.repository import GitError
from filemod.git import clones, find_top_level
from filemod.git.repository import GitRepository
from filemod.git.survey import Survey
from filemod.model import Standing
from filemod.regenerable import Regenerable
from filemod.tree.nodes import folder_in
from filemod.tree.original import Original, Stored

_MOST_SIBLINGS = 2000  # that are looked at for a twin


class _Checkout:
    """One work tree, as far as it was asked about."""

    def __init__(self, repository: GitRepository, locations: Sequence[str]) -> None:
        self.repository, self.top, self._locations = repository, repository.root, locations

    @cached_property
    def survey(self) -> Survey | None:
        return self.repository.survey(self._locations)

    @cached_property
    def leads(self) -> set[str]:
        """The folders that hold something uncommitted or ignored."""
        paths = self.survey.uncommitted | self.survey.ignored if self.survey else ()
        return {above for folder in set(map(posixpath.dirname, paths)) for above in upwards(folder)}

    def tracks(self, location: str) -> bool:
        if self.survey is None:
            return True
        try:
            return not self.survey.is_ignored(location) and self.repository.tracks(location)
        except GitError:
            return True


class TreeRecovery:
    """The `Recovery` of `filemod.model`, which explains its methods."""

    def __init__(self, original: Original, root: str, home: str, locations: Sequence[str]) -> None:
        self._original, self._root, self._home, self._locations = original, root, home, locations
        self._tops: dict[str, str | None] = {}
        self._checkouts: dict[str, _Checkout] = {}
        self._regenerable = Regenerable(
            original.source, root, home, is_tracked=self.is_tracked, is_ignored=self._is_ignored
        )

    def standing(self, location: str) -> Standing:
        directory = folder_in(self._original.at(location)) is not None
        if location.endswith("/.git") and (top := self._top(posixpath.dirname(location))) == location[:-5]:
            lost = clones.has_own_history(location[:-5], self._original.budget.tick)
            return Standing.UNCOMMITTED if lost else Standing.RECOVERABLE
        top = self._top(location if directory else posixpath.dirname(location))
        standing = self._in_git(self._checkout(top), location, directory) if top else Standing.UNVERSIONED
        if standing is not Standing.RECOVERABLE and self._regenerable.covers(location, directory):
            return Standing.RECOVERABLE
        return standing

    def _in_git(self, checkout: _Checkout, location: str, directory: bool) -> Standing:
        survey = checkout.survey
        if survey is None:
            return Standing.UNKNOWN
        if not survey.is_ignored(location):
            holds_work = directory and (location == checkout.top or location in checkout.leads)
            return Standing.UNCOMMITTED if holds_work or survey.is_uncommitted(location) else Standing.RECOVERABLE
        if within(self._home, checkout.top) or (within(location, self._root) and survey.is_ignored(self._root)):
            return Standing.UNVERSIONED  # a dotfiles repository ignores whole projects, and all of the user's files
        return Standing.IGNORED if location in survey.ignored and not directory else Standing.IN_IGNORED_FOLDER

    def is_tracked(self, location: str) -> bool:
        top = self._top(posixpath.dirname(location))
        return top is not None and self._checkout(top).tracks(location)

    def is_in_project(self, location: str) -> bool:
        top = self._top(posixpath.dirname(location))
        if top and not within(self._home, top):
            return True
        if within(self._home, self._root):  # started in the home folder, which is no project
            return posixpath.dirname(location) == self._root and not posixpath.basename(location).startswith(".")
        return within(location, self._root)

    def keeps_most(self, location: str, data: Content) -> bool | None:
        old, new = self._bytes(location), self._bytes(data.location) if isinstance(data, Stored) else data.read()
        if old is None or new is None:
            return None
        lines = set(old.split(b"\n")) - {b"", b"\r"}
        return 2 * len(lines.intersection(new.split(b"\n"))) >= len(lines)

    def is_text(self, location: str) -> bool:
        data = self._bytes(location)
        return data is not None and b"\0" not in data

    def is_committed_text(self, location: str, data: Content) -> bool:
        top = self._top(posixpath.dirname(location))
        if top is None or (new := data.read()) is None:
            return False
        try:
            return self._checkout(top).repository.read_at("HEAD", location) == new
        except GitError:
            return False

    def twins(self, location: str) -> Iterator[str]:
        own = self._original.status(location)
        for other in self._neighbours(location) if own else ():
            status = self._original.status(other)
            if own and status and status.size == own.size and (data := self._bytes(other)):
                yield from [other] if data == self._bytes(location) else []

    def _neighbours(self, location: str) -> Iterator[str]:
        parent = posixpath.dirname(location)
        if (top := self._top(parent)) and (main := clones.main_worktree(top)):
            yield main + location[len(top) :]
        folder = folder_in(self._original.at(parent))
        names = list(folder.entries())[:_MOST_SIBLINGS] if folder else []
        yield from (other for name in names if (other := child(parent, name)) != location)

    def _bytes(self, location: str) -> bytes | None:
        """Also of a file that is withheld, since nothing but a comparison leaves this class."""
        status = self._original.status(location)
        if not (status and stat.S_ISREG(status.mode) and status.size <= limits.CONTENT_BYTES):
            return None
        self._original.budget.tick()
        try:
            return self._original.source.read(location, status.size)
        except OSError:
            return None

    def _is_ignored(self, location: str) -> bool:
        top = self._top(posixpath.dirname(location))
        return top is not None and self._in_git(self._checkout(top), location, True) is Standing.IN_IGNORED_FOLDER

    def _top(self, directory: str) -> str | None:
        if directory not in self._tops:
            parent = posixpath.dirname(directory)
            inherits = parent != directory and self._original.status(child(directory, ".git")) is None
            self._tops[directory] = self._top(parent) if inherits else find_top_level(directory)
        return self._tops[directory]

    def _checkout(self, top: str) -> _Checkout:
        if top not in self._checkouts:
            whole = any(within(top, each) for each in self._locations)
            asked = [top] if whole else [each for each in self._locations if within(each, top)]
            self._checkouts[top] = _Checkout(GitRepository(top, self._original.budget.tick), asked)
        return self._checkouts[top]

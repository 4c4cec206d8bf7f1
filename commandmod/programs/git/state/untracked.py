"""Finds the files that the index doesn't have, as `git clean`, `git add` and `git ls-files --others` do."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence
from typing import Literal, TypeAlias

from commandmod.globs.ignore import IgnoreRules
from commandmod.model.tuples import NamedTuple
from commandmod.programs.git.common import is_off
from commandmod.programs.git.state.pathspec import Pathspec, above
from commandmod.programs.git.state.worktree import WorkTree
from commandmod.world.protocols import Entry, Kind
from commandmod.world.repository import SUBMODULE, GitError, Tree

Ignored: TypeAlias = Literal["no", "only", "too"]  # whether ignored files are taken
_MOST_SEARCHED = 300  # directories of a doomed tree in which we look for a repository that git would spare


class Choice(NamedTuple):
    ignored: Ignored = "no"
    patterns: Sequence[str] = ()  # further ignore patterns, stronger than any file's
    enter: bool = True  # look into directories that hold nothing tracked
    whole: bool = False  # give a directory in place of its contents, where they are all taken
    repositories: bool = False  # take other repositories, each as one directory


class Found(NamedTuple):
    path: str
    is_directory: bool
    sure: bool


def find_untracked(work: WorkTree, tracked: Tree, pathspec: Pathspec, choice: Choice) -> list[Found]:
    return _Search(work, tracked, pathspec, choice).run()


def rules_in(work: WorkTree, rules: IgnoreRules, directory: str) -> IgnoreRules:
    """The rules with those of a directory's own ignore file."""
    path = posixpath.join(directory, ".gitignore")
    info = work.stat(path)
    if info.kind is not Kind.FILE:
        return rules
    text = work.view.content(work.absolute(path)).read()
    if text is None or (work.is_touched(path) and not info.sure):
        raise GitError(f"what {path} holds is not known")
    return rules.extended(text, directory)


class _Search:
    def __init__(self, work: WorkTree, tracked: Tree, pathspec: Pathspec, choice: Choice) -> None:
        self._work, self._tracked, self._pathspec, self._choice = work, tracked, pathspec, choice
        self._directories = {directory for path in tracked for directory in above(path)}
        self._fold = not is_off(work.setting("core.ignorecase") or "")
        self._folded = {path.lower() for path in tracked} if self._fold else set()
        self._extra = IgnoreRules(ignore_case=self._fold).extended("\n".join(choice.patterns))

    def run(self) -> list[Found]:
        rules = IgnoreRules(ignore_case=self._fold)
        if self._choice.ignored != "too":
            rules = rules.extended(self._work.repository.excludes())
        return self._visit("", rules, ignored=False)[0]

    def _visit(self, directory: str, rules: IgnoreRules, ignored: bool) -> tuple[list[Found], bool]:
        """What is taken in a directory, and whether that is all of it."""
        listing = self._work.view.listing(self._work.absolute(directory))
        if listing is None:
            raise GitError(f"what is in {directory or 'the work tree'} is not known")
        if self._choice.ignored != "too" and not ignored and any(each.name == ".gitignore" for each in listing.entries):
            rules = rules_in(self._work, rules, directory)
        found: list[Found] = []
        everything = True
        for entry in listing.entries:
            taken, whole = self._entry(posixpath.join(directory, entry.name), entry, rules, ignored)
            found += taken
            everything &= whole
        return found, everything

    def _entry(self, path: str, entry: Entry, rules: IgnoreRules, ignored: bool) -> tuple[list[Found], bool]:
        is_directory = entry.kind is Kind.DIRECTORY
        version = self._tracked.get(path)
        if entry.name == ".git" or self._is_tracked(path, is_directory):
            return [], False
        if is_directory and not self._pathspec.starts_like(path):
            return [], False
        extra = self._extra.decide(path, is_directory)
        ignored = ignored or bool(rules.decide(path, is_directory) if extra is None else extra)
        if ignored and self._choice.ignored != "only":
            return [], False
        if is_directory:
            found, whole = self._directory(path, entry, rules, ignored) if self._pathspec.reaches(path) else ([], False)
            if self._choice.whole and version:  # git may take it for the tracked file of that name
                return [each._replace(sure=False) for each in found], False
            if not whole and self._may_overreach(path, ignored):
                found.append(Found(path, True, False))
            return found, whole
        if entry.kind is Kind.SPECIAL or ignored != (self._choice.ignored == "only") or not self._pathspec.takes(path):
            return [], False
        return [Found(path, False, entry.sure and not version)], True

    def _is_tracked(self, path: str, is_directory: bool) -> bool:
        if version := self._tracked.get(path):
            return version.sure and (not is_directory or version.mode == SUBMODULE)
        return not is_directory and path.lower() in self._folded

    def _directory(self, path: str, entry: Entry, rules: IgnoreRules, ignored: bool) -> tuple[list[Found], bool]:
        choice, pathspec = self._choice, self._pathspec
        if path in self._directories:
            return self._visit(path, rules, ignored)[0], False
        wanted = ignored or choice.ignored != "only"
        if self._is_repository(path):
            taken = choice.repositories and choice.enter and wanted and pathspec.takes_directory(path)
            return [Found(path, True, entry.sure)] if taken else [], taken
        if not choice.enter:
            # Git still finds ignored files in a directory that has others too.
            found, everything = ([], False) if wanted else self._visit(path, rules, ignored)
            return [] if everything else [each for each in found if not each.is_directory], bool(everything and found)
        if choice.whole:
            return self._whole_directory(path, entry, rules, ignored)
        return self._visit(path, rules, ignored)[0], False

    def _whole_directory(self, path: str, entry: Entry, rules: IgnoreRules, ignored: bool) -> tuple[list[Found], bool]:
        """The directory in place of its contents, if they are all taken."""
        choice, pathspec = self._choice, self._pathspec
        unfiltered = ignored or (choice.ignored == "too" and not choice.patterns)
        divided = pathspec.looks_into(path)  # git then takes the files one by one, and may leave the directories
        if unfiltered and not divided and pathspec.takes_all_in(path):
            spares = False if choice.repositories else self._holds_repository(path)
            if not spares:
                return [Found(path, True, entry.sure and spares is False)], True
        found, everything = self._visit(path, rules, ignored)
        if not (everything and pathspec.takes_directory(path) and (ignored or choice.ignored != "only" or found)):
            return found, False
        if divided:
            return [*found, Found(path, True, False)], False
        return [Found(path, True, entry.sure and all(each.sure for each in found if each.is_directory))], True

    def _may_overreach(self, path: str, ignored: bool) -> bool:
        """Whether `git clean` may remove all of a directory although the pathspec takes only some, or none.

        It doesn't hold an ignored directory against the pathspec, nor look for excluded files in an untracked one.
        """
        choice, pathspec = self._choice, self._pathspec
        if not (choice.whole and choice.enter) or path in self._directories or pathspec.takes_all_in(path):
            return False
        return ignored or (pathspec.takes(path) and pathspec.excludes_in(path))

    def _is_repository(self, path: str) -> bool:
        marker = self._work.absolute(path) + "/.git"
        stat = self._work.view.stat
        return stat(marker).kind is Kind.FILE or stat(marker + "/HEAD").kind is Kind.FILE

    def _holds_repository(self, path: str) -> bool | None:
        directories = [path]
        for directory in directories:
            listing = self._work.view.listing(self._work.absolute(directory))
            if listing is None or len(directories) > _MOST_SEARCHED:
                return None
            if any(entry.name == ".git" for entry in listing.entries) and self._is_repository(directory):
                return True
            directories += (f"{directory}/{entry.name}" for entry in listing.entries if entry.kind is Kind.DIRECTORY)
        return False

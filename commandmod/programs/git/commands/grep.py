"""grep, which searches tracked files alone unless it is told otherwise."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import takewhile

from commandmod.languages.effort import GaveUp
from commandmod.model import values
from commandmod.model.content import Content
from commandmod.model.paths import lineage
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.git.commands.output import listed, on_demand, some_below
from commandmod.programs.git.common import looks_like_path
from commandmod.programs.git.state.git_call import GitCall, git_calls
from commandmod.programs.git.state.place import locate
from commandmod.programs.git.state.steps import bound
from commandmod.programs.git.state.untracked import Choice, find_untracked
from commandmod.programs.omissions import dashed
from commandmod.programs.roles import follow_option_roles
from commandmod.world.protocols import Kind
from commandmod.world.repository import GitError

_NAMES_ONLY = ("files-with-matches", "null", "e", "ignore-case", "fixed-strings", "extended-regexp", "I", "line-number")
_MATCHING = ("ignore-case", "fixed-strings", "extended-regexp", "perl-regexp", "word-regexp", "invert-match", "I")


def grep(call: Call) -> Outcome:
    options = call.options
    follow_option_roles(call)
    patterns, revisions, words = _split(call)
    place = locate(call)
    if place.top is None and not options.has("no-index"):
        return False
    gits = git_calls(call, place)
    try:
        searches = [_Search(git, words) for git in gits]
    except GitError:
        searches = []
    for path in dict.fromkeys(bound(place, word) for word in words or ["."]):
        _report_read(call, path if isinstance(path, str) else posixpath.dirname(path.prefix) or ".", searches, words)
    if options.has("files-with-matches") and not revisions and not options.has("full-name", "quiet"):
        separator = "\0" if options.has("null") else "\n"
        known = searches[0] if searches and not (gits[0].unsure or gits[0].stale) else None
        otherwise = some_below(words, separator)
        call.out(on_demand(lambda: known.names(patterns, separator), otherwise) if known else otherwise)
    return call.opaque("git grep starts a pager") if options.has("open-files-in-pager") else None


def _split(call: Call) -> tuple[list[Value], list[Value], list[Value]]:
    """The patterns, the revisions and the pathspecs."""
    start, separator = 0 if call.options.has("e", "f") else 1, call.options.separator
    rest, count = call.operands[start:], max((separator or 0) - start, 0)
    if separator is None and not call.world.blind:
        count = len(list(takewhile(lambda word: isinstance(word, str) and not looks_like_path(call, word), rest)))
    return call.options.values("e") or call.operands[:start], rest[:count], rest[count:]


def _report_read(call: Call, path: str, searches: Sequence[_Search], words: Sequence[Value]) -> None:
    info = call.stat(path)
    if info.kind is Kind.FILE:
        call.read_tree(path, search=path not in words)
        return

    def takes(below: str, is_directory: bool) -> bool:
        return any(search.takes(f"{info.physical}/{below}") for search in searches)

    call.read_tree(path, search=True, takes=takes if searches and info.physical else None)


class _Search:
    def __init__(self, git: GitCall, words: Sequence[Value]) -> None:
        self._git, self._options = git, git.call.options
        self._pathspec = git.pathspec(words, default=git.prefix)

    @cached_property
    def _files(self) -> list[str]:
        options, work = self._options, self._git.work
        if not options.has("no-index", "untracked"):
            return self._pathspec.select(self._git.ledger.staged().files)
        given = options.last("exclude-standard", "no-exclude-standard")
        skips_ignored = given == "exclude-standard" if given else options.has("untracked")
        others = find_untracked(work, {}, self._pathspec, Choice("no" if skips_ignored else "too"))
        return [each.path for each in others]

    @cached_property
    def _reached(self) -> set[str]:
        folders = {path.rpartition("/")[0] for path in self._files}
        return {*self._files, *(each for folder in folders for each in lineage(folder))}

    def takes(self, location: str) -> bool:
        path = location.removeprefix(self._git.repository.root.rstrip("/") + "/")
        try:
            return self._options.has("recurse-submodules") or path in self._reached
        except GitError:
            return True

    def names(self, patterns: Sequence[Value], separator: str) -> Content:
        """What `-l` prints."""
        git = self._git
        found = self._ask_git(patterns)
        if found is None:
            test = self._test(patterns)
            found = {path: self._matches(path, test) for path in self._files}
        paths = sorted((path for path, matches in found.items() if matches is not False), key=values.encode)
        sure = self._pathspec.exact and None not in found.values()
        return listed(git, paths, git.prefix, separator, sure=sure)

    def _ask_git(self, patterns: Sequence[Value]) -> dict[str, Outcome] | None:
        """Git is much quicker than we are, but can answer only for the files that the line has not changed."""
        git, options = self._git, self._options
        if git.ledger.staged != git.repository.index or not options.only(*_NAMES_ONLY, *_MATCHING):
            return None
        if git.given_settings() or git.is_set("grep.fullname") or not all(isinstance(each, str) for each in patterns):
            return None
        asked = [dashed(each.name) for each in options.given if each.name in _MATCHING]
        asked += (word for pattern in patterns for word in ("-e", str(pattern)))
        matching = git.repository.matching_files(asked, self._pathspec.literal_paths())
        found: dict[str, Outcome] = dict.fromkeys(self._pathspec.select(matching), True)
        if git.work.touches_any:
            test = self._test(patterns)
            found |= {path: self._matches(path, test) for path in self._files if git.work.is_touched(path)}
        return found

    def _test(self, patterns: Sequence[Value]) -> Callable[[str], bool] | None:
        from commandmod.languages.posix_regex import compile_posix

        options, git = self._options, self._git
        configured = any(git.setting(f"grep.{name}") for name in ("patterntype", "extendedregexp", "fullname"))
        if configured or not options.only(*_NAMES_ONLY) or not all(isinstance(each, str) for each in patterns):
            return None
        syntax = options.last("fixed-strings", "extended-regexp")
        texts = [line for each in patterns for line in str(each).split("\n")]
        if syntax == "fixed-strings":
            texts = [re.sub(r"[$*.[\\^]", r"\\\g<0>", text) for text in texts]
        extended, fold = syntax == "extended-regexp", options.has("ignore-case")
        compiled = [compile_posix(text, extended=extended, ignore_case=fold, captures=False) for text in texts]
        if None in compiled:
            return None
        return lambda line: any(pattern and pattern.occurs_in(line) for pattern in compiled)

    def _matches(self, path: str, test: Callable[[str], bool] | None) -> Outcome:
        work = self._git.work
        self._git.call.world.tick()
        if path in self._git.ledger.staged().assume_unchanged:  # git searches its own version of that
            return None
        if work.stat(path).is_a(Kind.FILE) is False:
            return False
        data = work.view.content(work.absolute(path)).read() if test else None
        if test is None or data is None or b"\0" in data:
            return None
        try:
            return bool(data) and any(map(test, values.decode(data).removesuffix("\n").split("\n")))
        except GaveUp:
            return None

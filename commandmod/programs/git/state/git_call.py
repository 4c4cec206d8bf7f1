"""One git command at work on a repository, and what becomes of it when the repository's state is not known."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Mapping, Sequence

from commandmod.globs.wildmatch import has_wildcard
from commandmod.model import limits, values
from commandmod.model.paths import within
from commandmod.model.values import Hole, Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.git.common import global_options, is_off, overrides, title
from commandmod.programs.git.state import pathspec
from commandmod.programs.git.state.ledger import (
    Commit,
    Ledger,
    Refused,
    constant,
    initial_ledger,
    split_revision,
    with_files,
)
from commandmod.programs.git.state.pathspec import Pathspec
from commandmod.programs.git.state.place import Place, locate
from commandmod.programs.git.state.worktree import WorkTree
from commandmod.shell.state import FORGOTTEN
from commandmod.world.protocols import Kind
from commandmod.world.repository import GitError, Repository, Stored

REWRITE = frozenset({"create", "modify", "delete"})
_MOST_STEPS = 40  # each is a level of recursion once its ledger is asked
_PATHSPEC_MODES = {"literal": "verbatim", "noglob": "literal", "glob": "glob", "icase": "icase"}


class GitCall:
    def __init__(self, call: Call, place: Place, ledger: Ledger) -> None:
        self.call, self.repository, self.prefix = call, ledger.repository, place.prefix
        self.work = WorkTree(ledger.repository, call.snapshot())  # as it was before the command
        self.before = self.ledger = ledger  # a command replaces `ledger`
        self.stale = ledger.stale  # what it goes by may be out of date, so it claims no content
        self.unsure = not place.sure  # each change is only possible
        self.may_fail = bool(call.unsure or call.context.frame.doubtful)  # the ledger too may stay as it was
        self.unmodelled: str | None = None  # why the command may also move HEAD and change files, as a merge does

    @property
    def certain(self) -> bool:
        return not (self.unsure or self.may_fail or self.stale)

    def setting(self, key: str) -> Value | None:
        given = self._given_settings()
        return given[key] if key in given else self.work.setting(key)

    def stage(self, changes: Mapping[str, Stored | None]) -> None:
        """Set these entries of the index, or take them out."""
        self.ledger = self.ledger._replace(staged=constant(with_files(self.ledger.staged(), changes)))

    def has_hooks(self, *names: str) -> bool:
        """Whether git may run one of these hooks."""
        given = self._given_settings().get("core.hookspath")
        if given is not None or self.repository.may_set("hookspath"):
            return given != "/dev/null"
        hooks = (self.call.stat(f"{self.repository.common_directory()}/hooks/{name}") for name in names)
        return any(hook.kind is Kind.FILE and (hook.mode is None or hook.mode & 0o100) for hook in hooks)

    def pathspec(self, words: Sequence[Value], *, default: str = "") -> Pathspec:
        call = self.call
        options = global_options(call)
        magic = frozenset(
            word
            for mode, word in _PATHSPEC_MODES.items()
            if options.has(f"{mode}-pathspecs") or not is_off(call.variable(f"GIT_{mode.upper()}_PATHSPECS") or "")
        )
        parsed = pathspec.parse(words, self.prefix, magic, self.inside, default)
        self.may_fail |= not parsed.exact
        return parsed

    def inside(self, absolute: str) -> str:
        """A path from the top. Links count only on the way to the top."""
        names = posixpath.normpath(absolute).split("/")
        for count in range(1, len(names) + 1):
            if self.call.stat("/".join(names[:count]) or "/").physical == self.repository.root:
                return "/".join(names[count:]) or "."
        raise Refused("a path lies outside the repository")

    def find_commit(self, revision: Value) -> Commit | None:
        if not isinstance(revision, str):
            raise GitError("the revision is not known")
        self.stale |= self.ledger.fetched and split_revision(revision)[0] != "HEAD"
        return self.ledger.head() if revision == "HEAD" else self.ledger.find_commit(revision)

    def commit(self, revision: Value) -> Commit:
        if (commit := self.find_commit(revision)) is None:
            raise Refused(f"{values.show(revision)} names no commit")
        return commit

    def _given_settings(self) -> dict[Value, Value]:
        return {**dict(self.ledger.settings), **overrides(self.call)}


def git_calls(call: Call, place: Place | None = None) -> list[GitCall]:
    """One for each state that the repository may be in, and none if that is not known."""
    place = place or locate(call)
    if (repository := place.repository) is None:
        return []
    remembered = call.recall(_key(repository)) or frozenset({None})
    if not isinstance(remembered, frozenset):
        return []
    try:
        gits = [GitCall(call, place, ledger or initial_ledger(repository)) for ledger in remembered]
    except GitError:
        return []
    for git in gits:
        git.unsure |= len(gits) > 1
    return gits


def certain_git_call(call: Call) -> GitCall | None:
    """For a command that only prints: the call, if the state is known."""
    gits = git_calls(call)
    return gits[0] if gits and gits[0].certain else None


def change_records(call: Call, act: Callable[[GitCall], Outcome]) -> Outcome:
    """Carry out a command that changes no file of the work tree."""
    return in_each_state(call, act, lambda place, reason: None)


def change_files(
    call: Call, act: Callable[[GitCall], Outcome], paths: Sequence[Value], accesses: frozenset[str] = REWRITE
) -> Outcome:
    """Carry out a command that changes files. If that can't be followed, it may do so at any of these pathspecs."""
    return in_each_state(call, act, lambda place, reason: may_change(call, place, paths, accesses, reason))


def may_change(call: Call, place: Place, paths: Sequence[Value], accesses: frozenset[str], reason: str) -> None:
    """Report that any file that these pathspecs take may change. With none, that is any in the work tree."""
    for path in dict.fromkeys(from_cwd(call, place, bound(place, word)) for word in paths or [":/"]):
        where = "its work tree" if path in (place.top, ".") else values.show(path)
        call.unknown_target(path, accesses, recursive=True, reason=f"{title(call)} may change {where}: {reason}")


def from_cwd(call: Call, place: Place, path: Value) -> Value:
    """Git takes a path from the top of the work tree when it runs outside of that."""
    cwd, top = call.cwd.physical, place.top
    inside = isinstance(cwd, str) and isinstance(top, str) and within(cwd, top)
    return path if inside or top in (None, cwd, path) else values.below(top or ".", path)


def in_each_state(call: Call, act: Callable[[GitCall], Outcome], otherwise: Callable[[Place, str], object]) -> Outcome:
    """Carry out a command in each state that the repository may be in. `otherwise` is told why that can't be done."""
    place = locate(call)
    if place.top is None:
        return False
    gits = git_calls(call, place)
    reason = None if gits else "the state of the repository is not known"
    outcomes: list[Outcome] = []
    for git in gits:
        try:
            outcome = act(git)
        except GitError as error:
            outcome = False
            doubted = git.stale or call.guessing or call.context.frame.doubtful or not place.sure
            if doubted or not isinstance(error, Refused):
                reason = str(error)
        outcomes.append(outcome if git.certain else None)
    if reason is None:
        outcome = _conclude(call, gits, values.agreed(outcomes))
    else:
        forget_state(call, place)
        otherwise(place, reason)
        outcome = None
    unmodelled = next((git.unmodelled for git in gits if git.unmodelled), None)
    return opaque(call, unmodelled) if unmodelled else outcome


def _conclude(call: Call, gits: Sequence[GitCall], outcome: Outcome) -> Outcome:
    """Leave, for later commands, each state that the repository may be in now."""
    ledgers: set[Ledger] = set()
    for git in gits:
        if git.ledger is not git.before:
            ledgers.add(git.ledger._replace(steps=git.before.steps + 1, stale=git.stale))
        if git.ledger is git.before or git.may_fail:
            ledgers.add(git.before)
    if ledgers != {git.before for git in gits}:
        _remember(call, gits[0].repository, ledgers)
    if any(git.stale and not git.before.stale for git in gits):
        return call.opaque("a fetch may have moved the commit that git goes by")
    return outcome


def forget_state(call: Call, place: Place | None = None) -> None:
    """The command changes the index or the refs in a way that we don't follow."""
    if repository := (place or locate(call)).repository:
        call.remember(_key(repository), FORGOTTEN)


def opaque(call: Call, reason: str | None = None) -> Outcome:
    """The command may move HEAD and change files, as a merge does."""
    gits = git_calls(call)
    if gits:
        _remember(call, gits[0].repository, {git.ledger._replace(stale=True) for git in gits})
    return call.opaque(reason or f"what {title(call)} does is not modelled")


def _remember(call: Call, repository: Repository, ledgers: set[Ledger]) -> None:
    too_long = any(ledger.steps > _MOST_STEPS for ledger in ledgers) or len(ledgers) > limits.ALTERNATIVES
    call.remember(_key(repository), FORGOTTEN if too_long else frozenset(ledgers))


def _key(repository: Repository) -> str:
    return f"git {repository.root}"


def bound(place: Place, word: Value) -> Value:
    """A path at or below which lies all that a pathspec takes."""
    if values.prefix(word).startswith(":"):
        return place.top or "."
    if not isinstance(word, str):
        return values.single(word)
    wild = next((index for index, character in enumerate(word) if has_wildcard(character)), None)
    if wild is None:
        return word
    end = word[max(word.rfind(sign) for sign in "*?]\\") + 1 :]
    return values.concat(word[:wild] or "./", Hole.ANY, end)

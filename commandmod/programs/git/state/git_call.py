"""One git command at work on a repository, in one of the states that the line may have left it in."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import cast

from commandmod.model import limits, values
from commandmod.model.actions import ActionKind, Does
from commandmod.model.once import once
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Value
from commandmod.programs.call import Call
from commandmod.programs.git.common import global_options, is_off, overrides
from commandmod.programs.git.state import pathspec
from commandmod.programs.git.state.ledger import (
    Commit,
    Dropped,
    Ledger,
    Refused,
    Tip,
    initial_ledger,
    not_known,
    short_name,
    split_revision,
    with_files,
)
from commandmod.programs.git.state.pathspec import Pathspec
from commandmod.programs.git.state.place import Place, locate
from commandmod.programs.git.state.worktree import WorkTree
from commandmod.shell.branches import DETACHED, remember_branches, remembered_branches
from commandmod.shell.state import FORGOTTEN
from commandmod.world.protocols import Kind
from commandmod.world.repository import GitError, Index, Repository, Stored, Tree

_MOST_STEPS = 40  # each is a level of recursion once its ledger is asked
_PATHSPEC_MODES = {"literal": "verbatim", "noglob": "literal", "glob": "glob", "icase": "icase"}


class RefAction(NamedTuple):
    """An action, before it is known what it loses."""

    kind: ActionKind
    does: Does
    ref: Value  # its full name
    loss: str = ""
    optional: bool = False
    dropped: Dropped | None = None
    words: tuple[Value, ...] = ()
    kept_in: tuple[str, ...] = ()
    keeps_files: bool = False  # it leaves the work tree alone, so it loses nothing by itself


class GitCall:
    def __init__(self, call: Call, place: Place, ledger: Ledger) -> None:
        self.call, self.repository, self.prefix = call, ledger.repository, place.prefix
        self.work = WorkTree(ledger.repository, call.snapshot())  # as it was before the command
        self.before = self.ledger = ledger  # a command replaces `ledger`
        self.stale = ledger.stale  # what it goes by may be out of date, so it claims no content
        self.unsure = not place.sure  # each change is only possible
        self.may_fail = bool(call.unsure or call.context.frame.doubtful)  # the ledger too may stay as it was
        self.unmodelled: str | None = None  # why the command may also move HEAD and change files, as a merge does
        self.refusable = False  # git may refuse it whole, and then says so by its status
        self.known = True  # see `guessed_git_calls`
        self.actions: list[RefAction] = []
        self.discarded: set[str] = set()  # paths at or below which it throws changes away
        self._narrow = False

    @property
    def certain(self) -> bool:
        return not (self.unsure or self.may_fail or self.stale)

    def setting(self, key: str) -> Value | None:
        given = self.given_settings()
        return given[key] if key in given else self.work.setting(key)

    def is_set(self, key: str) -> bool:
        """Whether a setting that is off by default may be on."""
        return not is_off(self.setting(key) or "")

    def setting_values(self, key: str) -> list[Value]:
        stored = self.repository.setting_values(key) if self.repository.may_set(key.rpartition(".")[2]) else ()
        return [*stored, *(value for each, value in self.given_settings().items() if each == key)]

    def given_settings(self) -> dict[Value, Value]:
        """By `git config` earlier in the line, and by `-c`."""
        return {**dict(self.ledger.settings), **overrides(self.call)}

    def configure(self, key: str, value: Value) -> None:
        self.ledger = self.ledger._replace(settings=(*self.ledger.settings, (key, value)))

    def hooks(self, *names: str) -> list[str]:
        """Those of these hooks that git may run: files, or commands that the configuration ties to the event."""
        folder = self.setting("core.hookspath")
        if folder is None:
            folder = self.repository.common_directory() + "/hooks"
        elif values.prefix(folder).startswith("~/"):
            folder = values.concat(self.call.variable("HOME") or values.UNKNOWN, values.drop_prefix(folder, 1))
        keys = [*(self.repository.settings() if self.repository.may_set("[hook") else ()), *self.given_settings()]
        tied = (key for key in keys if isinstance(key, str) and key.startswith("hook.") and key.endswith(".event"))
        events = {event for key in tied for event in self.setting_values(key)}
        if not isinstance(folder, str) or folder.startswith(("~", "%(")) or not all(map(values.known, events)):
            return list(names)
        return [name for name in names if name in events or self._is_program(self.work.absolute(f"{folder}/{name}"))]

    def _is_program(self, path: str) -> bool:
        info = self.call.stat(path)
        return info.kind is Kind.FILE and (info.mode is None or bool(info.mode & 0o100))

    def index(self) -> Index:
        return self.work.repository.index() if self._narrow else self.ledger.staged()

    def files(self, commit: Commit) -> Tree:
        return self.work.repository.tree(commit.id) if self._narrow and commit.id else commit.files()

    def narrow(self, pathspec: Pathspec) -> None:
        """From now on `index`, `files` and `work` need know only these paths, which is quick in a large repository."""
        paths = pathspec.literal_paths()
        if paths and self.ledger.staged == self.repository.index and not self.ledger.stale:
            self.work, self._narrow = WorkTree(self.repository.narrowed(paths), self.work.view), True

    def stage(self, changes: Mapping[str, Stored | None]) -> None:
        """Set these entries of the index, or take them out."""
        before = self.ledger.staged
        self.ledger = self.ledger._replace(staged=once(lambda: with_files(before(), changes)))

    def act(
        self, does: Does, ref: Value, *, loss: str = "", optional: bool = False, dropped: Dropped | None = None
    ) -> None:
        self.actions.append(RefAction(ActionKind.REF, does, ref, loss, optional, dropped))

    def set_ref(self, name: Value, tip: Tip | None, *, drops: bool = False, keeps_files: bool = False) -> None:
        """Move, make or delete a ref. If it `drops` commits, they may be left on no ref."""
        existed = name == self.head_ref or self.ledger.has_ref(name)
        does = Does.DELETE if tip is None else Does.MODIFY if existed or (drops and not self.known) else Does.CREATE
        dropped = self.dropping(name) if drops and existed else None
        self.actions.append(RefAction(ActionKind.REF, does, name, dropped=dropped, keeps_files=keeps_files))
        self.ledger = self.ledger.with_ref(name, tip)

    def dropping(self, name: Value) -> Dropped:
        ledger = self.ledger
        return Dropped(name, ledger.head if name == self.head_ref else ledger.find_later(name))

    def keep_in_files(self, dropped: Dropped) -> None:
        """Its work stays in the files, so that to discard those later is to lose it."""
        self.ledger = self.ledger._replace(dropped=(*self.ledger.dropped, dropped))

    @property
    def head_ref(self) -> Value:
        """The ref that a commit would move."""
        return self.ledger.branch or "HEAD"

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
        """The commit that a revision named when the command started."""
        if not isinstance(revision, str):
            raise GitError("the revision is not known")
        self.stale |= self.before.fetched and split_revision(revision)[0] != "HEAD"
        return self.before.head() if revision == "HEAD" else self.before.find_commit(revision)

    def commit(self, revision: Value) -> Commit:
        if (commit := self.find_commit(revision)) is None:
            raise Refused(f"{values.show(revision)} names no commit")
        return commit


def git_calls(call: Call, place: Place | None = None) -> list[GitCall]:
    """One for each state that the repository may be in, and none if that is not known."""
    place = place or locate(call)
    if (repository := place.repository) is None:
        return []
    remembered = call.recall(f"git {repository.root}") or frozenset({None})
    if not isinstance(remembered, frozenset):
        return []
    try:
        ledgers = _distinct(ledger or initial_ledger(repository) for ledger in remembered)
        gits = [GitCall(call, place, ledger) for ledger in ledgers]
    except GitError:
        return []
    for git in gits:
        git.unsure |= len(gits) > 1
    return gits


def certain_git_call(call: Call) -> GitCall | None:
    """For a command that only prints: the call, if the state is known."""
    gits = git_calls(call)
    return gits[0] if gits and gits[0].certain else None


def guessed_git_calls(call: Call, place: Place) -> list[GitCall]:
    """Where the state is not known, a command still tells which refs it changes. It can ask about no file."""
    repository = place.repository or cast(Repository, _UnknownRepository())
    names = remembered_branches(call.state).get(values.show(place.top or ""), (None,))
    branches = {_first_branch(place) if name is None else _branch_named(name) for name in names}
    ledgers = (Ledger(repository, not_known, not_known, branch) for branch in branches)
    gits = [GitCall(call, place._replace(sure=len(branches) == 1), ledger) for ledger in ledgers]
    for git in gits:
        git.known = False
    return gits


def _branch_named(name: Value) -> Value | None:
    return None if name == DETACHED else values.concat("refs/heads/", name)


def _first_branch(place: Place) -> Value | None:
    try:
        return place.repository.branch() if place.repository else _branch_named(values.UNKNOWN)
    except GitError:
        return _branch_named(values.UNKNOWN)


class _UnknownRepository:
    """It has no ref and no setting, and any other question fails."""

    root = "/"

    def ref(self, name: str) -> None:
        return None

    def may_set(self, name: str, *, locally: bool = False) -> bool:
        return False

    def refs(self) -> Sequence[str]:
        return ()

    def __getattr__(self, name: str) -> Callable[..., object]:
        return lambda *arguments: not_known()


def _distinct(ledgers: Iterable[Ledger]) -> list[Ledger]:
    """The longest first. Of guesses that agree on the branch and the index, the shortest assumes the least."""
    ordered = sorted(ledgers, key=lambda ledger: -ledger.steps)
    return list({(each.branch, each.staged, each.stashes) if each.stale else each: each for each in ordered}.values())


def remember(call: Call, place: Place, ledgers: Iterable[Ledger], *, only_branch: bool = False) -> None:
    """Leave, for later commands, each state that the repository may be in now."""
    kept = _distinct(ledgers)
    if isinstance(place.top, str):
        remember_branches(call.state, place.top, (short_name(ledger.branch or DETACHED) for ledger in kept))
    if place.repository:
        too_long = only_branch or kept[0].steps > _MOST_STEPS or len(kept) > limits.ALTERNATIVES
        call.remember(f"git {place.repository.root}", FORGOTTEN if too_long else frozenset(kept))


def update(call: Call, change: Callable[[Ledger], Ledger], place: Place | None = None) -> None:
    """Change each ledger, outside any command's own work."""
    place = place or locate(call)
    gits = git_calls(call, place)
    remember(call, place, (change(git.ledger) for git in gits or guessed_git_calls(call, place)), only_branch=not gits)


def switched(call: Call, branch: Value) -> None:
    """For another program that checks out a branch, as `gh pr checkout` does."""
    name = _branch_named(branch)
    call.act(ActionKind.REF, Does.MODIFY, "HEAD")
    update(
        call,
        lambda ledger: ledger._replace(
            branch=name, head=ledger.guess_at(ledger.find_later(branch)), switched=True, stale=True
        ),
    )

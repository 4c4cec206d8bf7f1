"""What the line has done to a repository's index, commits, branches and stashes.

A ledger never changes, and its index and commits are worked out only when a later step asks for them.
That is how `git add` and `git commit` are followed without starting git.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import NoReturn, TypeAlias, TypeVar

from commandmod.model import values
from commandmod.model.once import once
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Value
from commandmod.world.repository import GitError, Index, Repository, Stored, Tree

T = TypeVar("T")


class Refused(GitError):
    """Git would stop with an error, before it changes anything."""


class Commit(NamedTuple):
    files: Callable[[], Tree]
    id: str | None = None  # None if the line made it, or for the nothing before the first commit
    parent: Commit | None = None  # of one that the line made


UNBORN = Commit(dict)
NO_ID = ""  # of a commit from before the line, if we can't tell which
Tip: TypeAlias = Callable[[], Commit]


class Stash(NamedTuple):
    base: Commit
    staged: Commit
    work: Commit
    untracked: Commit


class Dropped(NamedTuple):
    """What a ref or the list of stashes held before a command."""

    name: Value
    held: Tip | Stash | str  # a stash from before the line is an id


class Ledger(NamedTuple):
    repository: Repository
    head: Tip
    staged: Callable[[], Index]
    branch: Value | None  # its full name; None if HEAD is detached
    refs: tuple[tuple[Value, Tip | None], ...] = ()  # those that the line has set or deleted, the latest last
    stashes: tuple[Stash | str, ...] | None = None  # the newest first, older ones by id; None if they are untouched
    settings: tuple[tuple[str, Value], ...] = ()
    merged: tuple[Tip, ...] = ()  # commits that a merge or its like has brought onto a branch
    applied: tuple[Stash | str, ...] = ()  # stashes that are back in the files
    dropped: tuple[Dropped, ...] = ()  # what may live on only in the files, as after `reset --soft` or `stash pop`
    steps: int = 0
    switched: bool = False  # HEAD has gone to another branch or commit
    previous: Value | None = None  # the branch that `-` then stands for
    fetched: bool = False  # refs may have moved, but not HEAD
    stale: bool = False  # an opaque git command has run, so all this is only the likeliest state

    def with_ref(self, name: Value, tip: Tip | None) -> Ledger:
        """HEAD goes with its branch. A detached one has the name "HEAD"."""
        head = (tip or constant(UNBORN)) if name == (self.branch or "HEAD") else self.head
        return self._replace(head=head, refs=(*self.refs, (name, tip)))

    def guess_at(self, tip: Tip) -> Tip:
        """For a HEAD that an opaque command takes there. The files that we see are still those of the old one."""

        def guess() -> Commit:
            try:
                there = tip()
            except GitError:
                there = Commit(dict, NO_ID)
            return there._replace(files=lambda: self.head().files())

        return once(guess)

    def has_ref(self, name: Value) -> bool:
        refs = dict(self.refs)
        return bool(refs[name] if name in refs else isinstance(name, str) and self.repository.ref(name))

    def ref_names(self, prefix: str) -> list[str]:
        refs: dict[Value, object] = {**dict.fromkeys(self.repository.refs(), True), **dict(self.refs)}
        return [name for name, held in refs.items() if held and isinstance(name, str) and name.startswith(prefix)]

    def full_name(self, name: str) -> str | None:
        """Of the ref that a short name stands for."""
        return next((each for each in _full_names(name) if each.startswith("refs/") and self.has_ref(each)), None)

    def stash_list(self) -> tuple[Stash | str, ...]:
        return tuple(self.repository.stashes()) if self.stashes is None else self.stashes

    def find_commit(self, revision: str) -> Commit | None:
        """The commit that a revision names at this step of the line, if any."""
        name, steps = split_revision(revision)
        number = stash_number(name)
        if number is not None and self.stashes is not None:
            if number >= len(self.stashes):
                return None
            stash = open_stash(self.repository, self.stashes[number])
            parents = {"": stash.work, "^": stash.base, "^1": stash.base, "^2": stash.staged, "^3": stash.untracked}
            return parents[steps] if steps in parents else _ancestor(self.repository, stash.work, steps)
        if not (self.refs or self.switched):
            return find_stored(self.repository, revision)
        if name == "HEAD":
            return None if self.head() is UNBORN else _ancestor(self.repository, self.head(), steps)
        if upstream := re.fullmatch(r"(.*)@\{(?i:u|upstream|push)\}", name):
            name = self._upstream(upstream[1])
        refs = dict(self.refs)
        for full in _full_names(name):
            if full in refs:
                tip = refs[full]
                return _ancestor(self.repository, tip(), steps) if tip else None
        if number is None and ("@{" in name or name.endswith("_HEAD") or name.startswith(":")):
            raise GitError(f"the line may have changed what {name} means")
        return find_stored(self.repository, name + steps)

    def _upstream(self, name: str) -> str:
        branch = values.show(short_name(self.branch or "HEAD")) if name in ("", "HEAD") else name
        settings = {**self.repository.settings(), **dict(self.settings)}
        remote, merged = (settings.get(f"branch.{branch}.{key}") for key in ("remote", "merge"))
        if not (isinstance(remote, str) and isinstance(merged, str)):
            raise GitError(f"the upstream of {branch} is not known")
        return merged if remote == "." else f"refs/remotes/{remote}/{merged.removeprefix('refs/heads/')}"

    def find_later(self, revision: Value) -> Tip:
        """Like `find_commit`, for a step that need not know yet. If there is none such, the step that asks fails."""

        def find() -> Commit:
            if not isinstance(revision, str):
                raise GitError("an earlier command names a revision that is not known")
            commit = self.head() if revision == "HEAD" else self.find_commit(revision)
            if commit is None:
                raise GitError(f"{revision} names no commit")
            return commit

        return once(find)


def _full_names(name: str) -> tuple[str, ...]:
    return name, f"refs/{name}", f"refs/tags/{name}", f"refs/heads/{name}", f"refs/remotes/{name}"


def short_name(name: Value) -> Value:
    """`main` for `refs/heads/main`. A tag that is not known keeps its prefix, so that it is taken for no branch."""
    kind = re.match("refs/(heads/|tags/(?=.)|remotes/|(?=stash$))", values.prefix(name))
    return values.drop_prefix(name, kind.end()) if kind else name


def not_known() -> NoReturn:
    """For a part of a ledger that has been lost track of."""
    raise GitError("the state of the repository is not known")


def constant(value: T) -> Callable[[], T]:
    """For a part of a ledger that is known already."""
    return lambda: value


def initial_ledger(repository: Repository) -> Ledger:
    """The ledger before the line."""
    return Ledger(repository, lambda: find_stored(repository, "HEAD") or UNBORN, repository.index, repository.branch())


def stored(repository: Repository, commit: str) -> Commit:
    return Commit(lambda: repository.tree(commit), commit)


def find_stored(repository: Repository, revision: str) -> Commit | None:
    found = repository.resolve(revision)
    found = found and (repository.resolve(found + "^{commit}") or repository.resolve(found + "^{tree}"))
    return stored(repository, found) if found else None


def open_stash(repository: Repository, entry: Stash | str) -> Stash:
    if isinstance(entry, Stash):
        return entry
    base, index, untracked = (find_stored(repository, f"{entry}^{parent}") or UNBORN for parent in (1, 2, 3))
    return Stash(base, index, stored(repository, entry), untracked)


def stash_number(name: str) -> int | None:
    found = re.fullmatch(r"(?:refs/)?stash(?:@\{([0-9]{1,9})\})?", name)
    return int(found[1] or 0) if found else None


def split_revision(revision: str) -> tuple[str, str]:
    """A revision's name, and the steps from there to an ancestor."""
    name = re.split("[~^]", revision, maxsplit=1)[0]
    return "HEAD" if name == "@" else name, revision[len(name) :]


def _ancestor(repository: Repository, commit: Commit, steps: str) -> Commit | None:
    while steps:
        if commit.id:
            return find_stored(repository, commit.id + steps)
        if not (step := re.match(r"~([0-9]{0,9})|\^(1?)(?![0-9{])", steps)):
            raise GitError(f"can't follow {steps} from a commit that the line makes")
        count, steps = int(step[1] or 1), steps[step.end() :]
        if count:
            if commit.parent is None or commit.parent is UNBORN:
                return None
            commit, steps = commit.parent, f"~{count - 1}{steps}" if count > 1 else steps
    return commit


def with_files(index: Index, changes: Mapping[str, Stored | None]) -> Index:
    """The index with these entries set, or taken out."""
    files = {path: version for path, version in {**index.files, **changes}.items() if version}
    conflicts = {path: stages for path, stages in index.conflicts.items() if path not in changes}
    return index._replace(files=files, conflicts=conflicts)

"""What the git programs may ask about a repository as it was before the line.

Paths are relative to the top of the work tree. Making a repository is cheap, and each answer is fetched on first use.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Protocol, TypeAlias

from commandmod.model.content import Content
from commandmod.model.tuples import NamedTuple

REGULAR, EXECUTABLE, SYMLINK, SUBMODULE = 0o100644, 0o100755, 0o120000, 0o160000


class GitError(Exception):
    """Git's state can't be known. The message says why."""


class Stored(NamedTuple):
    """One version of a file, as a commit or the index holds it."""

    mode: int
    id: str  # empty if git has no object for it yet; the other fields then say what is known
    data: Content | None = None
    sure: bool = True  # False if there may be no such file
    unlike: Stored | None = None  # a version that git says it differs from


Tree: TypeAlias = Mapping[str, Stored]


class Index(NamedTuple):
    files: Tree  # for an unmerged path, any one of its stages
    conflicts: Mapping[str, Mapping[int, Stored]]  # the stages of each unmerged path: 2 is ours, 3 theirs
    assume_unchanged: frozenset[str]  # marked assume-unchanged, so git does not notice edits
    skip_worktree: frozenset[str]  # marked skip-worktree, so git leaves them alone

    def has_submodules(self) -> bool:
        return any(each.mode == SUBMODULE for each in self.files.values())


class Status(NamedTuple):
    differing: frozenset[str]  # tracked files that are missing, or not as in the index
    intent_to_add: frozenset[str]  # added with `--intent-to-add`


class Survivors(NamedTuple):
    """All that keeps commits alive at a step of the line: the refs on disk but those in `changed`, and more."""

    changed: Sequence[str]
    commits: Sequence[str]
    stashes: Sequence[str]  # they keep their own changes, but not the commits that they were made on


class Edit(NamedTuple):
    """What a stretch of history does to one file."""

    old: str  # the ids of its blobs
    new: str
    lines: frozenset[bytes]  # each after its `+` or `-`


class Repository(Protocol):
    """Any method may raise `GitError`."""

    root: str  # the physical top of the work tree

    # These seldom or never start git.

    def git_directory(self) -> str: ...

    def common_directory(self) -> str:
        """The git directory that its worktrees share."""

    def branch(self) -> str | None:
        """The full name of the branch that is checked out; None if HEAD is detached."""

    def ref(self, name: str) -> str | None:
        """The id that a ref of this full name holds, or the name that it stands for. None if there is none such."""

    def may_set(self, name: str, *, locally: bool = False) -> bool:
        """Whether the configuration, or the repository's own, could have a key with this lower-case name in it."""

    def written_values(self, name: str, *, locally: bool = False) -> Sequence[str] | None:
        """In lower case, what the configuration files give any key that ends in this name. None if not known."""

    def excludes(self) -> bytes:
        """The ignore patterns from outside the work tree, the weakest first."""

    # These do.

    def settings(self) -> Mapping[str, str]:
        """The last value of each configuration key. Sections and names are in lower case."""

    def setting_values(self, key: str) -> Sequence[str]: ...

    def attributes(self) -> bytes:
        """The text of every attributes file that may apply."""

    def resolve(self, revision: str) -> str | None:
        """The id of the object that it names, if any."""

    def refs(self) -> Sequence[str]: ...

    def stashes(self) -> Sequence[str]:
        """Their commits, the newest first."""

    def tree(self, commit: str) -> Tree: ...

    def index(self) -> Index: ...

    def status(self) -> Status: ...

    def blob(self, blob: str, path: str | None = None) -> Content:
        """An object's bytes, read lazily. Given a path, those that a checkout would write there."""

    def blob_id(self, data: bytes) -> str: ...

    def converts(self, path: str) -> bool:
        """Whether the bytes in the work tree may differ from the stored ones, by a filter or by line endings."""

    def patch(self, base: str | None, staged: bool, pathspecs: Sequence[str], *, reverse: bool = False) -> bytes:
        """What a plain `git diff` prints, against a commit or else the index."""

    def listing(self, command: str, options: Sequence[str], patterns: Sequence[str]) -> bytes:
        """What `branch`, `tag` or `for-each-ref` prints, given only options that choose, sort and format."""

    def merge_base(self, first: str, second: str) -> str: ...

    def is_ancestor(self, commit: str, of: str) -> bool: ...

    def unreachable(self, commit: str, survivors: Survivors) -> tuple[int, str | None]:
        """How many commits of its history no survivor has, and the one that they start from, if there is one."""

    def unique_edits(self, base: str | None, commit: str, survivors: Survivors) -> Mapping[str, Edit]:
        """The edits from `base` to the commit, by path, that no survivor has made too, as a squash or a rebase does."""

    def resolved_conflicts(self) -> Mapping[str, Mapping[int, Stored]]:
        """The stages of the paths that were unmerged until they were added."""

    def matching_files(self, options: Sequence[str], pathspecs: Sequence[str]) -> Sequence[str]:
        """What `git grep -l` finds, given only options that say what to look for."""

    def narrowed(self, paths: Sequence[str]) -> Repository:
        """The same, but its index, status and trees have only what lies at or below these paths."""

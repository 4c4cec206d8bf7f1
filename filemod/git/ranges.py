"""Reads a range as `git diff` does, and says what to fetch when the clone lacks a part of it."""

from __future__ import annotations

import re

from commandmod.model.tuples import NamedTuple
from commandmod.world.repository import GitError
from filemod.git.diffs import Differ, Pair

_UNSHALLOW = "Run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`"
_RANGE = re.compile(r"(.*?)(\.\.\.?)(.*)", re.DOTALL)


class Revision(NamedTuple):
    name: str  # as it was typed
    id: str


class Range(NamedTuple):
    """What is compared. Without a `head`, it ends at the index or the work tree."""

    base: Revision | None  # None before the first commit
    start: str  # the base, its merge base with the head, or the empty tree
    head: Revision | None = None
    staged: bool = False

    def pairs(self, differ: Differ) -> list[Pair]:
        if self.head:
            return differ.between(self.start, self.head.id)
        return differ.staged(self.start) if self.staged else differ.work_tree(self.start)


class Revisions:
    """Each method raises `GitError`, with a remedy where there is one."""

    def __init__(self, differ: Differ) -> None:
        self._differ = differ

    def range(self, text: str | None, *, staged: bool = False) -> Range:
        """`A`, `A..B`, `A...B` or `A^!`. None is HEAD, which need not exist yet."""
        if text is None:
            return self._from(self._head(), None, staged=staged)
        ends = _RANGE.fullmatch(text)
        if not (ends or text.endswith("^!")):
            return self._from(self._base(text), None, staged=staged)
        if staged:
            raise GitError(f"the index is compared with one commit, and {text} is a range")
        if not ends:
            head = self.commit(text.removesuffix("^!"))
            return self._from(self._parent(head), head)
        base, head = self._base(ends[1] or "HEAD"), self.commit(ends[3] or "HEAD")
        return Range(base, self._fork(base, head), head) if base and ends[2] == "..." else self._from(base, head)

    def commit(self, name: str) -> Revision:
        if found := self.find(name):
            return Revision(name, found)
        raise GitError(f"{name} names no commit in this clone.{self._remedy(name)}")

    def find(self, name: str) -> str | None:
        named = self._ask("rev-parse", "--verify", "--quiet", "--end-of-options", name)
        if not named.isalnum():  # nothing, or a name such as `^main`
            return None
        return self._ask("rev-parse", "--verify", "--quiet", named + "^{commit}") or None

    def merge_base(self, one: str, other: str) -> str | None:
        return self._ask("merge-base", one, other) or None

    def _from(self, base: Revision | None, head: Revision | None, *, staged: bool = False) -> Range:
        return Range(base, base.id if base else self._differ.empty_tree, head, staged)

    def _head(self) -> Revision | None:
        """None on a branch without commits. One whose commit is damaged is an error."""
        return self.commit("HEAD") if self._ask("rev-parse", "--verify", "--quiet", "HEAD") else None

    def _base(self, name: str) -> Revision | None:
        """Git's hooks and forges write zeros for what a new branch was before."""
        return None if re.fullmatch("0{40,64}", name) or name == self._differ.empty_tree else self.commit(name)

    def _parent(self, commit: Revision) -> Revision | None:
        """From the commit itself, since the oldest one of a shallow clone passes for a first commit."""
        header = self._ask("cat-file", "commit", commit.id).partition("\n\n")[0]
        return self.commit(commit.name + "^") if "\nparent " in header else None

    def _fork(self, base: Revision, head: Revision) -> str:
        if found := self.merge_base(base.id, head.id):
            return found
        if self._is_shallow():
            raise GitError(f"this clone is too shallow to show where {head.name} left {base.name}. {_UNSHALLOW}")
        raise GitError(f"{base.name} and {head.name} have no commit in common. Two dots compare them as they are")

    def _remedy(self, name: str) -> str:
        ref = re.split(r"[~^]", name)[0]
        if ref != name and self.find(ref):
            return f" It is shallow. {_UNSHALLOW}" if self._is_shallow() else f" {ref}^! is that one commit alone"
        remotes = self._ask("remote").split()
        if not remotes or not re.fullmatch(r"\w[\w./+-]*", ref):
            return ""
        if tracking := next((f"{each}/{ref}" for each in remotes if self.find(f"{each}/{ref}")), None):
            return f" Did you mean {tracking}?"
        remote = next((each for each in remotes if ref.startswith(each + "/")), remotes[0])
        wanted = _refspec(ref, remote)
        if self._is_shallow():
            return f" Run `git fetch --unshallow {remote} {wanted}`, or give actions/checkout `fetch-depth: 0`"
        return f" If {remote} has it, run `git fetch {remote} {wanted}`"

    def _is_shallow(self) -> bool:
        return self._ask("rev-parse", "--is-shallow-repository") == "true"

    def _ask(self, *arguments: str) -> str:
        return (
            self._differ.git.ask("--no-replace-objects", *arguments, may_decline=True).decode(errors="replace").strip()
        )


def _refspec(ref: str, remote: str) -> str:
    """What to fetch so that the name resolves, even in a clone of a single branch."""
    if ref.startswith(remote + "/"):
        return f"{ref.removeprefix(remote + '/')}:refs/remotes/{ref}"
    return ref if re.fullmatch("[0-9a-f]{40,64}", ref) else f"{ref}:{ref}"

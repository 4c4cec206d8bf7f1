"""Whether work is left on no ref and in no file when a ref moves or goes, or a stash is dropped.

Commits that no ref reaches are not yet a loss. Their edits may have been squashed or rebased onto another branch,
committed or stashed again by the line, or left in the work tree.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import TypeAlias

from commandmod.model import values
from commandmod.model.paths import lineage
from commandmod.programs.git.state.ledger import NO_ID, UNBORN, Commit, Dropped, Ledger, Stash, open_stash, short_name
from commandmod.programs.git.state.worktree import WorkTree
from commandmod.world.repository import SUBMODULE, Edit, GitError, Stored, Survivors

# For each file that has been worked on, a test of whether a version of it holds that work.
Work: TypeAlias = Mapping[str, Callable[[Stored | None], bool]]
_MOST_NAMED = 3


class Losses:
    """After a command: `ledger` and `files` are as it leaves them. They are `outdated` after an opaque one."""

    def __init__(self, ledger: Ledger, files: WorkTree, outdated: bool) -> None:
        self._outdated = outdated
        self._ledger, self._files, self._repository = ledger, files, ledger.repository
        tips = [tip for name, tip in dict(ledger.refs).items() if tip and name != "HEAD"]
        commits: list[Commit] = []
        for tip in (ledger.head, *tips, *ledger.merged):
            with suppress(GitError):  # what is not known keeps nothing
                commits += _history(tip())
        stashes = ledger.stash_list()
        self._stashes = [each for each in stashes if isinstance(each, Stash)]
        self._made = [commit for commit in commits if commit.id is None and commit is not UNBORN]
        self._survivors = Survivors(
            [name for name in dict(ledger.refs) if isinstance(name, str)],
            [commit.id for commit in commits if commit.id],
            [each for each in stashes if isinstance(each, str)],
        )

    def of(self, dropped: Dropped) -> tuple[str, list[str]]:
        """Names what is lost, if anything, and gives the paths whose work no commit or stash holds."""
        if dropped.held in self._ledger.applied:
            return "", []
        subject, work, whole_history = self._work(dropped)
        unsaved = [path for path, holds in work.items() if not self._is_saved(path, holds)]
        lost = [path for path in unsaved if not self._is_in_files(path, work[path])]
        return subject if whole_history and not lost else _describe(subject, lost), unsaved

    def by_discarding(self, dropped: Dropped, discarded: set[str], before: WorkTree) -> str:
        """The same, where the files held its work until this command."""
        subject, work, _ = self._work(dropped)
        gone = ((path, holds) for path, holds in work.items() if not discarded.isdisjoint(lineage(path)))
        held = (
            (path, holds)
            for path, holds in gone
            if holds(before.version(path)) and not holds(self._files.version(path))
        )
        return _describe(subject, [path for path, holds in held if not self._is_saved(path, holds)])

    def _is_in_files(self, path: str, holds: Callable[[Stored | None], bool]) -> bool:
        version = self._files.version(path)
        if self._outdated and self._files.same(path, version, self._ledger.staged().files.get(path)):
            return False  # a switch or a merge may have replaced it
        return holds(version)

    def _is_saved(self, path: str, holds: Callable[[Stored | None], bool]) -> bool:
        """By the line. A stash saves only its own changes, and not the commits that it was made on."""
        edited = (each for each in self._stashes if each.work.files().get(path) != each.base.files().get(path))
        commits = (*self._made, *(each.untracked for each in self._stashes), *(each.work for each in edited))
        return any(holds(commit.files().get(path)) for commit in commits)

    def _work(self, dropped: Dropped) -> tuple[str, Work, bool]:
        """What to call it, its work that no surviving commit has, and whether a history goes from its root."""
        held, name = dropped.held, values.show(short_name(dropped.name))
        if isinstance(held, Stash | str):
            return name, self._stashed(held), False
        history = list(_history(held()))
        if history[-1].id == NO_ID:
            raise GitError("its commits are not known")
        made = [commit for commit in history[:-1] if commit not in self._made]
        count, base, work = 0, None, {}
        if stored := history[-1].id:
            count, base = self._repository.unreachable(stored, self._survivors)
            work = self._stored_work(base, stored) if count else {}
        if made:
            work |= self._new_work(made[-1].parent or UNBORN, made[0])
        total = count + len(made)
        subject = f"{total} commit{'s' * (total != 1)} of {'the detached HEAD' if name == 'HEAD' else name}"
        return subject, work, count > 1 and base is None

    def _stashed(self, entry: Stash | str) -> Work:
        stash = open_stash(self._repository, entry)
        if not stash.work.id:
            return self._new_work(stash.base, stash.work) | self._new_work(UNBORN, stash.untracked)
        if not self._repository.unreachable(stash.work.id, self._survivors)[0]:
            return {}
        untracked = self._stored_work(None, stash.untracked.id) if stash.untracked.id else {}
        return self._stored_work(stash.base.id, stash.work.id) | untracked

    def _stored_work(self, base: str | None, commit: str) -> dict[str, Callable[[Stored | None], bool]]:
        edits = self._repository.unique_edits(base, commit, self._survivors)
        return {path: partial(self._has_edit, edit) for path, edit in edits.items()}

    def _has_edit(self, edit: Edit, version: Stored | None) -> bool:
        if version is None or version.id in (edit.old, edit.new) or version.mode == SUBMODULE:
            return version is not None and version.id == edit.new
        data = self._files.bytes_of(version).read() if version.sure else None
        if data is None or (blob := self._repository.blob_id(data)) == edit.old:
            return False
        lines = {line.rstrip() for line in data.split(b"\n")}
        made = ((line[1:] in lines) == line.startswith(b"+") for line in edit.lines)
        return blob == edit.new or (bool(edit.lines) and all(made))

    def _new_work(self, base: Commit, commit: Commit) -> dict[str, Callable[[Stored | None], bool]]:
        """Of a commit that the line makes. What the line itself has spelled out, it can make again."""
        files = commit.files()
        versions = ((path, files.get(path)) for path in self._files.differences(base.files(), files))
        return {
            path: partial(self._is_same, path, version)
            for path, version in versions
            if version and (version.data is None or version.data.origins())
        }

    def _is_same(self, path: str, wanted: Stored, version: Stored | None) -> bool:
        return bool(self._files.same(path, wanted, version))


def _history(commit: Commit) -> Iterator[Commit]:
    """The commits that the line has made, back to the first that it found."""
    yield commit
    while commit.parent:
        yield (commit := commit.parent)


def _describe(subject: str, paths: list[str]) -> str:
    return f"{subject}, with the only copy of the work on {some_of(paths)}" if paths else ""


def some_of(paths: list[str]) -> str:
    more = f" and {len(paths) - _MOST_NAMED} more" if len(paths) > _MOST_NAMED else ""
    return ", ".join(paths[:_MOST_NAMED]) + more

"""Tells the changes that merely follow a new HEAD, as after a pull, from the others."""

from __future__ import annotations

import os
from collections.abc import Collection

from commandmod.model.tuples import NamedTuple
from filemod.git import GitError, layout, open_repository
from filemod.git.worktree import WorkTree
from guardcheck.undo.copies import id_at
from guardcheck.undo.limits import time_limit

_REFTABLE = "refs/heads/.invalid"  # what HEAD says in a repository that keeps its refs in that format
_WRITING = ("commit", "cherry-pick", "revert", "am:")  # how the reflog names the commands that write a commit
_MERGE = "commit (merge"


class Position(NamedTuple):
    root: str
    commit: str
    logged: int  # the size of HEAD's reflog


def position(directory: str) -> Position | None:
    """Starts git only where the repository's own files don't say."""
    root = layout.find_top_level(directory)
    own = root and layout.git_directory(root)
    if not root or not own:
        return None
    try:
        name = layout.branch(own)
        commit = layout.ref(layout.common_directory(own), name) if name else layout.ref(own, "HEAD")
        if name == _REFTABLE and (repository := open_repository(root)):
            commit = repository.head()
        return Position(root, commit or "", os.path.getsize(_reflog(own)) if os.path.isfile(_reflog(own)) else 0)
    except (GitError, OSError):
        return None


def following_head(before: Position | None, locations: Collection[str], *, commits: bool) -> set[str]:
    """Those that differ between the two commits and are now as HEAD has them.

    If the line makes `commits` of its own, HEAD follows the files in these, and not the other way round.
    """
    now = before and position(before.root)
    repository = now and open_repository(now.root)
    if not before or not now or not repository or now.commit in ("", before.commit):
        return set()
    prefix = now.root.rstrip("/") + "/"

    def differing(old: str, new: str) -> set[str]:
        first, second = (repository.tree(commit) if commit.strip("0") else {} for commit in (old, new))
        paths = (location.removeprefix(prefix) for location in locations if location.startswith(prefix))
        return {prefix + path for path in paths if first.get(path) != second.get(path)}

    try:
        moved = differing(before.commit, now.commit)
        for old, new in _commits_since(before, repository.git_directory()) if commits else ():
            moved -= differing(old, new)
    except GitError:
        return set()
    survey = repository.survey(moved) if moved else None
    return {location for location in moved if survey and not survey.is_uncommitted(location)}


def following_merge(now: Position | None, locations: Collection[str]) -> set[str]:
    """While a merge waits for its conflicts to be resolved: those that are as the other side has them."""
    own = now and layout.git_directory(now.root)
    theirs = layout.ref(own, "MERGE_HEAD") if own else None
    if not now or not theirs:
        return set()
    try:
        blobs, deadline = WorkTree(now.root, lambda: None).committed(theirs, locations), time_limit()
    except GitError:
        return set()
    return {each for each, (blob, _) in blobs.items() if os.path.isfile(each) and id_at(each, deadline) == blob}


def start_of_own_work(before: Position, now: Position) -> str:
    """The commit on which the first was written since. With none written, the present one."""
    written = _commits_since(before, layout.git_directory(now.root) or "")
    return written[0][0] if written else now.commit


def in_other_checkouts(own: Position | None, locations: Collection[str]) -> set[str]:
    """Those that are as a submodule or another worktree has them committed, as after `git submodule update`."""
    by_top: dict[str, set[str]] = {}
    for location in locations:
        top = layout.find_top_level(location.rpartition("/")[0])
        if own and top and top != own.root and "/.git/" not in location:
            by_top.setdefault(top, set()).add(location)
    found = set()
    for top, inside in by_top.items():
        if (repository := open_repository(top)) and (survey := repository.survey(inside)):
            found |= {each for each in inside if not (survey.is_uncommitted(each) or survey.is_ignored(each))}
    return found


def _commits_since(before: Position, own: str) -> list[tuple[str, str]]:
    entries = (line.partition("\t") for line in os.fsdecode(layout.read(_reflog(own))[before.logged :]).split("\n"))
    made = (moves.split() for moves, _, why in entries if why.startswith(_WRITING) and not why.startswith(_MERGE))
    return [(fields[0], fields[1]) for fields in made if len(fields) > 1]


def _reflog(own: str) -> str:
    return os.path.join(own, "logs", "HEAD")

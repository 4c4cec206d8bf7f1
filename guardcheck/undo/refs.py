"""Git's own state: HEAD, branches, tags, stashes and the index. Only `restore` writes to a repository."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import groupby

from commandmod.model import values
from filemod.git import GitError, layout
from filemod.git.process import Git
from filemod.git.worktree import WorkTree
from guardcheck.undo.copies import Copies, clone, open_file
from guardcheck.undo.records import GitChange, Position

# The files of a merge, rebase or pick that has stopped. Left behind, they would turn the next commit into its end.
UNDER_WAY = (
    *("MERGE_HEAD", "MERGE_MSG", "MERGE_MODE", "SQUASH_MSG", "CHERRY_PICK_HEAD", "REVERT_HEAD", "REBASE_HEAD"),
    *("rebase-merge", "rebase-apply", "sequencer"),
)
_LOCAL = ("refs/heads", "refs/tags")
_INDEX, _STASH, _SYMBOLIC = "index ", "stash ", "ref: "
_REASON = "guard-check undo"


def position(top: str, copy: str) -> Position:
    """The index is copied to `copy`, with its time, by which git tells which entries to distrust."""
    refs, stamp = read_refs(top), _index_stamp(top)
    with suppress(FileNotFoundError), open_file(_index_of(top)) as index:
        with open(os.open(copy, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as target:
            clone(index, target)
        status = os.fstat(index.fileno())
        os.utime(copy, ns=(status.st_atime_ns, status.st_mtime_ns))
    return Position(refs, head_of(refs), copy, stamp)


def head_of(refs: dict[str, str]) -> str:
    """Empty before the first commit."""
    head = refs["HEAD"]
    return refs.get(head.removeprefix(_SYMBOLIC), "") if head.startswith(_SYMBOLIC) else head


def read_refs(top: str) -> dict[str, str]:
    """From the repository's files, which is several times quicker than starting git."""
    own = layout.git_directory(top)
    if own is None:
        raise GitError(f"{top} is no longer a repository")
    common = layout.common_directory(own)
    if os.path.isdir(f"{common}/reftable"):
        return _ask_for_refs(Git(top, lambda: None))
    packed = re.findall(r"(?m)^(\w+) (refs/(?:heads|tags)/.*)$", _text(f"{common}/packed-refs"))
    refs = {name: commit for commit, name in packed}
    for folder, _, names in (found for kind in _LOCAL for found in os.walk(f"{common}/{kind}")):
        loose = (f"{folder}/{name}" for name in names if not name.endswith(".lock"))
        refs.update({path.removeprefix(common + "/"): _text(path) for path in loose})
    stashes = re.findall(r"(?m)^\w+ (\w+) [^\t]*\t(.*)$", _text(f"{common}/logs/refs/stash"))
    return {"HEAD": _text(f"{own}/HEAD"), **refs, **{_STASH + commit: message for commit, message in stashes}}


def changes_since(top: str, before: Position, tick: Callable[[], None]) -> list[GitChange]:
    old, new = dict(before.refs), read_refs(top)
    if _index_stamp(top) != before.index_stamp:
        earlier, later = WorkTree(top, tick, before.index_copy).stages(), WorkTree(top, tick).stages()
        paths = {each.partition(b"\t")[2] for each in earlier ^ later}
        old.update(_by_path(earlier, paths))
        new.update(_by_path(later, paths))
    names = [name for name in {**old, **new} if old.get(name) != new.get(name)]
    elsewhere = _checked_out_elsewhere(top) if names else set()
    return [GitChange(top, name, old.get(name, ""), new.get(name, "")) for name in names if name not in elsewhere]


def only_staged(changes: Sequence[GitChange], positions: dict[str, Position]) -> set[str]:
    """The blobs that have left the index and that no commit held, which git may now prune."""
    blobs = set()
    for top, position in positions.items():
        staged = {
            f"{top}/{each.name.removeprefix(_INDEX)}": {stage.split()[1] for stage in each.before.splitlines()}
            for each in changes
            if each.top == top and each.name.startswith(_INDEX) and each.before
        }
        with suppress(GitError):
            committed = WorkTree(top, lambda: None).committed(position.commit, staged)
            blobs |= {blob for each in staged.values() for blob in each} - {blob for blob, _ in committed.values()}
    return blobs


def present(changes: Sequence[GitChange]) -> list[str]:
    """The value that each has now."""
    found: list[str] = []
    for top, group in groupby(changes, lambda each: each.top):
        names = [each.name for each in group]
        now = read_refs(top)
        if paths := {values.encode(name.removeprefix(_INDEX)) for name in names if name.startswith(_INDEX)}:
            now |= _by_path(WorkTree(top, lambda: None).stages(), paths)
        found += (now.get(name, "") for name in names)
    return found


def restore(changes: Sequence[GitChange], copies: Copies) -> None:
    """Give each its `after`. Git refuses a ref that is no longer at `before`, and notes each move in the reflog."""
    for top, group in groupby(changes, lambda each: each.top):
        git, own = Git(top, lambda: None), list(group)
        _restore_index(git, top, [each for each in own if each.name.startswith(_INDEX)], copies)
        # A branch `a/b` has to go before `a` can be made.
        for deleting in (True, False):
            moved = [each for each in own if each.name.startswith("refs/") and deleting == (not each.after)]
            if moved:
                git.ask("update-ref", "-m", _REASON, "--stdin", stdin=values.encode("".join(map(_update, moved))))
        for change in own:
            if change.name == "HEAD":
                _restore_head(git, change.after)
            elif change.name.startswith(_STASH):
                _restore_stash(git, top, change)


def _update(change: GitChange) -> str:
    nothing = "0" * len(change.before or change.after)
    return f"update {change.name} {change.after or nothing} {change.before or nothing}\n"


def _restore_head(git: Git, value: str) -> None:
    if value.startswith(_SYMBOLIC):
        git.ask("symbolic-ref", "-m", _REASON, "HEAD", value.removeprefix(_SYMBOLIC))
    else:
        git.ask("update-ref", "-m", _REASON, "--no-deref", "HEAD", value)


def _restore_stash(git: Git, top: str, change: GitChange) -> None:
    commit = change.name.removeprefix(_STASH)
    if change.after:
        git.ask("stash", "store", "-m", change.after, commit)
    else:
        stashes = Git(top, lambda: None).ask("rev-list", "--walk-reflogs", "refs/stash", "--").decode().split()
        Git(top, lambda: None).ask("stash", "drop", f"stash@{{{stashes.index(commit)}}}")


def _restore_index(git: Git, top: str, changes: Sequence[GitChange], copies: Copies) -> None:
    if not changes:
        return
    blobs = {stage.split()[1] for each in changes for stage in each.after.splitlines() if stage[:2] != "16"}
    for blob in blobs - WorkTree(top, lambda: None).sizes(blobs).keys():  # it was only staged, and has been pruned
        data = copies.read(blob)
        if data is None:
            raise GitError("git has pruned what was staged")
        git.ask("hash-object", "-w", "--no-filters", "--stdin", stdin=data)
    lines: list[str] = []
    for change in changes:
        nothing = "0 " + "0" * len((change.before or change.after).split()[1])
        lines += (f"{stage}\t{change.name.removeprefix(_INDEX)}\0" for stage in (nothing, *change.after.splitlines()))
    git.ask("update-index", "--replace", "-z", "--index-info", stdin=values.encode("".join(lines)))


def _by_path(stages: set[bytes], paths: set[bytes]) -> dict[str, str]:
    found = defaultdict(list)
    for stage in sorted(each for each in stages if each.partition(b"\t")[2] in paths) if paths else ():
        fields, _, path = values.decode(stage).partition("\t")
        found[_INDEX + path].append(fields)
    return {name: "\n".join(fields) for name, fields in found.items()}


def _checked_out_elsewhere(top: str) -> set[str]:
    """Another worktree's branch moves by the work that is done there."""
    own = layout.git_directory(top) or top
    common = layout.common_directory(own)
    linked = os.listdir(f"{common}/worktrees") if os.path.isdir(f"{common}/worktrees") else []
    others = {common, *(f"{common}/worktrees/{name}" for name in linked)} - {own}
    return {branch for each in others if (branch := layout.branch(each))}


def _ask_for_refs(git: Git) -> dict[str, str]:
    listed = values.decode(git.ask("for-each-ref", "--format=%(refname) %(objectname)", *_LOCAL, "refs/stash"))
    refs = dict(line.split(" ") for line in listed.splitlines())
    if refs.pop("refs/stash", None):
        stashes = values.decode(git.ask("log", "--walk-reflogs", "--format=%H %gs", "refs/stash", "--"))
        refs.update({_STASH + commit: message for commit, message in re.findall(r"(?m)^(\w+) (.*)$", stashes)[::-1]})
    branch = values.decode(git.ask("symbolic-ref", "-q", "HEAD", may_decline=True)).strip()
    return {"HEAD": _SYMBOLIC + branch if branch else git.ask("rev-parse", "HEAD").decode().strip(), **refs}


def _index_of(top: str) -> str:
    return f"{layout.git_directory(top)}/index"


def _index_stamp(top: str) -> str:
    try:
        status = os.stat(_index_of(top))
    except FileNotFoundError:
        return ""
    return f"{status.st_ino}:{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def _text(path: str) -> str:
    return values.decode(layout.read(path)).rstrip("\n")

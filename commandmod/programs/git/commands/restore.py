"""restore, reset and the checkout of paths: the index and the files come back as a commit, or the index, has them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from commandmod.model import content
from commandmod.model.actions import Does
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.git.common import is_on, pathspec_words, revisions_and_paths
from commandmod.programs.git.state.git_call import GitCall
from commandmod.programs.git.state.ledger import Commit, Refused, with_files
from commandmod.programs.git.state.pathspec import Pathspec
from commandmod.programs.git.state.steps import change_files, change_records, forget_index, opaque
from commandmod.programs.git.state.writer import check_out
from commandmod.world.repository import Index, Stored, Tree

_STAGES = {"ours": 2, "theirs": 3}


def restore(call: Call) -> Outcome:
    options, words = call.options, pathspec_words(call, call.operands)
    if not (words or options.has("patch")):
        return False
    staged = options.has("staged")
    source = options.value("source") or ("HEAD" if staged else None)
    if source and staged and not options.has("worktree"):
        return change_records(call, lambda git: unstage(git, source, words, strict=True))
    return change_files(call, lambda git: restore_paths(git, source, words), words)


def restore_paths(git: GitCall, source: Value | None, words: Sequence[Value]) -> Outcome:
    """From the index if there is no `source`. In an overlay, a file that the source lacks stays."""
    options, is_checkout = git.call.options, git.call.program.name == "checkout"
    overlay = is_on(git.call, "overlay", default=is_checkout)
    git.narrow(pathspec := git.pathspec(words))
    index = git.index()
    tree = index.files if source is None else git.files(git.commit(source))
    known = list(tree if overlay else {**index.files, **tree})
    if words and pathspec.unmatched(known):
        raise Refused("a pathspec matches no file that git has")
    wanted = {path: tree.get(path) for path in pathspec.select(known)}
    if source is None:
        _settle_conflicts(git, index, wanted, overlay)
    in_part = options.has("patch")
    git.may_fail |= in_part
    check_out(git, wanted, discards=True, in_part=in_part)
    if source is not None and (is_checkout or options.has("staged")):
        git.stage(wanted)
    return True


def _settle_conflicts(git: GitCall, index: Index, wanted: dict[str, Stored | None], overlay: bool) -> None:
    options = git.call.options
    for path in index.conflicts.keys() & wanted.keys():
        side = options.last(*_STAGES)
        if side and (_STAGES[side] in index.conflicts[path] or not overlay):
            wanted[path] = index.conflicts[path].get(_STAGES[side])
        elif options.has("force", "ignore-unmerged"):
            del wanted[path]
        elif options.has("merge", "conflict"):
            wanted[path] = Stored(index.files[path].mode, "", content.UNKNOWN_CONTENT)
        else:
            raise Refused(f"{path} is unmerged")


def unstage(git: GitCall, source: Value, words: Sequence[Value], *, strict: bool = False) -> Outcome:
    """Copy entries from a commit to the index. If it is `strict`, a pathspec that takes none stops it."""
    pathspec, before = git.pathspec(words), git.ledger.staged
    tip = git.ledger.find_later(source)
    git.may_fail |= git.call.options.has("patch")
    git.ledger = git.ledger._replace(staged=cache(lambda: _copy(tip().files(), before(), pathspec, strict)))
    return None if strict or source != "HEAD" else True


def _copy(tree: Tree, index: Index, pathspec: Pathspec, strict: bool) -> Index:
    known = list({**index.files, **tree})
    if strict and pathspec.unmatched(known):
        return index
    return with_files(index, {path: tree.get(path) for path in pathspec.select(known)})


def reset(call: Call) -> Outcome:
    mode = call.options.last("soft", "mixed", "hard", "merge", "keep")
    revisions, paths = revisions_and_paths(call, most=1)
    revision, words = revisions[0] if revisions else "HEAD", pathspec_words(call, paths)
    if len(revisions) > 1 or (words and mode not in (None, "mixed") and any(isinstance(each, str) for each in words)):
        return False
    if mode == "hard":
        return change_files(call, lambda git: _hard(git, revision), ())
    if mode in ("merge", "keep"):
        return change_files(call, lambda git: _keep_or_merge(git, revision, mode == "keep"), ())
    if call.unsure:
        return opaque(call)
    if not (mode or isinstance(revision, str)):  # it may be a path
        change_records(call, lambda git: git.act(Does.MODIFY, git.head_ref, optional=True))
        forget_index(call)
        return None
    if words or call.options.has("patch"):
        return change_records(call, lambda git: unstage(git, revision, words))
    return change_records(call, lambda git: _move(git, revision, keep_index=mode == "soft"))


def _move(git: GitCall, revision: Value, keep_index: bool) -> Outcome:
    tip = git.ledger.find_later(revision)
    if not keep_index:
        unstage(git, revision, ())
    if revision == "HEAD":
        return True
    git.set_ref(git.head_ref, tip, drops=True, keeps_files=True)
    return None


def _leave_commits(git: GitCall, revision: Value) -> Commit:
    """Move the branch. That comes first, so that it is reported even if the files can't be followed."""
    if revision != "HEAD":
        git.set_ref(git.head_ref, git.before.find_later(revision), drops=True)
    return git.commit(revision)


def _hard(git: GitCall, revision: Value) -> Outcome:
    reset_to(git, _leave_commits(git, revision))
    return True


def _keep_or_merge(git: GitCall, revision: Value, keep: bool) -> Outcome:
    """`--keep` spares every local change. `--merge` spares only those that are not staged."""
    commit, work, index = _leave_commits(git, revision), git.work, git.ledger.staged()
    files, base = commit.files(), git.before.head().files() if keep else index.files
    wanted = {path: files.get(path) for path in [*work.differences(base, files), *index.conflicts]}
    plain = (work.holds(path, base.get(path)) and work.holds(path, index.files.get(path)) for path in wanted)
    git.may_fail |= bool(index.conflicts) or not all(plain) or _changes_hidden_file(git, files)
    check_out(git, wanted, discards=not keep)
    git.stage({**dict.fromkeys(index.files), **files})
    return True


def reset_to(git: GitCall, commit: Commit) -> None:
    """Make the index, and every file that it or the commit has, as in the commit."""
    index, files = git.ledger.staged(), commit.files()
    git.may_fail |= _changes_hidden_file(git, files)
    check_out(git, {**dict.fromkeys(index.files), **files}, discards=True)
    git.stage({**dict.fromkeys(index.files), **files})


def _changes_hidden_file(git: GitCall, files: Tree) -> bool:
    """Even by force, git gives no other version to an edited file that is assume-unchanged or skip-worktree."""
    index = git.ledger.staged()
    hidden = (path for path in index.assume_unchanged | index.skip_worktree if files.get(path) != index.files.get(path))
    return any(git.work.stat(path).exists is not False for path in hidden)

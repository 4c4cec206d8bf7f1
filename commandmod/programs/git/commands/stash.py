"""stash: putting changes away, bringing them back, and dropping them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from commandmod.model import content, values
from commandmod.model.actions import ActionKind, Does
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.git.common import is_on, pathspec_words
from commandmod.programs.git.state.git_call import GitCall, switched
from commandmod.programs.git.state.ledger import (
    UNBORN,
    Commit,
    Dropped,
    Refused,
    Stash,
    constant,
    open_stash,
    stash_number,
    with_files,
)
from commandmod.programs.git.state.pathspec import Pathspec, above
from commandmod.programs.git.state.steps import change_files, change_records, in_each_state, opaque
from commandmod.programs.git.state.untracked import Choice, Found, find_untracked
from commandmod.programs.git.state.worktree import WorkTree
from commandmod.programs.git.state.writer import check_out, writer
from commandmod.programs.roles import follow
from commandmod.world.protocols import Kind
from commandmod.world.repository import GitError, Stored, Tree

_ANY_STASH = "any stash that is there by then, which may be the only copy of someone's work"


def stash(call: Call) -> Outcome:
    """With no subcommand, it pushes."""
    if call.operands and call.options.separator is None and not call.options.has("patch"):
        chosen = call.program.subcommand(call.operands[0])
        if chosen and not call.options.given:
            return follow(call, chosen, call.operands[1:])
        call.incomplete("a newer git may know this command of stash")
        return False if isinstance(call.operands[0], str) and not call.unsure else opaque(call)
    return push(call)


def push(call: Call) -> Outcome:
    words = [] if call.program.name == "save" else pathspec_words(call, call.operands)
    return change_files(call, lambda git: _push(git, words), words)


def _push(git: GitCall, words: Sequence[Value]) -> Outcome:
    git.act(Does.CREATE, "refs/stash")
    call, work, index, head = git.call, git.work, git.ledger.staged(), git.ledger.head()
    pathspec = git.pathspec(words)
    choice = _untracked_choice(call)
    if head is UNBORN or index.conflicts or (words and not choice and pathspec.unmatched(list(index.files))):
        raise Refused("there is no commit, a file is unmerged, or a pathspec matches nothing")
    paths = pathspec.select({**index.files, **head.files()})
    saved = index.files if call.options.has("staged") else _work_tree_commit(git, paths)
    others = find_untracked(work, index.files, pathspec, choice) if choice else []
    changed = pathspec.select({**work.differences(head.files(), index.files), **work.differences(index.files, saved)})
    if not (others or changed):
        git.actions.clear()
        return None if call.options.has("staged") or (words and choice) else True
    may_stop = _may_stop(git, changed)
    if may_stop and words:
        raise GitError("git may stop halfway, with files missing")
    git.may_fail |= may_stop or call.options.has("patch")
    git.may_fail |= bool(words) and _may_refuse_pathspec(git, pathspec, paths, choice)
    _store(git, saved, changed, others)
    if choice:
        _remove_untracked(git, pathspec if words else None, others, choice)
    return _revert(git, head, paths, whole=not words)


def _work_tree_commit(git: GitCall, paths: Sequence[str]) -> Tree:
    work, index, head = git.work, git.ledger.staged(), git.ledger.head().files()
    present = {path: index.files.get(path) if path in index.assume_unchanged else work.version(path) for path in paths}
    # Git looks for changes against HEAD, so it doesn't see that a newly staged file has been removed.
    return with_files(index, {path: version for path, version in present.items() if version or path in head}).files


def _store(git: GitCall, saved: Tree, changed: Sequence[str], others: Sequence[Found]) -> None:
    work, ledger, head = git.work, git.ledger, git.ledger.head()
    if not (git.may_fail or git.call.options.has("staged")):
        for path in [*changed, *(each.path for each in others)]:
            git.call.keep(work.absolute(path))
    untracked = {each.path: version for each in others if (version := work.version(each.path))}
    staged = Commit(constant(ledger.staged().files))
    entry = Stash(head, staged, Commit(constant(saved), parent=head), Commit(constant(untracked)))
    git.ledger = ledger._replace(stashes=(entry, *ledger.stash_list()))


def _may_stop(git: GitCall, changed: Sequence[str]) -> bool:
    """Git can't stash a file that is added with `--intent-to-add`, or whose way something else has taken."""
    work = git.work
    return bool(git.repository.status().intent_to_add) or any(
        work.stat(path).kind is Kind.DIRECTORY
        or any(work.stat(each).kind in (Kind.SYMLINK, Kind.FILE) for each in above(path))
        for path in changed
    )


def _may_refuse_pathspec(git: GitCall, pathspec: Pathspec, paths: Sequence[str], choice: Choice | None) -> bool:
    """Given pathspecs, git reverts by `git add` and a reversed patch, and either may fail."""
    work, tracked = git.work, git.ledger.staged().files
    if choice is None:
        return any(path not in tracked and work.version(path) for path in paths)
    others = find_untracked(work, tracked, pathspec, choice._replace(repositories=True))
    unmatched = pathspec.unmatched([*tracked, *(each.path for each in others)])
    return bool(unmatched) or any(each.is_directory for each in others)


def _untracked_choice(call: Call) -> Choice | None:
    given = call.options.last("include-untracked", "no-include-untracked", "all")
    return {"all": Choice("too"), "include-untracked": Choice()}.get(given or "")


def _remove_untracked(git: GitCall, pathspec: Pathspec | None, others: list[Found], choice: Choice) -> None:
    files = writer(git, discards=False)
    if pathspec is None:  # git runs `clean -d`, which takes empty directories too
        tracked = git.ledger.staged().files
        files.sweep(find_untracked(git.work, tracked, git.pathspec(()), choice._replace(whole=True)))
    else:
        files.sweep(others)
        files.prune(each.path for each in others)
    git.work = WorkTree(git.repository, git.call.snapshot())


def _revert(git: GitCall, head: Commit, paths: Sequence[str], whole: bool) -> Outcome:
    """Take out of the work tree what has just been stashed."""
    call, work, index = git.call, git.work, git.ledger.staged()
    wanted = {path: head.files().get(path) for path in paths}
    if call.options.has("staged"):
        wanted = {path: each for path, each in wanted.items() if not work.same(path, each, index.files.get(path))}
        # The staged changes are undone as a patch, which may not fit a file that has further changes.
        in_part = not all(work.holds(path, index.files.get(path)) for path in wanted)
        git.may_fail |= in_part
        check_out(git, wanted, discards=False, in_part=in_part)
    elif call.options.has("patch"):
        check_out(git, wanted, discards=False, in_part=True)
        return None
    elif is_on(call, "keep-index"):
        check_out(git, {path: index.files.get(path) for path in paths}, discards=False)
        return True
    else:
        watched = {path: version for path, version in wanted.items() if path not in index.assume_unchanged}
        check_out(git, watched, discards=False)
        if whole:  # git never saw the edits to these files, so they are in no stash
            check_out(git, {path: wanted[path] for path in wanted.keys() - watched.keys()}, discards=True)
    git.stage(wanted)
    return True


def stash_pop(call: Call) -> Outcome:
    """pop and apply. They overwrite no uncommitted work, so where they can't be followed they are only opaque."""
    return in_each_state(call, _pop, lambda place, reason: call.opaque(f"what the stash holds is not known: {reason}"))


def _pop(git: GitCall) -> Outcome:
    pops = git.call.program.name == "pop"
    if pops:
        git.act(Does.DELETE, _name(git))
    work, index = git.work, git.ledger.staged()
    entries, number = git.ledger.stash_list(), _chosen(git)
    if number >= len(entries) or index.conflicts:
        raise Refused("there is no such stash, or a file is unmerged")
    if pops:
        git.ledger = git.ledger._replace(stashes=entries[:number] + entries[number + 1 :])
        git.keep_in_files(Dropped(_name(git), entries[number]))
    else:
        git.ledger = git.ledger._replace(applied=(*git.ledger.applied, entries[number]))
    entry = open_stash(git.repository, entries[number])
    merged = _merge(git, entry.base.files(), index.files, entry.work.files())
    restaging = git.call.options.has("index")
    _may_conflict(git, restaging and bool(work.differences(entry.base.files(), index.files)))
    _write_back(git, merged, entry.untracked.files())
    if restaging:
        staged = entry.staged.files()
        git.stage({path: staged.get(path) for path in work.differences(index.files, staged)})
    else:
        git.stage({path: version for path, version in merged.items() if path not in index.files})
    for path in (*merged, *entry.untracked.files()) if pops and isinstance(entries[number], Stash) else ():
        git.call.world.take_back(work.absolute(path))
    return True


def _may_conflict(git: GitCall, may: bool) -> None:
    """Git then fails, and keeps the stash."""
    git.refusable |= may
    git.unsure |= may


def _write_back(git: GitCall, merged: Mapping[str, Stored | None], untracked: Tree) -> None:
    """Git leaves a file that has been edited, or that is in the way, and fails."""
    work, staged = git.work, git.ledger.staged().files
    unedited = {path: work.version(path) is None or work.holds(path, staged.get(path)) for path in merged}
    blocked = any(work.version(path) or work.stat(path).kind is Kind.DIRECTORY for path in untracked)
    _may_conflict(git, blocked or not all(unedited.values()))
    wanted = {path: each for path, each in merged.items() if unedited[path] is not False}
    wanted |= {path: each for path, each in untracked.items() if not work.version(path)}
    check_out(git, wanted, discards=False)
    if any(version and version.data is content.UNKNOWN_CONTENT and not version.sure for version in merged.values()):
        _may_conflict(git, True)
        raise GitError("it may conflict with what is committed")


def _merge(git: GitCall, base: Tree, ours: Tree, theirs: Tree) -> dict[str, Stored | None]:
    """The files that a three-way merge changes. One that both sides changed gets content that is not known."""
    work = git.work
    merged: dict[str, Stored | None] = {}
    for path in work.differences(base, theirs):
        mine, other = ours.get(path), theirs.get(path)
        if work.same(path, base.get(path), mine):
            merged[path] = other
        elif not work.same(path, mine, other) and (either := other or mine):
            merged[path] = Stored(either.mode, "", content.UNKNOWN_CONTENT, sure=False)
    return merged


def _chosen(git: GitCall) -> int:
    word = git.call.operands[0] if git.call.operands else "0"
    if isinstance(word, str) and word.isdecimal():
        word = f"stash@{{{word}}}"
    number = stash_number(word) if isinstance(word, str) else None
    if number is None:
        raise GitError("which stash is meant is not known")
    return number


def _name(git: GitCall) -> Value:
    word = git.call.operands[0] if git.call.operands else "0"
    return f"stash@{{{_chosen(git)}}}" if isinstance(word, str) else values.concat("stash@{", values.UNKNOWN, "}")


def drop(call: Call) -> Outcome:
    return change_records(call, _drop)


def _drop(git: GitCall) -> Outcome:
    """drop and clear."""
    clears = git.call.program.name == "clear"
    try:
        entries, number = git.ledger.stash_list(), 0 if clears else _chosen(git)
    except GitError:
        git.act(Does.DELETE, "refs/stash", loss=_ANY_STASH)
        raise
    end = len(entries) if clears else number + 1
    for position, entry in list(enumerate(entries))[number:end]:
        name = f"stash@{{{position}}}"
        git.act(Does.DELETE, name, dropped=Dropped(name, entry))
    if number >= len(entries) and (
        git.stale or not git.call.stat(".git/refs/stash").sure
    ):  # an opaque step may make one
        git.act(Does.DELETE, "refs/stash", loss=_ANY_STASH, optional=True)
    git.ledger = git.ledger._replace(stashes=entries[:number] + entries[end:])
    return clears or number < len(entries)


def branch(call: Call) -> Outcome:
    """It pops a stash onto a new branch."""
    name = call.operands[0] if call.operands else values.UNKNOWN
    call.act(ActionKind.REF, Does.CREATE, name)
    call.act(ActionKind.REF, Does.DELETE, "stash")
    switched(call, name)
    return opaque(call)

"""stash: putting changes away, bringing them back, and dropping them."""

from __future__ import annotations

from collections.abc import Sequence

from commandmod.model import content
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.git.common import is_on, pathspec_words
from commandmod.programs.git.state.ledger import (
    UNBORN,
    Commit,
    Refused,
    Stash,
    open_stash,
    settled,
    stash_number,
    stashes,
    with_files,
)
from commandmod.programs.git.state.pathspec import Pathspec, above
from commandmod.programs.git.state.session import Session, attempt, opaque, record, rewrite
from commandmod.programs.git.state.untracked import Choice, Found, find_untracked
from commandmod.programs.git.state.worktree import WorkTree
from commandmod.programs.git.state.writer import check_out, writer
from commandmod.programs.roles import follow
from commandmod.world.protocols import Kind
from commandmod.world.repository import GitError, Stored, Tree


def stash(call: Call) -> Outcome:
    """With no subcommand, it pushes."""
    if call.operands and call.options.separator is None and not call.options.has("patch"):
        chosen = call.program.subcommand(call.operands[0])
        if chosen and not call.options.given:
            return follow(call, chosen, call.operands[1:])
        return False if isinstance(call.operands[0], str) and not call.unsure else opaque(call)
    return push(call)


def push(call: Call) -> Outcome:
    words = pathspec_words(call, call.operands)
    return rewrite(call, lambda session: _push(session, words), words)


def save(call: Call) -> Outcome:
    return rewrite(call, lambda session: _push(session, ()), ())


def _push(session: Session, words: Sequence[Value]) -> Outcome:
    call, work, index, head = session.call, session.work, session.ledger.staged(), session.ledger.head()
    pathspec = session.pathspec(words)
    choice = _untracked_choice(call)
    if head is UNBORN or index.conflicts or (words and not choice and pathspec.unmatched(list(index.files))):
        raise Refused("there is no commit, a file is unmerged, or a pathspec matches nothing")
    paths = pathspec.select({**index.files, **head.files()})
    present = {path: index.files.get(path) if path in index.unwatched else work.version(path) for path in paths}
    # Git looks for changes against HEAD, so it doesn't see that a newly staged file has been removed.
    present = {path: version for path, version in present.items() if version or path in head.files()}
    saved = index.files if call.options.has("staged") else with_files(index, present).files
    others = find_untracked(work, index.files, pathspec, choice) if choice else []
    changed = {**work.differences(head.files(), index.files), **work.differences(index.files, saved)}
    if not (others or pathspec.select(changed)):
        return None if call.options.has("staged") or (words and choice) else True
    may_stop = _may_stop(session, pathspec.select(changed))
    if may_stop and words:
        raise GitError("git may stop halfway, with files missing")
    session.hedged |= may_stop or call.options.has("patch")
    session.hedged |= bool(words) and _may_refuse_pathspec(session, pathspec, paths, choice)
    if not (session.hedged or call.options.has("staged")):
        for path in [*pathspec.select(changed), *(each.path for each in others)]:
            call.keep(work.absolute(path))
    untracked = {each.path: version for each in others if (version := work.version(each.path))}
    entry = Stash(head, Commit(settled(index.files)), Commit(settled(saved), parent=head), Commit(settled(untracked)))
    session.ledger = session.ledger._replace(stashes=(entry, *stashes(session.repository, session.ledger)))
    if choice:
        _remove_untracked(session, pathspec if words else None, others, choice)
        session.work = WorkTree(session.repository, call.snapshot())
    return _revert(session, head, paths, whole=not words)


def _may_stop(session: Session, changed: Sequence[str]) -> bool:
    """Git can't stash a file that is only announced, or whose way something else has taken."""
    work = session.work
    return bool(session.repository.status().announced) or any(
        work.stat(path).kind is Kind.DIRECTORY
        or any(work.stat(each).kind in (Kind.SYMLINK, Kind.FILE) for each in above(path))
        for path in changed
    )


def _may_refuse_pathspec(session: Session, pathspec: Pathspec, paths: Sequence[str], choice: Choice | None) -> bool:
    """Given pathspecs, git reverts by `git add` and a reversed patch, and either may fail."""
    work, tracked = session.work, session.ledger.staged().files
    if choice is None:
        return any(path not in tracked and work.version(path) for path in paths)
    others = find_untracked(work, tracked, pathspec, choice._replace(repositories=True))
    unmatched = pathspec.unmatched([*tracked, *(each.path for each in others)])
    return bool(unmatched) or any(each.is_directory for each in others)


def _untracked_choice(call: Call) -> Choice | None:
    given = call.options.last("include-untracked", "no-include-untracked", "all")
    return {"all": Choice("too"), "include-untracked": Choice()}.get(given or "")


def _remove_untracked(session: Session, pathspec: Pathspec | None, others: list[Found], choice: Choice) -> None:
    files = writer(session, discards=False)
    if pathspec is None:  # git runs `clean -d`, which takes empty directories too
        tracked = session.ledger.staged().files
        files.sweep(find_untracked(session.work, tracked, session.pathspec(()), choice._replace(whole=True)))
    else:
        files.sweep(others)
        files.prune(each.path for each in others)


def _revert(session: Session, head: Commit, paths: Sequence[str], whole: bool) -> Outcome:
    """Take out of the work tree what has just been stashed."""
    call, work, index = session.call, session.work, session.ledger.staged()
    wanted = {path: head.files().get(path) for path in paths}
    if call.options.has("staged"):
        wanted = {path: each for path, each in wanted.items() if not work.same(path, each, index.files.get(path))}
        # The staged changes are undone as a patch, which may not fit a file that has further changes.
        in_part = not all(work.holds(path, index.files.get(path)) for path in wanted)
        session.hedged |= in_part
        check_out(session, wanted, discards=False, in_part=in_part)
    elif call.options.has("patch"):
        check_out(session, wanted, discards=False, in_part=True)
        return None
    elif is_on(call, "keep-index"):
        check_out(session, {path: index.files.get(path) for path in paths}, discards=False)
        return True
    else:
        watched = {path: version for path, version in wanted.items() if path not in index.unwatched}
        check_out(session, watched, discards=False)
        if whole:  # git never saw the edits to these files, so they are in no stash
            check_out(session, {path: wanted[path] for path in wanted.keys() - watched.keys()}, discards=True)
    session.ledger = session.ledger._replace(staged=settled(with_files(index, wanted)))
    return True


def bring_back(call: Call) -> Outcome:
    """pop and apply. They overwrite no uncommitted work, so where they can't be followed they are only opaque."""
    reasons: list[str] = []
    outcome = attempt(call, _bring_back, lambda place, reason: reasons.append(reason))
    return call.opaque(f"what the stash holds is not known: {reasons[0]}") if reasons else outcome


def _bring_back(session: Session) -> Outcome:
    work, index = session.work, session.ledger.staged()
    entries, number = stashes(session.repository, session.ledger), _chosen(session)
    if number >= len(entries) or index.conflicts:
        raise Refused("there is no such stash, or a file is unmerged")
    entry = open_stash(session.repository, entries[number])
    merged = _merge(session, entry.base.files(), index.files, entry.work.files())
    untracked = entry.untracked.files()
    unedited = {path: work.version(path) is None or work.holds(path, index.files.get(path)) for path in merged}
    fits = all(unedited.values())
    fits &= not any(map(work.version, untracked)) and not any(_is_blocked(session, path) for path in untracked)
    restaging = session.call.options.has("index")
    session.hedged |= not fits or (restaging and bool(work.differences(entry.base.files(), index.files)))
    clean = {path: each for path, each in merged.items() if unedited[path] is not False}
    check_out(
        session, clean | {path: each for path, each in untracked.items() if not work.version(path)}, discards=False
    )
    if any(version and version.data is content.UNKNOWN_CONTENT and not version.sure for version in merged.values()):
        raise GitError("it may conflict with what is committed")
    if restaging:
        staged = {path: entry.staged.files().get(path) for path in work.differences(index.files, entry.staged.files())}
    else:
        staged = {path: version for path, version in merged.items() if path not in index.files}
    session.ledger = session.ledger._replace(staged=settled(with_files(index, staged)))
    if session.call.program.name == "pop":
        for path in (*merged, *untracked) if isinstance(entries[number], Stash) else ():
            session.call.world.take_back(work.absolute(path))
        session.ledger = session.ledger._replace(stashes=entries[:number] + entries[number + 1 :])
    return True


def _is_blocked(session: Session, path: str) -> bool:
    return session.work.stat(path).kind is Kind.DIRECTORY


def _merge(session: Session, base: Tree, ours: Tree, theirs: Tree) -> dict[str, Stored | None]:
    """The files that a three-way merge changes. One that both sides changed gets content that is not known."""
    work = session.work
    merged: dict[str, Stored | None] = {}
    for path in work.differences(base, theirs):
        mine, other = ours.get(path), theirs.get(path)
        if work.same(path, base.get(path), mine):
            merged[path] = other
        elif not work.same(path, mine, other) and (either := other or mine):
            merged[path] = Stored(either.mode, "", content.UNKNOWN_CONTENT, sure=False)
    return merged


def _chosen(session: Session) -> int:
    word = session.call.operands[0] if session.call.operands else "0"
    if isinstance(word, str) and word.isdecimal():
        word = f"stash@{{{word}}}"
    number = stash_number(word) if isinstance(word, str) else None
    if number is None:
        raise GitError("which stash is meant is not known")
    return number


def drop(call: Call) -> Outcome:
    def act(session: Session) -> Outcome:
        entries, number = stashes(session.repository, session.ledger), _chosen(session)
        session.ledger = session.ledger._replace(stashes=entries[:number] + entries[number + 1 :])
        return number < len(entries)

    return record(call, act)


def clear(call: Call) -> Outcome:
    def act(session: Session) -> Outcome:
        session.ledger = session.ledger._replace(stashes=())
        return True

    return record(call, act)

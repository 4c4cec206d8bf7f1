"""checkout and switch.

A switch without force loses nothing, and what it changes only follows the new HEAD. So it is opaque, as a merge is,
unless it stays at the same files or moves among the line's own commits.
"""

from __future__ import annotations

from collections.abc import Sequence

from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.git.commands.refs import claim_name
from commandmod.programs.git.commands.reset import reset_to
from commandmod.programs.git.commands.restore import restore_paths
from commandmod.programs.git.common import looks_like_path, pathspec_words
from commandmod.programs.git.state.ledger import UNBORN, Commit, Refused, Tip, settled, with_files
from commandmod.programs.git.state.session import Session, attempt, opaque, rewrite
from commandmod.programs.git.state.writer import check_out
from commandmod.world.protocols import Kind
from commandmod.world.repository import GitError

_NEW_BRANCH = ("b", "B", "create", "force-create", "orphan")
_UNDER_WAY = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply")
_FORCE = ("force", "discard-changes")


def switch(call: Call) -> Outcome:
    if len(call.operands) > 1 or not (call.operands or call.options.has(*_NEW_BRANCH, "detach")):
        return False if all(isinstance(word, str) for word in call.operands) else opaque(call)
    if call.options.has("orphan"):
        return opaque(call)
    return _run_switch(call, call.operands[0] if call.operands else "HEAD")


def checkout(call: Call) -> Outcome:
    operands, count = call.operands, call.options.separator
    if count is None and call.options.has("pathspec-from-file"):
        count = len(operands)
    if count is not None and (words := pathspec_words(call, operands[count:])):
        source = operands[0] if count else None
        return count < 2 and rewrite(call, lambda session: _restore(session, source, words), words)
    if call.options.has("patch") and not operands:
        return rewrite(call, lambda session: _restore(session, None, ()), ())
    if count is not None or not operands or call.options.has(*_NEW_BRANCH, "detach", "track"):
        return _run_switch(call, operands[0] if operands else "HEAD")
    return _either(call, operands[0], operands[1:])


def _either(call: Call, first: Value, rest: Sequence[Value]) -> Outcome:
    """Without `--`, the first word is a revision if it names one, and otherwise a path."""
    forced = call.options.has("force")
    blank = not isinstance(first, str) and not any(isinstance(part, str) for part in first.parts)
    if blank and not (rest or forced or call.context.strict or call.options.has("patch", "ours", "theirs")):
        return opaque(call, "the word is taken to name a branch")
    unfollowed: list[str] = []

    def act(session: Session) -> Outcome:
        if not isinstance(first, str) and not (rest or forced):
            unfollowed.append("the word may name a branch")
            return _restore(session, None, [first])
        if not _is_revision(session, first, guess=not rest):
            return _restore(session, None, [first, *rest])
        if rest or call.options.has("patch"):
            return _restore(session, first, rest)
        return _switch(session, first, unfollowed)

    if rest or forced or not isinstance(first, str) or looks_like_path(call, first):
        outcome = rewrite(call, act, [first, *rest] if rest or not forced else ())
    else:
        outcome = attempt(call, act, lambda place, reason: unfollowed.append(reason))
    return opaque(call, unfollowed[0]) if unfollowed else outcome


def _is_revision(session: Session, word: Value, guess: bool) -> bool:
    if not isinstance(word, str) or word == "-" or session.has_ref(f"refs/heads/{word}"):
        return True
    if word.startswith(".") and "..." not in word:
        return False
    if "..." in word or (word != ":/" and session.find_commit(word)):
        return True
    return guess and not looks_like_path(session.call, word) and bool(_remote_branches(session, word))


def _remote_branches(session: Session, name: str) -> list[str]:
    refs = session.repository.refs()
    return [ref for ref in refs if ref.startswith("refs/remotes/") and ref.split("/", 3)[3:] == [name]]


def _restore(session: Session, source: Value | None, words: Sequence[Value]) -> Outcome:
    overlay = session.call.options.last("overlay", "no-overlay") != "no-overlay"
    return restore_paths(session, source, words, staged=True, overlay=overlay)


def _run_switch(call: Call, target: Value) -> Outcome:
    unfollowed: list[str] = []
    if call.options.has(*_FORCE):
        outcome = rewrite(call, lambda session: _switch(session, target, unfollowed), ())
    else:
        outcome = attempt(
            call,
            lambda session: _switch(session, target, unfollowed),
            lambda place, reason: unfollowed.extend([] if target == "HEAD" else [reason]),
        )
    return opaque(call, unfollowed[0]) if unfollowed else outcome


def _switch(session: Session, target: Value, unfollowed: list[str]) -> Outcome:
    """What can't be followed gets its reason in `unfollowed`."""
    options, ledger = session.call.options, session.ledger
    name = options.value(*_NEW_BRANCH)
    outcome = True if name is None else claim_name(session, "refs/heads/", name, options.has("B", "force-create"))
    stays = target == "HEAD" or f"refs/heads/{target}" == ledger.branch
    tip = ledger.head
    if session.call.program.name == "switch":  # unlike checkout, it refuses in the middle of another command
        store = session.repository.git_directory()
        session.hedged |= any(session.call.stat(f"{store}/{mark}").kind is not Kind.ABSENT for mark in _UNDER_WAY)
    if options.has(*_FORCE):
        commit = ledger.head() if stays else _target(session, target)
        if not options.has("force"):  # `--discard-changes` may stop at a file that git does not watch
            arriving = commit.files().keys() - ledger.staged().files.keys()
            session.hedged |= any(session.work.stat(path).kind is not Kind.ABSENT for path in arriving)
            session.hedged |= bool(ledger.staged().unwatched)
        reset_to(session, commit)
        tip = settled(commit)
    elif not stays:
        moved = _carry_over(session, target) if ledger.refs and not ledger.stale else None
        if moved is None:
            unfollowed.append("switching to another commit changes the files that differ there")
            return None
        tip = settled(moved)
    _attach(session, target, name, tip)
    if session.has_hooks("post-checkout"):
        unfollowed.append("git runs the repository's post-checkout hook")
    return outcome


def _target(session: Session, target: Value) -> Commit:
    if not isinstance(target, str):
        return session.commit(target)
    if "..." in target:
        raise GitError("a merge base is not followed")
    if session.has_ref(f"refs/heads/{target}"):
        return session.commit(f"refs/heads/{target}")
    commit = session.find_commit("@{-1}" if target == "-" else target)
    if commit is None and len(remote := _remote_branches(session, target)) == 1:
        return session.commit(remote[0])
    if commit is None:
        raise Refused(f"{target} names no commit")
    return commit


def _carry_over(session: Session, target: Value) -> Commit | None:
    """Switch, if only files that the line has written and committed differ."""
    work, index, head = session.work, session.ledger.staged(), session.ledger.head().files()
    commit = _target(session, target)
    wanted = {path: commit.files().get(path) for path in work.differences(head, commit.files())}
    for path in wanted:
        committed = head.get(path)
        if not (work.is_touched(path) and work.holds(path, committed) and work.holds(path, index.files.get(path))):
            return None
    check_out(session, wanted, discards=False)
    session.ledger = session.ledger._replace(staged=settled(with_files(index, wanted)))
    return commit


def _attach(session: Session, target: Value, name: Value | None, tip: Tip) -> None:
    options, ledger = session.call.options, session.ledger
    if name is not None:
        branch = f"refs/heads/{name}" if isinstance(name, str) else None
    elif options.has("detach"):
        branch = None
    elif target == "HEAD":
        return
    else:
        branch = f"refs/heads/{target}" if session.has_ref(f"refs/heads/{target}") else None
    session.ledger = ledger._replace(branch=branch).moved_to(settled(UNBORN) if options.has("orphan") else tip)

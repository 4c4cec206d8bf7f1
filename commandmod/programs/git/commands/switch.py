"""checkout and switch.

A switch without force loses nothing, and what it changes only follows the new HEAD. So it is opaque, as a merge is,
unless it stays at the same files or moves among the line's own commits.
"""

from __future__ import annotations

from collections.abc import Sequence

from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.git.commands.refs import accepts_ref_name
from commandmod.programs.git.commands.restore import reset_to, restore_paths
from commandmod.programs.git.common import looks_like_path, pathspec_words
from commandmod.programs.git.state.git_call import GitCall, change_files, in_each_state, opaque
from commandmod.programs.git.state.ledger import UNBORN, Commit, Refused, Tip, constant
from commandmod.programs.git.state.writer import check_out
from commandmod.world.protocols import Kind
from commandmod.world.repository import GitError

_NEW_BRANCH = ("b", "B", "create", "force-create", "orphan")
_IN_PROGRESS = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply")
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
        return count < 2 and change_files(call, lambda git: restore_paths(git, source, words), words)
    if call.options.has("patch") and not operands:
        return change_files(call, lambda git: restore_paths(git, None, ()), ())
    if count is not None or not operands or call.options.has(*_NEW_BRANCH, "detach", "track"):
        return _run_switch(call, operands[0] if operands else "HEAD")
    return _revision_or_paths(call, operands[0], operands[1:])


def _revision_or_paths(call: Call, first: Value, rest: Sequence[Value]) -> Outcome:
    """Without `--`, the first word is a revision if it names one, and otherwise a path."""
    forced = call.options.has("force")
    blank = not isinstance(first, str) and not any(isinstance(part, str) for part in first.parts)
    if blank and not (rest or forced or call.context.strict or call.options.has("patch", "ours", "theirs")):
        return opaque(call, "the word is taken to name a branch")

    def act(git: GitCall) -> Outcome:
        if not isinstance(first, str) and not (rest or forced):
            git.unmodelled = "the word may name a branch"
            return restore_paths(git, None, [first])
        if not _is_revision(git, first, guess=not rest):
            return restore_paths(git, None, [first, *rest])
        if rest or call.options.has("patch"):
            return restore_paths(git, first, rest)
        return _switch(git, first)

    if rest or forced or not isinstance(first, str) or looks_like_path(call, first):
        return change_files(call, act, [first, *rest] if rest or not forced else ())
    return in_each_state(call, act, lambda place, reason: opaque(call, reason))


def _is_revision(git: GitCall, word: Value, guess: bool) -> bool:
    if not isinstance(word, str) or word == "-" or git.ledger.has_ref(f"refs/heads/{word}"):
        return True
    if word.startswith(".") and "..." not in word:
        return False
    if "..." in word or (word != ":/" and git.find_commit(word)):
        return True
    return guess and not looks_like_path(git.call, word) and bool(_remote_branches(git, word))


def _remote_branches(git: GitCall, name: str) -> list[str]:
    refs = git.repository.refs()
    return [ref for ref in refs if ref.startswith("refs/remotes/") and ref.split("/", 3)[3:] == [name]]


def _run_switch(call: Call, target: Value) -> Outcome:
    if call.options.has(*_FORCE):
        return change_files(call, lambda git: _switch(git, target), ())
    return in_each_state(call, lambda git: _switch(git, target), lambda _, why: target == "HEAD" or opaque(call, why))


def _switch(git: GitCall, target: Value) -> Outcome:
    options, ledger = git.call.options, git.ledger
    name = options.value(*_NEW_BRANCH)
    outcome = True if name is None else accepts_ref_name(git, "refs/heads/", name, options.has("B", "force-create"))
    stays = target == "HEAD" or f"refs/heads/{target}" == ledger.branch
    tip = ledger.head
    if git.call.program.name == "switch":  # unlike checkout, it refuses in the middle of another command
        store = git.repository.git_directory()
        git.may_fail |= any(git.call.stat(f"{store}/{mark}").kind is not Kind.ABSENT for mark in _IN_PROGRESS)
    if options.has(*_FORCE):
        commit = ledger.head() if stays else _target(git, target)
        if not options.has("force"):  # `--discard-changes` may stop at a file that git does not watch
            arriving = commit.files().keys() - ledger.staged().files.keys()
            git.may_fail |= any(git.work.stat(path).kind is not Kind.ABSENT for path in arriving)
            git.may_fail |= bool(ledger.staged().assume_unchanged)
        reset_to(git, commit)
        tip = constant(commit)
    elif not stays:
        moved = _carry_over(git, target) if ledger.refs and not ledger.stale else None
        if moved is None:
            git.unmodelled = "switching to another commit changes the files that differ there"
            return None
        tip = constant(moved)
    _attach(git, target, name, tip)
    if git.has_hooks("post-checkout"):
        git.unmodelled = "git runs the repository's post-checkout hook"
    return outcome


def _target(git: GitCall, target: Value) -> Commit:
    if not isinstance(target, str):
        return git.commit(target)
    if "..." in target:
        raise GitError("a merge base is not followed")
    if git.ledger.has_ref(f"refs/heads/{target}"):
        return git.commit(f"refs/heads/{target}")
    commit = git.find_commit("@{-1}" if target == "-" else target)
    if commit is None and len(remote := _remote_branches(git, target)) == 1:
        return git.commit(remote[0])
    if commit is None:
        raise Refused(f"{target} names no commit")
    return commit


def _carry_over(git: GitCall, target: Value) -> Commit | None:
    """Switch, if only files that the line has written and committed differ."""
    work, index, head = git.work, git.ledger.staged(), git.ledger.head().files()
    commit = _target(git, target)
    wanted = {path: commit.files().get(path) for path in work.differences(head, commit.files())}
    for path in wanted:
        committed = head.get(path)
        if not (work.is_touched(path) and work.holds(path, committed) and work.holds(path, index.files.get(path))):
            return None
    check_out(git, wanted, discards=False)
    git.stage(wanted)
    return commit


def _attach(git: GitCall, target: Value, name: Value | None, tip: Tip) -> None:
    options, ledger = git.call.options, git.ledger
    if name is not None:
        branch = f"refs/heads/{name}" if isinstance(name, str) else None
    elif options.has("detach"):
        branch = None
    elif target == "HEAD":
        return
    else:
        branch = f"refs/heads/{target}" if git.ledger.has_ref(f"refs/heads/{target}") else None
    git.ledger = ledger._replace(branch=branch).moved_to(constant(UNBORN) if options.has("orphan") else tip)

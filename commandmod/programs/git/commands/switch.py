"""checkout and switch.

A switch without force loses nothing, and what it changes only follows the new HEAD. So it is opaque, as a merge is,
unless it stays at the same files or moves among the line's own commits.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from commandmod.model import values
from commandmod.model.actions import Does
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.git.commands.refs import accepts_ref_name, track
from commandmod.programs.git.commands.restore import reset_to, restore_paths
from commandmod.programs.git.common import looks_like_path, pathspec_words
from commandmod.programs.git.state.git_call import GitCall
from commandmod.programs.git.state.ledger import UNBORN, Commit, constant, short_name
from commandmod.programs.git.state.steps import change_files, in_each_state, opaque
from commandmod.programs.git.state.writer import check_out
from commandmod.world.protocols import Kind
from commandmod.world.repository import GitError

_NEW_BRANCH = ("b", "B", "create", "force-create", "orphan")
_IN_PROGRESS = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply")
_FORCE = ("force", "discard-changes")
_IS_NO_BRANCH = re.compile(r"[~^:]|@\{|\.\.|^(?:[0-9a-f]{7,}|@|[A-Z_]*HEAD)$")


def switch(call: Call) -> Outcome:
    if len(call.operands) > 1 or not (call.operands or call.options.has(*_NEW_BRANCH, "detach")):
        return False if all(isinstance(word, str) for word in call.operands) else opaque(call)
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
        return _run_switch(call, first)

    def act(git: GitCall) -> Outcome:
        if not isinstance(first, str) and not (rest or forced):
            git.unmodelled = "the word may name a branch"
            git.ledger = git.ledger._replace(branch=values.concat("refs/heads/", values.UNKNOWN), switched=True)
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
    if guess and (git.ledger.fetched or not git.known) and not looks_like_path(git.call, word):
        return not git.known or word not in git.index().files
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
    target = _previous(git) if target in ("-", "@{-1}") else target
    name, start = _branch_to_make(git, target)
    outcome = True if name is None else accepts_ref_name(git, "refs/heads/", name, options.has("B", "force-create"))
    _attach(git, target, name, start)
    if git.call.program.name == "switch":  # unlike checkout, it refuses in the middle of another command
        store = git.repository.git_directory()
        git.may_fail |= any(git.call.stat(f"{store}/{mark}").kind is not Kind.ABSENT for mark in _IN_PROGRESS)
    if options.has(*_FORCE):
        commit = _target(git, start)
        if not options.has("force"):  # `--discard-changes` may stop at a file that git does not watch
            arriving = commit.files().keys() - ledger.staged().files.keys()
            git.may_fail |= any(git.work.stat(path).kind is not Kind.ABSENT for path in arriving)
            git.may_fail |= bool(ledger.staged().assume_unchanged)
        reset_to(git, commit)
    elif _empties_index(git) or not (_stays(git, start) or _carry_over(git, start)):
        git.unmodelled, git.refusable = "switching to another commit changes the files that differ there", True
        git.ledger = git.ledger._replace(head=ledger.guess_at(git.ledger.head))
    return outcome


def _empties_index(git: GitCall) -> bool:
    return git.call.program.name == "switch" and git.call.options.has("orphan")


def _previous(git: GitCall) -> Value:
    """What `-` stands for."""
    if git.ledger.switched or not git.known:
        return short_name(git.ledger.previous or values.UNKNOWN)
    log = git.call.peek(git.repository.git_directory() + "/logs/HEAD").read() or b""
    _, moved, rest = log.rpartition(b"\tcheckout: moving from ")
    return values.decode(rest.partition(b" ")[0]) if moved else values.UNKNOWN


def _branch_to_make(git: GitCall, target: Value) -> tuple[Value | None, Value]:
    """Its name, if there is one, and the revision that HEAD goes to. A remote's branch gets a local one."""
    options = git.call.options
    if (name := options.value(*_NEW_BRANCH)) is not None or options.has("detach") or not isinstance(target, str):
        return name, target
    if options.has("track"):
        return target.removeprefix("refs/").removeprefix("remotes/").partition("/")[2] or None, target
    if target == "HEAD" or git.ledger.has_ref(f"refs/heads/{target}"):
        return None, target if target == "HEAD" else f"refs/heads/{target}"
    if git.ledger.full_name(target) or _IS_NO_BRANCH.search(target):
        return None, target
    remote = _remote_branches(git, target)
    return (target, remote[0]) if len(remote) == 1 else (None, target)


def _stays(git: GitCall, start: Value) -> bool:
    """Whether HEAD stays at its commit, as far as that can be told without starting git."""
    ledger = git.before
    if start in ("HEAD", ledger.branch):
        return True
    full = ledger.full_name(start) if isinstance(start, str) and not (ledger.stale or ledger.fetched) else None
    here = ledger.branch or "HEAD"
    if (
        not (full and isinstance(here, str))
        or (ledger.switched and here == "HEAD")
        or {full, here} & dict(ledger.refs).keys()
    ):
        return False
    return git.repository.ref(full) == git.repository.ref(here)


def _target(git: GitCall, target: Value) -> Commit:
    if not isinstance(target, str):
        return git.commit(target)
    if "..." in target:
        raise GitError("a merge base is not followed")
    return git.commit(target)


def _carry_over(git: GitCall, target: Value) -> bool:
    """Switch, if only files that the line has written and committed differ."""
    if not git.before.refs or git.before.stale or git.before.fetched:
        return False
    work, index, head = git.work, git.ledger.staged(), git.before.head().files()
    commit = git.find_commit(target) if isinstance(target, str) else None
    if commit is None:
        return False
    wanted = {path: commit.files().get(path) for path in work.differences(head, commit.files())}
    for path in wanted:
        committed = head.get(path)
        if not (work.is_touched(path) and work.holds(path, committed) and work.holds(path, index.files.get(path))):
            return False
    check_out(git, wanted, discards=False)
    git.stage(wanted)
    return True


def _attach(git: GitCall, target: Value, name: Value | None, start: Value) -> None:
    options, before = git.call.options, git.before
    if name is None and target == "HEAD" and not options.has("detach"):
        return
    tip = constant(UNBORN) if options.has("orphan") else before.find_later(start)
    branch = _branch_reached(git, target) if name is None else values.concat("refs/heads/", name)
    if branch and name is not None:
        git.set_ref(branch, tip, drops=options.has("B", "force-create"))
        track(git, name, start)
    if branch != before.branch or branch is None:
        git.act(Does.MODIFY, "HEAD", dropped=None if before.branch or start == "HEAD" else git.dropping("HEAD"))
    git.ledger = git.ledger._replace(branch=branch, head=tip, switched=True, previous=before.branch)


def _branch_reached(git: GitCall, target: Value) -> Value | None:
    """None if HEAD is detached there. A name that no ref has yet is taken for a branch that a fetch brings."""
    branch = values.concat("refs/heads/", target)
    if git.call.options.has("detach"):
        return None
    if not isinstance(target, str) or git.ledger.has_ref(branch):
        return branch
    return None if git.ledger.full_name(target) or _IS_NO_BRANCH.search(target) else branch

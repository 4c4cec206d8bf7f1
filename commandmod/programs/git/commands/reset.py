"""reset, in all its modes."""

from __future__ import annotations

from collections.abc import Sequence

from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.git.commands.restore import unstage
from commandmod.programs.git.common import looks_like_path, pathspec_words
from commandmod.programs.git.state.ledger import Commit, find_later, settled
from commandmod.programs.git.state.session import Session, forget, opaque, record, rewrite
from commandmod.programs.git.state.writer import check_out
from commandmod.world.repository import Tree


def reset(call: Call) -> Outcome:
    mode = call.options.last("soft", "mixed", "hard", "merge", "keep")
    revisions, paths = _split(call)
    revision, words = revisions[0] if revisions else "HEAD", pathspec_words(call, paths)
    if len(revisions) > 1 or (words and mode not in (None, "mixed") and any(isinstance(each, str) for each in words)):
        return False
    if mode == "hard":
        return rewrite(call, lambda session: _hard(session, revision), ())
    if mode in ("merge", "keep"):
        return rewrite(call, lambda session: _carefully(session, revision, mode == "keep"), ())
    if call.unsure:
        return opaque(call)
    if not (mode or isinstance(revision, str)):  # it may be a path
        forget(call)
        return None
    if words or call.options.has("patch"):
        return record(call, lambda session: unstage(session, revision, words))
    return record(call, lambda session: _move(session, revision, keep_index=mode == "soft"))


def _split(call: Call) -> tuple[Sequence[Value], Sequence[Value]]:
    """The revision, if any, and the paths. Without `--`, git takes a word for a path only if there is such a file."""
    operands, count = call.operands, call.options.separator
    if count is None:
        count = 0 if operands and isinstance(operands[0], str) and looks_like_path(call, operands[0]) else 1
    return operands[:count], operands[count:]


def _move(session: Session, revision: Value, keep_index: bool) -> Outcome:
    tip = find_later(session.repository, session.ledger, revision)
    if not keep_index:
        unstage(session, revision, ())
    if revision == "HEAD":
        return True
    session.ledger = session.ledger.moved_to(tip)
    return None


def _hard(session: Session, revision: Value) -> Outcome:
    commit = session.commit(revision)
    reset_to(session, commit)
    if revision != "HEAD":
        session.ledger = session.ledger.moved_to(settled(commit))
    return True


def _carefully(session: Session, revision: Value, keep: bool) -> Outcome:
    """`--keep` spares every local change. `--merge` spares only those that are not staged."""
    commit, work, index = session.commit(revision), session.work, session.ledger.staged()
    files, base = commit.files(), session.ledger.head().files() if keep else index.files
    wanted = {path: files.get(path) for path in [*work.differences(base, files), *index.conflicts]}
    plain = (work.holds(path, base.get(path)) and work.holds(path, index.files.get(path)) for path in wanted)
    session.hedged |= bool(index.conflicts) or not all(plain)
    check_out(session, wanted, discards=not keep)
    session.ledger = session.ledger.moved_to(settled(commit))
    _set_index(session, files)
    return True


def _set_index(session: Session, files: Tree) -> None:
    index = session.ledger.staged()._replace(files=files, conflicts={})
    session.ledger = session.ledger._replace(staged=settled(index))


def reset_to(session: Session, commit: Commit) -> None:
    """Make the index, and every file that it or the commit has, as in the commit."""
    index, files = session.ledger.staged(), commit.files()
    check_out(session, {**dict.fromkeys(index.files), **files}, discards=True)
    _set_index(session, files)

"""restore, and the checkout of paths: files come back from the index or from a commit."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from commandmod.model import content
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.git.common import is_on, pathspec_words
from commandmod.programs.git.state.ledger import Refused, find_later, settled, with_files
from commandmod.programs.git.state.pathspec import Pathspec
from commandmod.programs.git.state.session import Session, record, rewrite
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
        return record(call, lambda session: unstage(session, source, words, strict=True))
    overlay = is_on(call, "overlay")
    return rewrite(call, lambda session: restore_paths(session, source, words, staged=staged, overlay=overlay), words)


def restore_paths(
    session: Session, source: Value | None, words: Sequence[Value], *, staged: bool, overlay: bool
) -> Outcome:
    """From the index if there is no `source`. In an `overlay`, a file that the source lacks stays."""
    pathspec, index = session.pathspec(words), session.ledger.staged()
    tree = index.files if source is None else session.commit(source).files()
    known = list(tree if overlay else {**index.files, **tree})
    if words and pathspec.unmatched(known):
        raise Refused("a pathspec matches no file that git has")
    wanted = {path: tree.get(path) for path in pathspec.select(known)}
    if source is None:
        _settle_conflicts(session, index, wanted, overlay)
    in_part = session.call.options.has("patch")
    session.hedged |= in_part
    check_out(session, wanted, discards=True, in_part=in_part)
    if staged and source is not None:
        session.ledger = session.ledger._replace(staged=settled(with_files(index, wanted)))
    return True


def _settle_conflicts(session: Session, index: Index, wanted: dict[str, Stored | None], overlay: bool) -> None:
    options = session.call.options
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


def unstage(session: Session, source: Value, words: Sequence[Value], *, strict: bool = False) -> Outcome:
    """Copy entries from a commit to the index. If it is `strict`, a pathspec that takes none stops it."""
    pathspec, before = session.pathspec(words), session.ledger.staged
    tip = find_later(session.repository, session.ledger, source)
    session.hedged |= session.call.options.has("patch")
    session.ledger = session.ledger._replace(staged=cache(lambda: _copy(tip().files(), before(), pathspec, strict)))
    return None if strict or source != "HEAD" else True


def _copy(tree: Tree, index: Index, pathspec: Pathspec, strict: bool) -> Index:
    known = list({**index.files, **tree})
    if strict and pathspec.unmatched(known):
        return index
    return with_files(index, {path: tree.get(path) for path in pathspec.select(known)})

"""rm and mv, which act on tracked files alone."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence
from functools import cache, partial

from commandmod.globs.wildmatch import has_wildcard
from commandmod.model import operations as ops
from commandmod.model import values
from commandmod.model.paths import within
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.git.common import pathspec_words
from commandmod.programs.git.state.git_call import GitCall
from commandmod.programs.git.state.ledger import Commit, Ledger, Refused, with_files
from commandmod.programs.git.state.pathspec import Item, Pathspec, parse
from commandmod.programs.git.state.place import Place
from commandmod.programs.git.state.steps import bound, change_records, from_cwd, in_each_state, may_change
from commandmod.programs.git.state.worktree import WorkTree
from commandmod.programs.git.state.writer import writer
from commandmod.programs.scanner import Arguments
from commandmod.shell.access import DELETE
from commandmod.world.protocols import Kind
from commandmod.world.repository import SUBMODULE, GitError, Index, Stored


def remove(call: Call) -> Outcome:
    words = pathspec_words(call, call.operands)
    if not words or (call.options.has("dry-run") and not call.unsure):
        return None if words else False
    if call.options.has("cached") and not call.unsure:
        return change_records(call, lambda git: _untrack(git, words))

    def otherwise(place: Place, reason: str) -> None:
        for word in words:
            if isinstance(word, str) and bound(place, word) == word and call.world.presume(None):
                call.remove(from_cwd(call, place, word), recursive=call.options.has("r"))
            else:
                may_change(call, place, [word], DELETE, reason)

    return in_each_state(call, lambda git: _remove(git, words), otherwise)


def _untrack(git: GitCall, words: Sequence[Value]) -> Outcome:
    pathspec = git.pathspec(words, default=git.prefix)
    options, work, ledger = git.call.options, git.work, git.ledger

    @cache
    def after() -> Index:
        try:
            return with_files(ledger.staged(), dict.fromkeys(_removed_paths(options, work, ledger, pathspec)[0]))
        except Refused:
            return ledger.staged()

    git.ledger = ledger._replace(staged=after)
    return _removed_paths(options, work, ledger, pathspec)[1] if git.call.tested else None


def _remove(git: GitCall, words: Sequence[Value]) -> Outcome:
    pathspec = git.pathspec(words, default=git.prefix)
    if not pathspec.exact:
        raise GitError("a path is not known")
    git.narrow(pathspec)
    call, work, index = git.call, git.work, git.index()
    narrowed = git.ledger._replace(staged=git.index, head=lambda: Commit(lambda: git.files(git.before.head())))
    paths, outcome = _removed_paths(call.options, work, narrowed, pathspec, sure=git.certain)
    git.may_fail |= outcome is None
    named = {item.text for item in pathspec.items}
    for path in paths:
        # Without force git removes only what is committed, and a file that is named is no sweep.
        files = writer(git, discards=call.options.has("force") and path not in named)
        if index.files[path].mode == SUBMODULE:
            files.remove(path, sure=call.options.has("force"), recursive=True)
            call.write(work.absolute(".gitmodules"), None, optional=True, create=False)
        elif call.stat(work.absolute(path), follow=False).kind is not Kind.DIRECTORY:
            files.remove(path)
        else:
            raise GitError(f"{path} has become a directory, at which git stops")
    writer(git, discards=False).prune(paths)
    git.stage(dict.fromkeys(paths))
    return outcome


def _removed_paths(
    options: Arguments, work: WorkTree, ledger: Ledger, pathspec: Pathspec, *, sure: bool = True
) -> tuple[list[str], Outcome]:
    """The files that `git rm` takes, and None if it may refuse."""
    index = ledger.staged()
    tracked = [path for path in index.files if path not in index.skip_worktree or options.has("sparse")]
    paths, unmatched = pathspec.select(tracked), pathspec.unmatched(tracked)
    if unmatched and not options.has("ignore-unmatch"):
        raise Refused("a pathspec matches no tracked file")
    if not options.has("r") and pathspec.exact:
        for item in pathspec.items:
            if item not in unmatched and item.text not in index.files and not _takes_as_file(item, tracked):
                raise Refused("a directory needs -r")
    if options.has("force"):
        return paths, True
    safe = values.all_succeed(_is_safe(work, ledger, path, options.has("cached")) for path in paths)
    if safe is False and pathspec.exact and sure:
        raise Refused("a file has changes that would be lost")
    return paths, safe or None


def _takes_as_file(item: Item, paths: Sequence[str]) -> bool:
    if not has_wildcard(item.text):  # it has a pattern only to ignore case
        return item.pattern is not None and item.text.lower() in map(str.lower, paths)
    return item.pattern is not None and any(item.pattern(path) and not item.is_above(path) for path in paths)


def _is_safe(work: WorkTree, ledger: Ledger, path: str, cached: bool) -> Outcome:
    index = ledger.staged()
    entry = index.files[path]
    if path in index.conflicts or work.version(path) is None:
        return True
    as_staged = True if path in index.assume_unchanged else work.holds(path, entry)
    as_committed = work.same(path, entry, ledger.head().files().get(path))
    if not cached:
        return values.all_succeed((as_staged, as_committed))
    if path in work.repository.status().intent_to_add:
        return None
    return values.any_succeeds((as_staged, as_committed))


def move(call: Call) -> Outcome:
    if len(call.operands) < 2 and all(isinstance(word, str) for word in call.operands):
        return False
    if call.options.has("dry-run") and not call.unsure:
        return None

    def otherwise(place: Place, reason: str) -> None:
        paths = [from_cwd(call, place, word) for word in call.operands]
        call.move(paths[:-1] or paths, paths[-1], existing=_existing(call), optional=not call.world.presume(None))

    return in_each_state(call, _move, otherwise)


def _existing(call: Call) -> ops.Existing:
    return "overwrite" if call.options.has("force") else "fail"


def _move(git: GitCall) -> Outcome:
    call, work, index = git.call, git.work, git.ledger.staged()
    changes: dict[str, Stored | None] = {}
    moves: dict[str, str] = {}
    for source, target in _pairs(git):
        inside = [source] if source in index.files else [path for path in index.files if path.startswith(source + "/")]
        if _is_movable(git, source, target, inside) and target not in moves.values():
            moves[source] = target
            changes |= dict.fromkeys(inside) | {target + path[len(source) :]: index.files[path] for path in inside}
        elif not call.options.has("k"):
            raise Refused(f"{source} can't be moved")
    if any(version and version.mode == SUBMODULE for version in changes.values()):
        call.write(work.absolute(".gitmodules"), None, optional=True, create=False)
    move = partial(call.move, destination="name", existing=_existing(call), optional=not git.certain)
    for source, target in moves.items():
        outcome = move([work.absolute(source)], work.absolute(target))
        if outcome is False and not call.options.has("k"):
            return False
        if outcome is False and _kind(git, source) is Kind.DIRECTORY:  # some versions then delete it
            call.remove(work.absolute(source), recursive=True, optional=True)
        git.may_fail |= not outcome
    git.stage(changes)
    return True


def _pairs(git: GitCall) -> list[tuple[str, str]]:
    """Each source, and where it lands."""
    words = git.call.operands
    literal = parse(words, git.prefix, frozenset({"verbatim"}), git.inside, "")
    if not literal.exact:
        raise GitError("a path is not known")
    if git.call.context.frame.doubtful and words[2:]:
        raise GitError("some of the paths may be absent")
    git.may_fail |= any(values.suffix(word).rstrip("/").endswith("/.") for word in words[:-1])  # git may refuse it
    *sources, destination = (item.text for item in literal.items)
    sources, target = [source.removesuffix("/") for source in sources], destination.removesuffix("/")
    if _kind(git, destination) is Kind.DIRECTORY:
        return [(source, posixpath.join(target, posixpath.basename(source))) for source in sources]
    if len(sources) > 1 or (destination != target and _kind(git, sources[0]) is not Kind.DIRECTORY):
        raise (GitError if git.call.options.has("k") else Refused)("the destination is no directory")
    return [(sources[0], target)]


def _kind(git: GitCall, path: str) -> Kind:
    info = git.call.stat(git.work.absolute(path), follow=False)
    git.may_fail |= not info.sure and not git.unsure
    return info.kind


def _is_movable(git: GitCall, source: str, target: str, tracked: Sequence[str]) -> bool:
    kind, there = _kind(git, source), _kind(git, target)
    conflicted = any(path in git.ledger.staged().conflicts for path in tracked)
    if kind is Kind.ABSENT or not tracked or conflicted or within(target, source):
        return False
    if any(_kind(git, path) is Kind.ABSENT for path in tracked):
        git.may_fail |= git.call.options.has("k")
        return git.call.options.has("k") and there is Kind.ABSENT
    if (kind is Kind.DIRECTORY) == (source in tracked) and git.ledger.staged().files[tracked[0]].mode != SUBMODULE:
        return False
    return there is Kind.ABSENT or (Kind.DIRECTORY not in (kind, there) and git.call.options.has("force"))

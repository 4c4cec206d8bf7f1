"""Carries out a command in each state that the repository may be in, and reports what it does to refs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress

from commandmod.globs.wildmatch import has_wildcard
from commandmod.model import values
from commandmod.model.actions import ActionKind, Does
from commandmod.model.once import once
from commandmod.model.paths import child, within
from commandmod.model.values import Hole, Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.git.common import title
from commandmod.programs.git.state.git_call import GitCall, RefAction, git_calls, guessed_git_calls, remember, update
from commandmod.programs.git.state.ledger import Ledger, Refused, not_known, short_name
from commandmod.programs.git.state.place import Place, locate
from commandmod.programs.git.state.worktree import WorkTree
from commandmod.world.repository import GitError

REWRITE = frozenset({"create", "modify", "delete"})


def change_records(call: Call, act: Callable[[GitCall], Outcome]) -> Outcome:
    """Carry out a command that changes no file of the work tree."""
    return in_each_state(call, act, lambda place, reason: None)


def change_files(
    call: Call, act: Callable[[GitCall], Outcome], paths: Sequence[Value], accesses: frozenset[str] = REWRITE
) -> Outcome:
    """Carry out a command that changes files. If that can't be followed, it may do so at any of these pathspecs."""
    return in_each_state(call, act, lambda place, reason: may_change(call, place, paths, accesses, reason))


def in_each_state(call: Call, act: Callable[[GitCall], Outcome], otherwise: Callable[[Place, str], object]) -> Outcome:
    """`otherwise` is told why the files can't be followed, if so."""
    place, call.own_run.edits = locate(call), True
    if place.top is None:
        return False
    gits = git_calls(call, place) or guessed_git_calls(call, place)
    reason = None if gits[0].known else "the state of the repository is not known"
    outcomes: list[Outcome] = []
    for git in gits:
        try:
            outcome = act(git)
        except GitError as error:
            outcome = False
            if git.known and isinstance(error, Refused) and not _doubts_refusal(git, place):
                git.ledger, git.actions = git.before, []
            else:
                reason = reason or str(error)
        outcomes.append(outcome if git.certain and not git.refusable else None)
    for git in gits:
        _report(git)
    _leave(call, place, gits, lost_track=reason is not None)
    if reason is not None:
        otherwise(place, reason)
        return None
    if unmodelled := next((git.unmodelled for git in gits if git.unmodelled), None):
        return call.opaque(unmodelled)
    if any(git.stale and not git.before.stale for git in gits):
        return call.opaque("a fetch may have moved the commit that git goes by")
    return values.agreed(outcomes)


def _doubts_refusal(git: GitCall, place: Place) -> bool:
    return git.stale or git.call.guessing or git.call.context.frame.doubtful or not place.sure


def _report(git: GitCall) -> None:
    if git.ledger.staged != git.before.staged and not git.actions:
        git.act(Does.MODIFY, "index")
    if git.discarded and git.ledger.applied:
        git.ledger = git.ledger._replace(applied=())
    if any(each.dropped for each in git.actions) or (git.discarded and git.before.dropped):
        _find_losses(git)
    for each in git.actions:
        optional = each.optional or not git.certain
        name = short_name(each.ref)
        git.call.act(
            each.kind, each.does, name, optional=optional, loss=each.loss, words=each.words, kept_in=each.kept_in
        )


def _find_losses(git: GitCall) -> None:
    from commandmod.programs.git.state.losses import Losses

    outdated = git.before.stale or git.unmodelled is not None
    losses = once(lambda: Losses(git.ledger, WorkTree(git.repository, git.call.snapshot()), outdated))
    for number, action in enumerate(git.actions):
        if action.dropped and not action.loss:
            try:
                loss, in_files = losses().of(action.dropped)
            except GitError as error:
                loss, in_files = _may_lose(git, action, error), []
            loss = "" if action.keeps_files else loss
            kept_in = () if loss else tuple(child(git.repository.root, path) for path in in_files)
            git.actions[number] = action._replace(loss=loss, kept_in=kept_in)
            if not loss:
                git.keep_in_files(action.dropped)
    for dropped in git.before.dropped if git.discarded else ():
        with suppress(GitError):
            if loss := losses().by_discarding(dropped, git.discarded, git.work):
                git.act(Does.MODIFY if callable(dropped.held) else Does.DELETE, dropped.name, loss=loss)


def _may_lose(git: GitCall, action: RefAction, error: GitError) -> str:
    """Not knowing is no reason to pass over a repository that is there to ask."""
    name = values.show(short_name(action.ref))
    return f"what only {name} holds, if anything ({error})" if git.known else ""


def _leave(call: Call, place: Place, gits: Sequence[GitCall], lost_track: bool) -> None:
    def settle(git: GitCall, ledger: Ledger) -> Ledger:
        stale = git.stale or lost_track or git.unmodelled is not None
        if ledger is git.before and stale == ledger.stale and not lost_track:
            return ledger
        steps = ledger.steps + (ledger is not git.before)
        return ledger._replace(steps=steps, stale=stale, staged=not_known if lost_track else ledger.staged)

    unchanged = {settle(git, git.before) for git in gits if git.may_fail}
    if_failed = unchanged | {settle(git, git.before if git.refusable else git.ledger) for git in gits}
    if if_failed != {git.before for git in gits}:
        remember(call, place, if_failed, only_branch=not gits[0].known)
    if any(git.refusable for git in gits):
        if_done = unchanged | {settle(git, git.ledger) for git in gits}
        call.on_success(lambda: remember(call, place, if_done, only_branch=not gits[0].known))


def forget_index(call: Call, *, reported: bool = True) -> None:
    """The command changes the index, or what git sees in it, in a way that we don't follow."""
    if reported:
        call.act(ActionKind.REF, Does.MODIFY, "index")
    update(call, lambda ledger: ledger._replace(staged=not_known, steps=ledger.steps + 1))


def opaque(call: Call, reason: str | None = None) -> Outcome:
    """The command may move HEAD and change files, as a merge does."""
    update(call, lambda ledger: ledger._replace(stale=True))
    return call.opaque(reason or f"what {title(call)} does is not modelled")


def may_change(call: Call, place: Place, paths: Sequence[Value], accesses: frozenset[str], reason: str) -> None:
    """Report that any file that these pathspecs take may change. With none, that is any in the work tree."""
    for path in dict.fromkeys(from_cwd(call, place, bound(place, word)) for word in paths or [":/"]):
        where = "its work tree" if path in (place.top, ".") else values.show(path)
        call.unknown_target(path, accesses, recursive=True, reason=f"{title(call)} may change {where}: {reason}")


def from_cwd(call: Call, place: Place, path: Value) -> Value:
    """Git takes a path from the top of the work tree when it runs outside of that."""
    cwd, top = call.cwd.physical, place.top
    inside = isinstance(cwd, str) and isinstance(top, str) and within(cwd, top)
    return path if inside or top in (None, cwd, path) else values.below(top or ".", path)


def bound(place: Place, word: Value) -> Value:
    """A path at or below which lies all that a pathspec takes."""
    if values.prefix(word).startswith(":"):
        return place.top or "."
    if not isinstance(word, str):
        return values.single(word)
    wild = next((index for index, character in enumerate(word) if has_wildcard(character)), None)
    if wild is None:
        return word
    end = word[max(word.rfind(sign) for sign in "*?]\\") + 1 :]
    return values.concat(word[:wild] or "./", Hole.ANY, end)

"""From the needs of a call's steps to whether it is approved."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from commandmod.model import limits
from commandmod.model.faults import failure
from guardcheck.approval import branches, places, runs, secrets
from guardcheck.approval.candidate import Candidate
from guardcheck.approval.level import approving_rules, level_in_force
from guardcheck.report import Report, clearance
from guardcheck.rules.judgement import Judgement
from guardcheck.undo.limits import limits_of
from guardcheck.verdict import LEVELS, ONLY_READS, Clearance, Level, Need

if TYPE_CHECKING:
    from filemod.model import Forecast
    from guardcheck.rulebook.book import Rulebook

_SHARE = 0.2  # of a check's time: for the files below a folder that is searched or copied, and for a second forecast
_ORDER = (*LEVELS, None)


def clear(
    judgement: Judgement, book: Rulebook, chosen: Level | None, otherwise: Callable[[float], Report] | None
) -> Clearance:
    """For a call to which no rule objects. `otherwise` checks the same line in a tree that may have changed.

    A limit or a fault only costs the approval.
    """
    try:
        as_it_is = _clear(judgement, book, chosen)
        if as_it_is.need.level is None or not branches.may_do_more(judgement.forecast):
            return as_it_is
        return _in_any_tree(as_it_is, judgement.forecast, otherwise(limits.SECONDS * _SHARE) if otherwise else None)
    except Exception as error:
        return Clearance(Need(None, "the check for approval did not end", failure(error, "").reason))


def _in_any_tree(first: Clearance, forecast: Forecast, other: Report | None) -> Clearance:
    skipped = branches.skipped(forecast)
    if other is None:
        return next((Clearance(need) for need in skipped if need.level is None), first)
    if other.forecast is None:
        return clearance(other)
    if not skipped and branches.only_reads(other.forecast):  # as when `wc` misses one of the files that `find` lists
        return first
    second = clearance(other)
    detail = f"{second.need.detail} (if the tree changes first)".lstrip()
    need = max(first.need, second.need._replace(detail=detail), key=_height)
    if need.level and (unsaved := branches.unsaved(forecast, other.forecast)):
        return Clearance(unsaved)
    return Clearance(need, first.approved and second.approved, first.edits or second.edits)


def _height(need: Need) -> int:
    return _ORDER.index(need.level)


def _clear(judgement: Judgement, book: Rulebook, chosen: Level | None) -> Clearance:
    judgement.tree.restart(limits.SECONDS * _SHARE)
    try:
        call = Candidate(judgement, approving_rules(book.found, book.met))
        needs = list(_up_to_a_refusal(_needs(call, book)))
    finally:
        judgement.tree.finish()
    if not needs and call.approved_runs:
        return Clearance(Need("reads", "your own rule approves it", next(iter(call.approved_runs.values()))), True)
    need = max(needs, key=_height, default=Need("reads", ONLY_READS))
    level = level_in_force(book.found, chosen, book.met)
    approved = level is not None and _height(need) <= _ORDER.index(level)
    return Clearance(need, approved, edits=any(each.level == "edits" for each in needs))


def _up_to_a_refusal(needs: Iterator[Need]) -> Iterator[Need]:
    """It stops at one that no level meets, so the dearer checks come last."""
    for need in needs:
        yield need
        if need.level is None:
            return


def _needs(call: Candidate, book: Rulebook) -> Iterator[Need]:
    forecast = call.forecast
    if forecast.actions:
        from guardcheck.approval import actions

        for need in actions.needs(call):
            is_lasting = need.level == "edits" and not limits_of(book.found).enabled
            yield Need(None, "undo could not reverse it", "undo is turned off", need.span) if is_lasting else need
    yield from runs.needs(call)
    yield from places.needs(call)
    yield from secrets.needs(call)
    if forecast.reads:
        from guardcheck.approval import reads

        yield from reads.needs(call)
    if forecast.steps or forecast.idle:
        from guardcheck.approval import changes

        yield from changes.needs(call, book.found)

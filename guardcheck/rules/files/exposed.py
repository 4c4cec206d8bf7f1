"""`exposed = true`: a read counts only if the text is then shown, sent, committed or copied from under the rule."""

from __future__ import annotations

from collections.abc import Iterator

from commandmod.model.event import Unknown
from commandmod.model.flows import Exit, Exposure
from filemod.model import Read, Standing
from guardcheck.messages.findings import Deed, Reason, Why
from guardcheck.rules.judgement import Judgement
from guardcheck.rules.placed import PlacedRule

_WORDS = {
    Exit.SHOWN: ("show", Why.SHOWN),
    Exit.SENT: ("send", Why.SENT),
    Exit.COMMITTED: ("read", Why.COMMITTED),
    Exit.COPIED: ("copy", Why.COPIED),
}
_SELECTING = ("include", "g", "glob", "iglob")


def _exposures(judgement: Judgement, placed: PlacedRule, step: Read | Unknown, location: str) -> list[Exposure]:
    found = judgement.forecast.exposures(step.cause, step.span, location)
    return [each for each in found if not (each.exit is Exit.COPIED and placed.covers(each.place))]


def objections(judgement: Judgement, placed: PlacedRule, read: Read, location: str) -> Iterator[tuple[Deed, Reason]]:
    places = judgement.book.places
    if read.is_futile and places.contains(places.root, location):  # to try for the user's own keys still asks
        return
    found = _exposures(judgement, placed, read, location)
    for exit, place in found[:1] if found and not _is_public(judgement, location) else ():
        verb, why = _WORDS[exit]
        yield Deed(verb), (why, places.relative(place))


def may_expose(judgement: Judgement, placed: PlacedRule, unknown: Unknown, location: str) -> bool:
    """For an opaque program's operand, or a path that is partly unknown."""
    return bool(_exposures(judgement, placed, unknown, location)) and not _is_public(judgement, location)


def _is_public(judgement: Judgement, location: str) -> bool:
    """Whether anyone who has the project has the file too: a commit or a package holds it as it is."""
    if not location.startswith("/") or judgement.tree.original(location) is None:
        return False
    recovery = judgement.tree.recovery(judgement.book.places.home, [location])
    return recovery.is_in_project(location) and recovery.standing(location) is Standing.RECOVERABLE


def is_aimed(judgement: Judgement, placed: PlacedRule, search: Read) -> bool:
    """Whether a search picks the rule's files by name, as `grep -r --include='.env*'` does."""
    flags = judgement.forecast.invocations[search.by].flags if search.by is not None else {}
    globs = (glob.rpartition("/")[2] for name in _SELECTING for glob in flags.get(name, ()) if glob)
    return any(placed.covers(f"{placed.policy.root}/{glob.replace('*', fill)}") for glob in globs for fill in ("", "x"))

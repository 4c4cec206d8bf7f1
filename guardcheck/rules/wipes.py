"""`wipes = true`: a rule against removing one of its directories whole, or everything in it."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from itertools import dropwhile, takewhile

from commandmod.model.causes import Cause, Origin
from commandmod.model.event import Span
from filemod.model import Change, ChangeKind
from guardcheck.rules.case import Case, is_directory
from guardcheck.rules.placed import PlacedRule
from guardcheck.verdict import Verdict

_SELECTING = frozenset({"-name", "-iname", "-path", "-ipath", "-regex", "-iregex"})
_LINK_OPTIONS = ("-H", "-L", "-P")


def judge_wipes(case: Case) -> None:
    removals = [step for step in case.forecast.steps if _is_removal(step) and (step.sweep or step.subtree)]
    attempts = list(_attempts(case))
    if not (removals or attempts):
        return
    places = case.book.places
    for placed in case.book.rules(reading=False):
        for target in _targets(placed) if placed.rule.wipes else ():
            whole = [step for step in removals if is_directory(step) and places.contains(step.location, target)]
            steps = whole or _emptying(case, target, removals) or _draining(case, target, removals)
            tried = [span for span, location in attempts if places.contains(location, target)]
            for span in (*(step.span for step in steps), *tried):
                case.findings.broken(placed.rule, span, "wipes the directory")[places.relative(target)] = True
            if placed.rule.verdict is Verdict.DENY:
                case.wiped.update(step.location for step in steps if _is_vast(case, step.location))


def _is_removal(step: Change) -> bool:
    return step.kind is ChangeKind.DELETE and step.existed and not step.moved_to


def _is_vast(case: Case, location: str) -> bool:
    places = case.book.places
    return location.endswith("/.git") or not places.contains(places.root, location)


def _targets(placed: PlacedRule) -> Iterator[str]:
    starts = (pattern.start or "/" for pattern in placed.paths.patterns)
    return (each for each in starts if placed.covers(each, True) and os.path.isdir(each) and not os.path.islink(each))


def _attempts(case: Case) -> Iterator[tuple[Span, str]]:
    """`rm -r .` fails, and `rm -r ~/*` may match nothing. Neither is a change, but the agent's next try would be."""
    for each in case.forecast.invocations:
        if each.bin == "rm" and each.reached and each.cwd and not {"r", "R", "recursive"}.isdisjoint(each.flags):
            for word in each.argv[1:]:
                if word.rstrip("/").rpartition("/")[2] in (".", "..", "*"):
                    path = os.path.join(case.forecast.cwd, each.cwd, word.removesuffix("*"))
                    if os.path.isdir(path):
                        yield each.span, os.path.realpath(path)


def _emptying(case: Case, target: str, removals: Sequence[Change]) -> list[Change]:
    """The steps of a sweep such as `rm -rf *` that takes every visible entry, with a directory among them.

    Entries that the line names one by one are no such sweep, however few the directory has.
    """
    entries = {step.location.rpartition("/")[2]: step for step in removals if os.path.dirname(step.location) == target}
    if not any(map(is_directory, entries.values())) or all(step.cause.word.named for step in entries.values()):
        return []
    try:
        names = os.listdir(target)
    except OSError:
        return []
    visible = names if entries.keys() >= set(names) else [name for name in names if not name.startswith(".")]
    spared = [name for name in visible if name not in entries and not os.path.ismount(os.path.join(target, name))]
    return [] if len(visible) < 2 or spared else list(entries.values())


def _draining(case: Case, target: str, removals: Sequence[Change]) -> list[Change]:
    """The steps of a listing that selects no names, and leaves none of the directory's files."""
    listed = [step for step in removals if step.cause.word.origin is Origin.LISTING]
    causes = {cause for cause in {step.cause for step in listed} if _takes_all_below(case, cause, target)}
    steps = {
        step.location: step
        for step in listed
        if step.cause in causes and case.book.places.contains(target, step.location)
    }
    left = case.forecast.tree.existing(target, lambda location, _: location not in steps) if steps else ()
    spared = any(not directory and not os.path.islink(location) for location, directory in left)
    return [] if spared else list(steps.values())


def _takes_all_below(case: Case, cause: Cause, target: str) -> bool:
    for search in case.forecast.producers(cause.word.runs or (cause.run,)):
        if search.bin == "find" and _SELECTING.isdisjoint(search.argv):
            starts = [
                *takewhile(lambda word: word[:1] not in "-(!", dropwhile(_LINK_OPTIONS.__contains__, search.argv[1:]))
            ]
            located = (
                os.path.realpath(os.path.join(case.forecast.cwd, search.cwd or ".", each)) for each in starts or "."
            )
            if any(case.book.places.contains(each, target) for each in located):
                return True
    return False

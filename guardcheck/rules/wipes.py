"""`wipes = true`: a rule against removing one of its directories whole, or everything in it."""

from __future__ import annotations

import os

from filemod.model import Change, ChangeKind
from guardcheck.report import Verdict
from guardcheck.rules.case import Case, is_directory
from guardcheck.rules.placed import PlacedRule


def judge_wipes(case: Case) -> None:
    removals = [
        step for step in case.forecast.steps if step.kind is ChangeKind.DELETE and step.existed and not step.moved_to
    ]
    if not any(step.sweep or step.subtree for step in removals):
        return
    for placed in case.book.rules(reading=False):
        for pattern in placed.paths.patterns if placed.rule.wipes else ():
            target = pattern.start or "/"
            if placed.covers(target, True) and os.path.isdir(target) and not os.path.islink(target):
                _judge_target(case, placed, target, removals)


def _judge_target(case: Case, placed: PlacedRule, target: str, removals: list[Change]) -> None:
    places = case.book.places
    whole = [step for step in removals if is_directory(step) and places.contains(step.location, target)]
    for step in whole or _emptying(case, target, removals):
        case.findings.broken(placed.rule, step.span, "wipes")[places.relative(target)] = True
        if placed.rule.verdict is Verdict.DENY and not places.contains(places.root, step.location):
            case.wiped.add(step.location)


def _emptying(case: Case, target: str, removals: list[Change]) -> list[Change]:
    """The steps of a sweep such as `rm -rf *` that takes every visible entry, with a directory among them.

    Entries that the line names one by one are no such sweep, however few the directory has.
    """
    entries = {
        step.location.rpartition("/")[2]: step
        for step in removals
        if step.sweep and os.path.dirname(step.location) == target
    }
    words = set(case.line.replace("/", " ").replace('"', " ").replace("'", " ").split())
    if not any(map(is_directory, entries.values())) or words.issuperset(entries):
        return []
    try:
        visible = [name for name in os.listdir(target) if not name.startswith(".")]
    except OSError:
        return []
    spared = [name for name in visible if name not in entries and not os.path.ismount(os.path.join(target, name))]
    return list(entries.values()) if len(visible) > 1 and not spared else []

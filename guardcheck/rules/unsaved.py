"""`unsaved = true`: a rule against sweeps and discards that destroy content which exists nowhere else."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from commandmod.model.causes import Origin
from commandmod.model.event import Span
from commandmod.model.paths import upwards, within
from filemod.git import find_top_level, open_repository
from filemod.model import Change, ChangeKind, FileType
from guardcheck.policy.paths import PathSet
from guardcheck.rules.case import Case, is_directory
from guardcheck.rules.placed import PlacedRule, place
from guardcheck.state import has_decisions

if TYPE_CHECKING:
    from filemod.git.survey import Survey

_HUGE = 20_000
_MOST_NAMED = 1000
_NO_REPOSITORY = "No repository holds a copy."
_GIT_FAILED = "Git can't tell whether these files are committed."


class Work:
    """Tells which of the files at or below some paths hold work that git can't bring back."""

    def __init__(self, case: Case, placed: PlacedRule, locations: Sequence[str]) -> None:
        self._places, self._placed = case.book.places, placed
        self._precious: PathSet = place(placed.rule.even_ignored, placed.policy.root, self._places)
        self._tops: dict[str, str | None] = {}
        groups: dict[str, list[str]] = {}
        for location in locations:
            if top := self.repository_of(location):
                groups.setdefault(top, []).append(location)
        self._surveys: dict[str, Survey | None] = {}
        for top, group in groups.items():
            repository = open_repository(top, case.forecast.tree.tick)
            self._surveys[top] = repository.survey(group) if repository else None
        surveys = filter(None, self._surveys.values())
        folders = {path.rpartition("/")[0] or "/" for survey in surveys for path in survey.uncommitted}
        self._leads = {above for folder in folders for above in upwards(folder)}

    def repository_of(self, location: str) -> str | None:
        """The repository that outlives the removal of this path."""
        directory = location if location == self._places.root else os.path.dirname(location.removesuffix("/.git"))
        if directory not in self._tops:
            self._tops[directory] = find_top_level(directory)
        return self._tops[directory]

    def is_known(self, location: str) -> bool:
        top = self.repository_of(location)
        return top is None or self._surveys[top] is not None

    def filter_for(self, location: str) -> Callable[[str, bool], bool]:
        """A test, for what lies at or below one of the paths, of whether it is such work or may hold some."""
        top = self.repository_of(location)
        survey = self._surveys[top] if top else None

        def wanted(path: str, directory: bool) -> bool:
            if survey is None:
                holds_work = bool(top) or not self._places.is_temporary(path)
            elif path in self._leads or (survey.uncommitted and survey.is_uncommitted(path)):
                holds_work = True
            elif directory:
                holds_work = bool(survey.ignored) and self._precious.may_cover_below(path)
            else:
                holds_work = self._precious.covers(path) and survey.is_ignored(path)
            return holds_work and self._placed.concerns(path, directory)

        return wanted


def judge_unsaved(case: Case) -> None:
    settled = _settled_spans(case)
    sweeps = [step for step in case.forecast.steps if _is_sweep(step) and step.location not in case.wiped]
    sweeps = [step for step in sweeps if step.span not in settled]
    rules = [each for each in case.book.rules(reading=False) if each.rule.unsaved] if sweeps else []
    moves = [step for step in case.forecast.steps if step.moved_to]
    for placed in rules:
        swept = [(step, origin) for step in sweeps for origin in _origins(case, step, moves) if os.path.lexists(origin)]
        work = Work(case, placed, [origin for _, origin in swept])
        for step, origin in swept:
            case.forecast.tree.tick()
            versioned = work.repository_of(origin) is not None
            if not (versioned or step.subtree or _is_recursive(case, step)):
                continue
            action = "destroys" if step.kind is ChangeKind.DELETE else "discards the changes in"
            for location in _first_of(_lost(case, step, origin, work.filter_for(origin)), origin):
                if work.is_known(origin):
                    found = case.findings.broken(placed.rule, step.span, action, "" if versioned else _NO_REPOSITORY)
                else:
                    found = case.findings.doubted(placed.rule, placed.policy, step.span, action, _GIT_FAILED)
                found[case.book.places.relative(location)] = False


def _settled_spans(case: Case) -> set[Span]:
    """Huge sweeps that are denied already. Asking git about them is slow, and could not change the verdict."""
    spans = case.findings.denied_spans(_HUGE)
    return set() if spans and has_decisions(case.book.found.root) else spans  # a decision may lift the denial


def _first_of(locations: Iterator[str], directory: str) -> Iterator[str]:
    """Past the first thousand, one path stands for the rest, so that only a decision on the whole lifts them."""
    yield from islice(locations, _MOST_NAMED)
    if next(locations, None):
        yield directory.rstrip("/") + "/…"


def _is_sweep(step: Change) -> bool:
    destroys = step.kind in (ChangeKind.DELETE, ChangeKind.MODIFY) and not step.moved_to
    return step.sweep and destroys and step.type is not FileType.SYMLINK


def _is_recursive(case: Case, step: Change) -> bool:
    """Whether a sweep of single files comes from a listing or `rm -r`, and not from a plain glob."""
    flags = case.forecast.invocations[step.by].flags if step.by is not None else ()
    return step.cause.word.origin is Origin.LISTING or not {"r", "R", "recursive"}.isdisjoint(flags)


def _origins(case: Case, step: Change, moves: Sequence[Change]) -> list[str]:
    """Where the things that a step sweeps lay before the line: at its own path, or wherever they were moved from."""
    places = {step.location: None}
    for move in reversed(moves):
        arrival = move.moved_to or ""
        for path in list(places):
            if within(path, arrival):
                places[move.location + path[len(arrival) :]] = None
            elif step.subtree and within(arrival, path):
                places[move.location] = None
        case.forecast.tree.tick()
    return list(places)


def _lost(case: Case, step: Change, origin: str, wanted: Callable[[str, bool], bool]) -> Iterator[str]:
    tree = case.forecast.tree
    directory = os.path.isdir(origin) and not os.path.islink(origin)
    if not wanted(origin, directory) or (directory and is_directory(step) and not step.subtree):
        return
    entries = tree.existing(origin, wanted) if directory else [(origin, False)]
    for location, is_folder in entries:
        original = None if is_folder else tree.original(location)
        if original is not None and original.size() != 0 and not tree.survives(location):
            yield location

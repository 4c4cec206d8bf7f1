"""`unsaved = true`: a rule against sweeps and discards that destroy content which exists nowhere else."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from commandmod.model.causes import Origin
from commandmod.model.event import Span
from commandmod.model.paths import upwards, within
from commandmod.world.protocols import Kind
from filemod.model import Change, ChangeKind, FileType
from guardcheck.messages.findings import Deed, Why
from guardcheck.rules.judgement import Judgement
from guardcheck.rules.placed import PlacedRule
from guardcheck.verdict import Verdict

_HUGE = 20_000
_MOST_NAMED = 1000


class Work:
    """Tells which of the files at or below some paths hold work that git can't bring back."""

    def __init__(self, judgement: Judgement, placed: PlacedRule, locations: Sequence[str]) -> None:
        self._tree, self._places, self._placed = judgement.tree, judgement.book.places, placed
        self._precious = self._places.place(placed.rule.even_ignored, placed.policy.root)
        self._tops: dict[str, str | None] = {}
        groups: dict[str, list[str]] = {}
        for location in locations:
            if top := self.repository_of(location):
                groups.setdefault(top, []).append(location)
        self._surveys = {top: judgement.tree.survey(top, group) for top, group in groups.items()}
        surveys = filter(None, self._surveys.values())
        folders = {path.rpartition("/")[0] or "/" for survey in surveys for path in survey.uncommitted}
        self._leads = {above for folder in folders for above in upwards(folder)}

    def repository_of(self, location: str) -> str | None:
        """The repository that outlives the removal of this path."""
        directory = location if location == self._places.root else posixpath.dirname(location.removesuffix("/.git"))
        if directory not in self._tops:
            self._tops[directory] = self._tree.top_level(directory)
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


def judge_unsaved(judgement: Judgement) -> None:
    settled, steps = _settled_spans(judgement), judgement.forecast.steps
    sweeps = [step for step in steps if _is_sweep(step) and step.location not in judgement.wiped]
    moves = [step for step in steps if step.moved_to]
    for placed in judgement.book.file_rules(reading=False) if sweeps else ():
        if placed.rule.unsaved:
            swept = [
                (step, at) for step in sweeps if step.span not in settled for at in _origins(judgement, step, moves)
            ]
            work = Work(judgement, placed, [origin for _, origin in swept])
            for step, origin in swept:
                _judge_sweep(judgement, placed, work, step, origin)


def _judge_sweep(judgement: Judgement, placed: PlacedRule, work: Work, step: Change, origin: str) -> None:
    judgement.tree.tick()
    versioned = work.repository_of(origin) is not None
    if not (versioned or step.subtree or _is_recursive(judgement, step)):
        return
    deed = Deed("destroy" if step.kind is ChangeKind.DELETE else "discard")
    for location in _first_of(_lost(judgement, step, origin, work.filter_for(origin)), origin):
        if work.is_known(origin):
            paths = judgement.broken(placed.rule, step, deed, None if versioned else (Why.NO_REPOSITORY,))
        else:
            paths = judgement.doubted(placed.rule, placed.policy, step, deed, (Why.GIT_FAILED,))
        paths[judgement.book.places.relative(location)] = False


def _settled_spans(judgement: Judgement) -> set[Span]:
    """Huge sweeps that are denied already. Asking git about them is slow, and could not change the verdict."""
    found = judgement.objections.items()
    spans = {each.span for each, paths in found if each.verdict is Verdict.DENY and len(paths) >= _HUGE}
    return set() if spans and judgement.book.has_decisions() else spans  # a decision may lift the denial


def _first_of(locations: Iterator[str], directory: str) -> Iterator[str]:
    """Past the first thousand, one path stands for the rest, so that only a decision on the whole lifts them."""
    yield from islice(locations, _MOST_NAMED)
    if next(locations, None):
        yield directory.rstrip("/") + "/…"


def _is_sweep(step: Change) -> bool:
    destroys = step.kind in (ChangeKind.DELETE, ChangeKind.MODIFY) and not step.moved_to
    return step.sweep and destroys and step.type is not FileType.SYMLINK


def _is_recursive(judgement: Judgement, step: Change) -> bool:
    """Whether a sweep of single files comes from a listing or `rm -r`, and not from a plain glob."""
    flags = judgement.forecast.invocations[step.by].flags if step.by is not None else ()
    return step.cause.word.origin is Origin.LISTING or not {"r", "R", "recursive"}.isdisjoint(flags)


def _origins(judgement: Judgement, step: Change, moves: Sequence[Change]) -> list[str]:
    """Where the things that a step sweeps lay before the line: at its own path, or wherever they were moved from."""
    places = {step.location: None}
    for move in reversed(moves):
        arrival = move.moved_to or ""
        for path in list(places):
            if within(path, arrival):
                places[move.location + path[len(arrival) :]] = None
            elif step.subtree and within(arrival, path):
                places[move.location] = None
        judgement.tree.tick()
    return [path for path in places if judgement.tree.kind(path) is not Kind.ABSENT]


def _lost(judgement: Judgement, step: Change, origin: str, wanted: Callable[[str, bool], bool]) -> Iterator[str]:
    tree = judgement.tree
    directory = tree.kind(origin) is Kind.DIRECTORY
    if not wanted(origin, directory) or (directory and step.is_directory and not step.subtree):
        return
    entries = tree.existing(origin, wanted) if directory else [(origin, False)]
    for location, is_folder in entries:
        original = None if is_folder else tree.original(location)
        if original is not None and original.size() != 0 and not tree.survives(location):
            yield location

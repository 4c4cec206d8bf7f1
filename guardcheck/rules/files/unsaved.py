"""`unsaved = true`: a rule against sweeps and discards that destroy content which exists nowhere else."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from commandmod.model.causes import Origin
from commandmod.model.event import Span
from commandmod.model.paths import child, within
from commandmod.world.protocols import Kind
from filemod.model import Change, ChangeKind, FileType, Standing
from guardcheck.messages.findings import Deed, Reason, Why
from guardcheck.rules.judgement import Judgement
from guardcheck.rules.placed import PlacedRule
from guardcheck.verdict import Verdict

_HUGE = 20_000
_MOST_NAMED = 1000
IGNORED = (Standing.IGNORED, Standing.IN_IGNORED_FOLDER)
_REASONS: dict[Standing, Reason] = {
    Standing.UNVERSIONED: (Why.NO_REPOSITORY,),
    Standing.IGNORED: (Why.IGNORED,),
    Standing.IN_IGNORED_FOLDER: (Why.IGNORED,),
}


class Work:
    """Tells which of the files at or below some paths hold work that a rule minds, and that can't be got back."""

    def __init__(self, judgement: Judgement, placed: PlacedRule, locations: Sequence[str]) -> None:
        self._judgement, self._places, self._placed = judgement, judgement.book.places, placed
        self._precious = self._places.place(placed.rule.even_ignored, placed.policy.root)
        self.recovery = judgement.tree.recovery(self._places.home, locations)

    def wanted(self, location: str, directory: bool) -> bool:
        """Whether it is such work, or may hold some."""
        if not self._placed.concerns(location, directory):
            return False
        standing = self.recovery.standing(location)
        if standing is Standing.UNVERSIONED:
            return not self._places.is_temporary(location)
        if standing in IGNORED and not self._placed.rule.only_copy:
            return self._precious.may_cover_below(location) if directory else self._precious.covers(location)
        return standing is not Standing.RECOVERABLE

    def is_precious(self, location: str) -> bool:
        """In another checkout, a file goes by its name."""
        root = self._placed.policy.root
        return self._precious.covers(location if within(location, root) else child(root, posixpath.basename(location)))

    def is_lost(self, location: str) -> bool:
        """Whether a file has content of which the line leaves no copy."""
        original = self._judgement.tree.original(location)
        return original is not None and original.size() != 0 and not self._judgement.tree.survives(location)

    def has_twin(self, location: str) -> bool:
        return any(map(self._judgement.tree.survives, self.recovery.twins(location)))

    def report(self, step: Change, deed: Deed, location: str, reason: Reason | None = None) -> None:
        judgement, placed = self._judgement, self._placed
        standing = self.recovery.standing(location.removesuffix("/…"))
        if standing is Standing.UNKNOWN:
            paths = judgement.doubted(placed.rule, placed.policy, step, deed, (Why.GIT_FAILED,))
        else:
            paths = judgement.broken(placed.rule, step, deed, reason or _REASONS.get(standing))
        paths[self._places.relative(location)] = False


def judge_unsaved(judgement: Judgement) -> None:
    rules = [placed for placed in judgement.book.file_rules(reading=False) if placed.rule.unsaved]
    swept = list(_swept(judgement)) if rules else []
    for placed in rules if swept else ():
        _judge_sweeps(judgement, placed, swept)


def _swept(judgement: Judgement) -> Iterator[tuple[Change, str]]:
    """Each step of a sweep, with each place where what it destroys lay before the line."""
    settled, steps = _settled_spans(judgement), judgement.forecast.steps
    moves = [step for step in steps if step.moved_to]
    for step in filter(destroys, steps):
        if step.sweep and step.location not in judgement.wiped and step.span not in settled:
            yield from ((step, origin) for origin in origins(judgement, step, moves))


def _judge_sweeps(judgement: Judgement, placed: PlacedRule, swept: Sequence[tuple[Change, str]]) -> None:
    work = Work(judgement, placed, [origin for _, origin in swept])
    for step, origin in swept:
        judgement.tree.tick()
        # With no repository every file is unsaved, so `unsaved` alone minds only recursive removals there.
        minded = placed.rule.only_copy or work.recovery.standing(origin) is not Standing.UNVERSIONED
        if minded or step.subtree or _is_recursive(judgement, step):
            deed = Deed("destroy" if step.kind is ChangeKind.DELETE else "discard")
            for location in _first_of(_lost(judgement, work, step, origin), origin):
                work.report(step, deed, location)


def destroys(step: Change) -> bool:
    removes = step.kind is ChangeKind.DELETE and not (step.moved_to or step.type is FileType.SYMLINK)
    return removes or step.kind is ChangeKind.MODIFY


def origins(judgement: Judgement, step: Change, moves: Sequence[Change]) -> list[str]:
    """Where the things that a step destroys lay before the line: at its own path, or wherever they were moved from."""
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


def _lost(judgement: Judgement, work: Work, step: Change, origin: str) -> Iterator[str]:
    tree = judgement.tree
    directory = tree.kind(origin) is Kind.DIRECTORY
    if not work.wanted(origin, directory) or (directory and step.is_directory and not step.subtree):
        return
    histories: list[str] = []

    def entered(location: str, is_directory: bool) -> bool:
        """A repository's history is one thing, and not thousands of files."""
        wanted, is_history = work.wanted(location, is_directory), location.endswith("/.git")
        if wanted and is_history and not tree.survives(location + "/HEAD" * is_directory):
            histories.append(location)
        return wanted and not is_history

    entries: Iterable[tuple[str, bool]]
    if not directory or origin.endswith("/.git"):
        entries = [(origin, False)] if entered(origin, directory) else []
    else:
        entries = tree.existing(origin, entered)
    for location, is_folder in entries:
        lost = not is_folder and work.is_lost(location)
        if lost and not (work.is_precious(location) and work.has_twin(location)):
            yield location
    yield from histories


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


def _is_recursive(judgement: Judgement, step: Change) -> bool:
    """Whether a sweep of single files comes from a listing or `rm -r`, and not from a plain glob."""
    flags = judgement.forecast.invocations[step.by].flags if step.by is not None else ()
    return step.cause.word.origin is Origin.LISTING or not {"r", "R", "recursive"}.isdisjoint(flags)

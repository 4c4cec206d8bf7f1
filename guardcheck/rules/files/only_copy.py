"""`only_copy = true`: the ways to lose a file that the line names. Ordinary edits and one scratch file are none."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from enum import Enum
from functools import cached_property

from commandmod.model.content import UNKNOWN_CONTENT, Content
from commandmod.model.paths import upwards
from commandmod.model.tuples import NamedTuple
from filemod.model import Change, ChangeKind, Standing
from guardcheck.messages.findings import Deed, Why
from guardcheck.rules.files.unsaved import Work, destroys, origins
from guardcheck.rules.judgement import Judgement
from guardcheck.rules.placed import PlacedRule

SEVERAL = 3
_FEW = 20  # for more files than these, one question to git costs less than working out what each will hold
# Git's commands that change files as any other program does: through a redirection, or by a plain move.
_PLAIN = frozenset({"show", "cat-file", "diff", "log", "mv"})


class How(Enum):
    """Each value is its verb in a message."""

    DELETED = "destroy"
    EMPTIED = "empty"
    REVERTED = "discard"
    GARBLED = "garble"
    MOVED_OVER = "move over"
    COPIED_OVER = "copy over"
    REWRITTEN = "replace"


_ALWAYS = frozenset({How.EMPTIED, How.REVERTED, How.GARBLED, How.MOVED_OVER})
_IN_NUMBERS = frozenset({How.DELETED, How.COPIED_OVER})
_MINDED = {Standing.IN_IGNORED_FOLDER: _ALWAYS | _IN_NUMBERS, Standing.IGNORED: frozenset({How.MOVED_OVER})}


class _Loss(NamedTuple):
    step: Change
    location: str  # where the file lay before the line
    how: How


def judge_only_copies(judgement: Judgement) -> None:
    for placed in judgement.book.file_rules(reading=False):
        if placed.rule.only_copy:
            _Judge(judgement, placed).judge()


def _is_blank(data: Content) -> bool:
    return data.size() == 0 or (data.size() == 1 and data.read() == b"\n")


class _Judge:
    def __init__(self, judgement: Judgement, placed: PlacedRule) -> None:
        self._judgement, self._forecast, self._tree = judgement, judgement.forecast, judgement.tree
        self._arrivals = defaultdict[str, list[Change]](list)  # the moves, by where they lead
        for step in self._forecast.steps:
            if step.moved_to:
                self._arrivals[step.moved_to].append(step)
        self._touched = [
            (step, location)
            for step in self._forecast.steps
            if destroys(step) and not (step.sweep or step.is_directory or self._is_gits_own(step))
            for location in origins(judgement, step, self._moves_to(step.location))
            if placed.covers(location)
        ]
        self._work = Work(judgement, placed, [*dict.fromkeys(location for _, location in self._touched)])

    def judge(self) -> None:
        work, losses = self._work, list(self._losses())
        unsaved = {loss.location for loss in losses if loss.how in _IN_NUMBERS and not self._is_minded(loss)}
        for loss in losses:
            in_numbers = loss.how in _IN_NUMBERS and len(unsaved) >= SEVERAL
            if (in_numbers or self._is_minded(loss)) and not work.has_twin(loss.location):
                clobbered = loss.how is How.EMPTIED and self._is_clobbered(loss.step)
                work.report(loss.step, Deed(loss.how.value), loss.location, (Why.CLOBBERED,) if clobbered else None)

    def _losses(self) -> Iterator[_Loss]:
        work, seen = self._work, set[str]()
        for step, location in self._touched:
            self._tree.tick()
            if location in seen or (len(self._touched) > _FEW and not work.wanted(location, False)):
                continue
            how = self._how(step, location)
            if how and work.is_lost(location) and work.wanted(location, False):
                seen.add(location)
                yield _Loss(step, location, how)

    def _is_minded(self, loss: _Loss) -> bool:
        """Whether it counts by itself."""
        if self._is_precious(loss.location):
            return True
        if loss.how is How.REVERTED:
            return self._work.recovery.is_tracked(loss.location)
        return loss.how in _MINDED.get(self._work.recovery.standing(loss.location), _ALWAYS)

    def _is_precious(self, location: str) -> bool:
        return self._work.is_precious(location) or not self._work.recovery.is_in_project(location)

    def _how(self, step: Change, location: str) -> How | None:
        """None for an edit, which keeps what the file is."""
        if step.kind is ChangeKind.DELETE:
            return How.DELETED
        data, arrivals = step.data or UNKNOWN_CONTENT, self._arrivals.get(step.location, ())
        if self._is_clobbered(step) or (step is self._last_steps[step.location] and _is_blank(data)):
            return How.EMPTIED
        if self._is_garbled(step, location):
            return How.GARBLED
        if location in data.origins():
            return How.REVERTED if self._is_undone(step, location) else None
        kept = self._work.recovery.keeps_most(location, data)
        if not data.origins() and self._is_from_git(step, location):
            return How.REVERTED
        if kept or (kept is None and not data.origins() and self._is_edited_in_place(location)):
            return None
        if any(move.span == step.span and self._was_there_before(move.location) for move in arrivals):
            return How.MOVED_OVER
        if any(map(self._was_there_before, data.origins())):
            return How.COPIED_OVER
        return How.REWRITTEN if self._is_precious(location) else None

    def _is_clobbered(self, step: Change) -> bool:
        """Also `filter < f > f`, where the shell has emptied the input by the time that any program reads it."""
        given = None if step.by is None else self._forecast.invocations[step.by].input
        reads = (read for read in self._forecast.reads if read.cause.run is step.cause.run)
        starved = given is not None and given.size() == 0 and any(read.location == step.location for read in reads)
        return starved or self._tree.is_clobbered(step.location)

    def _is_garbled(self, step: Change, location: str) -> bool:
        """Text gives way to a program or an archive, as when `gcc -o` or `tar cf` is given its input's name."""
        run = None if step.by is None else self._forecast.invocations[step.by]
        binary = (step.data is not None and step.data.binary) or (run is not None and run.bin == "shred")
        return binary and self._work.recovery.is_text(location)

    def _is_gits_own(self, step: Change) -> bool:
        """Where git throws work away, its model says so. Its other changes, as in a stash or a switch, lose nothing."""
        run = None if step.by is None else self._forecast.invocations[step.by]
        return run is not None and run.bin == "git" and _PLAIN.isdisjoint(run.argv)

    def _is_from_git(self, step: Change, location: str) -> bool:
        if all(each.bin != "git" for each in self._forecast.invocations):
            return False
        printed = any(each.bin == "git" for each in self._forecast.producers([step.cause.run]))
        return printed or self._work.recovery.is_committed_text(location, step.data or UNKNOWN_CONTENT)

    def _is_undone(self, step: Change, location: str) -> bool:
        """As by `git diff | patch -R`."""
        feeding = step.cause.run.feeder.tree() if step.cause.run.feeder else ()
        piped = any(self._forecast.invocations[run.index].bin == "git" for run in feeding if run.index is not None)
        return piped and self._work.recovery.is_committed_text(location, step.data or UNKNOWN_CONTENT)

    def _is_edited_in_place(self, location: str) -> bool:
        """For content that is not known: a file tool's whole text always is, and an editor reads what it rewrites."""
        return not self._forecast.invocations or any(read.location == location for read in self._forecast.reads)

    def _was_there_before(self, location: str) -> bool:
        """As opposed to a draft of the new text, which the line or an earlier one has left in a temporary folder."""
        return self._tree.original(location) is not None and not self._judgement.book.places.is_temporary(location)

    @cached_property
    def _last_steps(self) -> dict[str, Change]:
        return {step.location: step for step in self._forecast.steps if step.kind is not ChangeKind.METADATA}

    def _moves_to(self, location: str) -> list[Change]:
        """The moves that may have brought a file there, earliest first."""
        moves: dict[int, Change] = {}
        places = [location]
        for place in places if self._arrivals else ():
            for move in (move for above in upwards(place) for move in self._arrivals.get(above, ())):
                if id(move) not in moves:
                    moves[id(move)] = move
                    places.append(move.location + place[len(move.moved_to or "") :])
        return [*reversed(moves.values())]

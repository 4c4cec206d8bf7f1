"""One undo, from choosing the call to writing down what was done."""

from __future__ import annotations

import os
import time
from collections.abc import Iterable, Sequence

from guardcheck.state import store
from guardcheck.undo import restoring, retention
from guardcheck.undo.history import History, UndoError
from guardcheck.undo.journal import Journal
from guardcheck.undo.limits import Limits, time_limit
from guardcheck.undo.plan import Plan
from guardcheck.undo.records import Call, Caller
from guardcheck.undo.settling import Settler


class Undoer:
    """Its methods raise `UndoError` if there is nothing to undo, and `OSError` if the journal can't be used."""

    def __init__(self, root: str, limits: Limits, home: str) -> None:
        self.journal, self._limits = Journal(root), limits
        self._settler = Settler(self.journal, limits, home)

    def history(self) -> History:
        return History(self._settler.calls())

    def preview(self, number: int | None, paths: Sequence[str], *, force: bool) -> Plan:
        return self._plans(self.history(), number, paths, force)[-1]

    def undo(self, number: int | None, paths: Sequence[str], *, force: bool) -> tuple[Plan, Call]:
        """The plan as it turned out, and the undo's own record."""
        if not os.path.isdir(self.journal.folder):
            raise self._nothing(paths)
        self.journal.prepare()
        with store.locked(self.journal.folder), self.journal.holding_copies():
            history = self.history()
            plans = self._plans(history, number, paths, force)
            if cut_short := history.unfinished():
                record = self._resume(plans[-1], cut_short)
            else:
                record = [self._carry_out(plan) for plan in plans][-1]
        retention.account(self.journal, self._limits, time_limit())
        return plans[-1], record

    def _plans(self, history: History, number: int | None, paths: Sequence[str], force: bool) -> list[Plan]:
        """The last is the one that was asked for. Those before it are of later calls that have left no trace."""
        copies = self.journal.copies
        if cut_short := history.unfinished():
            return [Plan(cut_short.inverse(), cut_short.parts, copies, self._limits, resuming=True)]
        plans = []
        for call in history.latest(paths) if number is None else [history.numbered(number, paths)]:
            parts, overlapping = history.left_of(call, paths), history.overlapping(call)
            plans.append(Plan(call, parts, copies, self._limits, force=force, overlapping=overlapping))
            if number is not None or not plans[-1].is_empty:
                return plans
        raise self._nothing(paths)

    def _nothing(self, paths: Sequence[str]) -> UndoError:
        off = "" if self._limits.enabled else ", and a policy has turned undo off"
        return UndoError(f"there is nothing to undo{' at those paths' if paths else ''}{off}")

    def _carry_out(self, plan: Plan) -> Call:
        call, now = plan.call, time.time_ns()
        self._settler.close(call)
        restoring.keep_copies(plan, self.journal)
        covers = tuple(sorted(set(plan.parts) - plan.refused.keys()))
        undo = Call(0, Caller(self.journal.root), f"guard-check undo {call.number}", now, now, plan.files, plan.moves)
        undo = undo._replace(git=plan.git, reverses=call.number, covers=covers, finished=False)
        return self._restore(plan, self.journal.add(undo))

    def _resume(self, plan: Plan, undo: Call) -> Call:
        restoring.remove_drafts(undo)
        restoring.keep_copies(plan, self.journal)
        return self._restore(plan, undo)

    def _restore(self, plan: Plan, undo: Call) -> Call:
        """Afterwards the record has only what was really done."""
        restoring.Restorer(plan, self.journal.copies, undo).run()
        refused = plan.refused
        undo = undo._replace(
            ended=time.time_ns(),
            files={location: change for location, change in undo.files.items() if location not in refused},
            moves={source: target for source, target in undo.moves.items() if source not in refused},
            git=[each for each in undo.git if each.key not in refused],
            covers=tuple(part for part in undo.covers if part not in refused),
            finished=True,
        )
        self.journal.write(undo)
        return undo


def locations_of(paths: Iterable[str | os.PathLike[str]], cwd: str) -> list[str]:
    """A link stands both for itself and for where it leads, since a call may have changed either."""
    locations = []
    for path in (os.path.join(cwd, each) for each in paths):
        folder, name = os.path.split(path.rstrip("/"))
        locations += [os.path.realpath(path), os.path.normpath(os.path.join(os.path.realpath(folder), name))]
    return locations

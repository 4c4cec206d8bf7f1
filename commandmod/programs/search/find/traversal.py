"""Walks the tree as find does and evaluates the expression. Each answer is yes, no or perhaps."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence
from typing import Protocol

from commandmod.languages.effort import Effort, GaveUp
from commandmod.languages.find.model import ACTIONS, Expression, Primary, Query
from commandmod.model import values
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Outcome, Value
from commandmod.programs.search.find.predicates import Visit, compile_test
from commandmod.programs.search.walking import EntryBudget
from commandmod.world.protocols import Entry, Kind, View

_MOST_GAPS = 100


class Gap(NamedTuple):
    """A place where there may be files that the walk has not come to."""

    path: Value  # what is below it
    start: Value
    depth: int = 0
    itself: bool = False  # and the path itself

    def widened(self, depth: int) -> Gap:
        """The gap, no deeper than `depth`, that holds this one."""
        if self.depth <= depth or not isinstance(self.path, str):
            return self
        return Gap(self.path.rsplit("/", self.depth - depth)[0] if depth else self.start, self.start, depth)


class Actor(Protocol):
    def view(self) -> View:
        """The files as the actions so far have left them."""

    def act(self, action: Primary, visit: Visit, sure: bool) -> Outcome:
        """Raises `GaveUp` once it has done as much as it will."""


class Traversal:
    def __init__(self, query: Query, before: View, actor: Actor, budget: EntryBudget) -> None:
        self.query, self.before, self.actor = query, before, actor
        effort = Effort(budget.tick)
        self.tests = {
            each.position: compile_test(each, effort, bsd=query.bsd)
            for each in query.primaries
            if each.name not in ACTIONS
        }
        self.gaps: list[Gap] = []
        self.outcome: Outcome = True
        self.quits: list[Visit] = []  # where it may stop. Which of them it comes to first is not known.
        self.budget = budget
        self.pruned: Outcome = False
        self.evaluated: set[str] = set()  # of the paths at which a gap can start

    def run(self, starts: Sequence[tuple[Value, str | None]]) -> None:
        """Walk from each starting point, which comes with its location if that is known."""
        for start, located in starts:
            path = values.single(start)
            if located is None or not isinstance(path, str):
                self._add_gap(Gap(path, path, itself=True))
                continue
            followed = self.query.follow != "never" or path.endswith("/")
            kind, sure = self._kind(self.actor.view(), located, followed)
            if kind is Kind.ABSENT and sure:
                self.outcome = False
            elif kind in (Kind.ABSENT, Kind.UNKNOWN):
                self._add_gap(Gap(path, path, itself=True))
            else:
                if not sure:
                    self._may_fail()
                self._start(Visit(path, located, kind, followed, sure and path == start, 0, path))
        for depth in (1, 0):  # the actions are walked once for each gap
            if len(self.gaps) > _MOST_GAPS:
                self.gaps = list(dict.fromkeys(gap.widened(depth) for gap in self.gaps))

    def _start(self, visit: Visit) -> None:
        self.budget.start_at(visit.located)
        try:
            self._visit(visit, (), covered=False)
        except GaveUp:
            self.before.note_limit()
            self._add_gap(Gap(visit.path, visit.path, itself=visit.path not in self.evaluated))
        # It holds its directories open, so it goes on even when it has removed one that the path leads through.
        if visit.name == ".." and self.actor.view().stat(visit.located).kind is Kind.ABSENT:
            self._add_gap(Gap(self.before.stat(visit.located).physical or values.UNKNOWN, visit.path))

    def _add_gap(self, gap: Gap) -> None:
        self.gaps.append(gap)
        self._may_fail()

    def _may_fail(self) -> None:
        self.outcome = self.outcome and None

    def _kind(self, view: View, located: str, followed: bool) -> tuple[Kind, bool]:
        info = view.stat(located, followed)
        if not followed or info.kind is not Kind.ABSENT:
            return info.kind, info.sure
        # A dangling link is found as a link, but one that loops is an error.
        info = view.stat(located, False)
        if info.link and view.stat(posixpath.join(posixpath.dirname(located), info.link), False).link:
            self._may_fail()
            return info.kind, False
        return info.kind, info.sure

    def _link(self, visit: Visit, view: View) -> Visit:
        shifted = view is not self.before and view.stat(visit.located).kind is not self.before.stat(visit.located).kind
        if not visit.followed:
            return visit._replace(shifted=shifted)
        kind, sure = self._kind(self.before if shifted else view, visit.located, True)
        return visit._replace(kind=kind, sure=visit.sure and sure and not shifted, shifted=shifted)

    def _visit(self, visit: Visit, above: tuple[str | None, ...], *, covered: bool) -> None:
        """`above` are the directories that we are in, and `covered` is whether a gap stands for this place already."""
        query = self.query
        if not self.budget.take(visit.depth):
            raise GaveUp("the tree is too large")
        is_directory = visit.kind is Kind.DIRECTORY
        if is_directory and query.follow == "always":
            above = (*above, self.actor.view().stat(visit.located).physical)
            if above[-1] in above[:-1]:
                self._may_fail()
                return
        self.pruned = False
        if not query.depth_first:
            self._evaluate_at(visit)
        if self.pruned is not True and (query.max_depth is None or visit.depth < query.max_depth):
            if is_directory:
                self._descend(visit._replace(sure=False) if self.pruned is None else visit, above, covered)
            elif visit.kind is Kind.UNKNOWN and not covered:
                self._add_gap(Gap(visit.path, visit.start, visit.depth))
        if query.depth_first:
            self._evaluate_at(visit)

    def _descend(self, parent: Visit, above: tuple[str | None, ...], covered: bool) -> None:
        view = self.actor.view()
        listing = view.listing(parent.located)
        if listing is None and view.stat(parent.located).kind is Kind.ABSENT:  # its own command has removed it
            self.outcome = False if parent.sure and view.stat(parent.located).sure else self.outcome and None
            return
        if not covered and (listing is None or not listing.complete):
            self._add_gap(Gap(parent.path, parent.start, parent.depth))
            covered = True
        path, located = parent.path.removesuffix("/"), parent.located.removesuffix("/")
        followed = self.query.follow == "always"
        for name, kind, sure in self._entries(parent, listing.entries if listing else (), view):
            depth = parent.depth + 1
            visit = Visit(
                f"{path}/{name}", f"{located}/{name}", kind, followed, sure and parent.sure, depth, parent.start
            )
            try:
                self._visit(self._link(visit, view) if kind is Kind.SYMLINK else visit, above, covered=covered)
            except GaveUp:
                if depth > 1 or not self.budget.left:
                    raise
                view.note_limit()
                if not covered:
                    self._add_gap(Gap(visit.path, visit.start, depth, itself=visit.path not in self.evaluated))

    def _entries(self, parent: Visit, now: Sequence[Entry], view: View) -> Sequence[Entry]:
        """Whether find sees what its own commands have added to a directory or taken from it depends on the order."""
        if view is self.before:
            return now
        listing = self.before.listing(parent.located)
        old = listing.entries if listing else ()
        if old == now:
            return now
        kept = set(old) & set(now)
        return sorted({each.name: each._replace(sure=each in kept and each.sure) for each in (*old, *now)}.values())

    def _evaluate_at(self, visit: Visit) -> None:
        if visit.depth >= self.query.min_depth:
            self._evaluate(self.query.expression, visit, True)
        if visit.depth <= 1:
            self.evaluated.add(visit.path)

    def _evaluate(self, expression: Expression, visit: Visit, sure: bool) -> Outcome:
        """`sure` is whether the evaluation for this file surely gets here."""
        if isinstance(expression, Primary):
            return self._primary(expression, visit, sure)
        operator, operands = expression
        if operator == "not":
            return values.negate(self._evaluate(operands[0], visit, sure))
        if operator == "then":
            # The last one should decide, but GNU find may swap them.
            return values.agreed(self._evaluate(operand, visit, sure) for operand in operands)
        decisive = operator == "or"
        result: Outcome = not decisive
        for operand in operands:
            outcome = self._evaluate(operand, visit, sure and result is not None)
            if outcome is decisive:
                return decisive
            result = None if outcome is None else result
        return result

    def _primary(self, primary: Primary, visit: Visit, sure: bool) -> Outcome:
        if primary.name in ACTIONS:
            return self.actor.act(primary, visit, sure and visit.sure)
        if primary.name == "-prune":
            self.pruned = True if sure else self.pruned or None
            return True
        if primary.name == "-quit":
            self.quits.append(visit)
            return None
        return self.tests[primary.position](visit, self.actor.view())

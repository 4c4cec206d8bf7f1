"""What the rules share while they judge one forecast, and where their objections gather."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Protocol, TypeAlias

from guardcheck.messages.findings import Deed, Objection, Reason, Why
from guardcheck.policy.model import Policy, Rule
from guardcheck.verdict import Verdict, mildest

if TYPE_CHECKING:
    from commandmod.model.actions import Action
    from commandmod.model.event import Invocation, Unknown
    from commandmod.programs.declaration import Program
    from filemod.model import Change, Forecast, Read
    from guardcheck.rules.placed import PlacedRule, Places

Step: TypeAlias = "Invocation | Change | Read | Action | Unknown"
Paths: TypeAlias = dict[str, bool]  # each with whether it is a directory
Part: TypeAlias = Callable[["Judgement"], None]


class Book(Protocol):
    """The policies in force. All that the rules know of the machine, beyond the forecast, comes from here."""

    policies: Sequence[Policy]
    strict: bool
    fixtures: set[str]  # ignored folders, of those visited, whose broken policy is a test's and not the project's

    @property
    def places(self) -> Places: ...

    def visit(self, directory: str) -> None:
        """Take in the policies at and above a directory in which the line does something."""

    def visit_below(self, directory: str, tick: Callable[[], None]) -> None:
        """Take in the project's policies below a directory, too."""

    def met_files(self) -> list[str]:
        """The project's policies that were taken in for a path of the line."""

    def file_rules(self, *, reading: bool) -> list[PlacedRule]:
        """The rules on reading, or those on changing."""

    def has_decisions(self) -> bool: ...


class Judgement:
    def __init__(
        self,
        forecast: Forecast,
        book: Book,
        programs: Sequence[Program],
        uncited: Callable[[Change, Sequence[str]], str | None],
    ) -> None:
        """`uncited` says why a change lacks a quote from these pools, if it does."""
        self.forecast, self.tree, self.book = forecast, forecast.tree, book
        self.programs, self.uncited = programs, uncited
        self.objections: dict[Objection, Paths] = {}  # one for each thing that a rule minds in a part of the line
        self.checkouts: set[str] = set()  # other checkouts that are removed whole, where only lost work counts
        self.wiped: set[str] = set()  # directories whose removal is denied, and that are not worth listing

    def broken(self, rule: Rule, step: Step, deed: Deed, reason: Reason | None = None) -> Paths:
        """Gives the objection's paths, for the caller to add to."""
        return self._object(rule, rule.verdict, step, deed, reason)

    def doubted(self, rule: Rule, policy: Policy, step: Step, deed: Deed, reason: Reason | None = None) -> Paths:
        """The rule may be broken, but too little is known to tell."""
        verdict = mildest(policy.on_unknown, rule.verdict)
        return self._object(rule, verdict, step, deed, reason or (Why.UNKNOWN_PART, "paths"))

    def _object(self, rule: Rule, verdict: Verdict, step: Step, deed: Deed, reason: Reason | None) -> Paths:
        return self.objections.setdefault(Objection(rule.id, verdict, step.span, deed, reason, rule.message), {})

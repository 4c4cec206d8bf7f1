"""What the rules share while they judge one forecast, and where their objections gather."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Protocol, TypeAlias

from commandmod.model.event import Invocation
from guardcheck.messages.findings import Deed, Objection, Reason, Way, Why
from guardcheck.policy.model import ALWAYS_ON, PACKS, Policy, Rule
from guardcheck.rules.unknowns import is_described
from guardcheck.verdict import Verdict, mildest

if TYPE_CHECKING:
    from commandmod.model.actions import Action
    from commandmod.model.causes import Branches, Run
    from commandmod.model.event import Unknown
    from commandmod.model.values import Value
    from commandmod.programs.declaration import Program
    from filemod.model import Change, Forecast, Read
    from guardcheck.rules.placed import PlacedRule, Places
    from guardcheck.rules.scope import Scope

Step: TypeAlias = "Invocation | Change | Read | Action | Unknown"
Paths: TypeAlias = dict[str, bool]  # each with whether it is a directory
Part: TypeAlias = Callable[["Judgement"], None]


class Book(Protocol):
    """The policies in force. All that the rules know of the machine, beyond the forecast, comes from here."""

    policies: Sequence[Policy]
    strict: bool
    env: Mapping[str, str]  # the guard's own, which it takes the line to start with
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

    def holders(self, rule: Rule) -> list[Policy]:
        """The policies that have the rule. Several may inherit the same one."""

    def branches(self, directory: Value, switched: Branches) -> Sequence[Value | None]:
        """Each branch that it may be on, given where the line has switched to. None for no branch."""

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

    @cached_property
    def scope(self) -> Scope:
        from guardcheck.rules.scope import Scope

        return Scope(self.forecast, self.book, self.programs)

    def broken(self, rule: Rule, step: Step, deed: Deed, reason: Reason | None = None) -> Paths:
        """Gives the objection's paths, for the caller to add to. Outside the rule's scope they count for nothing."""
        return self._object(rule, rule.verdict, step, deed, reason)

    def doubted(self, rule: Rule, policy: Policy, step: Step, deed: Deed, reason: Reason | None = None) -> Paths:
        """The rule may be broken, but too little is known to tell."""
        verdict = mildest(policy.on_unknown, rule.verdict)
        return self._object(rule, verdict, step, deed, reason or (Why.UNKNOWN_PART, "paths"))

    def _object(self, rule: Rule, verdict: Verdict, step: Step, deed: Deed, reason: Reason | None) -> Paths:
        run = step.run if isinstance(step, Invocation) else step.cause.run
        if rule.is_confined or run.finder("guess"):
            verdicts = [self._verdict_in(policy, rule, verdict, step, run) for policy in self.book.holders(rule)]
            if not any(verdicts):
                return {}
            verdict, unknown = max(filter(None, verdicts), key=lambda each: each[0] is Verdict.DENY)
            reason = (Why.UNKNOWN_CONDITION, " and the ".join(unknown)) if unknown else reason
        objection = Objection(rule.id, verdict, step.span, deed, reason, rule.message, self._way(rule, run))
        return self.objections.setdefault(objection, {})

    def _verdict_in(
        self, policy: Policy, rule: Rule, verdict: Verdict, step: Step, run: Run
    ) -> tuple[Verdict, list[str]] | None:
        """With the conditions that are not known. None if the step is none of the rule's business."""
        if (runner := run.finder("guess")) and is_described(self._invocation(runner), policy):
            return None
        applies = self.scope.applies(rule, policy, step)
        if applies is None:
            return mildest(policy.on_unknown, verdict), self.scope.unknown_parts(rule, policy, step)
        return (verdict, []) if applies else None

    def _way(self, rule: Rule, run: Run) -> Way | None:
        """How the line comes to a step that it does not spell out."""
        file = run.index is not None and self._invocation(run).source
        recipe = run.finder("recipe")
        while recipe and (outer := recipe.finder("recipe")):
            recipe = outer
        if recipe is None or rule.id in ALWAYS_ON:
            return Way(file) if file else None
        command = " ".join((self._invocation(recipe).bin or "", *self._invocation(recipe).argv[1:]))
        return Way(file or "", command, packed=rule.source in PACKS)

    def _invocation(self, run: Run) -> Invocation:
        return self.forecast.invocations[run.index or 0]

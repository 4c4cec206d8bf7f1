"""The keys that confine any rule: `except_by`, `branch`, `cwd` and `env`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from commandmod.model import values
from commandmod.model.causes import Circumstances, Run
from commandmod.model.event import Invocation
from commandmod.model.values import Outcome, Value
from filemod.model import Change, Forecast, Read
from guardcheck.policy.model import Policy, Rule
from guardcheck.rules.names import is_selected
from guardcheck.rules.patterns import Matching, is_surely_one_of

if TYPE_CHECKING:
    from commandmod.programs.declaration import Program
    from guardcheck.rules.judgement import Book, Step


class Scope:
    """Which steps of one forecast a rule has a say on."""

    def __init__(self, forecast: Forecast, book: Book, programs: Sequence[Program] = ()) -> None:
        self._forecast, self._book, self._programs = forecast, book, programs
        self._exempting: dict[tuple[Rule, int], bool] = {}
        self._outcomes: dict[tuple[Rule, Run, str | None], dict[str, Outcome]] = {}

    def applies(self, rule: Rule, policy: Policy, step: Step) -> Outcome:
        """None if that hangs on a branch, folder or variable that is not known."""
        return values.any_succeeds(values.all_succeed(each.values()) for each in self._ways(rule, policy, step))

    def unknown_parts(self, rule: Rule, policy: Policy, step: Step) -> list[str]:
        parts = (part for way in self._ways(rule, policy, step) for part, holds in way.items() if holds is None)
        return list(dict.fromkeys(parts))

    def is_exempting(self, rule: Rule, policy: Policy, index: int) -> bool:
        """Whether that invocation is one of the rule's `except_by`."""
        if (rule, index) not in self._exempting:
            how = Matching(self._programs, self._book.strict, self._forecast.tree.tick, policy.programs)
            self._exempting[rule, index] = is_surely_one_of(self._forecast.invocations[index], rule.except_by, how)
        return self._exempting[rule, index]

    def _ways(self, rule: Rule, policy: Policy, step: Step) -> Iterator[dict[str, Outcome]]:
        """Whether each condition holds, for each time that the step is walked outside the commands that exempt."""
        runs = (step.run, *step.run.alike) if isinstance(step, Invocation) else (step.cause.run,)
        folder = _folder_of(step) if rule.branch else None
        for run in runs:
            if not (rule.except_by and any(self.is_exempting(rule, policy, index) for index in _at_and_around(run))):
                if (rule, run, folder) not in self._outcomes:
                    self._outcomes[rule, run, folder] = self._conditions(rule, policy, run, folder)
                yield self._outcomes[rule, run, folder]

    def _conditions(self, rule: Rule, policy: Policy, run: Run, folder: str | None) -> dict[str, Outcome]:
        now = run.circumstances() or Circumstances((self._forecast.cwd,))
        found = {f"value of {name}": self._has_value(run, name, patterns) for name, patterns in rule.env}
        if rule.cwd:
            found["working directory"] = values.agreed(self._is_in(rule.cwd, policy, each) for each in now.directories)
        if rule.branch and False not in found.values():
            places = (folder,) if folder else now.directories
            branches = (branch for each in places for branch in self._book.branches(each, now.branches))
            found["branch"] = values.agreed(is_selected(rule.branch, branch) for branch in branches)
        return found

    def _has_value(self, run: Run, name: str, patterns: Sequence[str]) -> Outcome:
        return values.agreed(is_selected(patterns, value) for value in self._values_of(run, name))

    def _values_of(self, run: Run | None, name: str) -> set[Value | None]:
        if run is None:
            return {self._book.env.get(name)}
        inherited, now = self._values_of(run.starter, name), run.circumstances()
        return {value for each in inherited for value in now.values_of(name, each)} if now else inherited

    def _is_in(self, patterns: tuple[str, ...], policy: Policy, directory: Value) -> Outcome:
        folders = self._book.places.place(("//", *patterns) if patterns[0][0] == "!" else patterns, policy.root)
        if isinstance(directory, str):
            return folders.covers(directory, True)
        above = directory.prefix.rpartition("/")[0] or "/"
        return None if folders.covers(above, True) or folders.may_cover_below(above) else False


def _folder_of(step: Step) -> str | None:
    """A file's branch is that of its own work tree, wherever the command runs."""
    if not isinstance(step, Change | Read):
        return None
    is_folder = step.is_directory if isinstance(step, Change) else step.recursive
    return step.location if is_folder else step.location.rpartition("/")[0] or "/"


def _at_and_around(run: Run | None) -> Iterator[int]:
    while run:
        if run.listed_as and run.index is not None:
            yield run.index
        run = run.outer


def excused(book: Book, forecast: Forecast) -> list[str]:
    """The ids of the rules that have no say on what this line will turn out to have changed.

    Afterwards nothing tells which program wrote a file, so one command of a rule's `except_by` excuses the whole line.
    """
    scope = Scope(forecast, book)
    runs = [(index, each) for index, each in enumerate(forecast.invocations) if each.reached]
    return [
        rule.id
        for policy in book.policies
        for rule in policy.rules
        if rule.is_confined and runs
        if any(scope.is_exempting(rule, policy, index) for index, _ in runs)
        or all(scope.applies(rule, policy, each) is False for _, each in runs)
    ]

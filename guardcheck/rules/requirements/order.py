"""Which steps of one call come before which, and which of them a requirement is about."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from commandmod.model.actions import ActionKind
from commandmod.model.causes import Run
from commandmod.model.event import Invocation, Unknown
from commandmod.model.paths import within
from commandmod.model.values import Outcome, any_succeeds
from filemod.model import Change, ChangeKind
from guardcheck.policy.paths import PathSet
from guardcheck.rules.judgement import Judgement
from guardcheck.rules.patterns import Command, Matching, is_surely_one_of, pattern, program_names, word_matches
from guardcheck.rules.requirements.placed import Requirement

_IDLE = frozenset({"--help", "--version", "--dry-run", "--collect-only"})  # with one of these, nothing is checked
_MOST_IN_A_FOLDER = 200


class Order:
    def __init__(self, judgement: Judgement) -> None:
        self._judgement, self._forecast = judgement, judgement.forecast

    # Runs

    def required_runs(self, requirement: Requirement) -> list[Invocation]:
        """Those that are surely one of its `run`, in this project."""
        patterns = [spelling for text in requirement.rule.run for spelling in _spellings(text)]
        idle = _IDLE.difference(word for text in patterns for word in text.split())
        return [
            each
            for each in self._runs_here()
            if any(self._matches(each, text, requirement) for text in patterns)
            if idle.isdisjoint(each.argv) and not each.run.finder("guess")
        ]

    def held_runs(self, requirement: Requirement) -> Iterator[tuple[Invocation, str, bool]]:
        """Those that may be one of its `before`, each with the pattern and whether it surely is."""
        for each in self._runs_here():
            outcomes = {text: self._matches(each, text, requirement) for text in requirement.rule.commands}
            if (outcome := any_succeeds(outcomes.values())) is not False:
                yield each, next(text for text in outcomes if outcomes[text] is outcome), bool(outcome)

    def is_excusing(self, requirement: Requirement) -> bool:
        """Whether the call runs one of its `except_by`."""
        patterns, how = requirement.rule.except_by, self._how(requirement)
        return any(each.reached and is_surely_one_of(each, patterns, how) for each in self._forecast.invocations)

    def _matches(self, run: Invocation, text: str, requirement: Requirement) -> Outcome:
        wanted, name = pattern(text), run.bin or ""
        if not any(word_matches(wanted.program, each) for each in program_names(name)):
            return False
        return Command(name, run.words[1:], [wanted], self._how(requirement)).breaks(wanted, [f"{name} --help"])

    def _how(self, requirement: Requirement) -> Matching:
        judgement = self._judgement
        return Matching(judgement.programs, judgement.book.strict, judgement.tree.tick, requirement.policy.programs)

    def _runs_here(self) -> Iterator[Invocation]:
        started = (each for each in self._forecast.invocations if each.reached and not each.machine)
        return filter(self._may_be_in_project, started)

    def _may_be_in_project(self, run: Invocation) -> bool:
        now, root = run.run.circumstances(), self._forecast.root
        return now is None or any(not isinstance(each, str) or within(each, root) for each in now.directories)

    # Files

    def edits(self, paths: PathSet | None = None) -> list[Change]:
        """The changes to the project's files, or to those of them. What merely follows a new HEAD is left out."""
        moving = {each.by for each in self._forecast.actions if each.kind is ActionKind.REF} - {None}
        steps = (each for each in self._forecast.steps if each.kind is not ChangeKind.METADATA)
        return [change for step in steps if step.by not in moving for change in self._files_of(step, paths)]

    def _files_of(self, step: Change, paths: PathSet | None) -> Iterator[Change]:
        def wanted(location: str, is_directory: bool) -> bool:
            if not within(location, self._forecast.root) or "/.git/" in location + "/":
                return False
            return paths is None or (paths.may_cover_below(location) if is_directory else paths.covers(location))

        if wanted(step.location, step.is_directory):
            inside = (each for each in step.inside(wanted) if not each.is_directory)
            yield from islice(inside, _MOST_IN_A_FOLDER) if step.is_directory else [step]

    # Time

    def is_after(self, step: Change | Unknown | Invocation, run: Invocation) -> bool:
        """Whether the step comes once the run, and all inside it, has ended."""
        own = step.run if isinstance(step, Invocation) else step.cause.run
        if _is_within(run.run, own):  # the shell's own, as in `{ …; } > file`
            return step.span[0] >= run.span[1]
        return not _is_within(own, run.run) and self._places.get(own, 0) > self._places.get(run.run, 0)

    def is_inside(self, step: Change, runs: Sequence[Invocation]) -> bool:
        return any(_is_within(step.cause.run, each.run) for each in runs)

    def is_open_ended(self, run: Invocation) -> bool:
        """Whether something after it may change files that the forecast doesn't name. Tests and linters don't."""
        later = (each for each in self._forecast.unknowns if self.is_after(each, run))
        return any(not (each.hook or (each.invocation and each.invocation.builds)) for each in later)

    @cached_property
    def _places(self) -> dict[Run, int]:
        top = self._forecast.invocations[0].run
        while top.outer:
            top = top.outer
        return {run: place for place, run in enumerate(top.tree())}


def _spellings(text: str) -> list[str]:
    """`pnpm lint` is short for `pnpm run lint`."""
    program, _, rest = text.partition(" ")
    return [text, f"{program} run {rest}"] if program in ("npm", "pnpm", "yarn") and rest else [text]


def _is_within(inner: Run | None, outer: Run) -> bool:
    while inner and inner is not outer:
        inner = inner.outer
    return inner is outer

"""Which files one call changes, and which of its steps come before which."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from commandmod.model.actions import ActionKind
from commandmod.model.causes import Run
from commandmod.model.event import Invocation, Unknown
from commandmod.model.paths import within
from filemod.model import Change, ChangeKind, Forecast
from guardcheck.policy.paths import PathSet

_MOST_IN_A_FOLDER = 200


class Order:
    def __init__(self, forecast: Forecast) -> None:
        self._forecast = forecast

    # Files

    def edits(self, paths: PathSet | None = None) -> list[Change]:
        """The changes to the project's files, or to those of them. What merely follows a new HEAD is left out."""
        moving = {each.by for each in self._forecast.actions if each.kind is ActionKind.REF} - {None}
        return [each for each in self.changes(paths) if each.by not in moving]

    def changes(self, paths: PathSet | None = None) -> list[Change]:
        """With those too, since after `pytest && git stash pop` the files are not the ones that were tested."""
        steps = (each for each in self._forecast.steps if each.kind is not ChangeKind.METADATA)
        return [change for step in steps for change in self._files_of(step, paths)]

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

    def not_outdated(self, runs: Sequence[Invocation], changes: Sequence[Change]) -> list[Invocation]:
        return [run for run in runs if not any(self.is_after(each, run) for each in changes)]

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


def _is_within(inner: Run | None, outer: Run) -> bool:
    while inner and inner is not outer:
        inner = inner.outer
    return inner is outer

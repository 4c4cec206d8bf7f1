"""Where the text of the files that a line reads ends up, also by way of the files that it writes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator

from commandmod.model.actions import Action, ActionKind, Does
from commandmod.model.causes import Cause
from commandmod.model.event import Span
from commandmod.model.flows import Exit, Exposure, Flows, Node, Spot, Staging
from commandmod.model.paths import within
from commandmod.programs.secrets.following import Follower
from commandmod.programs.secrets.sources import exposed_values
from filemod.git import open_repository
from filemod.model import Change, ChangeKind, Forecast


class FileFlows:
    def __init__(self, forecast: Forecast, flows: Flows) -> None:
        self._forecast, self._flows = forecast, flows
        self._follower = Follower(flows, forecast.invocations, self._next)
        self._written = defaultdict[object, list[Change]](list)
        for step in forecast.steps:
            if step.kind in (ChangeKind.CREATE, ChangeKind.MODIFY):
                self._written[step.cause.run, step.span].append(step)
        self._source = ""  # the file that is being followed

    def exposures(self, cause: Cause, span: Span, location: str) -> list[Exposure]:
        """Of a file that this step reads, or may read."""
        self._source = location
        return self._follower.exposures([*self._follower.from_reading(cause.run, span, location)])

    def secret_actions(self, is_guarded: Callable[[str], bool] | None, outer: Collection[str]) -> Iterator[Action]:
        forecast, self._source = self._forecast, ""
        yield from exposed_values(self._follower, self._flows, forecast.invocations, outer)
        if is_guarded is None:
            return
        for read in (each for each in forecast.reads if each.exists and not each.search and is_guarded(each.location)):
            for exit in {each.exit for each in self.exposures(read.cause, read.span, read.location)} - {Exit.COPIED}:
                does = Does.READ if exit is Exit.SHOWN else Does.MODIFY
                yield Action(ActionKind.SECRET, does, read.path, True, read.span, cause=read.cause)
        for staging in self._flows.stagings:
            for location in self._staged(staging, is_guarded):
                path = location.removeprefix(forecast.root.rstrip("/") + "/")
                yield Action(
                    ActionKind.SECRET,
                    Does.MODIFY,
                    path,
                    True,
                    staging.span,
                    "it is staged for a commit",
                    Cause(staging.run),
                )

    def _staged(self, staging: Staging, is_guarded: Callable[[str], bool]) -> list[str]:
        """Git names the few files that are in question, and our model of the index confirms each."""
        tree = self._forecast.tree
        folders = [each for each in staging.locations if tree.original(each) is None]
        repository = open_repository(staging.top, tree.tick) if folders else None
        survey = repository.survey(folders) if repository else None
        written = (step.location for steps in self._written.values() for step in steps)
        candidates = {*staging.locations, *written}
        if survey:
            unignores = staging.forced or any(step.location.endswith("/.gitignore") for step in self._forecast.steps)
            candidates |= survey.uncommitted | (survey.ignored if unignores else set())
        return sorted(each for each in candidates if is_guarded(each) and staging.adds(each))

    def _next(self, spot: Spot) -> Iterator[Node]:
        if spot.kind == "written":
            for step in self._written.get(spot.key, ()):
                origins = step.data.origins() if step.data else frozenset()
                if not (origins and self._source) or self._source in origins:
                    yield Spot("file", step.location)
        elif isinstance(location := spot.key, str):
            yield from self._from_file(location)

    def _from_file(self, location: str) -> Iterator[Node]:
        if location == self._source:  # an edit of the file itself
            return
        forecast, stays = self._forecast, True
        for read in forecast.reads:
            if read.location == location or (read.recursive and within(location, read.location)):
                yield from self._follower.from_reading(read.cause.run, read.span, location)
        for step in (each for each in forecast.steps if within(location, each.location)):
            stays = step.kind is not ChangeKind.DELETE
            if step.moved_to:
                yield Spot("file", step.moved_to + location[len(step.location) :])
        if any(each.adds(location) for each in self._flows.stagings):
            yield Exposure(Exit.COMMITTED)
        if stays:
            yield Exposure(Exit.COPIED, location)

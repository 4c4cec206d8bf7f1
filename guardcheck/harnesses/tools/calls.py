"""A tool's arguments, which each harness names in its own way, and the two kinds of pending call."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from commandmod.model.tuples import NamedTuple

if TYPE_CHECKING:
    from commandmod.model.content import Content
    from commandmod.model.event import FileTarget, ReadTarget
    from filemod.model import Forecast

PATH_NAMES = ("file_path", "path", "notebook_path", "absolute_path", "target_file", "filePath", "relative_path")


class ShellCall(NamedTuple):
    line: str
    directory: str = ""  # where it runs, from the caller's working directory


class Place(NamedTuple):
    """Where a file tool's call is resolved."""

    cwd: str
    root: str | None
    env: Mapping[str, str] | None
    withhold: Callable[[str], bool] | None

    def expand(self, path: str) -> str:
        """The tools expand a leading `~`, although no shell is involved."""
        home = (os.environ if self.env is None else self.env).get("HOME")
        return home + path[1:] if home and path.partition("/")[0] == "~" else path

    def content(self, path: str) -> Content | None:
        """What a file holds now, or None if there is no such file."""
        return self.resolve().tree.original(os.path.realpath(os.path.join(self.cwd, path)))

    def resolve(self, *targets: FileTarget, reads: tuple[ReadTarget, ...] = ()) -> Forecast:
        from filemod import resolve_targets

        return resolve_targets(targets, self.cwd, root=self.root, env=self.env, reads=reads, withhold=self.withhold)

    def resolve_like(self, line: str) -> Forecast:
        """The effects of a line that does what the tool does. Its programs don't run, so they are left out."""
        from attrs import evolve

        from filemod.forecast.resolution import forecast

        found = forecast(line, self.cwd, root=self.root, env=self.env, withhold=self.withhold)
        for invocation in found.invocations:
            invocation.run.number = None
        return evolve(found, invocations=())


class FileCall(NamedTuple):
    summary: str  # stands where a report has the command line
    effects: Callable[[Place], Forecast]
    from_root: bool = False  # a server's relative paths start at the folder that it serves, wherever the agent is

    def forecast(
        self,
        cwd: str,
        *,
        root: str | None = None,
        env: Mapping[str, str] | None = None,
        withhold: Callable[[str], bool] | None = None,
    ) -> Forecast:
        from attrs import evolve

        forecast = self.effects(Place(root if root and self.from_root else cwd, root, env, withhold))
        whole = (0, len(self.summary))
        return evolve(
            forecast,
            steps=tuple(evolve(step, span=whole) for step in forecast.steps),
            reads=tuple(evolve(read, span=whole) for read in forecast.reads),
            unknowns=tuple(evolve(unknown, span=whole) for unknown in forecast.unknowns),
        )


class ToolError(ValueError):
    """The arguments of a tool that we judge are missing or of the wrong type."""


class Arguments:
    """Each method takes the names that one argument goes by, and uses the first that is present."""

    def __init__(self, tool: str, given: object) -> None:
        self.tool = tool
        if isinstance(given, str):
            given = _decoded(tool, given)
        if not isinstance(given, Mapping):
            raise ToolError(f"the arguments of {tool} are not an object")
        self._given: Mapping[str, object] = given

    def get(self, *names: str) -> object:
        return next((self._given[name] for name in names if self._given.get(name) is not None), None)

    def changed(self, values: Mapping[str, object]) -> Arguments:
        return Arguments(self.tool, {**self._given, **values})

    def text(self, *names: str, default: str | None = None) -> str:
        value = self.get(*names)
        if value is None and default is not None:
            return default
        if not isinstance(value, str):
            raise ToolError(f'{self.tool} needs "{names[0]}" as a string')
        return value

    def texts(self, *names: str) -> list[str]:
        """A list of strings, one string, or nothing."""
        value = self.get(*names) or []
        items = value if isinstance(value, list | tuple) else [value]
        if not all(isinstance(item, str) for item in items):
            raise ToolError(f'{self.tool} needs "{names[0]}" as a list of strings')
        return [str(item) for item in items]

    def switch(self, *names: str) -> bool:
        return self.get(*names) in (True, "true")

    def path(self) -> str:
        return self.paths()[0] if isinstance(self.get(*PATH_NAMES), str) else self.text(*PATH_NAMES)

    def paths(self, *names: str) -> list[str]:
        """One or more."""
        paths = self.texts(*(names or PATH_NAMES))
        if not paths or not all(paths) or "\0" in "".join(paths):
            raise ToolError(
                f'{self.tool} needs "{(names or PATH_NAMES)[0]}" as a path that is not empty and holds no NUL'
            )
        return paths


def _decoded(tool: str, text: str) -> object:
    """Some callers send the object as JSON text, and a patch as it is."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return {"patch": text} if tool.lower() == "apply_patch" else None

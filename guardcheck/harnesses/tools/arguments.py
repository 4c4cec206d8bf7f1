"""A tool's arguments, which each harness names in its own way."""

from __future__ import annotations

import json
from collections.abc import Mapping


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
        path = self.text("file_path", "path", "notebook_path", "absolute_path", "target_file", "filePath")
        if not path or "\0" in path:
            raise ToolError(f"the path given to {self.tool} is empty or holds a NUL")
        return path


def _decoded(tool: str, text: str) -> object:
    """Some callers send the object as JSON text, and a patch as it is."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return {"patch": text} if tool.lower() == "apply_patch" else None

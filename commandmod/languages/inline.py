"""Code that the line gives to an interpreter, in which the shell may have filled in what we don't know."""

from __future__ import annotations

from commandmod.languages import markers
from commandmod.model import values
from commandmod.model.values import Value

# Takes the place of what the shell fills in and we don't know. It is a name in the languages that we read.
HOLE = "_unknown_to_the_line_"
LONGEST_CODE = 256 * 1024


def with_holes(literal: str) -> Value:
    """A string in the code, with what the shell filled in unknown again."""
    return markers.substitute(literal, HOLE, values.Hole.ANY)


def is_placed(path: Value) -> bool:
    """Whether enough is known of a path to report it. For the others, the program's being opaque must do."""
    return bool(values.prefix(path)) and "\0" not in values.show(path)


def shell_code(command: Value) -> str | None:
    """A command line that code builds, with a variable for each unknown part."""
    if isinstance(command, str):
        return command
    text = "".join(part if isinstance(part, str) else f"${{{HOLE}}}" for part in command.parts)
    return text if command.prefix.strip() and "'" not in text else None

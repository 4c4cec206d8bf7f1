"""Finds the code that an interpreter is given by the line itself."""

from __future__ import annotations

from commandmod.languages import markers
from commandmod.model import values
from commandmod.model.values import Partial, Value
from commandmod.programs.call import Call

# Takes the place of what the shell fills in and we don't know. It is a name in the languages that we read.
HOLE = "_unknown_to_the_line_"
LONGEST_CODE = 256 * 1024


def script_code(call: Call, script: Value | None) -> Value | None:
    """The code from standard input, or of a script that the line has written. Any other script stays opaque."""
    if script is None or script in ("-", "/dev/stdin"):
        return call.stdin().text() if call.has_stdin else None
    if isinstance(script, str) and script.startswith("/dev/fd/"):
        return call.read(script).text()
    text = call.peek(script).text() if call.stat(script).edited else None
    return None if text is None or _is_unseen(text) else text


def readable(call: Call, code: Value) -> str | None:
    """The code as text. If nothing is known of it, that is reported, as it is for `curl … | sh`."""
    if _is_unseen(code):
        call.unknown_program(f"the code that {call.name} runs is not known")
        return None
    text = markers.filled(code, HOLE)
    return text if len(text) <= LONGEST_CODE else None


def _is_unseen(code: Value) -> bool:
    return isinstance(code, Partial) and not any(isinstance(part, str) and part.strip() for part in code.parts)


def with_holes(literal: str) -> Value:
    """A string in the code, with what the shell filled in unknown again."""
    first, *others = literal.split(HOLE)
    return values.concat(first, *(piece for other in others for piece in (values.Hole.ANY, other)))


def is_placed(path: Value) -> bool:
    """Whether enough is known of a path to report it. For the others, the program's being opaque must do."""
    return bool(values.prefix(path)) and "\0" not in values.show(path)


def shell_code(command: Value) -> str | None:
    """A command line that code builds, with a variable for each unknown part."""
    if isinstance(command, str):
        return command
    text = "".join(part if isinstance(part, str) else f"${{{HOLE}}}" for part in command.parts)
    return text if command.prefix.strip() and "'" not in text else None

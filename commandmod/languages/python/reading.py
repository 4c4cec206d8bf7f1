"""Reads a Python program: reports what it does to files, and says whether that is all that it does."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence

from commandmod.languages import inline
from commandmod.languages.host import Host
from commandmod.languages.python import parsing
from commandmod.languages.python.confinement import FileCalls, file_calls_of
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Outcome, Value

MOST_STEPS = 400_000
# Code that has none of these can't reach a file in a way that we know.
_SIGNS = (
    r"open|\bos\b|pathlib|shutil|subprocess|exec|eval|import_|importlib"
    r"|file|dotenv|\.to_|read_|load|savetxt|Zip|retrieve"
)
_LISTS = "listdir|scandir|iterdir|walk|glob"
_OTHER_ENCODING = r"#[^\n#]*coding[:=](?![ \t]*(?i:utf-?8)\s)"


class Reading(NamedTuple):
    whole: bool = False  # it does nothing but what has been reported
    outcome: Outcome = None


def is_confined(code: str) -> bool:
    """Whether its reading may turn out whole."""
    return _file_calls(code, parsing.parse(code)) is not None


def _file_calls(code: str, module: ast.Module | None) -> FileCalls | None:
    readable = inline.HOLE not in code and not re.search(_OTHER_ENCODING, code)
    return file_calls_of(module) if module and readable else None


def read(host: Host, code: str, arguments: Sequence[Value], *, plain: bool, most_steps: int = MOST_STEPS) -> Reading:
    """`arguments` are its `sys.argv`. Unless it starts in the `plain` way, the reading is never whole."""
    try:
        module = parsing.parse(code)
        found = _file_calls(code, module) if plain else None
        if found and not (found.calls or re.search(_LISTS, code)):
            return Reading(whole=True)
        if not (found or re.search(_SIGNS, code)) or not (module := module or parsing.parse_newer(code)):
            return Reading()
        from commandmod.languages.python.effects import Effects
        from commandmod.languages.python.interpreter import Interpreter

        effects = Effects(host)
        with host.staying(), effects.running(certain=found is not None):
            Interpreter(effects, arguments, most_steps).run(module)
    except RecursionError:
        host.unknown_program("its Python is nested too deeply to read")
        return Reading()
    if found is None:
        return Reading()
    unreached = {node for statement in effects.passed_by if found.branches_hold for node in ast.walk(statement)}
    whole = found.calls <= (effects.followed | unreached) - effects.lost
    return Reading(whole, True if whole and effects.certain else None)

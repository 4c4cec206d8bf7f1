"""The python command."""

from __future__ import annotations

import re
from collections.abc import Sequence

from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.development import inline
from commandmod.programs.roles import act
from commandmod.programs.scanner import Arguments, scan

# Modules that are the program of the same name.
_PROGRAMS = frozenset(
    [
        "pip",
        "pipx",
        "twine",
        "uv",
        "poetry",
        "pdm",
        "hatch",
        "flit",
        "pipenv",
        "black",
        "ruff",
        "isort",
        "autopep8",
        "yapf",
        "autoflake",
        "pytest",
        "mypy",
        "pylint",
        "flake8",
        "tox",
        "nox",
        "alembic",
    ]
)
# Code that has none of these can't reach a file in a way that we know, so it is not even parsed.
_SIGNS = (
    r"open|\bos\b|pathlib|shutil|subprocess|exec|eval|import_|importlib"
    r"|file|dotenv|\.to_|read_|load|savetxt|Zip|retrieve"
)


def _python(call: Call) -> Outcome:
    options, words = _own_options(call)
    if (module := options.value("m")) is not None:
        _run_module(call, module, words)
    elif (code := options.value("c")) is not None:
        _read(call, code, ["-c", *words])
    elif not options.has("version", "help") and (code := inline.script_code(call, words[0] if words else None)):
        _read(call, code, words or [""])
    return None


def _own_options(call: Call) -> tuple[Arguments, Sequence[Value]]:
    """Python's options end with the value of `-c` or `-m`, and all after that is the program's."""
    if call.options.has("c", "m"):
        for count in range(1, len(call.words) + 1):
            options = scan(call.program, call.words[:count])
            if options.values("c", "m"):
                return options, call.words[count:]
    return call.options, call.operands


def _run_module(call: Call, module: Value, words: Sequence[Value]) -> None:
    if module in _PROGRAMS:
        call.run([module, *words])
    elif module == "guardcheck":
        call.run(["guard-check", *words])
    elif module == "json.tool":
        for role, path in zip(("READ", "WRITE"), scan(_JSON_TOOL, words).operands, strict=False):
            with call.maybe():
                act(call, role, path)


def _read(call: Call, code: Value, arguments: Sequence[Value]) -> None:
    text = inline.readable(call, code)
    if text is not None and re.search(_SIGNS, text):
        from commandmod.programs.development.python.statements import report_effects

        report_effects(call, text, arguments)


_JSON_TOOL = Program("json.tool", "--indent=N")

PROGRAMS = (
    Program(
        "python python3",
        "-c=CODE, -m=MODULE, -W=FILTER, -X=SETTING, -V --version, -h --help, -b, -B, -d, -E, -i, -I, -O, -P, -q, -s,"
        "-S, -u, -v, -x",
        "SCRIPT WORD...",
        order="first",
        run=_python,
        opaque=True,
        summary="Inline code, and scripts written by the line, are read for possible changes, reads and commands.",
    ),
)

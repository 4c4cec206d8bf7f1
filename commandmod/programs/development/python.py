"""python: finds its code, and whether it starts in a way that lets the reading of that code be `complete`."""

from __future__ import annotations

import posixpath
import sys
from collections.abc import Sequence

from commandmod.model import values
from commandmod.model.values import Outcome, Value
from commandmod.programs.building import note_build
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.development import given_code
from commandmod.programs.roles import act
from commandmod.programs.scanner import Arguments, scan
from commandmod.world.protocols import Kind

# Modules that are the program of the same name.
_PROGRAMS = frozenset(
    """pip pipx twine uv poetry pdm hatch flit pipenv black ruff isort autopep8 yapf autoflake pytest mypy pylint flake8
    tox nox alembic unittest""".split()
)
_PLAIN_OPTIONS = ("c", "m", "B", "E", "I", "P", "q", "s", "S", "u")
_SCRIPT_STEPS = 40_000
_VENV = Program("venv", "--clear, --prompt=TEXT, -p --python=PROGRAM", lenient=True)
_JSON_TOOL = Program("json.tool", "--indent=N, --sort-keys, --no-ensure-ascii, --json-lines, --tab, --compact")


def _python(call: Call) -> Outcome:
    options, words = _own_options(call)
    call.own_run.idles = not options.has("m")  # which branches of its code are passed over is not recorded
    if (module := options.value("m")) is not None:
        return _run_module(call, module, words, options)
    if (code := options.value("c")) is not None:
        return _run_code(call, code, ["-c", *words], options)
    if options.has("version", "help"):
        return None
    script = words[0] if words else None
    if script and (text := given_code.saved_code(call, script)) is not None:
        outcome = _run_script(call, text, words, options)
    elif code := given_code.script_code(call, script):
        outcome = _run_code(call, code, words or [""], options)
    else:
        outcome = call.opaque()
    given_code.follow_framework(call, words)
    return outcome


def _own_options(call: Call) -> tuple[Arguments, Sequence[Value]]:
    """Python's options end with the value of `-c` or `-m`, and all after that is the program's."""
    if call.options.has("c", "m"):
        for count in range(1, len(call.words) + 1):
            options = scan(call.program, call.words[:count])
            if options.values("c", "m"):
                return options, call.words[count:]
    return call.options, call.operands


def _run_module(call: Call, module: Value, words: Sequence[Value], options: Arguments) -> Outcome:
    outcome = None
    if module in _PROGRAMS:
        if not options.has("i", "X"):
            note_build(call, options)
        outcome = call.run([module, *words])
    elif module in ("venv", "virtualenv") and (own := scan(_VENV, words)).has("clear"):
        for folder in own.operands:  # it goes, whatever it holds
            call.remove(call.stat(folder).physical or folder, recursive=True, optional=True)
    elif module == "django":
        call.run(["django-admin", *words])
    elif module == "guardcheck":
        call.run(["guard-check", *words])
    elif module == "json.tool":
        own = scan(_JSON_TOOL, words)
        for role, path in zip(("READ", "WRITE"), own.operands, strict=False):
            with call.maybe():
                act(call, role, path)
        if not own.undeclared and all(isinstance(word, str) for word in words) and _is_plain(call, options, "."):
            return None
    call.opaque()
    return values.failing_with(outcome)


def _run_code(call: Call, code: Value, arguments: Sequence[Value], options: Arguments) -> Outcome:
    from commandmod.languages.python.reading import read

    text = given_code.readable(call, code)
    plain = text == code and _is_plain(call, options, _first_on_path(call, arguments[0]))
    reading = read(call, text, arguments, plain=plain)
    given_code.report_requests(call, text)
    if reading.whole and call.stat(arguments[0]).edited:
        call.read(arguments[0])
    return reading.outcome if reading.whole else call.opaque()


def _run_script(call: Call, code: str, words: Sequence[Value], options: Arguments) -> Outcome:
    from commandmod.languages.python.reading import Reading, is_confined, read

    script, reading = words[0], Reading()
    plain = is_confined(code) and _is_plain(call, options, _first_on_path(call, script))
    with given_code.inside_script(call, script):
        host = call if plain else given_code.script_host(call, script)
        reading = read(host, code, words, plain=plain, most_steps=_SCRIPT_STEPS)
    if not reading.whole:
        return call.opaque()
    call.read(script)
    return reading.outcome


def _first_on_path(call: Call, script: Value) -> str:
    """Where Python looks for modules before it looks in its own library."""
    physical = None if script in ("", "-", "-c") else call.stat(script).physical
    return posixpath.dirname(physical) if physical else "."


def _is_plain(call: Call, options: Arguments, folder: str) -> bool:
    """Not if a `json.py` in the folder would run in place of the library's, or of one that the library imports."""
    if call.world.blind or not options.only(*_PLAIN_OPTIONS):
        return False
    if options.has("I", "P"):
        return True
    listing = call.listing(folder)
    return listing is not None and not any(
        _is_module(call, folder, entry.name)
        for entry in listing.entries
        if entry.name.partition(".")[0].lower() in sys.stdlib_module_names
    )


def _is_module(call: Call, folder: str, name: str) -> bool:
    if call.stat(f"{folder}/{name}").kind is not Kind.DIRECTORY:
        return name.lower().endswith((".py", ".pyc", ".so"))
    inner = call.listing(f"{folder}/{name}")
    return inner is None or any(entry.name.startswith("__init__.") for entry in inner.entries)


PROGRAMS = (
    Program(
        "python python3",
        "-c=CODE, -m=MODULE, -W=FILTER, -X=SETTING, -V --version, -h --help, -b, -B, -d, -E, -i, -I, -O, -P, -q, -s,"
        "-S, -u, -v, -x",
        "SCRIPT WORD...",
        order="first",
        run=_python,
        lenient=True,
        summary="Its code is read for changes, reads and commands. Opaque unless it uses only what we interpret.",
    ),
)

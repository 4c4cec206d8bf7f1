"""python, node, ruby and php: finds the code that each is given, and hands it to the reader of its language."""

from __future__ import annotations

import re
from collections.abc import Sequence

from commandmod.languages import inline, markers
from commandmod.model import values
from commandmod.model.values import Outcome, Partial, Value
from commandmod.programs.building import note_build
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.roles import act, follow
from commandmod.programs.scanner import Arguments, scan

# Modules that are the program of the same name.
_PROGRAMS = frozenset(
    """pip pipx twine uv poetry pdm hatch flit pipenv black ruff isort autopep8 yapf autoflake pytest mypy pylint flake8
    tox nox alembic unittest""".split()
)
# Code that has none of these can't reach a file in a way that we know, so it is not even parsed.
_SIGNS = (
    r"open|\bos\b|pathlib|shutil|subprocess|exec|eval|import_|importlib"
    r"|file|dotenv|\.to_|read_|load|savetxt|Zip|retrieve"
)


def _python(call: Call) -> Outcome:
    options, words = _own_options(call)
    if (module := options.value("m")) is not None:
        _run_module(call, module, words, options)
    elif (code := options.value("c")) is not None:
        _read_python(call, code, ["-c", *words])
    elif not options.has("version", "help") and (code := _script_code(call, words[0] if words else None)):
        _read_python(call, code, words or [""])
    if not options.has("c", "m"):
        _follow_framework(call, words)
    return None


def _follow_framework(call: Call, words: Sequence[Value]) -> None:
    """`python manage.py …` and `php artisan …` are commands of their frameworks."""
    if words[1:] and (isinstance(words[0], Partial) or words[0].endswith(("manage.py", "artisan"))):
        from commandmod.programs.databases.migrations import script_program

        if program := script_program(words[0], words[1]):
            follow(call, program, words[1:])


def _own_options(call: Call) -> tuple[Arguments, Sequence[Value]]:
    """Python's options end with the value of `-c` or `-m`, and all after that is the program's."""
    if call.options.has("c", "m"):
        for count in range(1, len(call.words) + 1):
            options = scan(call.program, call.words[:count])
            if options.values("c", "m"):
                return options, call.words[count:]
    return call.options, call.operands


def _run_module(call: Call, module: Value, words: Sequence[Value], options: Arguments) -> None:
    if module in _PROGRAMS:
        note_build(call, options)
        call.run([module, *words])
    elif module == "django":
        call.run(["django-admin", *words])
    elif module == "guardcheck":
        call.run(["guard-check", *words])
    elif module == "json.tool":
        for role, path in zip(("READ", "WRITE"), scan(_JSON_TOOL, words).operands, strict=False):
            with call.maybe():
                act(call, role, path)


def _read_python(call: Call, code: Value, arguments: Sequence[Value]) -> None:
    text = _readable(call, code)
    if re.search(_SIGNS, text):
        from commandmod.languages.python.interpreter import report_effects

        report_effects(call, text, arguments)


def _node(call: Call) -> Outcome:
    options = call.options
    if (script := options.value("run")) is not None and not call.world.blind:
        from commandmod.programs.development.recipes.scripts import run_alone

        return run_alone(call, [script, *call.operands])
    code = options.value("eval")
    if code is None and options.has("print") and call.operands:
        code = call.operands[0]
    elif code is None and not options.has("check", "test", "version"):
        code = _script_code(call, call.operands[0] if call.operands else None)
    if options.has("test"):
        note_build(call)
    read_javascript(call, code)
    return None


def _deno(call: Call) -> Outcome:
    if call.operands[:1] == ["publish"] and not call.options.has("help"):
        from commandmod.programs.packages.rows import publish

        publish(call)
    if call.operands[:1] == ["eval"]:
        for code in call.operands[1:2]:
            read_javascript(call, code)
    return None


def read_javascript(call: Call, code: Value | None) -> None:
    from commandmod.languages import node

    node.report_effects(call, _readable(call, code))


def _ruby(call: Call) -> Outcome:
    from commandmod.languages import scripting

    options, operands = call.options, call.operands
    given = options.values("e")
    if given:
        scripting.report_effects(call, _readable(call, values.join("\n", given)), scripting.RUBY)
    elif not options.has("version", "v", "help", "c"):
        code = _script_code(call, operands[0] if operands else None)
        scripting.report_effects(call, _readable(call, code), scripting.RUBY)
    for path in operands[not given :] if options.has("n", "p", "i") else ():
        call.read(path)
        if options.has("i"):
            call.write(path, None, optional=True, replace=True, create=False)
            if suffix := options.value("i"):
                call.write(values.concat(path, suffix), None, optional=True, replace=True)
    return None


def _php(call: Call) -> Outcome:
    from commandmod.languages import scripting

    code = call.options.value("run")
    if code is None and not call.options.has("version", "help", "syntax-check", "process-code"):
        code = _script_code(call, call.options.value("file") or next(iter(call.operands), None))
    scripting.report_effects(call, _readable(call, code), scripting.PHP)
    _follow_framework(call, call.operands)
    return None


def _script_code(call: Call, script: Value | None) -> Value | None:
    """The code from standard input, or of a script that the line has written. Any other script stays opaque."""
    if script is None or script in ("-", "/dev/stdin"):
        return call.stdin().text() if call.has_stdin else None
    if isinstance(script, str) and script.startswith("/dev/fd/"):
        return call.read(script).text()
    text = call.peek(script).text() if call.stat(script).edited else None
    return None if text is None or _is_unseen(text) else text


def _readable(call: Call, code: Value | None) -> str:
    """The code as text, or "". If nothing is known of it, that is reported, as it is for `curl … | sh`."""
    if code is None:
        return ""
    if _is_unseen(code):
        call.unknown_program(f"the code that {call.name} runs is not known")
        return ""
    text = markers.filled(code, inline.HOLE)
    return text if len(text) <= inline.LONGEST_CODE else ""


def _is_unseen(code: Value) -> bool:
    return isinstance(code, Partial) and not any(isinstance(part, str) and part.strip() for part in code.parts)


_JSON_TOOL = Program("json.tool", "--indent=N")
_SUMMARY = "Calls in inline code that name a file or a command in a plain string are possible effects."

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
    Program(
        "node nodejs tsx ts-node",
        "-e --eval=CODE, -p --print, -c --check, -v --version, --test, -r --require=NAME, --import=NAME, --loader=NAME,"
        "--input-type=TYPE, --env-file=FILE, --run=SCRIPT, -C --conditions=NAME",
        "SCRIPT WORD...",
        order="first",
        run=_node,
        opaque=True,
        summary="Plain `fs` and `child_process` calls in inline code are possible changes, reads and commands.",
    ),
    Program("deno", "-p --print", run=_deno, opaque=True, summary="The code of `deno eval` is read as node's is."),
    Program(
        "ruby",
        "-e=CODE, -i[=SUFFIX], -r=LIBRARY, -I=DIRECTORY, -E --encoding=NAME, -F[=PATTERN], -W[=LEVEL], -n, -p, -a, -l,"
        "-c, -w, -v, -S, --version, -h --help, -NUM",
        "SCRIPT WORD...",
        order="first",
        run=_ruby,
        opaque=True,
        summary=_SUMMARY + " `-i` may rewrite its files.",
    ),
    Program(
        "php",
        "-r --run=CODE, -R --process-code=CODE, -f --file=SCRIPT, -d --define=SETTING, -c --php-ini=PATH,"
        "-S --server=ADDRESS, -t --docroot=DIRECTORY, -l --syntax-check, -n --no-php-ini, -v --version, -h --help",
        "SCRIPT WORD...",
        order="first",
        run=_php,
        opaque=True,
        summary=_SUMMARY,
    ),
)

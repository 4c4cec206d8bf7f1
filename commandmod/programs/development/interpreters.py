"""node, ruby and php: finds the code that each is given, and hands it to the reader of its language."""

from __future__ import annotations

from commandmod.model import values
from commandmod.model.values import Outcome, Value
from commandmod.programs.building import note_build
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.development.given_code import (
    follow_framework,
    inside_script,
    readable,
    report_requests,
    saved_code,
    script_code,
    script_host,
)


def _node(call: Call) -> Outcome:
    options = call.options
    if (script := options.value("run")) is not None and not call.world.blind:
        from commandmod.programs.development.recipes.scripts import run_alone

        return run_alone(call, [script, *call.operands])
    code = options.value("eval")
    if code is None and options.has("print") and call.operands:
        code = call.operands[0]
    elif code is None and not options.has("check", "test", "version"):
        code = script_code(call, call.operands[0] if call.operands else None)
        read_javascript_file(call, call.operands[0] if call.operands else None)
    if options.has("test") and not options.has("print", "check"):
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

    text = readable(call, code)
    node.report_effects(call, text)
    report_requests(call, text)


def read_javascript_file(call: Call, script: Value | None) -> None:
    if script and (code := saved_code(call, script)):
        from commandmod.languages import node

        with inside_script(call, script), call.staying():
            node.report_effects(script_host(call, script), code, call.stat(script).physical)


def _ruby(call: Call) -> Outcome:
    from commandmod.languages import scripting

    options, operands = call.options, call.operands
    given = options.values("e")
    if given:
        scripting.report_effects(call, readable(call, values.join("\n", given)), scripting.RUBY)
    elif not options.has("version", "v", "help", "c"):
        code = script_code(call, operands[0] if operands else None)
        scripting.report_effects(call, readable(call, code), scripting.RUBY)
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
        code = script_code(call, call.options.value("file") or next(iter(call.operands), None))
    scripting.report_effects(call, readable(call, code), scripting.PHP)
    follow_framework(call, call.operands)
    return None


_SUMMARY = "Calls in inline code that name a file or a command in a plain string are possible effects."

PROGRAMS = (
    Program(
        "node nodejs tsx ts-node",
        "-e --eval=CODE, -p --print, -c --check, -v --version, --test, -r --require=NAME, --import=NAME, --loader=NAME,"
        "--input-type=TYPE, --env-file=FILE, --run=SCRIPT, -C --conditions=NAME",
        "SCRIPT WORD...",
        order="first",
        run=_node,
        opaque=True,
        summary="Plain `fs` and `child_process` calls in its code or script are possible effects.",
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

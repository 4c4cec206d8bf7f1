"""Builtins that change the shell's options and arguments, or only look at the shell."""

from __future__ import annotations

from commandmod.expansion.store import is_exact
from commandmod.model import values
from commandmod.model.values import Outcome
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.roles import act
from commandmod.shell.options import STEERING, read_options
from commandmod.shell.state import EXIT


def _set(call: Call) -> Outcome:
    if not call.words or list(call.words) in (["-o"], ["+o"]):
        if not call.words:
            call.incomplete("set shows variables")
        return True
    scope = call.state.scope
    options, _, rest = read_options(call.words)
    scope.options = {**scope.options, **options}
    if rest is not None:
        scope.arguments = tuple(rest)
    if options.get("keyword"):
        return call.unknown_program("after set -k, any word of a command may be an assignment")
    if options.get("history") or options.get("posix"):
        call.incomplete("with that option the shell reads commands in another way")
    if options.get("noexec"):
        scope.traps, call.state.jump = {}, EXIT
    return call.finish(0)


def _shopt(call: Call) -> Outcome:
    scope, setting = call.state.scope, call.options.last("s", "u")
    if setting is None or not call.operands:
        return None
    for name in call.operands:
        changed = {name: setting == "s"} if isinstance(name, str) else dict.fromkeys(STEERING)
        scope.options = {**scope.options, **changed}
    return call.finish(0)


def _shift(call: Call) -> Outcome:
    scope = call.state.scope
    count = values.natural(call.words[0]) if call.words else 1
    if count is None or not is_exact(scope.arguments[:count]):
        scope.arguments = tuple(map(values.repeated, scope.arguments))
        return call.finish(None)
    if count > len(scope.arguments):
        return call.finish(1)
    scope.arguments = scope.arguments[count:]
    return call.finish(0)


def _alias(call: Call) -> Outcome:
    for word in call.words:
        call.incomplete("an alias changes what later commands run")
        call.remember(f"alias {values.prefix(word).partition('=')[0]}", True)
    return None


def _history(call: Call) -> Outcome:
    call.incomplete("history uses the file of the user's commands")
    roles = {"w": "WRITE", "a": "APPEND", "r": "READ", "n": "READ"}
    if (letter := call.options.last(*roles)) and call.operands:
        act(call, roles[letter], call.operands[0])
    return None


def _umask(call: Call) -> Outcome:
    if any(word not in ("-p", "-S") for word in call.words):
        call.incomplete("umask sets the permissions of the files that are made from then on")
    if call.words:
        call.out("")
    return True


PROGRAMS = (
    Program("set", order="none", run=_set, summary="Options and positional parameters are followed."),
    Program("shopt", "-s, -u, -o, -p, -q", run=_shopt, omits="o", lenient=True, summary="Options are followed."),
    Program("shift", order="none", run=_shift, summary="Positional parameters are followed."),
    Program("alias", order="none", run=_alias, summary="Where aliases are expanded, using one is an unknown program."),
    Program(
        "ulimit unalias disown bg fg times help compgen complete caller",
        lenient=True,
        summary="Touches no file.",
    ),
    Program("type", "-a, -f, -p, -P, -t", inert=True, summary="Touches no file."),
    Program("jobs", "-l, -n, -p, -r, -s", summary="Touches no file."),
    Program("hash", "-d, -l, -r, -t", summary="Touches no file."),
    Program("umask", order="none", run=_umask, summary="Touches no file."),
    Program(
        "history", "-a, -c, -d=N, -n, -p, -r, -s, -w", run=_history, summary="Reads or writes the file it is given."
    ),
)

"""Builtins that change zsh's options, or only look at the shell."""

from __future__ import annotations

from collections.abc import Mapping

from commandmod.expansion.store import Store
from commandmod.model import values
from commandmod.model.values import Outcome
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.shell.state import EXIT
from commandmod.shell.zsh_options import UNMODELLED, read_options, setting

# `emulate zsh` puts these back, and leaves those that it does not take to change how code is read.
_KEPT_BY_EMULATE = ("xtrace", "physical")


def _change(call: Call, options: Mapping[str, Outcome]) -> Outcome:
    scope = call.state.scope
    if UNMODELLED in options:
        return call.unknown_program(f"{call.name} changes how zsh reads the rest, in a way that is not modelled")
    scope.options = {**scope.options, **options}
    if options.get("noexec"):
        scope.traps, call.state.jump = {}, EXIT
    return call.finish(0)


def _set(call: Call) -> Outcome:
    if not call.words or list(call.words) in (["-o"], ["+o"]):
        if not call.words:
            call.incomplete("set shows variables")
        return True
    if call.words[0] == "-A" and isinstance(name := [*call.words, None][1], str):
        Store(call.context, call.state).assign_array(name, [(None, word) for word in call.words[2:]])
        return call.finish(0)
    options, _, rest = read_options(call.words)
    if rest is not None:
        call.state.scope.arguments = tuple(rest)
    return _change(call, options)


def _setopt(call: Call) -> Outcome:
    if not call.words:
        return True
    settings = (setting(word, call.name == "setopt") for word in call.words if word != "-o")
    return _change(call, {name: on for each in settings for name, on in each.items()})


def _emulate(call: Call) -> Outcome:
    if not call.words:
        return True
    if call.operands != ["zsh"] or not call.options.only("L", "R"):
        return _change(call, {UNMODELLED: True})
    scope = call.state.scope
    scope.options = {name: on for name, on in scope.options.items() if name in _KEPT_BY_EMULATE}
    return _change(call, {"localoptions": True} if call.options.has("L") else {})


def _unfunction(call: Call) -> Outcome:
    scope = call.state.scope
    scope.functions = {name: found for name, found in scope.functions.items() if name not in call.operands}
    return None if values.Partial in map(type, call.operands) else call.finish(None)


PROGRAMS = (
    Program("set", order="none", run=_set),
    Program("setopt unsetopt", order="none", run=_setopt),
    Program("emulate", "-L, -R, -c=CODE, -o=OPTION", run=_emulate, lenient=True),
    Program("whence where which rehash", "-a, -c, -f, -m, -p, -s, -S, -v, -w", lenient=True, inert=True),
    Program("autoload", lenient=True, omits="*"),
    Program("unfunction", run=_unfunction),
)

"""Builtins that zsh shares with bash but for their arguments, and those of bash that it lacks."""

from __future__ import annotations

from commandmod.expansion.store import Store
from commandmod.model import content, values
from commandmod.model.values import Outcome, Value
from commandmod.programs import catalog
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.roles import follow

_NOT_FOUND = 127


def _as_in_bash(call: Call, name: str, words: list[Value]) -> Outcome:
    program = catalog.find_builtin(name)
    return follow(call, program, words) if program else None


def _cd(call: Call) -> Outcome:
    """`cd old new` replaces a part of the directory's name, and `cd +1` goes to one on the stack."""
    operands, here = call.operands, call.cwd.logical
    if len(operands) == 2:
        old, new = operands
        known = isinstance(here, str) and isinstance(old, str) and isinstance(new, str) and not call.world.blind
        if known and str(old) not in str(here):
            return call.finish(1)
        operands = [str(here).replace(str(old), str(new), 1) if known else values.UNKNOWN]
    elif call.options.has("NUM") or (operands and values.prefix(operands[0]).startswith("+")):
        operands = [values.UNKNOWN]
    return _as_in_bash(call, "cd", [*["-P"] * call.options.has("P"), "--", *operands])


def _read(call: Call) -> Outcome:
    """`-A` is bash's `-a`, a prompt follows the first name after a `?`, and `-p` reads from a coprocess."""
    options, names = call.options, list(call.operands)
    if options.has("a", "p") or options.undeclared:
        call.complain()
        return False
    if names and isinstance(names[0], str):
        names[0] = names[0].partition("?")[0] or "REPLY"
    words: list[Value] = ["-r"] if options.has("r") else []
    words += [] if options.only("r", "A", "d", "u", "s", "n") else ["-n1"]  # then what it takes is not known
    for name in ("d", "u"):
        words += [f"-{name}", value] if (value := options.value(name)) is not None else []
    if not options.has("A"):
        return _as_in_bash(call, "read", [*words, "--", *names])
    outcome = _as_in_bash(call, "read", [*words, "-a", array := names[0] if names else "reply"])
    store = Store(call.context, call.state, call.listed)
    if isinstance(array, str):  # a separator at the end of the line, or an empty line, adds an empty item
        store.assign_array(array, [(None, values.repeated(""))], append=True)
    return outcome


def _command(call: Call) -> Outcome:
    """It runs a program, never a builtin."""
    if call.options.has("v", "V") or not call.operands:
        return None
    name = call.operands[0]
    if isinstance(name, str) and catalog.is_builtin(name, "zsh") and not catalog.find(name):
        call.out("")
        return None if name == "cd" else False  # macOS has a program `cd`, which changes nothing
    call.ways = call.context.execute(call.operands, call.state, call.span, builtins=False)
    return None


def _number(call: Call) -> Outcome:
    call.name, kind = "typeset", "-i" if call.name == "integer" else "-F"
    return _as_in_bash(call, "typeset", [kind, *call.words])


def _missing(call: Call) -> Outcome:
    call.state.write(call.state.stream(2), content.UNKNOWN_CONTENT)
    return call.finish(_NOT_FOUND)


PROGRAMS = (
    Program("cd chdir", "-q, -s, -L, -P, -NUM", order="first", run=_cd, lenient=True),
    Program(
        "read",
        "-r, -s, -z, -p, -q, -A, -a, -c, -l, -n, -e, -E, -t[=SECONDS], -k[=COUNT], -d=DELIMITER, -u=FD",
        order="first",
        run=_read,
        lenient=True,
    ),
    Program("command", "-p, -v, -V", order="first", run=_command),
    Program("integer float", order="none", run=_number, inert=True),
    Program("shopt mapfile readarray caller compgen complete help", order="none", run=_missing, inert=True),
)

"""Builtins that touch no file."""

from __future__ import annotations

from commandmod.model.values import Outcome
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.roles import act


def _history(call: Call) -> Outcome:
    roles = {"w": "WRITE", "a": "APPEND", "r": "READ", "n": "READ"}
    if (letter := call.options.last(*roles)) and call.operands:
        act(call, roles[letter], call.operands[0])
    return None


def _succeed(call: Call) -> Outcome:
    if call.words:
        call.out("")
    return True


PROGRAMS = (
    Program(
        "kill type hash ulimit unalias jobs disown bg fg times help compgen complete caller",
        lenient=True,
        summary="Touches no file.",
    ),
    Program("umask", order="none", run=_succeed, summary="Touches no file."),
    Program(
        "history", "-a, -c, -d=N, -n, -p, -r, -s, -w", run=_history, summary="Reads or writes the file it is given."
    ),
)

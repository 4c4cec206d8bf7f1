"""A program that a policy declares. The declaration adds to what we assume of any unknown program."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from commandmod.model.values import Outcome
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.roles import follow
from commandmod.programs.wrappers.guessing import run_trailing_command


def supplement(name: str, declarations: Sequence[Program], *, trusted: bool) -> Program:
    """All the declarations are followed. Unless they are `trusted`, the program stays opaque."""
    return Program(name, order="none", run=partial(_run, declarations, trusted), inert=True, supplements=True)


def _run(declarations: Sequence[Program], trusted: bool, call: Call) -> Outcome:
    words, run = call.words, call.own_run
    outcome, runs_before = None, len(run.inner)
    run.described = True
    for each in declarations:
        call.unsure = None
        outcome = follow(call, each, words)
        run.described &= not (call.program.opaque or call.program.subcommands)  # the subcommand that it came to
    if len(run.inner) == runs_before:
        run_trailing_command(call, words)
    return outcome if trusted else call.opaque(f"only a policy says what {call.name} does" if run.described else None)

"""git itself: its global options, its aliases, and the way to a subcommand."""

from __future__ import annotations

from collections.abc import Iterator

from commandmod.model import values
from commandmod.model.values import Outcome
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.git.common import GLOBAL_OPTIONS
from commandmod.programs.git.subcommands import SUBCOMMANDS
from commandmod.programs.roles import follow
from commandmod.programs.scanner import Arguments, scan_subcommand

_ONLY_PRINTS = ("version", "help", "html-path", "man-path", "info-path", "list-cmds")


def _git(call: Call) -> Outcome:
    options = call.options
    if not call.operands or options.has(*_ONLY_PRINTS):
        return None
    name, *words = call.operands
    start = call.cwd
    entered = values.all_succeed(call.enter(directory) for directory in options.values("C") if directory != "")
    if entered is False:
        return False
    if (chosen := call.program.subcommand(name)) is None:
        from commandmod.programs.git.commands.config import run_alias

        return run_alias(call, name, words, start)
    if words == ["-h"] or words[:1] == ["--help"]:
        return None
    arguments = scan_subcommand(chosen, options)
    if "help" in arguments.undeclared:  # git prints how it is used, and does nothing else
        call.incomplete("git may take --help for an operand, or for an option's value")
        return None
    from commandmod.programs.git.helpers import Helpers

    helpers = Helpers(call, str(name), start)
    outcome = follow(call, chosen, words, arguments)
    return outcome if helpers.report() and entered else None


def _implies(arguments: Arguments) -> Iterator[str]:
    if any(values.prefix(setting).lower().startswith("core.hookspath=") for setting in arguments.values("c")):
        yield "no-verify"


PROGRAMS = (
    Program(
        "git",
        GLOBAL_OPTIONS,
        subcommands=SUBCOMMANDS,
        run=_git,
        implies=_implies,
        summary="Exactly the files that rm, mv, checkout, restore, reset, clean, stash and apply change, with content "
        "from git's objects, and the refs that it moves and pushes. "
        "What merge, pull and their like do to files is opaque.",
    ),
)

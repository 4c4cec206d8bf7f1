"""git itself: its global options, its aliases, and the way to a subcommand."""

from __future__ import annotations

from collections.abc import Iterator

from commandmod.model import values
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.git.common import GLOBAL_OPTIONS, overrides
from commandmod.programs.git.subcommands import SUBCOMMANDS
from commandmod.programs.roles import follow
from commandmod.programs.scanner import Arguments, scan_subcommand

_ONLY_PRINTS = ("version", "help", "html-path", "man-path", "info-path", "list-cmds")
# Settings whose value is a program for git to run, by the end of their key.
_PROGRAM_SETTINGS = (
    *("pager", "editor", "fsmonitor", "sshcommand", "askpass", "external", "command", "cmd", "program", "helper"),
    *("textconv", "clean", "smudge", "process", "driver", "hookspath"),
)
_HARMLESS_PROGRAMS = ("", "cat", "true", "false", ":", "/dev/null")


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
    runs_programs = options.has("c", "config-env") and any(
        _names_program(key, value) for key, value in overrides(call).items()
    )
    if words == ["-h"] or words[:1] == ["--help"]:
        return None
    outcome = follow(call, chosen, words, scan_subcommand(chosen, options))
    if runs_programs or options.undeclared:
        return call.opaque("an option may make git run another program")
    return outcome if entered else None


def _names_program(key: Value, value: Value) -> bool:
    return not isinstance(key, str) or (key.endswith(_PROGRAM_SETTINGS) and value not in _HARMLESS_PROGRAMS)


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
        "from git's objects. Commands that move HEAD, such as merge and pull, are opaque.",
    ),
)

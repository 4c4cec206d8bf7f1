"""What package managers share: subcommands that stay opaque, and ones that run another program."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from commandmod.model import values
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.roles import follow

Run = Callable[[Call], Outcome]

# Packages whose program has another name.
_PROGRAM_OF = {"trash-cli": "trash", "aws-cdk": "cdk", "typescript": "tsc", "awscli": "aws"}
_IN_WORKSPACES = ("workspace", "workspaces", "filter", "recursive", "workspace-root")


def manager(name: str, options: str, *subcommands: Program, run: Run | None = None, summary: str = "") -> Program:
    """A program with subcommands. Its own `--directory` and workspace options count for what they run."""
    return Program(name, options, subcommands=subcommands, run=run or dispatch, lenient=True, summary=summary)


def task(names: str, options: str = "", *subcommands: Program) -> Program:
    """A subcommand that is declared only so that command rules know its aliases and options."""
    return Program(names, options, subcommands=subcommands, opaque=True)


def runner(names: str, options: str, run: Run, summary: str = "") -> Program:
    return Program(names, options, "COMMAND", order="first", run=run, lenient=True, summary=summary)


def dispatch(call: Call) -> Outcome:
    chosen = call.program.subcommand(call.operands[0]) if call.operands else None
    if chosen is None or chosen.opaque:
        return call.opaque()
    return enter_directory(call) is not False and follow(call, chosen, call.operands[1:])


def enter_directory(call: Call) -> Outcome:
    if call.options.has(*_IN_WORKSPACES):
        return call.enter(values.UNKNOWN)
    directory = call.options.value("directory", "dir", "cwd", "cd", "C")
    return True if directory is None else call.enter(directory)


def run_words(call: Call, words: Sequence[Value]) -> Outcome:
    """Run a command as it stands. An option that we don't know may have taken its first word as a value."""
    if enter_directory(call) is False:
        return False
    if not words:
        return call.opaque()
    if not any(option.value is None and not option.declared for option in call.options.given):
        return call.run(words)
    for start in range(min(2, len(words))):
        if not values.prefix(words[start]).startswith("-"):
            with call.maybe():
                call.run(words[start:])
    return call.opaque(f"an option of {call.name} is not known")


def run_command(call: Call) -> Outcome:
    return run_words(call, call.operands)


def run_package(call: Call) -> Outcome:
    """Run the program of a package that is named as for installing: `@scope/tool@2`, `tool[extra]==1.0`."""
    return run_words(call, [*map(_program_of, call.operands[:1]), *call.operands[1:]])


def _program_of(package: Value) -> Value:
    start = values.prefix(package)
    if start.startswith((".", "/")) or ":" in start:
        return package
    name = start.partition("/")[2] if start.startswith("@") else start
    end = min((name.index(mark) for mark in "@[=<>~!" if mark in name), default=None)
    if end is None and not isinstance(package, str):
        return package
    return _PROGRAM_OF.get(name[:end], name[:end]) or package


def after_installing(run: Run) -> Run:
    """For a runner that also makes an environment or a lock file, which we don't model."""

    def run_then_opaque(call: Call) -> Outcome:
        run(call)
        return call.opaque(f"what {call.name} installs to run it is not modelled")

    return run_then_opaque

"""What package managers share: subcommands that stay opaque, and ones that run another program."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from commandmod.model import values
from commandmod.model.paths import upwards
from commandmod.model.values import Outcome, Value
from commandmod.programs.building import note_build
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.packages.rows import follow_packages
from commandmod.programs.roles import follow, follow_option_roles
from commandmod.programs.scanner import Arguments
from commandmod.world.protocols import Kind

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


def builder(names: str, options: str = "", *, only: str = "", never: str = "") -> Program:
    """A tool that runs the project's tests, builds or linters.

    If it is told its tasks, as operands or as an option's `TASKS`, there must be some, and each must match `only`.
    No operand may match `never`.
    """
    summary = "Runs the project's own code."
    if not only and not never:
        return Program(names, options, run=follow_outputs, opaque=True, builds=True, summary=summary)

    def run(call: Call) -> Outcome:
        listed = (values.show(each.value or "") for each in call.options.given if each.role == "TASKS")
        tasks = [*map(values.show, call.operands), *(name for each in listed for name in each.split(","))]
        allowed = not only or (tasks and all(re.fullmatch(only, each) for each in tasks))
        if allowed and not (never and any(re.fullmatch(never, each) for each in tasks)):
            note_build(call)
        return follow_outputs(call)

    return Program(names, options, run=run, opaque=True, summary=summary)


def builders(names: str, *subcommands: Program) -> Program:
    return Program(names, subcommands=subcommands, lenient=True, summary="Runs the project's own code.")


def follow_outputs(call: Call) -> Outcome:
    """It may fail before it comes to the files that its options name."""
    if any(option.role in ("WRITE", "REMOVE_TREE") for option in call.options.given):
        with call.maybe():
            follow_option_roles(call)
    return None


def dispatch(call: Call) -> Outcome:
    chosen = call.program.subcommand(call.operands[0]) if call.operands else None
    if chosen is None or (chosen.opaque and not chosen.builds):
        return follow_packages(call)
    return enter_directory(call) is not False and follow(call, chosen, call.operands[1:])


def enter_directory(call: Call) -> Outcome:
    if call.options.has(*_IN_WORKSPACES):
        return call.enter(values.UNKNOWN)
    directory = call.options.value("directory", "dir", "cwd", "cd", "C")
    return True if directory is None else call.enter(directory)


def run_words(call: Call, words: Sequence[Value]) -> Outcome:
    return enter_directory(call) is not False and run_installed(call, words, call.options)


def run_installed(call: Call, words: Sequence[Value], options: Arguments) -> Outcome:
    """Run a command with the project's programs first on PATH. An unknown option may have taken its first word."""
    if not words:
        return call.opaque()
    if not any(option.value is None and not option.declared for option in options.given):
        call.incomplete(f"{call.name} looks for the program in the project first")
        note_build(call, options)
        return call.run(words)
    for start in range(min(2, len(words))):
        if not values.prefix(words[start]).startswith("-"):
            with call.maybe():
                call.run(words[start:])
    return call.opaque(f"an option of {call.name} is not known")


def run_code(call: Call, code: Value) -> Outcome:
    call.incomplete(f"{call.name} may fetch packages, and has a PATH of its own")
    return call.run_shell(code)


def run_command(call: Call) -> Outcome:
    return run_words(call, call.operands)


def run_package(call: Call) -> Outcome:
    """Run the program of a package that is named as for installing: `@scope/tool@2`, `tool[extra]==1.0`."""
    outcome = run_words(call, [*map(_program_of, call.operands[:1]), *call.operands[1:]])
    always_fetches = call.name in ("pnpx", "uv", "uvx", "pipx") or "dlx" in call.invocation.argv
    if always_fetches or not is_installed(call, *call.operands[:1]):
        call.own_run.builds = False  # the code is not the project's
    return outcome


def is_installed(call: Call, name: Value = "") -> bool:
    """Whether a package of the project has a program of this name."""
    if not isinstance(name, str) or "/" in name or not isinstance(call.cwd.physical, str) or call.world.blind:
        return False
    return any(call.stat(f"{each}/node_modules/.bin/{name}").kind is Kind.FILE for each in upwards(call.cwd.physical))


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
        outcome = run(call)
        call.opaque(f"what {call.name} installs to run it is not modelled")
        return values.failing_with(outcome)

    return run_then_opaque

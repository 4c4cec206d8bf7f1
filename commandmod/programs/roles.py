"""Follows a declaration: scans the arguments, then calls `run` or acts on the roles."""

from __future__ import annotations

from collections.abc import Sequence

from commandmod.model import values
from commandmod.model.values import Outcome, Partial, Value
from commandmod.programs import catalog
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.notation import operand_roles
from commandmod.programs.omissions import dashed, why_incomplete
from commandmod.programs.scanner import Arguments, scan, scan_subcommand
from commandmod.shell.access import MODIFY
from commandmod.world.protocols import Kind


def follow(call: Call, program: Program, words: Sequence[Value], arguments: Arguments | None = None) -> Outcome:
    """Run `program` on `words` as part of this call. A `run` function uses it to go on to a subcommand."""
    options = arguments or scan(program, words)
    call.program, call.words, call.options, call.operands = program, words, options, options.operands
    undeclared = options.undeclared
    if undeclared and not program.opaque and _asks_for_help(call):
        return None
    if options.incomplete and not program.opaque:
        call.incomplete(f"another {call.name} may need no value for its last option")
        return False
    if undeclared and call.bsd and _is_gnus_alone(call):
        return False
    call.unsure = _why_unsure(call) or call.unsure
    if not program.opaque and (reason := why_incomplete(call)):
        call.incomplete(reason)
    return _run(call, program, options)


def _run(call: Call, program: Program, options: Arguments) -> Outcome:
    undeclared = options.undeclared
    if program.builds:
        from commandmod.programs.building import note_build

        note_build(call)
    outcome = (program.run or follow_roles)(call)
    if program.quiet and not call.printed and not options.has("verbose"):
        call.out("")
    if program.opaque and program.run:
        call.opaque()
        return False if outcome is False and call.own_run.inner and not undeclared else None  # with its command
    return None if undeclared else outcome


def _is_gnus_alone(call: Call) -> bool:
    """Whether the options that BSD's program lacks are GNU's, so that it refuses them."""
    gnu = catalog.find(call.name)
    return gnu is not None and not scan(gnu, call.words).undeclared


def _asks_for_help(call: Call) -> bool:
    if list(call.words) == ["--version"]:
        return True
    asks = "help" in call.options.undeclared
    if asks and call.words[0] != "--help" and not call.program.inert:
        call.incomplete(f"{call.name} may take --help for an operand, or for an option's value")
    return asks


def _why_unsure(call: Call) -> str | None:
    program, options = call.program, call.options
    if options.undeclared and not (program.lenient or program.opaque):
        return f"what {dashed(options.undeclared[0])} makes {call.name} do is not known"
    if call.context.strict and options.separator is None and any(map(_may_be_option, options.operands)):
        return f"an unknown word may be an option of {call.name}"
    return None


def follow_roles(call: Call) -> Outcome:
    """What a program with no `run` does. One with a `run` may call this too."""
    program = call.program
    follow_option_roles(call)
    if program.subcommands:
        chosen = program.subcommand(call.operands[0]) if call.operands else None
        return (
            follow(call, chosen, call.operands[1:], scan_subcommand(chosen, call.options)) if chosen else call.opaque()
        )
    for index, role in enumerate(operand_roles(program.operands, len(call.operands))):
        if role == "COMMAND":
            return _run_command(call, call.operands[index:])
        act(call, role, call.operands[index])
    return call.opaque() if program.opaque else None


def follow_option_roles(call: Call) -> None:
    """Act on the options whose values are declared as files."""
    for option in call.options.given:
        if option.value is not None:
            act(call, option.role, option.value)


def act(call: Call, role: str, path: Value) -> None:
    if path == "-":
        return
    match role:
        case "READ":
            call.read(path)
        case "READ_TREE":
            call.read_tree(path)
        case "WRITE" | "APPEND":
            call.write(path, None, append=role == "APPEND")
        case "EDIT_TREE" if call.stat(path).kind is not Kind.FILE:
            call.unknown_target(path, MODIFY, recursive=True)
        case "EDIT" | "EDIT_TREE":
            call.write(path, None, optional=True, create=False)
        case "REMOVE" | "REMOVE_TREE":
            call.remove(path, recursive=role == "REMOVE_TREE")


def _run_command(call: Call, words: Sequence[Value]) -> Outcome:
    check_wrapper_options(call)
    outcome = call.run(words)
    return call.opaque() if call.program.opaque else outcome


def check_wrapper_options(call: Call) -> None:
    if call.options.undeclared:  # it may have taken the next word as its value
        call.unknown_program(f"an option of {call.name} is not known, so neither is what it runs")


def _may_be_option(word: Value) -> bool:
    return isinstance(word, Partial) and (word.repeats or not values.prefix(word))

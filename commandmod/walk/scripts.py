"""Code that arrives as text: `eval`, `source` and new shells."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from commandmod.expansion.store import Store
from commandmod.model import limits, values
from commandmod.model.causes import LITERAL
from commandmod.model.event import UnknownKind
from commandmod.model.values import Outcome, Partial, Value
from commandmod.shell import directory, variables
from commandmod.shell.scope import Scope, Source, export_marker
from commandmod.shell.state import ABORT, FAILED, RETURN, State, merge
from commandmod.shell.variables import Array, Variable
from commandmod.syntax import parse_script
from commandmod.syntax.nodes import Script
from commandmod.walk import pasted
from commandmod.walk.base import Walk
from commandmod.walk.lists import in_turn
from commandmod.walk.traps import leave_shell


def run_script(walk: Walk, script: Script, state: State) -> list[State]:
    states = in_turn(walk, script.lines, state, lines=True) if script.lines else state.end(True)
    for each in states if script.error else ():
        each.status = each.status if each.jump else 2
    return states


def evaluate(walk: Walk, code: Value, state: State, source: Source, *, sourced: bool = False) -> list[State]:
    span = source.span or (0, walk.line_length)
    if not isinstance(code, str):
        outer = walk.frame.run.outer and walk.frame.run.outer.listed_as
        pastes = outer and walk.findings.invocation_of(outer).bin in pasted.PASTING and not walk.strict
        if pastes or (source.machine is not None and code != values.UNKNOWN):  # there, a guess can only add
            return _run_pasted(walk, code, state, source._replace(span=span, pasted=True))
        with walk.entering(source=source):
            walk.unknown(UnknownKind.PROGRAM, "runs shell code that is not fully known", span, state)
        Store(walk, state).forget_all()
        state.scope.directories = (directory.LOST,)
        state.write_unknown_output()
        return state.end(None)
    frame = walk.frame
    is_file = source.physical not in (None, frame.source.physical)
    if source.file is None and not frame.traces.get(code, LITERAL).named:
        source = source._replace(pasted=True)
    with walk.entering(source=source, returnable=frame.returnable or sourced):
        states = (_run_file if is_file else _run_text)(walk, code, state)
    for each in states:
        if each.jump is ABORT:
            each.jump, each.status = None, FAILED
        elif sourced and each.jump is RETURN:
            each.jump = None
    return states


def _run_pasted(walk: Walk, code: Partial, state: State, source: Source) -> list[State]:
    """A name could itself be code. That is left opaque where the code only reads the names."""
    before = walk.findings.count_unknown_changes()
    state.scope.set(pasted.VARIABLE, values.UNKNOWN)
    with walk.entering(source=source):
        states = _run_text(walk, pasted.with_variable(code), state)
        kind = UnknownKind.OPAQUE if walk.findings.count_unknown_changes() == before else UnknownKind.PROGRAM
        walk.unknown(kind, "runs shell code with names pasted in that are not known", source.span or (0, 0), states[0])
    return states


def _run_text(walk: Walk, code: str, state: State) -> list[State]:
    walk.spend(8 * len(code))
    shell = walk.frame.shell
    script = parse_script(code, shell=shell, extglob=bool(state.scope.option("extglob")), max_depth=limits.NESTING)
    source = walk.frame.source
    with walk.descending():
        states = run_script(walk, script, state)
    if script.error and (going := [each for each in states if not each.jump]):
        kind = UnknownKind.LIMIT if script.error.limit else UnknownKind.PROGRAM
        what = values.show(source.file) if source.file else "the code that it runs"
        message = script.error.message
        reason = f"{message} of {what}" if script.error.limit else f"{what} is not valid {shell}: {message}"
        walk.unknown(kind, reason, source.span or (0, 0), going[0])
    return states


def _run_file(walk: Walk, code: str, state: State) -> list[State]:
    """A limit inside a vetted script ends the walk of that script alone."""
    source, before, share, characters = walk.frame.source, state.copy(), state.share, walk.characters
    ends_by = walk.frame.script_ends_by if walk.frame.run.in_recipe else walk.steps + limits.SCRIPT_STEPS
    try:
        with walk.entering(script_ends_by=ends_by):
            return _run_text(walk, code, state)
    except (limits.LimitExceeded, RecursionError) as error:
        if not walk.in_vetted_script(before):
            raise
        before.share, walk.characters = share, characters
        walk.unknown(UnknownKind.LIMIT, str(error), source.span or (0, 0), before)
        before.write_unknown_output()
        return before.end(None)


def run_shell(
    walk: Walk, code: Value, state: State, source: Source, arguments: Sequence[Value], options: Mapping[str, Outcome]
) -> None:
    state.scope, name = _child(state.scope, arguments, options), "BASH_ENV"
    if walk.frame.shell == "zsh":
        state.scope.functions, name = {}, "ZDOTDIR"
    if (startup := state.scope.variables.get(name)) and startup.held:
        walk.unknown(UnknownKind.PROGRAM, f"{name} leads to a script that runs first", source.span or (0, 0), state)
    with walk.entering(in_condition=False, loops=0, returnable=False, argument_traces=walk.frame.traces):
        state.become(merge(leave_shell(walk, evaluate(walk, code, state, source))))
    state.jump = None


def _child(parent: Scope, arguments: Sequence[Value], options: Mapping[str, Outcome]) -> Scope:
    scope = Scope(parent.directory, parent.outer)
    scope.inherits, scope.descriptors, scope.options = parent.inherits, parent.descriptors.copy(), options
    scope.name, scope.arguments = (values.single(arguments[0]) if arguments else "sh"), tuple(arguments[1:])
    if arguments and isinstance(arguments[0], values.Partial) and arguments[0].repeats:
        scope.arguments = tuple(arguments)
    scope.functions = {
        name: found for name, found in parent.functions.items() if export_marker(name) in parent.variables
    }
    for name, variable in parent.variables.items():
        if name in ("IFS", "PWD") or isinstance(variable.held, Array):
            continue
        # One that the line only sets is still passed on if the outer environment had it.
        if "x" in variable.attributes or parent.outer.get(name) is not None or variable == variables.UNSET:
            scope.variables[name] = Variable(variable.options, "x" if "x" in variable.attributes else "")
    return scope

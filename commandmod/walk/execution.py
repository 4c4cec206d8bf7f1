"""Finds out which program a command's first word names, and follows its declaration."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve

from commandmod.expansion.pieces import ExpansionError
from commandmod.model import content, values
from commandmod.model.event import Span
from commandmod.model.values import Outcome, Partial, Value
from commandmod.programs import catalog
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.roles import follow
from commandmod.programs.scanner import Arguments, scan
from commandmod.shell.state import State
from commandmod.walk import invocations
from commandmod.walk.base import Walk

TAKE_A_DESTINATION = frozenset({"cp", "mv", "ln", "install", "rsync"})


def execute(walk: Walk, words: Sequence[Value], state: State, span: Span, *, builtins: bool) -> list[State]:
    if not words:
        return state.end(True)
    if not builtins:  # a wrapper runs it; the shell's own commands have been counted
        walk.step(state)
    walk.descend()
    doubtful, tested = walk.doubtful, walk.tested
    walk.tested |= state.scope.options.get("errexit", False) is not False or "ERR" in state.scope.traps
    program = catalog.find_builtin(words[0]) if builtins and isinstance(words[0], str) else None
    if program is None and Partial in map(type, words) and any(map(_may_be_absent, words)):
        if _may_be_absent(words[-1]) and _base_name(words[0]) in TAKE_A_DESTINATION:  # another word may be the last
            words = [*words, values.UNKNOWN_WORDS]
        words = [values.single(word) if _may_be_absent(word) else word for word in words]
        walk.doubtful = True
    name = _base_name(words[0])
    program = walk.programs.get(name or "") or program or (catalog.find(name) if name else None)
    arguments = scan(program, words[1:]) if program else Arguments()
    flags = invocations.declared_flags(program, arguments) if program else invocations.plain_flags(words[1:])
    invocation = invocations.describe(walk, name, words, flags, state, span)
    if walk.divided or walk.unreached:
        cwd = None if walk.divided else invocation.cwd
        walk.findings.add(evolve(invocation, cwd=cwd, reached=not walk.unreached), once=True)
    else:
        walk.findings.add(invocation, once=walk.repeating)

    call = Call(walk, state, span, invocation)
    call.spelled, call.options = walk.spelled, arguments
    try:
        outcome = _run(call, program, words, arguments)
    except ExpansionError:  # of a builtin that assigns or calculates
        outcome = False
    outcome = None if call.guessing or walk.doubtful != doubtful else outcome
    walk.doubtful, walk.tested = doubtful, tested
    walk.depth -= 1
    if call.ways is not None:
        return call.ways
    if not state.scope.descriptors:  # all output leaves the line
        return state.end(outcome)
    if not call.printed:
        state.write(state.stream(1), content.UNKNOWN_CONTENT)
    if call.complained or not outcome:
        state.write(state.stream(2), content.UNKNOWN_CONTENT, optional=True)
    return state.end(outcome)


def _run(call: Call, program: Program | None, words: Sequence[Value], arguments: Arguments) -> Outcome:
    word = words[0]
    if not call.name:
        return False if word == "" else call.unknown_program("the name of the program is not known")
    if call.state.scope.options.get("expand_aliases", False) is not False and call.recall(f"alias {word}"):
        return call.unknown_program(f"{call.name} is an alias")
    if isinstance(word, str) and "/" in word:
        from commandmod.programs.wrappers.executables import run_file

        return run_file(call, word, words[1:], program)
    return follow(call, program, words[1:], arguments) if program else call.opaque()


def _may_be_absent(word: Value) -> bool:
    return isinstance(word, Partial) and len(word.parts) == 1 and isinstance(word.parts[0], str)


def _base_name(word: Value) -> str | None:
    if isinstance(word, str):
        return word.rpartition("/")[2] or None
    if word.written and not word.repeats:
        return word.written.rpartition("/")[2] if "/" in word.written else None
    if "/" not in word.suffix:
        return None
    return word.suffix.rpartition("/")[2] or None

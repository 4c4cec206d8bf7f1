"""Finds out which program a command's first word names, and follows its declaration."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from attrs import evolve

from commandmod.expansion.pieces import ExpansionError
from commandmod.expansion.zsh.variables import may_hide_programs
from commandmod.model import content, values
from commandmod.model.event import Span
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Outcome, Partial, Value
from commandmod.programs import catalog
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.makers import AMBIGUOUS
from commandmod.programs.roles import follow
from commandmod.programs.scanner import Arguments, scan
from commandmod.programs.versions import prints_version
from commandmod.shell.state import State
from commandmod.shell.steering import steering_variable
from commandmod.walk import invocations, variants
from commandmod.walk.base import Walk

TAKE_A_DESTINATION = frozenset({"cp", "mv", "ln", "install", "rsync"})


def execute(walk: Walk, words: Sequence[Value], state: State, span: Span, *, builtins: bool) -> list[State]:
    if not words:
        return state.end(True)
    if not builtins:  # a wrapper runs it; the shell's own commands have been counted
        walk.step(state)
    builtin = catalog.find_builtin(words[0], walk.frame.shell) if builtins and isinstance(words[0], str) else None
    name = _base_name(values.single(words[0]) if _may_be_absent(words[0]) else words[0])
    if name and name != name.lower() and name not in walk.programs:
        name = _own_spelling(walk, name, state)
    program = walk.programs.get(name or "") or builtin or (catalog.find(name) if name else None)
    if program is None or program.bsd is None:
        return _follow(walk, _Chosen(name, program, builtin is not None), words, state, span)
    makers = variants.in_force(program, name or "", words, walk.frame, state)
    states = []
    for maker, way in zip(makers, [state, *(state.fork() for _ in makers[1:])], strict=True):
        chosen = _Chosen(name, program.bsd if maker == "bsd" else program, bsd=maker == "bsd")
        with walk.entering(repeating=walk.frame.repeating or way is not state):
            states += _follow(walk, chosen, words, way, span)
    return states


def _own_spelling(walk: Walk, name: str, state: State) -> str:
    """On a disk that ignores case, as a Mac's does unless it was set up otherwise, `RM` starts `rm`."""
    if catalog.find(name):
        return name
    return name.lower() if walk.frame.tools == "bsd" and catalog.find(name.lower()) else state.world.program_name(name)


class _Chosen(NamedTuple):
    name: str | None
    program: Program | None
    builtin: bool = False
    bsd: bool = False


def _follow(walk: Walk, chosen: _Chosen, words: Sequence[Value], state: State, span: Span) -> list[State]:
    frame, scope = walk.frame, state.scope
    doubtful = not chosen.builtin and _is_doubtful(words, walk, state)
    tested = frame.tested or scope.options.get("errexit", False) is not False or "ERR" in scope.traps
    run = frame.run.add() if frame.run.listed_as else frame.run  # a command of the shell has taken its place already
    with walk.descending(run=run, tested=tested, doubtful=frame.doubtful or doubtful):
        call, outcome = _start(walk, chosen, _as_if_present(words) if doubtful else words, state, span)
    run.idles |= outcome is False
    if doubtful and any(_may_be_absent(word) and not _may_be_absent(after) for word, after in pairwise(words)):
        call.incomplete("a word may be absent, which gives those after it another meaning")
    states = _end(call, None if call.guessing or (doubtful and not frame.doubtful) else outcome)
    if walk.failing and walk.failing(call.invocation):
        return [failed for each in states for failed in each.end(False, 1)]
    return states


def _is_doubtful(words: Sequence[Value], walk: Walk, state: State) -> bool:
    """Whether a word may be absent, or zsh may not find the program."""
    if Partial in map(type, words) and any(map(_may_be_absent, words)):
        return True
    return walk.frame.shell == "zsh" and bool(may_hide_programs(state.scope.variables.get("path")))


def _as_if_present(words: Sequence[Value]) -> list[Value]:
    if _may_be_absent(words[-1]) and _base_name(words[0]) in TAKE_A_DESTINATION:  # another word may be the last
        words = [*words, values.UNKNOWN_WORDS]
    return [values.single(word) if _may_be_absent(word) else word for word in words]


def _start(walk: Walk, chosen: _Chosen, words: Sequence[Value], state: State, span: Span) -> tuple[Call, Outcome]:
    name, program, frame = chosen.name, chosen.program, walk.frame
    arguments = scan(program, words[1:]) if program else Arguments()
    flags = invocations.declared_flags(program, arguments) if program else invocations.plain_flags(words[1:])
    invocation = invocations.describe(frame, name, words, flags, state, span)
    listed = evolve(invocation, cwd=None) if frame.divided else invocation
    walk.findings.add(listed, once=frame.divided or frame.unreached or frame.repeating)
    if state.scope.descriptors:
        walk.flows.streams[frame.run] = state.scope.descriptors.copy()
    call = Call(walk, state, span, invocation)
    call.options, call.bsd = arguments, chosen.bsd
    directory, start = call.cwd, invocations.circumstances(state)
    frame.run.start = start
    if program and (reason := _why_another_may_run(call, words[0], builtin=chosen.builtin)):
        call.incomplete(reason)
    try:
        return call, _run(call, program, words, arguments)
    except ExpansionError:  # of a builtin that assigns or calculates
        if call.zsh:
            raise
        return call, False
    finally:
        if call.cwd is not directory and not state.world.blind:  # as with `git -C`
            frame.run.start = start._replace(directories=(call.directory,))


def _why_another_may_run(call: Call, word: Value, *, builtin: bool) -> str | None:
    """Why what starts may not be just the program that we know by this name."""
    scope = call.state.scope
    if scope.variables and (name := steering_variable(scope, exported=not builtin)):
        return f"{name} may change what programs do"
    if builtin:
        return None
    if not isinstance(word, str):
        return f"where {call.name} comes from is not known"
    if "command_not_found_handle" in scope.functions or "command_not_found_handler" in scope.functions:
        return f"a function runs in place of {call.name} if that is missing"
    if word in AMBIGUOUS:
        return f"{word} is often an alias or another program"
    if "/" not in word and (path := call.world.local_program(word, values.known(call.directory))):
        return f"PATH leads to {path}"
    return None


def _end(call: Call, outcome: Outcome) -> list[State]:
    state = call.state
    if call.ways is not None:
        return call.ways
    if state.scope.descriptors:  # or all output leaves the line
        if not call.printed:
            state.write(state.stream(1), content.UNKNOWN_CONTENT)
        if call.complained or not outcome:
            state.write(state.stream(2), content.UNKNOWN_CONTENT, optional=True)
    if not call.after_success or outcome is False:
        return state.end(outcome)
    failed = [] if outcome else state.fork().end(False)
    for step in call.after_success:
        step()
    return state.end(True) + failed


def _run(call: Call, program: Program | None, words: Sequence[Value], arguments: Arguments) -> Outcome:
    word = words[0]
    if not call.name:
        return False if word == "" else call.unknown_program("the name of the program is not known")
    if call.recall(f"alias {word}") and (call.state.scope.option("expand_aliases") is not False or call.zsh):
        return call.unknown_program(f"{call.name} is an alias")
    if isinstance(word, str) and "/" in word:
        from commandmod.programs.wrappers.executables import run_file

        return run_file(call, word, words[1:], program)
    if program:
        return None if prints_version(call, words[1:]) else follow(call, program, words[1:], arguments)
    from commandmod.programs.wrappers.guessing import run_unknown

    return run_unknown(call, words[1:])


def _may_be_absent(word: Value) -> bool:
    return isinstance(word, Partial) and len(word.parts) == 1 and isinstance(word.parts[0], str)


def _base_name(word: Value) -> str | None:
    if isinstance(word, str):
        name = word.rpartition("/")[2]
        return name[:-4] if name.endswith((".exe", ".cmd")) and catalog.find(name[:-4]) else name or None
    if word.written and not word.repeats:
        return word.written.rpartition("/")[2] if "/" in word.written else None
    if "/" not in word.suffix:
        return None
    return word.suffix.rpartition("/")[2] or None

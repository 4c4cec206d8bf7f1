"""Builtins that steer the line: they end it, leave a loop, or run other code in this shell."""

from __future__ import annotations

from collections.abc import Sequence

from commandmod.expansion.store import Store
from commandmod.model import values
from commandmod.model.causes import Run
from commandmod.model.values import Outcome
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.omissions import may_be_option
from commandmod.shell import directory, streams
from commandmod.shell.state import ABORT, EXIT, FAILED, RETURN, Jump


def _true(call: Call) -> Outcome:
    return call.finish(0 if call.name != "false" else 1)


def _leave(call: Call) -> Outcome:
    if call.name == "return" and not call.context.frame.returnable and not call.zsh:
        return False
    call.state.jump = RETURN if call.name == "return" and call.context.frame.returnable else EXIT
    if not call.words:
        return call.finish(call.state.status)
    if call.words[0] == values.FAILING_STATUS:
        return call.finish(FAILED)
    number = values.natural(call.words[0])
    return call.finish(None if number is None else number % 256)


def _break(call: Call) -> Outcome:
    loops = call.context.frame.loops
    levels = values.natural(call.words[0]) if call.words else 1
    if not loops and call.zsh and not call.context.frame.returnable:
        call.state.jump = ABORT
        return call.finish(1)
    if not loops or levels == 0:
        return None
    choices = [min(levels, loops)] if levels else range(1, loops + 1)
    call.ways = [call.state, *(call.state.fork() for _ in choices[1:])]
    for way, choice in zip(call.ways, choices, strict=True):
        way.jump, way.status = Jump(call.name, choice), 0
    return True


def _eval(call: Call) -> Outcome:
    words = call.words[1:] if call.words[:1] == ["--"] else call.words
    code = values.join(" ", words)
    if not (code == values.UNKNOWN and len(words) == 1 and _is_setup(call, call.cause(words[0]).word.runs)):
        call.ways = call.context.evaluate(code, call.state, call.context.frame.source._replace(span=call.span))
    return None


def _source(call: Call) -> Outcome:
    from commandmod.programs.wrappers.shells import load_script

    if not call.operands:
        return False
    state, scope = call.state, call.state.scope
    stream = streams.named(call.operands[0], scope.descriptors)
    if isinstance(stream, streams.Pipe) and stream.writer and _is_setup(call, [stream.writer]):
        return None
    script = load_script(call, call.operands[0])
    if script is None:
        # Against a tree, this is mostly a virtual environment that is yet to be made, which changes no directory.
        if call.world.blind or call.context.strict:
            Store(call.context, state).forget_all()
            scope.directories = (directory.LOST,)
        return None
    arguments, scope.arguments = scope.arguments, tuple(call.operands[1:]) or scope.arguments
    call.ways = call.context.evaluate(script[0], state, script[1], sourced=True)
    for way in call.ways if call.operands[1:] else ():
        way.scope.arguments = arguments
    return None


def _is_setup(call: Call, printers: Sequence[Run]) -> bool:
    from commandmod.programs.builtins.setup_code import run_setup_code

    return run_setup_code(call, printers)


def _exec(call: Call) -> Outcome:
    if not call.operands:
        call.context.frame.pending.keeps_redirections = True
        return call.finish(0)
    call.run(call.operands, clear_env=call.options.has("c"))
    call.state.scope.traps, call.state.jump = {}, EXIT
    return call.finish(call.state.status)


def _command(call: Call) -> Outcome:
    if not call.options.has("v", "V"):
        call.ways = call.context.execute(call.operands, call.state, call.span, builtins=True)
    return None


def _trap(call: Call) -> Outcome:
    if call.options.given or not call.operands:
        return None
    code, *signals = call.operands if len(call.operands) > 1 else ["-", *call.operands]
    traps = dict(call.state.scope.traps)
    handler = None if code in ("-", "") else (code, call.context.frame.source._replace(span=call.span))
    if handler:
        call.incomplete("a trap may run at any time")
    for signal in signals:
        name = "EXIT" if signal == "0" else values.show(signal).upper().removeprefix("SIG")
        # What was set for an event that happens all the time may have run already.
        earlier = traps.pop(name, ()) if name in ("DEBUG", "RETURN") else ()
        traps[name] = (*earlier, handler) if handler not in earlier else earlier
        if call.zsh and handler and name in ("ERR", "ZERR"):  # at which level of a failure it runs is not followed
            traps["ERR"] = (*traps.pop(name), None)
    call.state.scope.traps = traps
    return call.finish(0)


def _wait(call: Call) -> Outcome:
    if any(may_be_option(word) or values.prefix(word).startswith("-p") for word in call.words):
        call.incomplete("wait may set a variable")
    return call.finish(None if call.words else 0)


_WALKED = "The code is walked as part of the line."
PROGRAMS = (
    Program("true : false", order="none", run=_true, inert=True, summary="Succeeds or fails."),
    Program("exit logout return", order="none", run=_leave, inert=True, summary="Ends the shell, function or script."),
    Program("break continue", order="none", run=_break, inert=True, summary="Leaves a loop or a round."),
    Program("eval", order="none", run=_eval, summary=_WALKED),
    Program("source .", order="first", run=_source, summary=f"Reads the script. {_WALKED}"),
    Program(
        "exec",
        "-a=NAME, -c, -l",
        order="first",
        run=_exec,
        omits="a",
        summary="Runs a command last, or keeps redirections.",
    ),
    Program("command builtin", "-p, -v, -V", order="first", run=_command, summary="Runs a command, never a function."),
    Program("trap", "-l, -p", order="first", run=_trap, summary="EXIT and ERR handlers run; any other may run."),
    Program("wait", order="none", run=_wait, inert=True, summary="Settles what background jobs have done."),
)

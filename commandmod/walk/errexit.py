"""What follows a command that fails outside a condition: the ERR trap, and with `set -e` the end of the shell."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TypeAlias

from commandmod.shell.scope import Definition
from commandmod.shell.state import EXIT, State, compact, split
from commandmod.syntax import nodes
from commandmod.syntax.nodes import Command
from commandmod.walk import traps
from commandmod.walk.base import Walk

Functions: TypeAlias = Mapping[str, tuple[Definition | None, ...]]
CHECKED = (nodes.Simple, nodes.Pipeline, nodes.Subshell, nodes.Conditional, nodes.ArithmeticCommand)


def check(walk: Walk, states: list[State], *, trapped: bool) -> list[State]:
    """`trapped`: there was an ERR trap when the command started."""
    if trapped and any(each.status != 0 for each in states):
        states = traps.after_failure(walk, states)
    return _exit_if_failed(states) if any(map(_exits_on_error, states)) else states


def may_check(walk: Walk, states: list[State]) -> list[State]:
    """Where zsh checks or not, depending on its version and on the kind of command that ran last."""
    checked = [each.fork() for each in states if each.status != 0 and not each.jump and applies(walk, each)]
    return compact(states + check(walk, checked, trapped=any("ERR" in each.scope.traps for each in checked)))


def applies(walk: Walk, state: State) -> bool:
    return not walk.frame.in_condition and (state.scope.option("errexit") is not False or "ERR" in state.scope.traps)


def ends_in_compound(node: Command, functions: Functions) -> bool:
    """After one that runs in the shell itself, zsh 5.9 overlooks a failure of the call, pipeline or list around it."""
    if isinstance(node, nodes.Pipeline):
        return any(ends_in_compound(last, functions) for last in node.commands[-1:])
    if isinstance(node, nodes.AndOr):
        return any(ends_in_compound(each, functions) for each in (node.first, *(each for _, each in node.rest)))
    if isinstance(node, nodes.Simple):
        return any(
            isinstance(word, nodes.Word) and _calls_compound(word.constant, functions) for word in node.words[:1]
        )
    return not isinstance(node, CHECKED)


def _calls_compound(name: str | None, functions: Functions) -> bool:
    if name is None or name not in functions:
        return name in ("eval", "source", ".") or (name is None and bool(functions))
    bodies = [definition.body for definition in functions[name] if definition]
    lasts = [last for body in bodies for last in (body.commands[-1:] if isinstance(body, nodes.Sequence) else [body])]
    unread = dict.fromkeys(functions, ())  # a function that it calls in turn may end in anything
    return not bodies or any(ends_in_compound(last, unread) for last in lasts)


def _exits_on_error(state: State) -> bool:
    return state.status != 0 and not state.jump and state.scope.options.get("errexit", False) is not False


def _exit_if_failed(states: list[State]) -> list[State]:
    succeeded, failed, result = split(states)
    if failed:
        if failed.scope.option("errexit") is None:
            result.append(failed.fork())
        failed.jump = EXIT
    return compact([each for each in (succeeded, failed) if each] + result)

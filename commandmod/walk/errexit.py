"""What follows a command that fails outside a condition: the ERR trap, and with `set -e` the end of the shell."""

from __future__ import annotations

from commandmod.shell.state import EXIT, State, compact, split
from commandmod.syntax import nodes
from commandmod.syntax.nodes import Command
from commandmod.walk import traps
from commandmod.walk.base import Walk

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


def ends_in_compound(node: Command) -> bool:
    """After one that runs in the shell itself, zsh 5.9 overlooks a failure of the pipeline or `&&` list around it."""
    if isinstance(node, nodes.Pipeline):
        return any(map(ends_in_compound, node.commands[-1:]))
    return ends_in_compound(node.command) if isinstance(node, nodes.Redirected) else not isinstance(node, CHECKED)


def _exits_on_error(state: State) -> bool:
    return state.status != 0 and not state.jump and state.scope.options.get("errexit", False) is not False


def _exit_if_failed(states: list[State]) -> list[State]:
    succeeded, failed, result = split(states)
    if failed:
        if failed.scope.option("errexit") is None:
            result.append(failed.fork())
        failed.jump = EXIT
    return compact([each for each in (succeeded, failed) if each] + result)

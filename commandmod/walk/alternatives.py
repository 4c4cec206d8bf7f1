"""Where earlier ways of the line left several possible directories or values, a command is walked once for each."""

from __future__ import annotations

from collections.abc import Callable
from itertools import product
from math import prod

from commandmod.model import limits
from commandmod.shell.state import State, compact
from commandmod.shell.variables import Variable
from commandmod.syntax import nodes
from commandmod.syntax.nodes import descendants
from commandmod.walk.base import Walk


def for_each(walk: Walk, words: tuple[object, ...], state: State, run: Callable[[State], list[State]]) -> list[State]:
    """`words` is the part of the syntax tree whose variables count."""
    scope = state.scope
    several = {name: variable for name, variable in scope.variables.items() if len(variable.options) > 1}
    if several:
        used = {node.name for node in descendants(words) if isinstance(node, nodes.Parameter)}
        several = {name: variable for name, variable in several.items() if name in used}
    count = len(scope.directories) * prod(len(variable.options) for variable in several.values())
    if count > limits.CHOICES or walk.out_of_budget:
        several, count = {}, len(scope.directories)
    if count == 1:
        return run(state)
    choices = list(product(scope.directories, product(*(variable.options for variable in several.values()))))
    states = []
    for index, (directory, options) in enumerate(choices, 1):
        way = state.fork() if index < len(choices) else state
        chosen = {
            name: Variable((held,), several[name].attributes) for name, held in zip(several, options, strict=True)
        }
        way.scope.directories = (directory,)
        way.scope.variables.update(chosen)
        with walk.entering(divided=True):
            ended = run(way)
        for each in ended:
            kept = each.scope.variables
            kept.update({name: several[name] for name in chosen if kept.get(name) is chosen[name]})
            states.append(each)
    return compact(states)

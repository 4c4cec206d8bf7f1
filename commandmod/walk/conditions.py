"""`[[ … ]]` and `(( … ))`."""

from __future__ import annotations

from commandmod.expansion.words import Expander
from commandmod.model import values
from commandmod.model.values import Outcome
from commandmod.shell.access import Access
from commandmod.shell.state import State
from commandmod.shell.variables import UNKNOWN_ARRAY
from commandmod.syntax import nodes
from commandmod.walk.base import Walk
from commandmod.walk.lists import matches


def run_arithmetic(walk: Walk, node: nodes.ArithmeticCommand, state: State) -> list[State]:
    number = Expander(walk, state).number(node.expression)
    return state.end(None if number is None else number != 0, 1)


def run_conditional(walk: Walk, node: nodes.Conditional, state: State) -> list[State]:
    access = Access(walk, state, walk.span(node.start, node.end))
    return state.end(_holds(Expander(walk, state), access, node.condition), 1)


def _holds(expander: Expander, access: Access, condition: nodes.Condition) -> Outcome:
    if isinstance(condition, nodes.Test):
        return _test(expander, access, condition)
    if condition.operator == "!":
        return values.negate(_holds(expander, access, condition.operands[0]))
    deciding, unsure = condition.operator == "||", False
    for operand in condition.operands:
        if unsure:  # its substitutions may not run
            with expander.state.maybe():
                outcome = _holds(expander, access, operand)
        else:
            outcome = _holds(expander, access, operand)
        if outcome is deciding:
            return deciding
        unsure |= outcome is None
    return None if unsure else not deciding


def _test(expander: Expander, access: Access, test: nodes.Test) -> Outcome:
    from commandmod.programs.builtins import predicates

    left = expander.text(test.left)
    if test.right is None:
        return predicates.unary(access, test.operator, left)
    if test.operator in ("=", "==", "!="):
        outcome = matches(expander, left, test.right, extglob=True)
        return values.negate(outcome) if test.operator == "!=" else outcome
    if test.operator == "=~":
        from commandmod.walk.regex_test import search

        expander.state.scope.set("match" if expander.zsh else "BASH_REMATCH", UNKNOWN_ARRAY)
        if expander.zsh:
            expander.state.scope.set("MATCH", values.UNKNOWN)
        return search(expander, left, test.right)
    right = expander.text(test.right)
    if test.operator in predicates.COMPARISONS:
        return predicates.compare(test.operator, left, right, expander.store.number)
    return predicates.binary(access, test.operator, left, right)

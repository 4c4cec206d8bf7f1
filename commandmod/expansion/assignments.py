"""`name=value` and `name=(…)`."""

from __future__ import annotations

from functools import reduce
from typing import TypeAlias

from commandmod.expansion.store import Store
from commandmod.expansion.words import Expander, check_count
from commandmod.model import values
from commandmod.model.causes import LITERAL, UNTRACED, combined
from commandmod.model.flows import Spot
from commandmod.model.values import Value
from commandmod.syntax.nodes import Assignment, Word

Items: TypeAlias = list[tuple[Value | None, Value]]  # of an array, each with its subscript if it has one


def assign(expander: Expander, node: Assignment) -> None:
    if node.value is None:
        items = elements(expander, node)
        trace = reduce(combined, expander.traces.values(), UNTRACED if node.append else LITERAL)
        Store(expander.context, expander.state, trace).assign_array(node.name, items, append=node.append)
        return
    value = _value(expander, node.name, node.value)
    store = Store(expander.context, expander.state, UNTRACED if node.append or node.index else expander.trace)
    store.assign(node.name, value, node.index and expander.text(node.index), append=node.append)


def elements(expander: Expander, node: Assignment) -> Items:
    found: Items = []
    for key, word in node.elements:
        if key is None:
            found += ((None, value) for value in expander.words(word))
        else:
            found.append((expander.text(key), expander.text(word, assignment=True)))
        check_count(found)
    expander.require_matches()
    return found


def as_word(expander: Expander, node: Assignment) -> Value:
    """An assignment as `declare` and its like receive it. An array gives just its name."""
    if node.value is None:
        return node.name
    subscript = values.concat("[", expander.text(node.index), "]") if node.index else ""
    value = _value(expander, node.name, node.value)
    word = values.concat(node.name, subscript, "+=" if node.append else "=", value)
    if isinstance(word, str) or isinstance(value, str):
        return word
    return word._replace(written=value.written and word.prefix + value.written, words=value.words)


def _value(expander: Expander, name: str, word: Word) -> Value:
    before = len(expander.carried)
    value = expander.text(word, assignment=True)
    expander.context.flows.add(expander.carried[before:], Spot("variable", name))
    return value

"""Shell variables, and what becomes of them where two ways of a line meet."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TypeAlias

from commandmod.model import limits, values
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Partial, Value


class Array(NamedTuple):
    items: Mapping[int | str, Value]  # in bash's order
    associative: bool = False

    @property
    def exact(self) -> bool:
        """Whether it is known how many items there are, and so which is where."""
        return not any(isinstance(item, Partial) and item.repeats for item in self.items.values())


UNKNOWN_ARRAY = Array({0: values.UNKNOWN_WORDS})
Held: TypeAlias = Value | Array | None  # None is unset


class Variable(NamedTuple):
    options: tuple[Held, ...]  # it holds one of these
    attributes: str = ""  # as `declare` spells them: x, r, i, l, u, n; and ? for one of zsh that changes values

    @property
    def held(self) -> Held:
        return self.options[0] if len(self.options) == 1 else cover(self.options)


UNSET = Variable((None,))
# Whatever the outer environment has. It may be unset too, which an unknown value allows for.
OUTER = Variable((values.UNKNOWN,))


def cover(options: Iterable[Held]) -> Held:
    """One value that covers them all."""
    options = list(options)
    arrays = [option for option in options if isinstance(option, Array)]
    scalars = ["" if option is None else option for option in options if not isinstance(option, Array)]
    if not arrays:
        general = values.generalize(scalars)
        return values.UNKNOWN if None in options and isinstance(general, str) else general
    items = dict.fromkeys([*(item for array in arrays for item in array.items.values()), *filter(None, scalars)])
    shapes = items if len(items) <= limits.LOOP_ROUNDS // 10 else [values.generalize(items)]
    return Array(dict(enumerate(dict.fromkeys(map(values.repeated, shapes)))), arrays[0].associative)


def either(first: Variable, second: Variable) -> Variable:
    if first is second:
        return first
    options = [*first.options, *(option for option in second.options if option not in first.options)]
    attributes = "".join(dict.fromkeys(first.attributes + second.attributes))
    if "r" not in first.attributes or "r" not in second.attributes:
        attributes = attributes.replace("r", "")
    if first.attributes.replace("r", "") != second.attributes.replace("r", ""):
        options = [*options, values.UNKNOWN] if first.options == second.options else options
    return Variable(tuple(options) if len(options) <= limits.ALTERNATIVES else (cover(options),), attributes)


def any_of(options: Iterable[Value]) -> Variable:
    distinct = tuple(dict.fromkeys(options))
    return Variable(distinct if len(distinct) <= limits.CHOICES else (values.generalize(distinct),))


def forgotten(held: Held) -> Held:
    return UNKNOWN_ARRAY._replace(associative=held.associative) if isinstance(held, Array) else values.UNKNOWN


def widened(before: Variable, after: Variable) -> Variable:
    """A variable that covers whatever further rounds of a loop make of it."""
    held = cover([*before.options, *after.options])
    if isinstance(held, Array):
        shape = values.generalize(held.items.values())
        held = Array({0: values.repeated(shape)}, held.associative)
    return Variable((held,), after.attributes)

"""What an expression may evaluate to.

Strings, bytes, numbers and None stand for themselves, and a `Partial` is a string that is partly known.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Sequence
from itertools import product
from math import prod
from typing import Literal, TypeAlias

from commandmod.model import values
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Outcome, Partial, Value

ANYTHING = object()
DONE = object()  # as unknown, but the call that gave it has worked
PLAIN = (str, bytes, int, float, type(None))
LONGEST_TEXT = 2 * 1024 * 1024
MOST_ITEMS = 50_000
_MOST_CHOICES = 8

Frame: TypeAlias = dict[str, object]


class NotKnown(Exception):
    """An operation needs more than is known of its operands, so its result is `ANYTHING`."""


class Choice(NamedTuple):
    """One of these."""

    options: tuple[object, ...]


class Library(NamedTuple):
    """A module, builtin or other imported thing, by its dotted name."""

    name: str


class Path(NamedTuple):
    text: Value


class Regex(NamedTuple):
    pattern: str
    flags: int


class Method(NamedTuple):
    owner: object
    name: str


class Function:
    def __init__(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda, frames: list[Frame]) -> None:
        self.node, self.frames = node, frames
        self.defaults: Frame = {}


class Items:
    """A list, tuple or set. Unless it is `exact`, it may lack some of these members and have others."""

    def __init__(
        self,
        members: Iterable[object] = (),
        *,
        exact: bool = True,
        ordered: bool = True,
        kind: Literal["list", "tuple"] = "list",
    ) -> None:
        self.members, self.exact, self.ordered, self.kind = list(members), exact, ordered, kind
        if len(self.members) > MOST_ITEMS:
            self.members, self.exact = self.members[:MOST_ITEMS], False


class Table:
    """A dict, with the entries whose keys are known."""

    def __init__(self, entries: dict[object, object], *, exact: bool = True) -> None:
        self.entries, self.exact = entries, exact


class Arguments(NamedTuple):
    given: Sequence[object]
    named: Frame

    def get(self, index: int | None, name: str = "", default: object = None) -> object:
        return self.given[index] if index is not None and index < len(self.given) else self.named.get(name, default)


def options_of(value: object) -> Sequence[object]:
    return value.options if isinstance(value, Choice) else (value,)


def one_of(candidates: Iterable[object]) -> object:
    distinct: list[object] = []
    for option in (option for candidate in candidates for option in options_of(candidate)):
        if not any(type(option) is type(other) and option == other for other in distinct):
            distinct.append(option)
    if len(distinct) > _MOST_CHOICES:
        distinct = [*(option for option in distinct[:_MOST_CHOICES] if option is not ANYTHING), ANYTHING]
    if len(distinct) > 1:
        return Choice(tuple(distinct))
    return distinct[0] if distinct else ANYTHING


def combinations(operands: Sequence[object]) -> list[Sequence[object]]:
    """Each way that the operands may be. Where there are too many, only the first choice is kept."""
    choices = [options_of(operand) for operand in operands]
    if prod(map(len, choices)) > 2 * _MOST_CHOICES:
        first = next(index for index, options in enumerate(choices) if len(options) > 1)
        choices[first + 1 :] = [options if len(options) == 1 else (ANYTHING,) for options in choices[first + 1 :]]
    return list(product(*choices))


def compute(operation: Callable[..., object], *operands: object) -> object:
    """The result of an operation that has no effect."""

    def attempt(chosen: Sequence[object]) -> object:
        try:
            return operation(*chosen)
        except NotKnown:
            return ANYTHING

    if not any(isinstance(operand, Choice) for operand in operands):
        return attempt(operands)
    return one_of(map(attempt, combinations(operands)))


def truth(value: object) -> Outcome:
    if isinstance(value, Choice):
        return values.agreed(map(truth, value.options))
    if isinstance(value, Items):
        return bool(value.members) if value.exact else None
    if isinstance(value, Table):
        return bool(value.entries) if value.exact else None
    if isinstance(value, PLAIN):
        return bool(value)
    return True if isinstance(value, Path | Function) else None


def is_exact(value: object) -> bool:
    if isinstance(value, Items | Table):
        return value.exact
    return isinstance(value.text if isinstance(value, Path) else value, PLAIN)


def text_of(value: object) -> Value:
    """As `str` gives it."""
    if isinstance(value, Path):
        return value.text
    if isinstance(value, str | Partial):
        return value
    return str(value) if isinstance(value, int | float | None) else values.UNKNOWN


def path_of(value: object) -> Value:
    if isinstance(value, bytes):
        return values.decode(value)
    return text_of(value) if isinstance(value, str | Partial | Path) else values.UNKNOWN


def native(value: object, depth: int = 0) -> object:
    """The real object, for a value that is fully known."""
    if isinstance(value, PLAIN):
        return value
    if isinstance(value, Items) and value.exact and value.ordered and depth < 2:
        if depth and len(value.members) > 16:
            raise NotKnown
        members = [native(member, depth + 1) for member in value.members]
        return members if value.kind == "list" else tuple(members)
    raise NotKnown


def from_native(value: object) -> object:
    if isinstance(value, list | tuple):
        return Items(map(from_native, value[: MOST_ITEMS + 1]), kind="list" if isinstance(value, list) else "tuple")
    if isinstance(value, str | bytes) and len(value) > LONGEST_TEXT:
        return ANYTHING
    return value if isinstance(value, PLAIN) and not (isinstance(value, int) and abs(value) > 2**63) else ANYTHING


def members_of(value: object) -> Items:
    """What iterating over it gives."""
    if isinstance(value, Choice):
        return Items((each for option in value.options for each in members_of(option).members), exact=False)
    if isinstance(value, Table):
        return Items(value.entries, exact=value.exact)
    return value if isinstance(value, Items) else Items(exact=False)

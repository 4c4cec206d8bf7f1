"""zsh's variables: arrays count from 1 and have no gaps, and some plain names are special."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from commandmod.expansion.pieces import ExpansionError
from commandmod.model import limits, values
from commandmod.model.values import Value
from commandmod.shell.variables import UNKNOWN_ARRAY, Array, Variable

if TYPE_CHECKING:
    from commandmod.expansion.store import Store

SYNONYMS = {"status": "?", "argv": "@", "ARGC": "#"}
# Each is the same list as the variable of its name in capitals.
TIED = frozenset({"path", "cdpath", "fpath", "manpath", "module_path"})
_READ_ONLY = frozenset({"status", "ARGC", "PPID", "LINENO", "HISTCMD", "TTYIDLE"})
# To set one of these changes the user, or what names mean. Most values are refused.
_TABLES = frozenset(
    {"UID", "EUID", "GID", "EGID", "USERNAME", "NULLCMD", "READNULLCMD", "aliases", "galiases", "saliases", "builtins"}
    | {"commands", "functions", "options", "parameters", "modules", "history", "reswords", "nameddirs", "dirstack"}
)
ARRAYS = TIED | {"pipestatus", "funcstack", "signals"} | {name for name in _TABLES if name.islower()}


def before_assignment(store: Store, name: str) -> None:
    scope = store.state.scope
    if name in _READ_ONLY:
        raise ExpansionError(fatal=True)
    if name in _TABLES:
        store.incomplete(f"{name} is special to zsh")
        store.context.may_exit(store.state)
    if name in TIED:
        scope.variables.setdefault(name, Variable((UNKNOWN_ARRAY,)))
        scope.variables[name.upper()] = Variable((values.UNKNOWN,), "x")


def may_hide_programs(variable: Variable | None) -> bool:
    """Of `path`. After `for path in *.txt`, no program is found."""
    return variable is not None and not (
        isinstance(held := variable.held, Array) and values.UNKNOWN_WORDS in held.items.values()
    )


def assign(store: Store, name: str, value: Value, subscript: Value | None, *, append: bool) -> bool:
    """False if zsh assigns as bash does, which is then still to be done."""
    held, scope = store.held(name), store.state.scope
    if name == "argv" or name.isdecimal():
        scope.arguments = (value,) if name == "argv" and subscript is None and not append else (values.UNKNOWN_WORDS,)
    elif isinstance(held, Array) and held.associative and subscript is not None:
        return False
    elif subscript is not None:
        scope.set(name, _with_item(store, held, subscript, value, append=append))
    elif isinstance(held, Array) and (append or name in TIED):
        store.assign_array(name, [(None, value)], append=append)
    else:
        if isinstance(held, Array):
            scope.set(name, None)
        return False
    return True


def _with_item(
    store: Store, held: Value | Array | None, subscript: Value, new: Value, *, append: bool
) -> Value | Array:
    if isinstance(held, str):  # a character of it is replaced
        return values.UNKNOWN
    items = list(held.items.values()) if isinstance(held, Array) else []
    place = store.number(subscript) if "," not in values.show(subscript) else None
    if place == 0:
        raise ExpansionError(fatal=True)
    exact = held is None or (isinstance(held, Array) and held.exact)
    if place is None or not exact or not -len(items) <= place <= limits.WORDS:
        return UNKNOWN_ARRAY
    items += [""] * (place - len(items))
    place -= place > 0
    items[place] = values.concat(items[place], new) if append else new
    return Array(dict(enumerate(items)))


def set_arguments(store: Store, items: Sequence[tuple[Value | None, Value]], *, append: bool) -> None:
    scope = store.state.scope
    scope.arguments = (*(scope.arguments if append else ()), *(value for _, value in items))


def keyed(store: Store, name: str, items: Sequence[tuple[Value | None, Value]]) -> Sequence[tuple[Value | None, Value]]:
    """The items of `name=(…)` as `Store.assign_array` takes them. An associative array's come in pairs."""
    if "?" in store.state.scope.variable(name).attributes:
        return [(None, values.UNKNOWN_WORDS)]
    held = store.held(name)
    plain = [value for key, value in items if key is None]
    if not (isinstance(held, Array) and held.associative):
        return items if len(plain) == len(items) else [(None, values.UNKNOWN_WORDS)]
    if len(plain) < len(items) or len(plain) % 2 or not all(isinstance(key, str) for key in plain[::2]):
        return items
    return [*zip(plain[::2], plain[1::2], strict=True)]


def select(store: Store, held: Value | Array | None, subscript: Value) -> Value | list[Value] | None:
    """`[n]` or `[first,last]` of an array's items or of a text's characters. None is unset."""
    if isinstance(held, Array) and held.associative and not values.prefix(subscript).startswith("("):
        return held.items.get(subscript) if isinstance(subscript, str) and held.exact else values.UNKNOWN
    bounds = _bounds(store, subscript)
    is_range = "," in values.show(subscript) or values.prefix(subscript).startswith("(")
    if isinstance(held, Array) and held.exact and bounds:
        items = _between(list(held.items.values()), bounds)
        return items if is_range else next(iter(items), None)
    if isinstance(held, str) and bounds:
        if len(bounds) == 2 and bounds[0] < -len(held):  # unlike an array's, a text's range is cut to fit
            bounds[0] = 1
        return "".join(map(str, _between(list(held), bounds)))
    if isinstance(held, Array) and not values.prefix(subscript).startswith("("):
        shapes = [*map(values.repeated, held.items.values())]
        return [*shapes] if is_range else values.concat(values.generalize([*shapes, "", values.UNKNOWN_NAME]))
    return None if held is None else values.UNKNOWN


def _bounds(store: Store, subscript: Value) -> list[int] | None:
    if not isinstance(subscript, str) or re.match(r"\([a-zA-Z]", subscript):
        store.incomplete("a subscript is not modelled")
        return None
    numbers = [store.number(text) for text in subscript.split(",", 1)]
    return None if None in numbers else [number for number in numbers if number is not None]


def _between(items: list[Value], bounds: list[int]) -> list[Value]:
    first, last = (number + len(items) + 1 if number < 0 else number for number in (bounds[0], bounds[-1]))
    return items[max(first, 1) - 1 : max(last, 0)] if first > 0 or bounds[0] == 0 else []

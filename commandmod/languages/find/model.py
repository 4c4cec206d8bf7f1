"""A parsed find command, and what is known of the paths that reach its actions without a look at any file."""

from __future__ import annotations

from typing import Literal, TypeAlias

from commandmod.globs import patterns
from commandmod.model import values
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Hole, Value

RUNNERS = ("-exec", "-execdir", "-ok", "-okdir")
PRINTERS = ("-print", "-print0", "-printf", "-ls")
FILE_PRINTERS = ("-fprint", "-fprint0", "-fprintf", "-fls")
ACTIONS = frozenset({"-delete", *RUNNERS, *PRINTERS, *FILE_PRINTERS})
_MOST_NAMES = 16
_ALWAYS_TRUE = ("-true", "-prune", "-print", "-print0", "-printf")


class Primary(NamedTuple):
    """A test or an action."""

    name: str
    arguments: tuple[Value, ...] = ()
    position: int = 0  # among the words, which tells equal ones apart
    batched: bool = False  # a command that ends in `{} +`, both of which are left out


class Operation(NamedTuple):
    operator: Literal["and", "or", "then", "not"]  # "then" is the comma
    operands: tuple[Expression, ...]


Expression: TypeAlias = Primary | Operation


class Query(NamedTuple):
    starts: tuple[Value, ...]
    expression: Expression  # with the `-print` that is implied
    primaries: tuple[Primary, ...]
    follow: Literal["never", "starts", "always"] = "never"  # -P, -H and -L
    depth_first: bool = False
    min_depth: int = 0
    max_depth: int | None = None
    starts_from: Value | None = None  # -files0-from
    doubtful: bool = False  # it has words that this find may refuse, or whose meaning we don't know
    bsd: bool = False

    def uses(self, *names: str) -> bool:
        return any(primary.name in names for primary in self.primaries)

    @property
    def actions(self) -> list[Primary]:
        return [primary for primary in self.primaries if primary.name in ACTIONS]


class Bound(NamedTuple):
    names: tuple[Value, ...] | None = None  # the last component is like one of these; None for any
    directories: bool = False  # only directories

    def shapes(self, query: Query, directory: Value, depth: int = 0) -> list[Value]:
        """The paths below a directory that lies `depth` levels under a starting point."""
        shallow = query.max_depth is not None and query.max_depth <= depth + 1
        above = values.concat(directory, "" if values.suffix(directory).endswith("/") else "/")
        return [values.concat(above, Hole.NAME if shallow else Hole.ANY, name) for name in self.names or ("",)]


def bounds(query: Query) -> dict[Primary, Bound]:
    """For each primary that can be reached."""
    found: dict[Primary, Bound] = {}
    _split(query.expression, Bound(), found)
    return found


def _split(
    expression: Expression, bound: Bound | None, found: dict[Primary, Bound]
) -> tuple[Bound | None, Bound | None]:
    """The files for which it may be true, and those for which it may be false. None is no file."""
    if bound is None:
        return None, None
    if isinstance(expression, Primary):
        found[expression] = bound
        return _narrowed(expression, bound), None if expression.name in _ALWAYS_TRUE else bound
    true, false = _split(expression.operands[0], bound, found)
    for operand in expression.operands[1:]:
        if expression.operator == "and":
            true, failed = _split(operand, true, found)
            false = _union(false, failed)
        elif expression.operator == "or":
            passed, false = _split(operand, false, found)
            true = _union(true, passed)
        else:
            true, false = _split(operand, bound, found)
    return (false, true) if expression.operator == "not" else (true, false)


def _narrowed(primary: Primary, bound: Bound) -> Bound | None:
    if primary.name == "-false":
        return None
    if primary.name == "-type" and primary.arguments == ("d",):
        return bound._replace(directories=True)
    if primary.name == "-name" and bound.names is None:
        return bound._replace(names=(patterns.name_shape(primary.arguments[0]),))
    return bound


def _union(first: Bound | None, second: Bound | None) -> Bound | None:
    if first is None or second is None:
        return first or second
    names = tuple(dict.fromkeys(first.names + second.names)) if first.names and second.names else None
    return Bound(names if names and len(names) <= _MOST_NAMES else None, first.directories and second.directories)

"""A parsed find command."""

from __future__ import annotations

from typing import Literal, TypeAlias

from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Value

RUNNERS = ("-exec", "-execdir", "-ok", "-okdir")
PRINTERS = ("-print", "-print0", "-printf", "-ls")
FILE_PRINTERS = ("-fprint", "-fprint0", "-fprintf", "-fls")
ACTIONS = frozenset({"-delete", *RUNNERS, *PRINTERS, *FILE_PRINTERS})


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
    doubtful: bool = False  # it has words that GNU find may refuse, or whose meaning we don't know

    def uses(self, *names: str) -> bool:
        return any(primary.name in names for primary in self.primaries)

    @property
    def actions(self) -> list[Primary]:
        return [primary for primary in self.primaries if primary.name in ACTIONS]

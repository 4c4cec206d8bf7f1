"""`typing.NamedTuple`, without compiling the annotation of each field, which costs a cold hook 7% of its time."""

from __future__ import annotations

from collections import namedtuple
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

__all__ = ["NamedTuple"]


def _replacer(fields: Iterable[str]) -> Any:
    """Its time goes with the fields that change, not with all. The walk makes a new frame several times a command."""
    places = {field: place for place, field in enumerate(fields)}

    def _replace(self: tuple[object, ...], /, **changes: object) -> tuple[object, ...]:
        values = [*self]
        for field in changes:
            values[places[field]] = changes[field]
        return tuple.__new__(type(self), values)

    return _replace


class _Maker(type):
    def __new__(cls, name: str, bases: tuple[type, ...], body: dict[str, Any]) -> Any:
        if not bases:
            return super().__new__(cls, name, bases, body)
        fields = body["__annotations__"]  # there, because each module imports `annotations` from the future
        defaults = [body[field] for field in fields if field in body]
        if not all(field in body for field in list(fields)[len(fields) - len(defaults) :]):
            raise TypeError(f"in {name}, a field without a default follows one that has one")
        made = namedtuple(name, fields, defaults=defaults)  # type: ignore[misc]
        made._replace = _replacer(fields)  # type: ignore[method-assign]
        for key in body.keys() - fields.keys():
            setattr(made, key, body[key])
        return made


if TYPE_CHECKING:
    from typing import NamedTuple
else:
    NamedTuple = _Maker("NamedTuple", (), {})

"""`typing.NamedTuple`, without compiling the annotation of each field, which costs a cold hook 7% of its time."""

from __future__ import annotations

from collections import namedtuple
from typing import TYPE_CHECKING, Any

__all__ = ["NamedTuple"]


class _Maker(type):
    def __new__(cls, name: str, bases: tuple[type, ...], body: dict[str, Any]) -> Any:
        if not bases:
            return super().__new__(cls, name, bases, body)
        fields = body["__annotations__"]  # there, because each module imports `annotations` from the future
        defaults = [body[field] for field in fields if field in body]
        if not all(field in body for field in list(fields)[len(fields) - len(defaults) :]):
            raise TypeError(f"in {name}, a field without a default follows one that has one")
        made = namedtuple(name, fields, defaults=defaults)  # type: ignore[misc]
        for key in body.keys() - fields.keys():
            setattr(made, key, body[key])
        return made


if TYPE_CHECKING:
    from typing import NamedTuple
else:
    NamedTuple = _Maker("NamedTuple", (), {})

"""Streams with no end, such as /dev/zero and the output of `yes`, and their first bytes."""

from __future__ import annotations

from commandmod.model import limits, values
from commandmod.model.content import Content
from commandmod.model.values import Value


class Repeating(Content):
    """`unit` over and over, for `length` bytes or for ever. With no unit, the bytes are random."""

    __slots__ = ("_length", "unit")

    def __init__(self, unit: bytes | None, length: int | None = None) -> None:
        self.unit, self._length = unit, length

    def read(self) -> bytes | None:
        if self.unit is None or self._length is None or self._length > limits.CONTENT_BYTES:
            return None
        return (self.unit * (self._length // len(self.unit) + 1))[: self._length]

    def size(self) -> int | None:
        return self._length

    def records(self, separator: str = "\n") -> list[Value]:
        if self._length is None and self.unit and self.unit.endswith(separator.encode()):
            return [values.repeated(line) for line in values.decode(self.unit).split(separator)[:-1]]
        return super().records(separator)

    def first(self, count: int, end: bytes | None) -> Content | None:
        """The first lines that finish in `end`, or with None the first bytes, of a stream that is endless."""
        if self._length is not None:
            return None
        if end is None:
            return Repeating(self.unit, count)
        single_line = self.unit is not None and self.unit.endswith(end) and self.unit.count(end) == 1
        return Repeating(self.unit, count * len(self.unit)) if self.unit and single_line else None


DEVICES = {"/dev/zero": Repeating(b"\0"), "/dev/random": Repeating(None), "/dev/urandom": Repeating(None)}

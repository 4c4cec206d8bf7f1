"""What the filters share: lines, counts, and output that is a selection of the input."""

from __future__ import annotations

from collections.abc import Callable

from commandmod.content import Content, Lazy, SomeOf
from commandmod.programs.call import Call
from commandmod.values import Value

_POWERS = "KMGTPE"


def terminator(call: Call) -> bytes:
    return b"\0" if call.options.has("zero-terminated") else b"\n"


def split_lines(data: bytes, end: bytes = b"\n") -> list[bytes]:
    """The lines without their terminator, which the last may lack."""
    return data.removesuffix(end).split(end) if data else []


def whole_lines(data: bytes, end: bytes = b"\n") -> list[bytes]:
    """The lines as they are, so that joining them gives `data` back."""
    *ended, rest = data.split(end)
    return [line + end for line in ended] + ([rest] if rest else [])


def join_lines(lines: list[bytes], end: bytes = b"\n") -> bytes:
    return end.join(lines) + end if lines else b""


def selection(source: Content, choose: Callable[[bytes], bytes | None] | None, end: bytes = b"\n") -> Content:
    """The output of a filter that only picks or reorders lines: what `choose` makes of them, or else some of them."""

    def compute() -> Content | bytes:
        data = source.read()
        chosen = None if data is None or choose is None else choose(data)
        return SomeOf(source.records(end.decode()), end.decode()) if chosen is None else chosen

    return Lazy(compute, source)


def natural(text: Value | None) -> int | None:
    """A plain decimal number."""
    return int(text) if isinstance(text, str) and text.isascii() and text.isdecimal() and len(text) < 19 else None


def amount(text: Value | None) -> int | None:
    """A number with one of GNU's multipliers, as in `10M` and `2kB`."""
    if not isinstance(text, str):
        return None
    unit = text.lstrip("0123456789")
    number = natural(text.removesuffix(unit))
    if number is None or not unit:
        return number
    if unit == "b":
        return number * 512
    power = _POWERS.find(unit[0].upper() if unit[0] in "km" else unit[0]) + 1
    base = {"": 1024, "iB": 1024, "B": 1000}.get(unit[1:])
    return int(number * base**power) if power and base else None

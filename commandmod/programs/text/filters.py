"""What the filters share: lines, counts, output that is a selection of the input, and the order of text."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import pairwise

from commandmod.model import values
from commandmod.model.content import EMPTY, Content, Lazy, Shuffled, SomeOf
from commandmod.model.values import Outcome, Value, natural
from commandmod.programs.call import Call
from commandmod.shell.streams import outputs
from commandmod.world.protocols import Kind

_POWERS = "KMGTPE"

Transform = Callable[[bytes], bytes | None]
_BYTEWISE = ("C", "POSIX", "C.UTF-8", "C.utf8")
_NOT_ALPHANUMERIC = bytes(byte for byte in range(128) if not bytes([byte]).isalnum())


def shuffled(data: bytes, end: bytes = b"\n") -> Content:
    """These lines, in an order that we must not claim."""
    return Shuffled([values.decode(line) for line in split_lines(data, end)], end.decode())


def in_any_order(source: Content, end: bytes = b"\n") -> bytes | None:
    """The bytes, for a use in which the order of the lines doesn't matter."""
    if (data := source.read()) is not None:
        return data
    lines = source.unordered(end.decode())
    return None if lines is None else join_lines([values.encode(line) for line in lines], end)


def line_by_line(transform: Transform, source: Content) -> Content:
    """Like `content.derive`, for a transform that treats each line by itself."""

    def compute() -> Content | bytes | None:
        data = in_any_order(source)
        result = None if data is None else transform(data)
        return shuffled(result) if result and source.read() is None else result

    return Lazy(compute, source)


def may_be_own_output(call: Call, data: Content, path: Value = "-") -> bool:
    """Without a path, a copy of the output file can't be told from the file itself."""
    written = () if data is EMPTY else outputs(call.state.stream(1))
    if not (files := [each.file for each in written if each.file.content(call.world) is data]):
        return False
    located = None if path == "-" or call.stat(path).kind is Kind.SPECIAL else call.locate(path)
    return located is None or any(file.is_at(call.world, located) for file in files)


def write_after_reading(call: Call, path: Value, data: Content, *, append: bool = False) -> Outcome:
    """Write once all input is in, when no earlier stage of the pipeline can still be reading the file."""
    with call.context.entering(piped=range(0)):
        return call.write(path, data, append=append)


def read_listed(call: Call, option: str = "files0-from") -> list[Value]:
    """The operands, or else the names in the file that this option gives."""
    listing = call.options.value(option)
    return call.operands if listing is None else call.input(listing)[1].records("\0")


def terminator(call: Call) -> bytes:
    return b"\0" if call.options.has("zero-terminated") else b"\n"


def split_lines(data: bytes, end: bytes = b"\n") -> list[bytes]:
    """The lines without their terminator, which the last may lack."""
    return data.removesuffix(end).split(end) if data else []


def join_lines(lines: list[bytes], end: bytes = b"\n") -> bytes:
    return end.join(lines) + end if lines else b""


def selection(source: Content, choose: Transform | None, end: bytes = b"\n") -> Content:
    """The output of a filter that only picks or reorders lines: what `choose` makes of them, or else some of them."""

    def compute() -> Content | bytes:
        data = source.read()
        chosen = None if data is None or choose is None else choose(data)
        return SomeOf(source.records(end.decode()), end.decode()) if chosen is None else chosen

    return Lazy(compute, source)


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


# We don't know the locale, so an order counts as known only if the usual ones all share it.


def is_bytewise(call: Call) -> bool:
    """Whether the line picks the C locale. Only LC_ALL is sure to win over the outer environment."""
    return call.variable("LC_ALL") in _BYTEWISE


def is_universal(ordered: Sequence[bytes]) -> bool:
    return all(agree(first, second) for first, second in pairwise(ordered))


def agree(first: bytes, second: bytes) -> bool:
    """Whether dictionary orders put the two as byte order does, be punctuation ignored in them or not."""
    low, high = sorted((first, second))
    if high.startswith(low):
        return high[len(low) : len(low) + 1].isascii()
    low, high = low.lower(), high.lower()
    return _surely_less(low, high) and _surely_less(
        low.translate(None, _NOT_ALPHANUMERIC), high.translate(None, _NOT_ALPHANUMERIC)
    )


def _surely_less(low: bytes, high: bytes) -> bool:
    index = next((i for i, (a, b) in enumerate(zip(low, high, strict=False)) if a != b), min(len(low), len(high)))
    mine, theirs = low[index : index + 1], high[index : index + 1]
    return mine < theirs and theirs.isalnum()

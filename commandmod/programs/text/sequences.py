"""seq and yes, which make lines out of their arguments, and the other streams that have no end."""

from __future__ import annotations

import re

from commandmod.model import limits, values
from commandmod.model.content import Content, Lazy, SomeOf
from commandmod.model.values import Outcome, Value, natural
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.scanner import Arguments, scan

_SEQ_OPTIONS = Program("seq", "-f --format=FORMAT, -s --separator=TEXT, -w --equal-width", order="first")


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


def _seq(call: Call) -> Outcome:
    words = [*map(_hidden, call.words)]
    options = scan(_SEQ_OPTIONS, words)
    if options.undeclared or any(value not in call.words for value in options.values("separator") if value in words):
        return None
    numbers = [_integer(word.lstrip(" ") if isinstance(word, str) else word) for word in options.operands]
    if None in numbers:
        whole = all(not isinstance(word, str) or word.isdecimal() for word in options.operands)
        call.out(SomeOf([values.UNKNOWN_NUMBER]) if whole and options.only("equal-width") else None)
        return None
    *starts, last = [number or 0 for number in numbers] or [0]
    first, step = [*starts, 1, 1][:2]
    if not step or not 1 <= len(numbers) <= 3:
        call.out("")
        return False
    call.out(Lazy(lambda: _sequence(range(first, last + (1 if step > 0 else -1), step), options)))
    return None if options.has("format") else True


def _hidden(word: Value) -> Value:
    """A negative number is no option, so it is hidden from the scanner behind a blank, which seq would skip too."""
    return f" {word}" if (_integer(word) or 0) < 0 else word


def _integer(word: Value) -> int | None:
    if not isinstance(word, str) or (number := natural(word.removeprefix("-"))) is None:
        return None
    return (-number or None) if word.startswith("-") else number


def _sequence(numbers: range, options: Arguments) -> Content | bytes | None:
    separator = options.value("separator") if options.has("separator") else "\n"
    layout = _layout(numbers, options)
    if layout is None or not isinstance(separator, str):
        return None
    if len(numbers) > 2 * limits.WORDS or len(numbers) * (len(separator) + len(layout)) > limits.CONTENT_BYTES:
        return (
            SomeOf([values.UNKNOWN_NUMBER])
            if options.only("equal-width") and min(numbers.start, numbers.stop) >= 0
            else None
        )
    return values.encode(separator.join(layout % number for number in numbers) + "\n" * bool(numbers))


def _layout(numbers: range, options: Arguments) -> str | None:
    """A `%` format for one number."""
    if not options.has("format"):
        ends = [str(word).lstrip(" ") for word in (options.operands[0], options.operands[-1])]
        return f"%0{max(map(len, ends))}d" if options.has("equal-width") else "%d"
    layout = values.known(options.value("format")) or ""
    usual = re.fullmatch(r"[^%]*%0?[0-9]{0,2}(\.[0-9])?[fg][^%]*", layout)
    return layout if usual and not options.has("equal-width") and abs(numbers.stop) < 10**15 else None


def _yes(call: Call) -> Outcome:
    line = values.join(" ", call.operands or ["y"])
    if isinstance(line, str):
        call.out(Repeating(values.encode(line + "\n")))
    return None


PROGRAMS = (
    Program(
        "seq",
        order="none",
        run=_seq,
        inert=True,
        summary="Exact output for whole numbers, also with `-w`, `-s` and `-f`.",
    ),
    Program(
        "yes", run=_yes, inert=True, lenient=True, summary="Its endless output is known, as far as `head` takes it."
    ),
)

"""Text that may be partly unknown. Bytes that aren't UTF-8 are held as surrogate escapes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from enum import Enum
from typing import TypeAlias, cast

from commandmod.model.tuples import NamedTuple

# Success, failure, or None for either.
Outcome: TypeAlias = bool | None


class Hole(Enum):
    """An unknown stretch of text. The value is a regular expression for what may fill it."""

    ANY = ".*"
    NAME = "[^/]*"
    NUMBER = "[0-9]+"


class Partial(NamedTuple):
    """A value that is not fully known, such as `build/$X.o`."""

    parts: tuple[str | Hole, ...]
    # Stands for any number of words of this shape, or none. With no hole, it is a known word that may be absent.
    repeats: bool = False
    # How a glob or `~` was spelled, where there is no tree to expand it against.
    written: str | None = None
    # What splitting it into words can give, if that is known: some of these.
    words: tuple[Value, ...] | None = None
    every: bool = False  # all of `words`, in an order that we don't know
    nonzero: bool = False  # a number that is surely above 0

    @property
    def prefix(self) -> str:
        return self.parts[0] if isinstance(self.parts[0], str) else ""

    @property
    def suffix(self) -> str:
        return self.parts[-1] if isinstance(self.parts[-1], str) else ""


Value: TypeAlias = str | Partial

UNKNOWN = Partial((Hole.ANY,))
UNKNOWN_WORDS = Partial((Hole.ANY,), repeats=True)
UNKNOWN_NAME = Partial((Hole.NAME,))
UNKNOWN_NUMBER = Partial((Hole.NUMBER,))
FAILING_STATUS = Partial((Hole.NUMBER,), nonzero=True)

_ONLY_TEXT = frozenset({str})
_MOST_PARTS = 9  # keeps matching cheap; beyond it only the two ends are kept


def concat(*pieces: Value | Hole) -> Value:
    if _ONLY_TEXT.issuperset(map(type, pieces)):
        return "".join(cast("tuple[str, ...]", pieces))
    parts: list[str | Hole] = []
    text: list[str] = []
    for piece in pieces:
        for part in piece.parts if isinstance(piece, Partial) else (piece,):
            if isinstance(part, str):
                text.append(part)
                continue
            if any(text):
                parts.append("".join(text))
            elif parts:
                part = Hole.ANY if Hole.ANY in (parts.pop(), part) else Hole.NAME
            parts.append(part)
            text = []
    if not parts:
        return "".join(text)
    if any(text):
        parts.append("".join(text))
    return Partial(tuple(parts)) if len(parts) <= _MOST_PARTS else concat(parts[0], Hole.ANY, parts[-1])


def join(separator: str, values: Sequence[Value]) -> Value:
    """Like `str.join`. A word that may repeat or be absent leaves a hole."""
    if _ONLY_TEXT.issuperset(map(type, values)):
        return separator.join(cast("Sequence[str]", values))
    pieces: list[Value] = []
    for value in values:
        pieces += (separator, UNKNOWN if isinstance(value, Partial) and value.repeats else value)
    return concat(*pieces[1:])


def known(value: Value | None) -> str | None:
    return value if isinstance(value, str) else None


def natural(text: Value | None) -> int | None:
    """A plain decimal number, short enough for 64 bits."""
    return int(text) if isinstance(text, str) and text.isascii() and text.isdecimal() and len(text) < 19 else None


def is_numbered(text: Value) -> bool:
    """Whether all that is unknown of it is numbers, which can't be code."""
    return isinstance(text, str) or not (Hole.ANY in text.parts or Hole.NAME in text.parts)


def parts_of(value: Value) -> tuple[str | Hole, ...]:
    return (value,) if isinstance(value, str) else value.parts


def prefix(value: Value) -> str:
    """The text that the value surely starts with."""
    return value if isinstance(value, str) else value.prefix


def suffix(value: Value) -> str:
    return value if isinstance(value, str) else value.suffix


def drop_prefix(value: Value, length: int) -> Value:
    """The value without the first `length` characters of its known prefix."""
    if isinstance(value, str):
        return value[length:]
    return concat(value.prefix[length:], *value.parts[1:]) if length else value


def repeated(value: Value) -> Partial:
    """Any number of words like `value`, or none."""
    return Partial(parts_of(value), repeats=True)


def single(value: Value) -> Value:
    """One of the words that `value` stands for."""
    return concat(value) if isinstance(value, Partial) and value.repeats else value


def generalize(values: Iterable[Value]) -> Value:
    """A value that covers them all, keeping the start and the end that they share."""
    distinct = list(dict.fromkeys(map(single, values)))
    if len(distinct) == 1:
        return distinct[0]
    if not distinct:
        return UNKNOWN
    if all(value == UNKNOWN_NUMBER or (isinstance(value, str) and value.isdecimal()) for value in distinct):
        return UNKNOWN_NUMBER
    start = _shared_start([prefix(value) for value in distinct])
    rests = [drop_prefix(value, len(start)) for value in distinct]
    end = _shared_start([suffix(rest)[::-1] for rest in rests])[::-1]
    one_name = all(_within_one_name(rest) for rest in rests)
    return concat(start, Hole.NAME if one_name else Hole.ANY, end)


def _shared_start(texts: list[str]) -> str:
    first, last = min(texts), max(texts)
    return first[: next((i for i, (a, b) in enumerate(zip(first, last, strict=False)) if a != b), len(first))]


def _within_one_name(value: Value) -> bool:
    return not any(part is Hole.ANY or (isinstance(part, str) and "/" in part) for part in parts_of(value))


def to_regex(value: Value) -> str:
    """A regular expression, to be used with `re.DOTALL`, for every text that the value may be."""
    return "".join(re.escape(part) if isinstance(part, str) else part.value for part in parts_of(value))


def may_equal(left: Value, right: Value) -> Outcome:
    if isinstance(left, str) and isinstance(right, str):
        return left == right
    if (left, right) in ((FAILING_STATUS, "0"), ("0", FAILING_STATUS)):
        return False
    for text, other in ((left, right), (right, left)):
        if isinstance(text, str) and not (text.startswith(prefix(other)) and text.endswith(suffix(other))):
            return False
    return None


def show(value: Value) -> str:
    """The value for a message, with `…` for what is unknown."""
    if isinstance(value, str):
        return value
    return value.written or "".join(part if isinstance(part, str) else "…" for part in value.parts)


def basename(path: Value) -> Value:
    """The last component, ignoring trailing slashes."""
    if isinstance(path, str):
        return path.rstrip("/").rpartition("/")[2]
    parts = [*path.parts[:-1], path.suffix.rstrip("/") if path.suffix else path.parts[-1]]
    for index in reversed(range(len(parts))):
        part = parts[index]
        if part is Hole.ANY:
            return concat(Hole.NAME, *parts[index + 1 :])
        if isinstance(part, str) and "/" in part:
            return concat(part.rpartition("/")[2], *parts[index + 1 :])
    return concat(*parts)


def below(directory: Value, path: Value) -> Value:
    """`path` as seen from `directory`. One that starts with an unknown may be absolute, so it stays as it is."""
    if isinstance(path, str) and isinstance(directory, str):
        if path[:1] == "/":
            return path
        return directory + path if directory[-1:] == "/" else f"{directory}/{path}"
    if prefix(path).startswith("/") or (isinstance(path, Partial) and path.parts[0] is Hole.ANY):
        return path
    return concat(directory, "" if suffix(directory).endswith("/") else "/", path)


def all_succeed(outcomes: Iterable[Outcome]) -> Outcome:
    """The outcome of a program that goes on after a failure. Takes every item, so a generator's effects all happen."""
    seen = set(outcomes)
    if False in seen:
        return False
    return None if None in seen else True


def any_succeeds(outcomes: Iterable[Outcome]) -> Outcome:
    """The outcome when one success is enough. Takes every item too."""
    seen = set(outcomes)
    if True in seen:
        return True
    return None if None in seen else False


def agreed(outcomes: Iterable[Outcome]) -> Outcome:
    """The outcome when any one of these may be the real one."""
    seen = set(outcomes)
    return seen.pop() if len(seen) == 1 else None


def failing_with(inner: Outcome) -> Outcome:
    """For a wrapper that fails if its command does, and may fail for reasons of its own."""
    return False if inner is False else None


def negate(outcome: Outcome) -> Outcome:
    return None if outcome is None else not outcome


def encode(text: str) -> bytes:
    try:
        return text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:  # a lone surrogate, as JSON can carry
        return text.encode("utf-8", "surrogatepass")


def decode(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")

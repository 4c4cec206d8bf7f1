"""The bytes of a file or stream, worked out only when something asks for them.

A `Content` never changes, so it keeps the version of the file that its step saw.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from commandmod.model import limits, values
from commandmod.model.values import Partial, Value


class Content:
    """Bytes of which nothing is known. Subclasses know more."""

    __slots__ = ()
    binary = False  # surely no text

    def read(self) -> bytes | None:
        """The exact bytes, or None."""
        return None

    def size(self) -> int | None:
        data = self.read()
        return None if data is None else len(data)

    def text(self) -> Value:
        """As much as is known of the text."""
        data = self.read()
        return values.UNKNOWN if data is None else values.decode(data)

    def records(self, separator: str = "\n") -> list[Value]:
        """The lines, without their separator. Where they are not exact, they are values that `repeat`."""
        text = self.text()
        if isinstance(text, str):
            return [*text.removesuffix(separator).split(separator)] if text else []
        return [values.UNKNOWN_WORDS]

    def unordered(self, separator: str = "\n") -> list[str] | None:
        """The lines, if just their order is unknown."""
        return None

    def origins(self) -> frozenset[str]:
        """The physical paths of the files that these bytes come from."""
        return frozenset()

    def pieces(self) -> Sequence[Content]:
        """What was concatenated to make it."""
        return (self,)

    def alternatives(self) -> Sequence[Content]:
        """It is one of these, depending on the way the line goes."""
        return (self,)

    def extends(self, start: Content) -> values.Outcome:
        """Whether it begins with all of `start`."""
        if self is start or start is EMPTY:
            return True
        data, old = self.read(), start.read()
        return None if data is None or old is None else data.startswith(old)


class Exact(Content):
    __slots__ = ("_data",)

    def __init__(self, data: bytes) -> None:
        self._data = data

    def read(self) -> bytes:
        return self._data


class Template(Content):
    """Text with holes, as from `echo "build/$X"`."""

    __slots__ = ("_value",)

    def __init__(self, value: Partial) -> None:
        self._value = value

    def text(self) -> Value:
        return self._value

    def records(self, separator: str = "\n") -> list[Value]:
        lines: list[list[str | values.Hole]] = [[]]
        for part in self._value.parts:
            first, *others = part.split(separator) if isinstance(part, str) else (part,)
            lines[-1].append(first)
            lines += ([other] for other in others)
        joined = [values.concat(*line) for line in lines]
        return [
            line if isinstance(line, str) else values.repeated(line)
            for line in joined[: -1 if joined[-1] == "" else None]
        ]


class SomeOf(Content):
    """Output that we can bound but not compute: any number of records, each like one of `shapes`."""

    __slots__ = ("_separator", "_shapes")

    def __init__(self, shapes: Iterable[Value], separator: str = "\n") -> None:
        self._shapes = tuple(map(values.single, shapes))
        self._separator = separator

    def text(self) -> Value:
        if self._separator != "\n":
            return values.UNKNOWN
        return Partial(values.UNKNOWN.parts, words=self._shapes)

    def records(self, separator: str = "\n") -> list[Value]:
        if separator != self._separator:
            return [values.UNKNOWN_WORDS]
        return [values.repeated(shape) for shape in self._shapes]


class Shuffled(SomeOf):
    """Exactly these records, in an order that we must not claim: that of a directory, say."""

    __slots__ = ("_records",)

    def __init__(self, records: Sequence[str], separator: str = "\n") -> None:
        super().__init__(records, separator)
        self._records = records

    def size(self) -> int:
        return sum(len(values.encode(record + self._separator)) for record in self._records)

    def text(self) -> Value:
        text = super().text()
        return text._replace(every=True) if isinstance(text, Partial) and text.words else text

    def unordered(self, separator: str = "\n") -> list[str] | None:
        return [*self._records] if separator == self._separator else None


class Lazy(Content):
    """What `compute` returns, on first use. It must use only things that never change, such as `inputs`."""

    __slots__ = ("_compute", "_depth", "_origins", "_result")

    def __init__(self, compute: Callable[[], Content | bytes | None], *inputs: Content) -> None:
        self._compute = compute
        self._result: Content | None = None
        self._origins: frozenset[str] = frozenset()
        self._depth: int = 1
        for each in inputs:
            self._origins |= each.origins()
            self._depth = max(self._depth, 1 + _depth(each))
        if self._depth > limits.NESTING // 2:  # a long chain of edits would otherwise be forced by deep recursion
            self.result()

    def result(self) -> Content:
        if self._result is None:
            result = self._compute()
            if isinstance(result, bytes):
                result = Exact(result) if len(result) <= limits.CONTENT_BYTES else None
            self._result, self._depth = result or UNKNOWN_CONTENT, 0
        return self._result

    def read(self) -> bytes | None:
        return self.result().read()

    def size(self) -> int | None:
        return self.result().size()

    def text(self) -> Value:
        return self.result().text()

    def records(self, separator: str = "\n") -> list[Value]:
        return self.result().records(separator)

    def unordered(self, separator: str = "\n") -> list[str] | None:
        return self.result().unordered(separator)

    def origins(self) -> frozenset[str]:
        return self._origins


def _depth(content: Content) -> int:
    if isinstance(content, Joined):
        return max(map(_depth, content.pieces()))
    return content._depth if isinstance(content, Lazy) else 0


class Joined(Content):
    """`head`, then `tail`. Appending is constant time, and nothing here recurses along the heads."""

    __slots__ = ("_count", "_head", "_tail")

    def __init__(self, head: Content, tail: Content) -> None:
        self._head, self._tail = head, tail
        self._count: int = sum(part._count if isinstance(part, Joined) else 1 for part in (head, tail))

    def pieces(self) -> Sequence[Content]:
        found: list[Content] = []
        pending: list[Content] = [self]
        while pending:
            part = pending.pop()
            if isinstance(part, Joined):
                pending += (part._tail, part._head)
            else:
                found.append(part)
        return found

    def read(self) -> bytes | None:
        chunks, total = [], 0
        for piece in self.pieces():
            data = piece.read()
            if data is None or (total := total + len(data)) > limits.CONTENT_BYTES:
                return None
            chunks.append(data)
        return b"".join(chunks)

    def size(self) -> int | None:
        sizes = [piece.size() for piece in self.pieces()]
        return None if None in sizes else sum(filter(None, sizes))

    def text(self) -> Value:
        if (data := self.read()) is not None:
            return values.decode(data)
        if sum(piece.size() or 0 for piece in self.pieces()) > limits.CONTENT_BYTES:
            return values.UNKNOWN
        return values.concat(*(piece.text() for piece in self.pieces()))

    def records(self, separator: str = "\n") -> list[Value]:
        text = self.text()
        if isinstance(text, str):
            return super().records(separator)
        whole = (isinstance(each, SomeOf) or values.suffix(each.text()).endswith(separator) for each in self.pieces())
        if all(whole):
            return [record for piece in self.pieces() for record in piece.records(separator)]
        return Template(text).records(separator)

    def origins(self) -> frozenset[str]:
        return frozenset[str]().union(*(piece.origins() for piece in self.pieces()))

    def extends(self, start: Content) -> values.Outcome:
        return True if start in self._heads() or self.pieces()[0].extends(start) else super().extends(start)

    def _heads(self) -> list[Content]:
        heads = [self._head]
        while isinstance(heads[-1], Joined):
            heads.append(heads[-1]._head)
        return heads


class OneOf(Content):
    __slots__ = ("_options",)

    def __init__(self, options: Sequence[Content]) -> None:
        self._options = options

    def read(self) -> bytes | None:
        results = {option.read() for option in self._options}
        return results.pop() if len(results) == 1 else None

    def text(self) -> Value:
        return values.generalize(option.text() for option in self._options)

    def records(self, separator: str = "\n") -> list[Value]:
        if self.read() is not None:
            return super().records(separator)
        return [*dict.fromkeys(values.repeated(line) for each in self._options for line in each.records(separator))]

    def origins(self) -> frozenset[str]:
        return frozenset[str]().union(*(option.origins() for option in self._options))

    def alternatives(self) -> Sequence[Content]:
        return self._options

    def extends(self, start: Content) -> values.Outcome:
        return values.agreed(option.extends(start) for option in self._options)


class _Compiled(Content):
    __slots__ = ()
    binary = True


UNKNOWN_CONTENT = Content()
COMPILED: Content = _Compiled()  # what a compiler writes: a program that is as opaque as its source
EMPTY = Exact(b"")


def of(data: Content | Value | bytes | None) -> Content:
    """Content from whatever is at hand; None is unknown."""
    if isinstance(data, Content):
        return data
    if isinstance(data, Partial):
        return Template(data)
    if data is None:
        return UNKNOWN_CONTENT
    if not data:
        return EMPTY
    return Exact(values.encode(data) if isinstance(data, str) else data)


def derive(transform: Callable[[bytes], bytes | None], source: Content) -> Content:
    """`transform` applied to `source`, if and when its bytes are known and wanted."""
    return Lazy(lambda: None if (data := source.read()) is None else transform(data), source)


def concatenate(*parts: Content) -> Content:
    result: Content = EMPTY
    for part in parts:
        if result is EMPTY or part is EMPTY:
            result = part if result is EMPTY else result
        elif isinstance(result, OneOf):
            result = OneOf([concatenate(option, part) for option in result.alternatives()])
        else:
            # Doubling a file in a loop must not double the pieces.
            long = isinstance(part, Joined) and part._count > limits.CHOICES
            result = Joined(result, Lazy(part.read, part) if long else part)
    return result


def overwritten(old: Content, new: Content, offset: Callable[[], int | None], *, truncate: bool = False) -> Content:
    """`old`, with `new` put over it at an offset."""

    def compute() -> bytes | None:
        before, start, data = old.read(), offset(), new.read()
        if before is None or start is None or data is None or start > limits.CONTENT_BYTES:
            return None
        rest = b"" if truncate else before[start + len(data) :]
        return before[:start].ljust(start, b"\0") + data + rest if data or truncate else before

    return Lazy(compute, old, new)


def either(first: Content, second: Content) -> Content:
    """A small set of alternatives; past that, only a start that they share is kept."""
    if first is second:
        return first
    options = list(dict.fromkeys([*first.alternatives(), *second.alternatives()]))
    return OneOf(options) if len(options) <= limits.ALTERNATIVES else blur(*options)


def blur(*versions: Content) -> Content:
    """Unknown content, which still starts with the first piece of these if they all have the same one."""
    starts = {option.pieces()[0] for version in versions for option in version.alternatives()}
    start = starts.pop()
    return UNKNOWN_CONTENT if starts or start in (EMPTY, UNKNOWN_CONTENT) else Joined(start, UNKNOWN_CONTENT)


def whole_lines(data: bytes, end: bytes = b"\n") -> list[bytes]:
    """The lines as they are, so that joining them gives `data` back. Unlike `splitlines`, only `end` ends one."""
    *ended, rest = data.split(end)
    return [line + end for line in ended] + ([rest] if rest else [])

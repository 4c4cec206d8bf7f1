"""Output whose order is that of a directory, and so must not be claimed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from commandmod.model import content, limits, values
from commandmod.model.content import Content, Shuffled, SomeOf
from commandmod.model.values import Partial, Value


def lines_of(records: Sequence[Value], separator: str) -> Content:
    """These lines in any order. One that is `Partial` may be there any number of times."""
    known = [record for record in records if isinstance(record, str)]
    if len(known) < len(records):
        return SomeOf(dict.fromkeys(records), separator)
    return (
        Shuffled(known, separator)
        if len(set(known)) > 1
        else content.of("".join(f"{line}{separator}" for line in known))
    )


def records_of(source: Content, separator: str) -> Sequence[Value]:
    """The lines, as `lines_of` takes them."""
    if isinstance(text := source.text(), str) and text.count(separator) > limits.WORDS:
        return [values.UNKNOWN_WORDS]
    exact = source.unordered(separator)
    return source.records(separator) if exact is None else exact


def in_any_order(parts: Iterable[tuple[Content, bool]]) -> Content:
    """Outputs that may come in any order, each with whether it surely comes at all."""
    texts = [(part, part.text(), sure) for part, sure in parts]
    separator = "\0" if any(values.suffix(text).endswith("\0") for _, text, _ in texts) else "\n"
    records: list[Value] = []
    for part, text, sure in texts:
        listed = isinstance(text, Partial) and text.words is not None and separator == "\n"
        if text and not listed and not values.suffix(text).endswith(separator):
            return content.UNKNOWN_CONTENT
        records += records_of(part, separator) if sure else map(values.repeated, part.records(separator))
    return lines_of(records, separator)


def each_line(source: Content, transform: Callable[[str], str | None], separator: str, *, picks: bool) -> Content:
    """The output of a filter for input that is not exact. One that only `picks` lines needs no `transform` to bound."""
    records: list[Value] = []
    for record in records_of(source, separator):
        line = values.single(record)
        output = transform(line) if isinstance(line, str) else None
        if output is not None and output[-1:] in ("", separator):
            lines = output.split(separator)[:-1]
            records += lines if isinstance(record, str) else map(values.repeated, lines)
        elif picks:
            records.append(values.repeated(record))
        else:
            return content.UNKNOWN_CONTENT
    return lines_of(records, separator)

"""Diffs for a person to read. Secrets are masked, and nothing in them can steer a terminal."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from difflib import unified_diff
from itertools import islice

from commandmod.model.content import Content
from commandmod.model.limits import LimitExceeded
from filemod.model import SHOWN_BYTES, Change, ChangeKind, FileType, Forecast
from guardcheck.messages.text import count, printable, shorten
from guardcheck.state.masking import masked

_CONTEXT = 2
_MOST_COMPARED = 2000  # lines; past this, difflib may take seconds
_WIDTH = 2000
_ASKED_FILES, _ASKED_LINES, _ASKED_WIDTH = 4, 32, 120


def diff(path: str, old: bytes | None, new: bytes | None) -> Iterator[str]:
    """None stands for bytes that are not to be shown."""
    yield f"--- {printable(path)}"
    if old is None or new is None or any(mark in old + new for mark in (b"\0", b"PRIVATE KEY")):
        yield "(not shown: it is binary, large or private)"
        return
    for line in _hunks(*(each.decode(errors="surrogateescape").splitlines(keepends=True) for each in (old, new))):
        yield line[0] + printable(masked(line[1:].removesuffix("\n"), _WIDTH).expandtabs(4))


def _hunks(old: list[str], new: list[str]) -> Iterator[str]:
    """What is equal at the start and at the end is cut off first, so that a small edit of a long file is quick."""
    start = max(0, _equal_lines(old, new) - _CONTEXT)
    end = max(0, _equal_lines(old[start:][::-1], new[start:][::-1]) - 2 * _CONTEXT)
    old, new = old[start : len(old) - end], new[start : len(new) - end]
    if min(len(old), len(new)) > _MOST_COMPARED:
        yield f"@@ {count(len(old), 'line')} from line {start + 1} are too many to compare"
        return
    for line in islice(unified_diff(old, new, n=_CONTEXT), 2, None):
        if line.startswith("@@"):
            yield f"@@ line {start + max(1, int(line.split()[1].partition(',')[0][1:]))}"
        else:
            yield line


def _equal_lines(old: list[str], new: list[str]) -> int:
    differing = (place for place, (first, second) in enumerate(zip(old, new, strict=False)) if first != second)
    return next(differing, min(len(old), len(new)))


def edits(forecast: Forecast, withholds: Callable[[str], bool], first: set[str]) -> str:
    """The edits whose content is known, shortened to fit a question. Those of the paths in `first` come first."""
    last = {step.location: step for step in forecast.steps if step.kind is not ChangeKind.METADATA}
    written = [step for step in last.values() if step.data and step.type is FileType.FILE]
    written.sort(key=lambda step: step.path not in first)
    shown: list[list[str]] = []
    with suppress(LimitExceeded):
        for step in written[:_ASKED_FILES]:
            shown += [] if withholds(step.location) else filter(None, [_edit(forecast, step)])
    lines = [line for each in shown for line in _fitted(each, _ASKED_LINES // len(shown))]
    if lines and len(written) > len(shown):
        lines.append(f"… and {count(len(written) - len(shown), 'more file')}")
    return "\n".join(lines)


def _edit(forecast: Forecast, step: Change) -> list[str]:
    old, new = _small(forecast.tree.original(step.location)) if step.existed else b"", _small(step.data)
    if old is None or new is None or old == new:
        return []
    return list(islice(diff(step.path, old, new), _ASKED_LINES + 1))


def _small(content: Content | None) -> bytes | None:
    return content.read() if content and (content.size() or 0) <= SHOWN_BYTES else None


def _fitted(lines: list[str], most: int) -> list[str]:
    return [shorten(line, _ASKED_WIDTH) for line in lines[:most]] + (["…"] if len(lines) > most else [])

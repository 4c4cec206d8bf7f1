"""A file of JSON lines that is bounded by rotation: `NAME.jsonl`, and the older `NAME.1.jsonl`."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from grounding.transcripts.rows import Row, parsed
from guardcheck.state import store

FILE_BYTES = 512 * 1024


@contextmanager
def appending(folder: str) -> Iterator[None]:
    """Hold this around `append`, and around any reading that decides what to append. Raises `OSError`."""
    store.prepare(folder)
    with store.locked(folder):
        yield


def append(folder: str, name: str, row: Mapping[str, object]) -> None:
    current, previous = _files(folder, name)
    if store.size_of(current) >= FILE_BYTES:
        os.replace(current, previous)
    store.append(current, row)


def newest_first(folder: str, name: str, hint: bytes = b"") -> Iterator[Row]:
    """Only lines that hold the hint are parsed. One that was cut short gives an empty row. Raises `OSError`."""
    store.check_format(folder)
    for path in _files(folder, name):
        lines = reversed((store.read(path) or b"").splitlines())
        yield from (parsed(line.decode("utf-8", "replace")) for line in lines if hint in line)


def _files(folder: str, name: str) -> tuple[str, str]:
    return os.path.join(folder, f"{name}.jsonl"), os.path.join(folder, f"{name}.1.jsonl")

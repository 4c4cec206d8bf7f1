"""Holds the journal to its limits. The oldest go first."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress

from commandmod.model.tuples import NamedTuple
from grounding.atomic import DRAFT_PREFIX
from guardcheck.state import store
from guardcheck.undo import KEEP, OPEN, limits
from guardcheck.undo.copies import COPIES, PACKED, on_disk
from guardcheck.undo.journal import CALLS, FOLDERS, INDEXES, SURVEYS, Journal
from guardcheck.undo.limits import Limits
from guardcheck.undo.memory import read_memory

# The size and time of the last tidying, then what each writer added, so that none has to measure. Its keys are no
# words, so that `grep -rl WORD . | xargs sed -i` doesn't reach it.
_USAGE, _BYTES, _TIDIED = "usage", "+", "@"
_TIDY_SECONDS = 3600
_SLACK = 0.8  # tidying goes below the limit, so that the next call need not tidy again
_DAY = 24 * 3600 * 10**9


class _Holder(NamedTuple):
    """A record that copies are kept for."""

    time: int
    path: str
    contents: Iterable[str]
    removable: bool = True


def account(journal: Journal, allowed: Limits, deadline: float) -> None:
    """Note what this process has added, and tidy if that is due. What can't be done now is done later."""
    path = f"{journal.folder}/{_USAGE}"
    with suppress(OSError):
        if added := journal.copies.added + journal.added:
            store.append(path, {_BYTES: added})
            journal.copies.added = journal.added = 0
        size, tidied = _usage(path)
        if size > allowed.max_total_bytes or not 0 <= time.time() - tidied < _TIDY_SECONDS:
            with journal.holding_copies(alone=True, seconds=0.5 if size > allowed.max_total_bytes else 0):
                if _tidy(journal, allowed, deadline):
                    row = {_BYTES: size_of(journal), _TIDIED: time.time()}
                    store.write(path, json.dumps(row).encode() + b"\n", durable=False)


def size_of(journal: Journal) -> int:
    return sum(size for name in FOLDERS for size in _sizes(f"{journal.folder}/{name}").values())


def _usage(path: str) -> tuple[int, float]:
    size, tidied = 0, 0.0
    for line in (store.read(path) or b"").splitlines():
        with suppress(ValueError, TypeError, LookupError):
            row = json.loads(line)
            size, tidied = size + row[_BYTES], float(row.get(_TIDIED, tidied))
    return size, tidied


def _tidy(journal: Journal, allowed: Limits, deadline: float) -> bool:
    """Whether it finished. Records go before their copies, so that none is left that names a missing one."""
    sizes = {name.removesuffix(PACKED): size for name, size in _sizes(f"{journal.folder}/{COPIES}").items()}
    oldest, room = time.time_ns() - allowed.max_days * _DAY, allowed.max_total_bytes * _SLACK
    kept: set[str] = set()
    for place, holder in enumerate(sorted(_holders(journal), key=lambda each: -each.time)):
        contents = {each for each in holder.contents if each in sizes} - kept
        room -= on_disk(store.size_of(holder.path)) + sum(sizes[each] for each in contents)
        if holder.time >= oldest and place < limits.CALLS and (room >= 0 or not kept):
            kept |= {*contents, holder.path}
        elif holder.removable:
            os.unlink(holder.path)
        else:
            kept.add(holder.path)
    for path in _leftovers(journal, kept):
        if time.monotonic() > deadline:
            return False
        with suppress(FileNotFoundError):
            os.unlink(path)
    return True


def _holders(journal: Journal) -> Iterator[_Holder]:
    for call in journal.calls():
        contents = [*(content for content, _ in call.contents()), *call.staged_blobs()]
        yield _Holder(call.ended, journal.path(call.number), contents)
    for path in journal.open_paths():
        if opened := journal.open_call(path):
            contents = [entry.content for entry in opened.entries.values()]
            yield _Holder(opened.started, path, contents, removable=False)
    for name in store.names_in(f"{journal.folder}/{SURVEYS}"):
        taken, entries, _ = read_memory(path := f"{journal.folder}/{SURVEYS}/{name}")
        yield _Holder(taken, path, [entry.content for entry in entries.values()])


def _leftovers(journal: Journal, kept: set[str]) -> Iterator[str]:
    """Copies that no record names, records that can't be read, and what killed writers left."""
    opened = {path: journal.open_call(path) for path in journal.open_paths()}
    indexes = {position.index_copy for call in opened.values() if call for position in call.positions.values()}
    yield from (path for path, call in opened.items() if call is None)
    for name in FOLDERS:
        for each in set(os.listdir(f"{journal.folder}/{name}")) - {KEEP}:
            path = f"{journal.folder}/{name}/{each}"
            unnamed = {
                COPIES: each.removesuffix(PACKED) not in kept,
                CALLS: path not in kept,
                INDEXES: path not in indexes,
            }
            if unnamed.get(name) or (name in (OPEN, SURVEYS) and each.startswith(DRAFT_PREFIX)):
                yield path


def _sizes(folder: str) -> dict[str, int]:
    sizes = {}
    with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folder) as listing:
        for each in (each for each in listing if each.name != KEEP):
            with suppress(FileNotFoundError):
                sizes[each.name] = on_disk(each.stat(follow_symlinks=False).st_size)
    return sizes

"""The guarded files that undo's survey doesn't see, as they are before a call: those outside the project, say."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from commandmod.model.tuples import NamedTuple
from filemod.model import Forecast
from guardcheck.guard import Guard, rulebook_of, seen_from
from guardcheck.hooks.watch.history import Position, position
from guardcheck.rulebook.book import Rulebook
from guardcheck.rulebook.watching import Unsurveyed, watched
from guardcheck.rules.scope import excused
from guardcheck.undo.entries import Entry, Gap, Kind, entry_at
from guardcheck.undo.journal import Journal
from guardcheck.undo.memory import Memory
from guardcheck.undo.records import OpenCall, entry_from

_TURN = 64  # paths of one rule before the next has its turn, so that a broad rule starves no narrow one
_LARGEST_READ = 8 * 1024 * 1024  # of a larger file, the size and time tell


class Snapshot(NamedTuple):
    files: dict[str, Entry]
    unfinished: list[str]  # the rules whose files could not all be listed in time
    cwd: str = ""  # the policies that apply are those of the directory that the call starts in
    head: Position | None = None
    commits: bool = False  # the line runs `git commit`
    excused: Sequence[str] = ()  # the rules that have no say on this line, as by `except_by`

    @classmethod
    def decode(cls, fields: list[Any]) -> Snapshot:
        files, unfinished, cwd, head, commits, excused = fields
        entries = {location: entry_from(each) for location, each in files.items()}
        return cls(entries, unfinished, cwd, head and Position(*head), commits, excused)


def take_snapshot(guard: Guard, forecast: Forecast, journal: Journal, call: OpenCall, deadline: float) -> Snapshot:
    book, memory = rulebook_of(seen_from(guard, forecast.cwd)), Memory(journal, "watch")
    snapshot = look(book, call, memory, deadline)
    if call.opaque:
        memory.save()
    commits = any(each.bin == "git" and "commit" in each.argv for each in forecast.invocations)
    head, spared = position(guard.root), excused(book, forecast)
    return snapshot._replace(cwd=forecast.cwd, head=head, commits=commits, excused=spared)


def look(book: Rulebook, call: OpenCall, memory: Memory, deadline: float) -> Snapshot:
    listings = watched(book, _unsurveyed(call)) if call.opaque else []
    files: dict[str, Entry] = {}
    while listings:
        turns = [(rule, listing, list(islice(listing, _TURN))) for rule, listing in listings]
        files.update(identified({each for *_, found in turns for each in found if each} - files.keys(), memory))
        listings = [(rule, listing) for rule, listing, found in turns if len(found) == _TURN]
        if time.monotonic() > deadline:
            break
    return Snapshot(files, [rule for rule, _ in listings])


def identified(locations: Iterable[str], memory: Memory) -> Iterator[tuple[str, Entry]]:
    for location in locations:
        entry = entry_at(location)
        if entry.kind is Kind.FILE and entry.size <= _LARGEST_READ:
            entry = entry._replace(content=memory.content_of(location, entry, float("inf")))
        if entry.kind in (Kind.FILE, Kind.LINK):
            yield location, entry


def _unsurveyed(call: OpenCall) -> Unsurveyed:
    gaps = {location: each.gap for location, each in call.entries.items() if each.kind is Kind.DIRECTORY and each.gap}
    if not call.surveyed:
        return Unsurveyed("", [], [], [])
    own = [each for each, gap in gaps.items() if gap in (Gap.CALL_LIMIT, Gap.LARGE)]
    apart = [each for each, gap in gaps.items() if gap in (Gap.IGNORED, Gap.REPOSITORY, Gap.SUBMODULE)]
    made = [each for each, gap in gaps.items() if gap is Gap.REGENERABLE]
    return Unsurveyed(call.caller.root, own, apart, [*made, f"{call.caller.root}/.git"])

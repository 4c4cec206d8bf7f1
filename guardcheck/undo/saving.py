"""Before a call: keep what it may change or remove."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from commandmod.model import values
from commandmod.model.limits import LimitExceeded
from commandmod.model.paths import within
from commandmod.model.tuples import NamedTuple
from filemod.git import GitError, find_top_level, layout
from filemod.git.worktree import WorkTree
from filemod.model import SHOWN_BYTES, Change, ChangeKind, Forecast
from guardcheck.state import folder_without_repository, store
from guardcheck.state.masking import masked
from guardcheck.undo import UNDO, refs, retention, risks
from guardcheck.undo.copies import id_at, id_of_bytes, on_disk, open_file
from guardcheck.undo.entries import Entry, Gap, Kind, Scan
from guardcheck.undo.journal import INDEXES, Journal
from guardcheck.undo.limits import Limits, time_limit
from guardcheck.undo.memory import Memory
from guardcheck.undo.records import Caller, OpenCall, Position
from guardcheck.undo.scope import GAPS, Scope, not_kept
from guardcheck.undo.survey import MOST_PATHS, Survey

_BATCH_FILES, _BATCH_BYTES = 2000, 32 * 1024 * 1024
_SWEEP_SECONDS = 0.5
_MOST_EXPECTED = 100
_COMMAND_WIDTH = 2000
_NOT_SURVEYED = "what it changed unforeseen, since the project could not be surveyed"


class Request(NamedTuple):
    forecast: Forecast
    command: str
    caller: Caller
    key: str  # by which the call's end finds it
    limits: Limits
    home: str
    deadline: float
    reports_end: bool = True


class Outcome(NamedTuple):
    call: OpenCall
    is_whole: bool  # all that the forecast names is kept
    error: OSError | None  # from the first copy that could not be written


def save(request: Request, notes: Callable[[Journal, OpenCall], Any] | None = None) -> Outcome:
    """Raises `OSError` if not even a record can be written. What `notes` gives is kept with the call."""
    journal = Journal(request.caller.root)
    # Once the state folder is there, a rule refuses such a call. So no earlier call is left behind in it.
    doomed = _harms_repository(request)
    if doomed and not os.path.isdir(journal.folder):
        store.make_folder(outside := folder_without_repository(journal.root))
        store.make_folder(f"{outside}/{UNDO}")
        journal = Journal(journal.root)
    journal.prepare()
    if journal.open_paths():
        from guardcheck.undo.settling import Settler

        Settler(journal, request.limits, request.home).sweep(min(request.deadline, time_limit(_SWEEP_SECONDS)))
    with journal.holding_copies():
        saving = _Saving(request, journal)
        call = saving.gather()
        if notes:
            call = call._replace(notes=notes(journal, call))
        call = journal.open(call, request.key)
    retention.account(journal, request.limits, saving.deadline)
    return Outcome(call, call.kept and not (saving.missing or call.lasting or call.beyond), saving.error)


class _Saving:
    def __init__(self, request: Request, journal: Journal) -> None:
        self._request, self._journal, self._limits = request, journal, request.limits
        self._started, self.deadline = time.time_ns(), request.deadline
        self._room = request.limits.max_call_bytes
        self._positions: dict[str, Position] = {}
        self._beyond: list[str] = []
        self.missing: list[str] = []
        self.error: OSError | None = None

    def gather(self) -> OpenCall:
        request, forecast = self._request, self._request.forecast
        opaque, pruning = risks.is_opaque(forecast), risks.prunes(forecast)
        doomed = _harms_repository(request)
        scope = Scope(forecast, request.home, self.deadline)
        entries = scope.scan.entries
        under_way = self._note_positions(scope.scan, opaque)
        if scope.cut_short:
            self.missing.append(GAPS[Gap.CALL_LIMIT])
            self._beyond.append("a part of its changes, which were too many to keep")
        self._keep(entries, [*scope.files_to_copy(), *under_way], borrowing=not (pruning or doomed))
        self.missing += not_kept(entries, forecast.root)
        surveyed = opaque and self._survey(entries)
        if pruning and self._limits.enabled:
            self._rescue_borrowed()
        return OpenCall(
            0,
            request.caller,
            masked(request.command, _COMMAND_WIDTH),
            self._started,
            entries,
            _expected(scope.steps, self.deadline),
            scope.moves,
            self._positions,
            list(dict.fromkeys(map(risks.describe, risks.lasting_actions(forecast)))),
            self._beyond,
            opaque,
            surveyed,
            self._limits.enabled,
            request.reports_end,
        )

    def _note_positions(self, scan: Scan, opaque: bool) -> list[str]:
        """Returns git's own files that have to be kept with them."""
        folders = [*risks.git_folders(self._request.forecast), *([self._journal.root] if opaque else [])]
        files = []
        for top in set(filter(None, map(find_top_level, set(folders)))):
            try:
                self._positions[top] = refs.position(top, f"{self._journal.folder}/{INDEXES}/{os.urandom(8).hex()}")
            except GitError as error:
                self.missing.append(str(error))
            own = layout.git_directory(top) or top
            records = [f"{own}/{name}" for name in refs.UNDER_WAY]
            if risks.changes_worktrees(self._request.forecast):
                records.append(f"{layout.common_directory(own)}/worktrees")
            for record in records:
                files += scan.walk(record, lambda *_: Gap.NONE)
        return [each for each in files if scan.entries[each].kind is Kind.FILE]

    def _survey(self, entries: dict[str, Entry]) -> bool:
        """Adds the project's uncommitted work, and what is small in the folders that a path may lie in."""
        request, memory = self._request, Memory(self._journal, "")
        survey = Survey(self._journal.root, request.home, self._positions, self.deadline)
        scan = Scan(MOST_PATHS, self.deadline, self._journal.state)
        try:
            survey.before(scan, memory.notes)
            for folder in _folders_outside(request.forecast, request.home):
                survey.take_if_small(scan, folder)
        except (GitError, LimitExceeded):
            self._beyond.append(_NOT_SURVEYED)
            return False
        further = {each: entry for each, entry in scan.entries.items() if each not in entries}
        self._keep(
            further, [each for each, entry in further.items() if entry.kind is Kind.FILE and not entry.gap], memory
        )
        memory.save()
        entries |= further
        entries |= {each: entry for each, entry in scan.entries.items() if entries[each].gap is Gap.UNTOUCHED}
        return True

    def _keep(
        self, entries: dict[str, Entry], files: list[str], memory: Memory | None = None, *, borrowing: bool = True
    ) -> None:
        """Small files first, so that a limit leaves out as few as it can."""
        for batch in _batches(sorted(files, key=lambda each: entries[each].size), entries):
            for location in batch:
                entries[location] = self._identified(location, entries[location], memory)
            read = [each for each in batch if entries[each].content]
            new = {each for each in read if not self._journal.copies.has(entries[each].content, entries[each].size)}
            committed = self._committed(new) if borrowing and self._limits.enabled else {}
            for location in read:
                entry = entries[location]
                if committed.get(location) != (entry.content, entry.size):
                    entries[location] = self._copied(location, entry, is_new=location in new)

    def _identified(self, location: str, entry: Entry, memory: Memory | None) -> Entry:
        if entry.size > self._limits.max_file_bytes:
            return entry._replace(gap=Gap.FILE_LIMIT)
        content = memory.content_of(location, entry, self.deadline) if memory else id_at(location, self.deadline)
        if content:
            return entry._replace(content=content)
        return entry._replace(gap=Gap.CALL_LIMIT if time.monotonic() > self.deadline else Gap.UNREADABLE)

    def _committed(self, files: set[str]) -> dict[str, tuple[str, int]]:
        """Only the project's own repository counts: any other may be gone by the time of an undo."""
        top = find_top_level(self._journal.root) if files else None
        with suppress(GitError):
            return WorkTree(top, lambda: None).committed("HEAD", files) if top else {}
        return {}

    def _copied(self, location: str, entry: Entry, *, is_new: bool) -> Entry:
        if not self._limits.enabled or (is_new and self.error):
            return entry._replace(gap=Gap.UNSAVED)
        if entry.size > self._room or (is_new and time.monotonic() > self.deadline):
            return entry._replace(gap=Gap.CALL_LIMIT)
        self._room -= min(on_disk(entry.size), self._room)
        if not is_new:
            return entry
        try:
            file = open_file(location)
        except OSError:
            return entry._replace(gap=Gap.UNREADABLE)
        with file:
            try:
                content, size = self._journal.copies.keep(file)
            except OSError as error:
                self.error = error
                return entry._replace(gap=Gap.UNSAVED)
        return entry._replace(content=content, size=size)

    def _rescue_borrowed(self) -> None:
        """Earlier calls left with git what a commit held, and git is about to drop commits."""
        copies, calls = self._journal.copies, self._journal.calls()[::-1]
        borrowed = (content for call in calls for content, size in call.contents() if not copies.has(content, size))
        with suppress(OSError):
            copies.fetch(dict.fromkeys(borrowed), self._room, self.deadline)


def _harms_repository(request: Request) -> bool:
    top = find_top_level(request.caller.root) if request.forecast.steps else None
    return top is not None and risks.harms_repository(request.forecast, f"{top}/.git")


def _batches(files: list[str], entries: dict[str, Entry]) -> Iterator[list[str]]:
    """Each is read, asked about and copied before the next, so that what is done by the deadline is of use."""
    batch: list[str] = []
    size = 0
    for location in files:
        batch.append(location)
        size += entries[location].size
        if len(batch) == _BATCH_FILES or size > _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    yield batch


def _folders_outside(forecast: Forecast, home: str) -> set[str]:
    """The known folders of paths that are partly unknown, as in `rm ../notes/$NAME`."""
    targets = (each.target for each in forecast.unknowns if each.target and each.target.accesses != {"read"})
    folders = {values.prefix(target.path).rpartition("/")[0] for target in targets}
    return {each for each in folders if each and not within(each, forecast.root) and not within(home, each)}


def _expected(steps: Sequence[Change], deadline: float) -> dict[str, str]:
    """By this a call's own work is recognised, should its end not be reported."""
    expected = {}
    for number, (location, step) in enumerate({step.location: step for step in steps}.items()):
        expected[location] = step.link or ""
        if number < _MOST_EXPECTED and step.data and step.kind is not ChangeKind.METADATA:
            with suppress(LimitExceeded):
                readable = time.monotonic() < deadline and (step.data.size() or 0) <= SHOWN_BYTES
                if readable and (data := step.data.read()) is not None:
                    expected[location] = id_of_bytes(data)
    return expected

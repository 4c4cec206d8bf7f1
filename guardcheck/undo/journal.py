"""The folder of calls. A record is written by one rename, and only after the copies that it names."""

from __future__ import annotations

import fcntl
import os
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any, TypeVar

from guardcheck.state import store
from guardcheck.undo import ENDED, KEEP, OPEN, undo_folder
from guardcheck.undo.copies import COPIES, Copies, on_disk
from guardcheck.undo.limits import time_limit
from guardcheck.undo.records import Call, OpenCall, call_from, decode, encode, open_call_from

CALLS, INDEXES, SURVEYS = "calls", "indexes", "surveys"
FOLDERS = (OPEN, CALLS, INDEXES, SURVEYS, COPIES)
_Record = TypeVar("_Record")


class Journal:
    """Of one project. Its methods raise `OSError` if the folder can't be used."""

    def __init__(self, root: str) -> None:
        self.root, self.folder = root, undo_folder(root)
        self.state = os.path.dirname(self.folder)
        self.copies = Copies(self.folder, root)
        self.added = 0  # the bytes of the calls that were written

    def prepare(self) -> None:
        store.prepare(self.state)
        if not os.path.lexists(f"{self.folder}/{FOLDERS[-1]}/{KEEP}"):
            store.make_folder(self.folder)
            for name in FOLDERS:
                store.make_folder(f"{self.folder}/{name}")
                with open(os.open(f"{self.folder}/{name}/{KEEP}", os.O_WRONLY | os.O_CREAT, 0o600), "wb") as file:
                    file.write(b"\n")

    @contextmanager
    def holding_copies(self, *, alone: bool = False, seconds: float | None = None) -> Iterator[None]:
        """Writers share this lock from their first copy to the record that names it. Who deletes copies is alone."""
        descriptor = os.open(f"{self.folder}/{COPIES}", os.O_RDONLY | os.O_DIRECTORY)
        try:
            deadline = time_limit() if seconds is None else time_limit(seconds)
            while True:
                with suppress(BlockingIOError):
                    fcntl.flock(descriptor, (fcntl.LOCK_EX if alone else fcntl.LOCK_SH) | fcntl.LOCK_NB)
                    break
                if time.monotonic() > deadline:
                    raise store.StoreError(f"{self.folder} is locked by another process")
                time.sleep(0.002)
            yield
        finally:
            os.close(descriptor)

    # Open calls

    def open(self, call: OpenCall, key: str) -> OpenCall:
        """Gives it a number. That of a call which turns out to change nothing is used again."""
        with store.locked(f"{self.folder}/{OPEN}"):
            call = call._replace(number=self._next_number())
            store.write(f"{self.folder}/{OPEN}/{call.number:08}-{key}", encode(call._asdict()), durable=False)
        return call

    def open_paths(self) -> list[str]:
        """Oldest first."""
        return [f"{self.folder}/{OPEN}/{name}" for name in store.names_in(f"{self.folder}/{OPEN}")]

    def open_call(self, path: str) -> OpenCall | None:
        """None also for what a hook left that was killed between writing the call and removing this."""
        call = _load(path, open_call_from)
        return None if call is None or os.path.lexists(self.path(call.number)) else call

    def open_calls(self) -> list[OpenCall]:
        return [call for path in self.open_paths() if (call := self.open_call(path))]

    def closing(self) -> AbstractContextManager[None]:
        """Calls are closed one at a time, so that each sees what those that ran beside it account for."""
        return store.locked(f"{self.folder}/{CALLS}")

    def close(self, path: str, opened: OpenCall, call: Call | None) -> None:
        if call and not os.path.lexists(self.path(call.number)):  # an undo may have closed it meanwhile
            self.write(call)
        for each in (path, *(position.index_copy for position in opened.positions.values())):
            with suppress(FileNotFoundError):
                os.unlink(each)

    # Calls

    def path(self, number: int) -> str:
        return f"{self.folder}/{CALLS}/{number:08}"

    def write(self, call: Call, *, durable: bool = False) -> None:
        store.write(self.path(call.number), data := encode(call._asdict()), durable=durable)
        self.added += on_disk(len(data))

    def add(self, call: Call) -> Call:
        """For an undo, which is on the disk for good before it touches anything."""
        with store.locked(f"{self.folder}/{OPEN}"):
            call = call._replace(number=self._next_number())
            self.write(call, durable=True)
        sync_folder(f"{self.folder}/{CALLS}")
        return call

    def calls(self, since: int = 0) -> list[Call]:
        """Those of every worktree that ended since then, in the order of their ends."""
        store.check_format(self.state)
        paths = (f"{self.folder}/{CALLS}/{name}" for name in store.names_in(f"{self.folder}/{CALLS}"))
        recent = (path for path in paths if not since or _written_since(path, since))
        found = (call for path in recent if (call := _load(path, call_from)) and call.ended >= since)
        return sorted(found, key=lambda call: (call.ended, call.number))

    def _next_number(self) -> int:
        # In this order, since a call that is being closed moves from the first to the second.
        names = [*store.names_in(f"{self.folder}/{OPEN}")[-1:], *store.names_in(f"{self.folder}/{CALLS}")[-1:]]
        return 1 + max((int(name[:8]) for name in names if name[:8].isdecimal()), default=0)


def end_of(path: str) -> int | None:
    """When an open call was marked as having run."""
    return os.lstat(path).st_ctime_ns if path.endswith(ENDED) else None


def sync_folder(folder: str) -> None:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _written_since(path: str, moment: int) -> bool:
    try:
        return os.lstat(path).st_mtime_ns >= moment - 2 * 10**9  # times on a disk are coarse
    except FileNotFoundError:
        return False


def _load(path: str, record_from: Callable[[dict[str, Any]], _Record]) -> _Record | None:
    """A record that a power cut has spoilt is no record."""
    try:
        return record_from(decode(store.read(path)))
    except (ValueError, TypeError, LookupError, AttributeError):
        return None

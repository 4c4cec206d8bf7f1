"""The guarded files as they are before a call."""

from __future__ import annotations

import json
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from commandmod.model.limits import LimitExceeded
from commandmod.model.tuples import NamedTuple
from guardcheck.guard import Guard, rulebook_of, seen_from
from guardcheck.hooks.watch.history import Position, position
from guardcheck.hooks.watch.versions import Reader, Version
from guardcheck.rulebook.watching import watched
from guardcheck.state import Session, sessions

if TYPE_CHECKING:
    from guardcheck.report import Report

# For one listing, inside the hook's deadline. The first counts our own work, so a busy machine doesn't cut it short.
_WORKING_SECONDS, _WAITING_SECONDS = 2.0, 5.0
_LATEST = "versions"  # kept between calls, so that a file is read again only when it changes


class Snapshot(NamedTuple):
    taken_at: int
    files: dict[str, Version]
    complete: bool = True  # False if a limit ended the listing
    cwd: str = ""  # the policies that apply are those of the directory that the call starts in
    head: Position | None = None
    commits: bool = False  # the line runs `git commit`

    @classmethod
    def decode(cls, data: bytes) -> Snapshot:
        """What can't be read stands for no files."""
        try:
            taken_at, files, complete, cwd, head, commits = json.loads(data)
            versions = {location: Version(*version) for location, version in files.items()}
            return cls(int(taken_at), versions, complete, str(cwd), head and Position(*head), commits)
        except (ValueError, TypeError, AttributeError):
            return cls(0, {}, complete=False)


def take_snapshot(guard: Guard, session: Session, name: str, report: Report) -> None:
    cwd = report.forecast.cwd if report.forecast else ""
    snapshot = survey(seen_from(guard, cwd), Snapshot.decode(sessions.load(session, _LATEST) or b""))
    commits = any(each.bin == "git" and "commit" in each.argv for each in report.invocations)
    data = json.dumps(snapshot._replace(cwd=cwd, head=position(guard.root), commits=commits)).encode()
    if sessions.save(session, name, data):
        sessions.save(session, _LATEST, data)


def survey(guard: Guard, earlier: Snapshot) -> Snapshot:
    reader, now = Reader(earlier.files, earlier.taken_at), time.time_ns()
    worked, waited = time.thread_time() + _WORKING_SECONDS, time.monotonic() + _WAITING_SECONDS

    def tick() -> None:
        if time.thread_time() > worked or time.monotonic() > waited:
            raise LimitExceeded("seconds", _WORKING_SECONDS)

    files = {}
    with suppress(LimitExceeded):
        for location in watched(rulebook_of(guard), tick):
            tick()
            if location not in files and (version := reader.version(location)):
                files[location] = version
        return Snapshot(now, files)
    return Snapshot(now, files, complete=False)

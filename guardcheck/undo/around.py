"""Both ends of a call in one process, for `Guard.saving`."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from guardcheck.report import Report
from guardcheck.rulebook.discovery import PolicySet
from guardcheck.undo import end_call, risks
from guardcheck.undo.journal import Journal
from guardcheck.undo.limits import limits_of, time_limit
from guardcheck.undo.records import Caller
from guardcheck.undo.saving import Request, save
from guardcheck.undo.settling import Settler


@contextmanager
def saved(report: Report, found: PolicySet) -> Iterator[bool]:
    forecast, limits, key = report.forecast, limits_of(found), os.urandom(8).hex()
    if forecast is None or not (limits.enabled and risks.may_change(forecast)):
        yield report.undoable
        return
    outcome = save(Request(forecast, report.command, Caller(found.root), key, limits, found.home, time_limit()))
    try:
        yield outcome.is_whole
    finally:
        journal = Journal(found.root)
        with suppress(OSError):  # the call stays open, and can be undone all the same
            if path := end_call(journal.folder, key):
                Settler(journal, limits, found.home).finish(path, time_limit())

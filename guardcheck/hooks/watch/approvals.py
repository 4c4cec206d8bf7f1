"""The guarded paths that calls were let change: put to the user, excepted by a decision, or grounded in a quote.

They are kept for the conversation, not the call, because another agent's call may run at the same time.
"""

from __future__ import annotations

import json
import os
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from guardcheck.state import Session, sessions, store

if TYPE_CHECKING:
    from guardcheck.report import Report

_NAME = "approved"
_KEPT = 32


def note_approvals(session: Session, report: Report) -> None:
    if report.forecast is None:
        return
    root = report.forecast.root
    locations = [os.path.normpath(os.path.join(root, path)) for each in report.findings for path in each.paths]
    locations += (step.location for step in report.forecast.steps if step.grounded)
    if locations:
        with suppress(OSError):
            sessions.prepare(session)
            with store.locked(session.folder):
                noted = [*_noted(session), (time.time_ns(), locations)]
                sessions.save(session, _NAME, json.dumps(noted[-_KEPT:]).encode())


def approved_since(session: Session, moment: int) -> set[str]:
    return {location for noted_at, locations in _noted(session) if noted_at >= moment for location in locations}


def _noted(session: Session) -> list[tuple[int, list[str]]]:
    try:
        return [(int(at), list(locations)) for at, locations in json.loads(sessions.load(session, _NAME) or b"[]")]
    except (ValueError, TypeError):
        return []

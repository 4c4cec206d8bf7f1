"""The calls that we approved, and those that the user accepted when asked.

Each kind has its own file, so that thousands of approvals push neither answers nor refusals out.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any

from commandmod.model.tuples import NamedTuple
from grounding.transcripts.rows import Row, parsed, string
from guardcheck.state import Session, moments, rotation, sessions, state_folder
from guardcheck.state.masking import masked

APPROVED, ACCEPTED = "approved", "accepted"
_WIDTH = 200


class Answer(NamedTuple):
    time: datetime
    command: str
    level: str = ""  # that approves the call, if any does
    question: int = 0  # its number in the log, if we asked; otherwise the harness did
    pattern: str = ""  # of an `approve` rule for the step that no level approves

    def to_dict(self) -> dict[str, Any]:
        return {key: value for key, value in self._asdict().items() if value} | {"time": moments.stamp(self.time)}


def draft(command: str, level: str | None = None, *, question: int = 0, pattern: str = "") -> Answer:
    pattern = pattern if masked(pattern, _WIDTH) == pattern else ""
    return Answer(moments.now(), masked(command, _WIDTH), level or "", question, pattern)


def note_approved(session: Session, answer: Answer) -> None:
    _append(session, APPROVED, answer.to_dict())


def expect(session: Session, call: str, answer: Answer) -> None:
    """No harness tells us what the user said. If the call ends, it was yes."""
    sessions.save(session, session.question(call), json.dumps(answer.to_dict()).encode())


def note_accepted(session: Session, call: str) -> None:
    if data := sessions.take(session, session.question(call)):
        _append(session, ACCEPTED, parsed(data.decode("utf-8", "replace")))


def oldest_first(folder: str, kind: str) -> list[Answer]:
    """Raises `OSError`."""
    return [answer for row in rotation.newest_first(folder, kind) for answer in _from_row(row)][::-1]


def _append(session: Session, kind: str, row: Row) -> None:
    folder = state_folder(session.root)
    with suppress(OSError), rotation.appending(folder):
        rotation.append(folder, kind, row)


def _from_row(row: Row) -> Iterator[Answer]:
    command, level, pattern = (string(row.get(key)) for key in ("command", "level", "pattern"))
    question = row.get("question")
    with suppress(ValueError):
        time = moments.parse(string(row.get("time")))
        yield Answer(time, command, level, question if isinstance(question, int) else 0, pattern)

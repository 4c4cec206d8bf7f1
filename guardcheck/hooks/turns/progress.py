"""What a conversation has run and read, as its hooks leave it for each other. Sub-agents share their parent's."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from commandmod.model.tuples import NamedTuple
from guardcheck.hooks.turns import PROGRESS, name_of
from guardcheck.messages.debts import Miss
from guardcheck.state import Session, sessions, store


class Attempt(NamedTuple):
    """A call that will meet a requirement if it succeeds. Times are in nanoseconds."""

    call: str  # by which its end finds it
    requirement: str
    started: int
    before: dict[str, str]  # the version of each changed file of the requirement's, at the start
    named: list[str]  # the files that it changes up to the end of the required run
    later: list[str]  # those that it changes after that, and that other calls change meanwhile
    open_ended: bool = False  # further files may change after the run
    excuses: bool = False  # it is a command of `except_by`, and not of `run`
    call_id: str = ""
    transcript: str = ""


class Progress:
    """The mappings are by the key of a requirement."""

    def __init__(self, data: bytes | None) -> None:
        try:
            fields: dict[str, Any] = dict(json.loads(data or b"{}"))
            self.attempts = [Attempt(*each) for each in fields.get("attempts", ())]
        except (ValueError, TypeError):  # then all is owed again, which is safe
            fields, self.attempts = {}, []
        self.checked: dict[str, dict[str, str]] = fields.get("checked", {})  # as in `Done`
        self.excused: dict[str, dict[str, str]] = fields.get("excused", {})
        self.succeeded: dict[str, int] = fields.get("succeeded", {})  # when
        self.misses: dict[str, Miss] = fields.get("misses", {})
        self.demanded: dict[str, int] = fields.get("demanded", {})  # a checksum of the debt that needs no more telling
        self.read: list[str] = fields.get("read", [])
        self.folders: list[str] = fields.get("folders", [])  # those of the policies that its calls have met
        self.left: list[str] | None = fields.get("left")  # the files that had changed when its last turn ended
        self.session: str = fields.get("session", "")
        self.harness: str = fields.get("harness", "")
        self.trouble: str = fields.get("trouble", "")  # why it has no baseline

    def encoded(self) -> bytes:
        return json.dumps(vars(self)).encode()


def load(session: Session) -> Progress:
    return Progress(sessions.load(session, name_of(session, PROGRESS)))


@contextmanager
def editing(session: Session) -> Iterator[Progress]:
    """Raises `OSError`."""
    sessions.prepare(session)
    with store.locked(session.folder):
        data = sessions.load(session, name_of(session, PROGRESS))
        yield (progress := Progress(data))
        progress.session, progress.harness = session.id, session.harness
        if progress.encoded() != data:
            store.write(sessions.path_of(session, name_of(session, PROGRESS)), progress.encoded(), durable=False)

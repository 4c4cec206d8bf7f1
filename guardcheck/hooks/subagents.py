"""Keeps notes on a sub-agent while it works, and hands them to its parent when it ends."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING
from zlib import crc32

from commandmod.model.limits import LimitExceeded
from filemod.git import open_repository
from grounding import transcripts
from grounding.transcripts.rows import Row, numbered_rows, table
from guardcheck.guard import Guard, rulebook_of
from guardcheck.messages.markers import marker
from guardcheck.messages.text import count, printable, shorten, some_of
from guardcheck.rulebook.watching import guarded
from guardcheck.state import Session, inbox, log, sessions, store
from guardcheck.state.log import Entry
from guardcheck.state.masking import masked
from guardcheck.verdict import Verdict

if TYPE_CHECKING:
    from guardcheck.report import Report

_NOTES_BYTES = 4 * 1024 * 1024
_DELIVERY_BYTES = 8000  # harnesses cut a hook's text not far above this
_MOST_LINES = 6
_MOST_FILES = 10
_LAST_WORDS = 600
_OUTCOMES = {"deny": "refused", "ask": "held for the user's approval", "allow": "excepted"}


def note_call(session: Session, guard: Guard, report: Report) -> None:
    """Note the guarded files that a call is about to change. Whether it did is seen when the sub-agent ends."""
    files: dict[str, object] = {}
    with suppress(LimitExceeded):
        for change in guarded(rulebook_of(guard), report.forecast) if report.forecast else ():
            files.setdefault(change.location, _version(change.location))
    if files:
        _note(session, {"before": files})


def note_changed(session: Session, paths: Iterable[str]) -> None:
    """Note guarded files that were seen to change during one of its calls."""
    if locations := [os.path.join(session.root, path) for path in paths]:
        _note(session, {"before": dict.fromkeys(locations, "unknown")})


def note_entry(session: Session, entry: Entry) -> None:
    _note(session, {"entry": entry.to_dict()})


def _note(session: Session, row: Mapping[str, object]) -> None:
    with suppress(OSError):
        sessions.prepare(session)
        with store.locked(session.folder):
            if store.size_of(_notes_path(session)) < _NOTES_BYTES:
                store.append(_notes_path(session), row)


def _notes_path(session: Session) -> str:
    return sessions.path_of(session, f"notes-{session.agent}")


def _version(location: str) -> list[int] | None:
    try:
        status = os.lstat(location)
    except OSError:
        return None
    return [status.st_ino, status.st_size, status.st_mtime_ns, status.st_mode]


def deposit(
    session: Session,
    *,
    cwd: str,
    last_words: str | None = None,
    transcript: str | None = None,
    status: str | None = None,
) -> None:
    """Leave the parent one message, if the sub-agent changed a guarded file or met a rule."""
    if not session.agent:
        return
    with suppress(OSError):
        if session.has_mail():
            inbox.forward(session, _parent(session, transcript))
        if (notes := store.read(_notes_path(session))) is None:
            return
        rows = [row for _, row in numbered_rows(notes.splitlines())]
        changed = _changed(rows, session.root)
        entries = [entry for row in rows if (entry := log.from_row(table(row.get("entry"))))]
        if changed or entries:
            ending, words = _ending(status, last_words, transcript)
            repository = open_repository(cwd)
            text = _message(session.agent, ending, repository.head() if repository else None, changed, entries, words)
            # Named by its notes, so that a hook that dies before it removes them causes no second message.
            inbox.put(_parent(session, transcript), f"{session.agent}-{crc32(notes):08x}", text)
        sessions.take(session, f"notes-{session.agent}")


def _changed(rows: list[Row], root: str) -> list[str]:
    before: dict[str, object] = {}
    for row in rows:
        before = {**table(row.get("before")), **before}
    changed = (location for location, version in before.items() if _version(location) != version)
    return sorted(location.removeprefix(root.rstrip("/") + "/") for location in changed)


def _ending(status: str | None, last_words: str | None, transcript: str | None) -> tuple[str, str]:
    """How it ended, and its last words. The hook's own account comes first, since the transcript may lag."""
    finished = bool(last_words)
    if not last_words and transcript:
        with suppress(OSError, ValueError):
            last_words, finished = transcripts.last_words(transcripts.lines_of(transcript))
    plain = "finished" if finished else "stopped without a final message"
    return f'ended with the status "{status}"' if status else plain, last_words or ""


def deliver(session: Session) -> str:
    """The messages that wait for this agent. Each is returned only once."""
    return "\n\n".join(inbox.collect(session, _DELIVERY_BYTES))


def _parent(session: Session, transcript: str | None) -> Session:
    """The root agent, unless the transcript names another."""
    parent = ""
    with suppress(OSError, ValueError):
        parent = transcripts.parent_agent(transcripts.lines_of(transcript)) if transcript else ""
    return session._replace(agent="" if parent in (session.id, session.agent) else parent)


def _message(
    agent: str, ending: str, head: str | None, changed: Sequence[str], entries: Sequence[Entry], last_words: str
) -> str:
    commit = f"HEAD is at {head}." if head else "There is no commit at HEAD."
    lines = [
        f"{marker('sub-agent', _short(agent, 80))} This sub-agent {_short(ending, 80)}. {commit}",
        f"Guarded files that it changed: {some_of(changed, _MOST_FILES) or 'none'}.",
        *_stops(entries),
    ]
    if words := " ".join(masked(last_words.strip(), _LAST_WORDS).split()):
        lines.append(f'Its last words, which are its own and unchecked: "{_short(words, _LAST_WORDS)}"')
    return "\n".join(lines)


def _stops(entries: Sequence[Entry]) -> Iterator[str]:
    refusals = sum(entry.verdict != Verdict.ALLOW for entry in entries)
    yield (
        f"It had {count(refusals, 'refusal')}. Tell the user what was left undone."
        if refusals
        else "It had no refusal."
    )
    refused_first = sorted(entries, key=lambda entry: entry.verdict == Verdict.ALLOW)
    stops = Counter(map(_stop, refused_first))
    for stop, times in list(stops.items())[:_MOST_LINES]:
        yield f"- {stop}" + (f" ({times} times)" if times > 1 else "")
    if len(stops) > _MOST_LINES:
        yield f"- and {len(stops) - _MOST_LINES} more, which `guard-check log` shows"


def _stop(entry: Entry) -> str:
    rules = list(dict.fromkeys(finding.rule for finding in entry.objections or entry.findings))
    outcome = _OUTCOMES.get(entry.verdict, "refused")
    return f"{outcome} under {_short(some_of(rules, 3), 120)}: {_short(entry.command, 200)}"


def _short(text: str, width: int) -> str:
    return shorten(printable(text), width)

"""What was said: searches a transcript, and keeps the prompts that no transcript vouches for."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TypeAlias

from grounding import quotes, transcripts
from grounding.transcripts import plain
from grounding.transcripts.entries import Entry, Injected, Prompt
from grounding.transcripts.pools import typed_part
from grounding.transcripts.search import Search
from guardcheck.state import Session, sessions, store

_PROMPT, _PROMPTS = "prompt", "prompts"
_WITHOUT_TRANSCRIPT = ("gemini", "cursor", "copilot", "opencode", "pi")
_MOST_CHARACTERS = 1024 * 1024
# A transcript's path, the messages themselves, or a hook's session.
Source: TypeAlias = str | os.PathLike[str] | Session | Iterable[object] | None


def remember_prompt(session: Session, prompt: str) -> None:
    """Claude Code's transcript lags, so its latest prompt is kept. Where we read no transcript, all of them are."""
    if not session.id or session.agent or session.harness == "codex":
        return
    if not typed_part(prompt).replace(quotes.GAP, "").strip():  # a background notice must not displace the prompt
        return
    if session.harness not in _WITHOUT_TRANSCRIPT:
        sessions.save(session, _PROMPT, prompt[:_MOST_CHARACTERS].encode("utf-8", "replace"))
        return
    with suppress(OSError):
        sessions.prepare(session)
        store.append(sessions.path_of(session, _PROMPTS), {"role": "user", "content": prompt[:_MOST_CHARACTERS]})


def _latest_prompt(session: Session) -> str:
    return (sessions.load(session, _PROMPT) or b"").decode("utf-8", "replace")


def look_through(source: Source, search: Search) -> str | None:
    """Returns why the source could not be read, if it could not."""
    if isinstance(source, Session):
        return _look_through_session(source, search)
    if source is None:
        return "no transcript was given"
    if isinstance(source, str | os.PathLike):
        return _Reading().look_in(os.fspath(source), search)
    search.look_in(plain.entries(source))
    return None


def _look_through_session(session: Session, search: Search) -> str | None:
    if session.harness in _WITHOUT_TRANSCRIPT:
        search.look_in(plain.entries(rows := (sessions.load(session, _PROMPTS) or b"").splitlines()))
        return None if rows else "the hook has seen no prompt in this conversation"
    reading = _Reading(_latest_prompt(session))
    problem = reading.look_in(session.transcript, search) if session.transcript else "the harness gave no transcript"
    if session.transcript and session.agent:
        for path in transcripts.relatives(session.transcript, session.id, session.agent):
            reading.look_in(path, search)
    if not reading.awaited:
        return problem
    search.look_in([Prompt(0, reading.awaited)])
    return None


class _Reading:
    """Reads transcripts, and watches for a prompt that only its hook has vouched for so far."""

    def __init__(self, awaited: str = "") -> None:
        self.awaited = awaited
        self._folded = quotes.fold(awaited)
        self._understood = False

    def look_in(self, path: str, search: Search) -> str | None:
        try:
            search.look_in(self._watched(transcripts.read(transcripts.lines_of(path))), path)
        except (OSError, ValueError) as error:
            return f"the transcript {path} can't be read: {getattr(error, 'strerror', None) or error}"
        return None if self._understood else f"{path} holds no messages in the format of Claude Code or Codex"

    def _watched(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        for entry in entries:
            self._understood = True
            # A timer's or an agent's text also passes through the prompt hook. The transcript has the last word.
            if self.awaited and isinstance(entry, Injected) and quotes.fold(entry.text) == self._folded:
                self.awaited = ""
            yield entry

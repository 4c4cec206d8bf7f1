"""The latest prompt, kept from its hook because Claude Code's transcript lags behind the conversation."""

from __future__ import annotations

from grounding import quotes
from grounding.transcripts.pools import typed_part
from guardcheck.state import Session, sessions

_NAME = "prompt"
_MOST_CHARACTERS = 1024 * 1024


def remember(session: Session, prompt: str) -> None:
    """Other harnesses need no such help, or send text of their own through that hook that can't be told apart."""
    if not session.harness.startswith("claude") or not session.id or session.agent:
        return
    if typed_part(prompt).replace(quotes.GAP, "").strip():  # a background notice must not displace the prompt
        sessions.save(session, _NAME, prompt[:_MOST_CHARACTERS].encode("utf-8", "replace"))


def latest(session: Session) -> str:
    return (sessions.load(session, _NAME) or b"").decode("utf-8", "replace")

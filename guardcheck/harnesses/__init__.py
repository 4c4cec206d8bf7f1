"""One adapter for each harness, and how to tell which one is calling."""

from __future__ import annotations

from guardcheck.harnesses.base import Harness, Json
from guardcheck.harnesses.claude import Claude
from guardcheck.harnesses.codex import Codex
from guardcheck.harnesses.copilot import Copilot
from guardcheck.harnesses.cursor import Cursor
from guardcheck.harnesses.event import HookError
from guardcheck.harnesses.gemini import Gemini
from guardcheck.harnesses.opencode import OpenCode
from guardcheck.harnesses.pi import Pi

HARNESSES: dict[str, type[Harness]] = {
    each.name: each for each in (Claude, Codex, Gemini, Cursor, Copilot, OpenCode, Pi)
}
ALIASES = {"claude-code": "claude", "codex-cli": "codex", "gemini-cli": "gemini", "copilot-cli": "copilot"}


def adapter(payload: Json, named: str | None) -> Harness:
    """Cursor and Copilot also run the hooks in Claude Code's settings, so that name proves nothing."""
    name = ALIASES.get(named or "", named or Claude.name)
    if name not in HARNESSES:
        raise HookError(f"there is no harness {name}; use one of {', '.join(HARNESSES)}")
    detected = _detect(payload)(payload)
    if name == Claude.name:
        return detected
    chosen = HARNESSES[name](payload)
    if chosen.kind is None and detected.kind == "before_tool":
        raise HookError(f"the hook is set up for {name}, but the payload is from {detected.name}")
    return chosen


def _detect(payload: Json) -> type[Harness]:
    event = str(payload.get("hook_event_name", ""))
    if "cursor_version" in payload or (event[:1].islower() and event in Cursor.events and "toolName" not in payload):
        return Cursor
    if "toolName" in payload or "sessionId" in payload:
        return Copilot
    if "turn_id" in payload:
        return Codex
    if event in Gemini.events and event not in Claude.events:
        return Gemini
    if "timestamp" in payload and "permission_mode" not in payload:
        return Gemini if event in Gemini.events and "transcript_path" in payload else Copilot
    return Claude

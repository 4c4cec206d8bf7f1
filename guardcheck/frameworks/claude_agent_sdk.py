"""claude-agent-sdk: `ClaudeAgentOptions(hooks=guard_hooks())`."""

from __future__ import annotations

import asyncio
from typing import Any

from claude_agent_sdk import HookMatcher
from claude_agent_sdk.types import HookEvent

from guardcheck.guard import Guard
from guardcheck.harnesses.base import TIMEOUT_SECONDS
from guardcheck.harnesses.claude import Claude
from guardcheck.hooks.failures import answer_failure
from guardcheck.hooks.handlers import answer
from guardcheck.hooks.options import Options

__all__ = ["guard_hooks"]

_EVENTS: tuple[HookEvent, ...] = (
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "UserPromptSubmit",
    "SubagentStart",
    "SubagentStop",
    "Stop",
)


def guard_hooks(guard: Guard | None = None) -> dict[HookEvent, list[HookMatcher]]:
    """The hooks that `guard-check install claude` registers, answered in this process. `ask` goes to `can_use_tool`."""
    chosen = guard or Guard.load()
    if not isinstance(chosen, Guard):
        raise TypeError("these hooks need a Guard of this machine. Install the hook where the agent's program runs")

    async def callback(payload: Any, tool_use_id: str | None, context: object) -> Any:
        harness = Claude(dict(payload))
        try:
            return await asyncio.to_thread(answer, harness, Options(), chosen) or {}
        except Exception as error:
            return answer_failure(harness, error) or {}

    return {
        event: [
            HookMatcher(
                matcher=Claude.matchers[event] or None,
                hooks=[callback],
                timeout=TIMEOUT_SECONDS,
                on_failure="block" if event in Claude.gates else None,
            )
        ]
        for event in _EVENTS
    }

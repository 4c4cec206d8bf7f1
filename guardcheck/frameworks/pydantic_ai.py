"""pydantic-ai: `Agent(model, capabilities=[GuardCapability()])`."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic_ai import RunContext
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.exceptions import ApprovalRequired, ToolFailed
from pydantic_ai.messages import ToolCallPart, ToolReturnPart, UserPromptPart
from pydantic_ai.tools import ToolDefinition

from guardcheck.frameworks.gate import Call, Gate, Like
from guardcheck.guard import Guard, Path
from guardcheck.verdict import Verdict

__all__ = ["GuardCapability"]


class GuardCapability(AbstractCapability[Any]):
    """`ask` defers the call for approval, which needs `DeferredToolRequests` among the agent's output types.

    With `can_ask=False` it is refused instead, and the model is told to ask the user.
    """

    def __init__(
        self,
        guard: Guard | None = None,
        *,
        cwd: Path | None = None,
        tools: Mapping[str, Like] | None = None,
        can_ask: bool = True,
    ) -> None:
        super().__init__()
        self._gate, self._can_ask = Gate("pydantic-ai", guard, cwd, tools), can_ask

    async def before_tool_execute(
        self, ctx: RunContext[Any], *, call: ToolCallPart, tool_def: ToolDefinition, args: dict[str, Any]
    ) -> dict[str, Any]:
        pending = Call(call.tool_name, args, call.tool_call_id, ctx.conversation_id or "", _messages(ctx))
        if self._can_ask and not ctx.tool_call_approved:
            preview = await asyncio.to_thread(self._gate.preview, pending._replace(messages=_messages(ctx)))
            if preview.verdict is Verdict.ASK:
                raise ApprovalRequired({"reason": preview.text})
        ruling = await asyncio.to_thread(self._gate.decide, pending, can_ask=ctx.tool_call_approved)
        if ruling.verdict is Verdict.DENY:
            raise ToolFailed(ruling.text)
        return args


def _messages(ctx: RunContext[Any]) -> Iterator[dict[str, Any]]:
    for part in (part for message in ctx.messages for part in message.parts):
        if isinstance(part, UserPromptPart):
            texts = [part.content] if isinstance(part.content, str) else part.content
            yield from ({"role": "user", "content": text} for text in texts if isinstance(text, str))
        elif isinstance(part, ToolCallPart):
            yield {"type": "function_call", "call_id": part.tool_call_id, "name": part.tool_name, "args": part.args}
        elif isinstance(part, ToolReturnPart):
            yield {"role": "tool", "tool_call_id": part.tool_call_id, "content": part.model_response_str()}

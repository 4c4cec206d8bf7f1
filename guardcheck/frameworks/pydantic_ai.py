"""pydantic-ai: `Agent(model, capabilities=[GuardCapability()])`."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Mapping
from typing import Any

from pydantic_ai import DeferredToolRequests, DeferredToolResults, RunContext
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.exceptions import ApprovalRequired, ToolFailed
from pydantic_ai.messages import ToolCallPart, ToolReturnPart, UserPromptPart
from pydantic_ai.tools import ToolDefinition

from guardcheck.frameworks.gate import AnyGuard, Call, Gate, Like, is_approved
from guardcheck.guard import Path
from guardcheck.verdict import Verdict

__all__ = ["GuardCapability"]


class GuardCapability(AbstractCapability[Any]):
    """`ask` defers the call for approval, which needs `DeferredToolRequests` among the agent's output types.

    With `can_ask=False` it is refused instead, and the model is told to ask the user.
    """

    def __init__(
        self,
        guard: AnyGuard | None = None,
        *,
        cwd: Path | None = None,
        tools: Mapping[str, Like] | None = None,
        can_ask: bool = True,
    ) -> None:
        super().__init__()
        self._gate, self._can_ask = Gate("pydantic-ai", guard, cwd, tools), can_ask
        self._skipped: set[tuple[str | None, str]] = set()  # the calls that we approved in the user's place

    async def handle_deferred_tool_calls(
        self, ctx: RunContext[Any], *, requests: DeferredToolRequests
    ) -> DeferredToolResults | None:
        results = DeferredToolResults()
        for call in requests.approvals:
            if is_approved(await asyncio.to_thread(self._gate.preview, _call(ctx, call, call.args))):
                results.approvals[call.tool_call_id] = True
                self._skipped.add((ctx.run_id, call.tool_call_id))
        return results if results.approvals else None

    async def before_tool_execute(
        self, ctx: RunContext[Any], *, call: ToolCallPart, tool_def: ToolDefinition, args: dict[str, Any]
    ) -> dict[str, Any]:
        pending = _call(ctx, call, args)
        by_user = ctx.tool_call_approved and (ctx.run_id, call.tool_call_id) not in self._skipped
        if self._can_ask and not ctx.tool_call_approved:
            preview = await asyncio.to_thread(self._gate.preview, pending)
            if preview.verdict is Verdict.ASK:
                raise ApprovalRequired({"reason": preview.text})
        ruling = await asyncio.to_thread(self._gate.decide, pending, can_ask=by_user)
        if ruling.verdict is Verdict.DENY:
            raise ToolFailed(ruling.text)
        return args

    async def wrap_tool_execute(
        self,
        ctx: RunContext[Any],
        *,
        call: ToolCallPart,
        tool_def: ToolDefinition,
        args: dict[str, Any],
        handler: Callable[[dict[str, Any]], Awaitable[Any]],
    ) -> Any:
        if (key := (ctx.run_id, call.tool_call_id)) not in self._skipped:
            return await handler(args)
        try:
            async with self._gate.unasked_async(_call(ctx, call, args)) as refusal:
                if refusal:
                    raise ToolFailed(refusal)
                return await handler(args)
        finally:
            self._skipped.discard(key)


def _call(ctx: RunContext[Any], call: ToolCallPart, arguments: object) -> Call:
    return Call(call.tool_name, arguments, call.tool_call_id, ctx.conversation_id or "", list(_messages(ctx)))


def _messages(ctx: RunContext[Any]) -> Iterator[dict[str, Any]]:
    for part in (part for message in ctx.messages for part in message.parts):
        if isinstance(part, UserPromptPart):
            texts = [part.content] if isinstance(part.content, str) else part.content
            yield from ({"role": "user", "content": text} for text in texts if isinstance(text, str))
        elif isinstance(part, ToolCallPart):
            yield {"type": "function_call", "call_id": part.tool_call_id, "name": part.tool_name, "args": part.args}
        elif isinstance(part, ToolReturnPart):
            yield {"role": "tool", "tool_call_id": part.tool_call_id, "content": part.model_response_str()}

"""openai-agents: `Agent(tools=[guarded(ShellTool(executor=...)), guarded(my_function_tool)])`."""

from __future__ import annotations

import asyncio
import copy
import inspect
import json
from collections.abc import Callable
from typing import Any, TypeVar

from agents import (
    FunctionTool,
    RunContextWrapper,
    ShellActionRequest,
    ShellCallOutcome,
    ShellCommandOutput,
    ShellCommandRequest,
    ShellResult,
    ShellTool,
    ToolGuardrailFunctionOutput,
    ToolInputGuardrail,
    ToolInputGuardrailData,
)

from guardcheck.frameworks.gate import Call, Gate, Like
from guardcheck.guard import Guard, Path
from guardcheck.verdict import Verdict

__all__ = ["guarded"]

_Tool = TypeVar("_Tool", FunctionTool, ShellTool)


def guarded(
    tool: _Tool, guard: Guard | None = None, *, cwd: Path | None = None, like: Like = None, can_ask: bool = True
) -> _Tool:
    """A copy of the tool whose calls are checked first. Its own guardrails and need for approval still hold.

    `ask` interrupts the run for approval. With `can_ask=False` it is refused instead.
    """
    result = copy.copy(tool)
    if isinstance(result, ShellTool) and result.executor:
        _guard_shell(result, Gate("openai-agents", guard, cwd, {result.name: "shell"}), can_ask)
    elif isinstance(result, FunctionTool):
        gate = Gate("openai-agents", guard, cwd, {result.name: like} if like else None)
        if not gate.judges(result.name):
            raise ValueError(f'guard-check doesn\'t know the tool {result.name}: say what it is, as with like="bash"')
        _guard_function(result, gate, can_ask)
    else:
        raise TypeError("only a function tool, or a ShellTool that runs on this machine, can be guarded")
    return result


def _guard_function(tool: FunctionTool, gate: Gate, can_ask: bool) -> None:
    async def check(data: ToolInputGuardrailData) -> ToolGuardrailFunctionOutput:
        context = data.context
        call = _call(context, tool.name, _decoded(context.tool_arguments), context.tool_call_id)
        reason = await _refusal(gate, call, context, can_ask)
        return ToolGuardrailFunctionOutput.reject_content(reason) if reason else ToolGuardrailFunctionOutput.allow()

    tool.tool_input_guardrails = [*(tool.tool_input_guardrails or ()), ToolInputGuardrail(check, "guard-check")]
    if can_ask:
        tool.needs_approval = _needing_approval(tool, gate, lambda arguments: arguments)


def _guard_shell(tool: ShellTool, gate: Gate, can_ask: bool) -> None:
    execute: Any = tool.executor

    def arguments(action: ShellActionRequest) -> dict[str, object]:
        return {"commands": action.commands}

    async def executor(request: ShellCommandRequest) -> Any:
        call = _call(request.ctx_wrapper, tool.name, arguments(request.data.action), request.data.call_id)
        if reason := await _refusal(gate, call, request.ctx_wrapper, can_ask):
            return ShellResult([ShellCommandOutput(stderr=reason, outcome=ShellCallOutcome("exit", 1))])
        return await _settled(execute(request))

    tool.executor = executor
    if can_ask:
        tool.needs_approval = _needing_approval(tool, gate, arguments)


def _needing_approval(tool: FunctionTool | ShellTool, gate: Gate, arguments: Callable[[Any], object]) -> Any:
    own = tool.needs_approval

    async def needs_approval(context: RunContextWrapper[Any], given: Any, call_id: str) -> bool:
        preview = await asyncio.to_thread(gate.preview, _call(context, tool.name, arguments(given), call_id))
        if preview.verdict is not Verdict.ALLOW:
            return preview.verdict is Verdict.ASK  # nobody is asked about what will be refused anyway
        return bool(await _settled(own(context, given, call_id)) if callable(own) else own)

    return needs_approval


async def _refusal(gate: Gate, call: Call, context: RunContextWrapper[Any], can_ask: bool) -> str:
    approved = can_ask and context.is_tool_approved(call.name, call.id) is True
    ruling = await asyncio.to_thread(gate.decide, call, can_ask=approved)
    return ruling.text if ruling.verdict is Verdict.DENY else ""


def _call(context: RunContextWrapper[Any], name: str, arguments: object, call_id: str) -> Call:
    return Call(name, arguments, call_id, messages=context.turn_input)


def _decoded(text: str) -> object:
    try:
        return json.loads(text or "{}")
    except ValueError:
        return text


async def _settled(result: object) -> object:
    return await result if inspect.isawaitable(result) else result

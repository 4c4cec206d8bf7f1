"""openai-agents: `Agent(tools=[guarded(ShellTool(executor=...)), guarded(my_function_tool)])`."""

from __future__ import annotations

import asyncio
import copy
import inspect
import json
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from types import SimpleNamespace
from typing import Any, TypeAlias, TypeVar

from agents import (
    ApplyPatchOperation,
    ApplyPatchResult,
    ApplyPatchTool,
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
    apply_diff,
)
from agents.mcp import MCPServer
from agents.tool_context import ToolContext

from guardcheck.frameworks.gate import AnyGuard, Call, Gate, Like, is_approved
from guardcheck.guard import Path
from guardcheck.verdict import Verdict

__all__ = ["guarded"]

_Tool = TypeVar("_Tool", bound=FunctionTool | ShellTool | ApplyPatchTool | MCPServer)
_FRAMEWORK = "openai-agents"
_Context: TypeAlias = RunContextWrapper[Any]


def guarded(
    tool: _Tool, guard: AnyGuard | None = None, *, cwd: Path | None = None, like: Like = None, can_ask: bool = True
) -> _Tool:
    """A copy of the tool whose calls are checked first. Its own guardrails hold, and so does its need for approval,
    but for calls that the guard approves. An MCP server is not copied, since it holds a connection.

    `ask` interrupts the run for approval. With `can_ask=False` it is refused instead.
    """
    if isinstance(tool, MCPServer):
        checks = _Checks(Gate(_FRAMEWORK, guard, cwd, None), can_ask)
        tool.tool_input_guardrails = [*(tool.tool_input_guardrails or ()), _guardrail(checks)]
        return tool
    result = copy.copy(tool)
    if isinstance(result, ShellTool) and result.executor:
        _guard_shell(result, _Checks(Gate(_FRAMEWORK, guard, cwd, None), can_ask))
    elif isinstance(result, ApplyPatchTool):
        _guard_patches(result, _Checks(Gate(_FRAMEWORK, guard, cwd, None), can_ask))
    elif isinstance(result, FunctionTool):
        gate = Gate(_FRAMEWORK, guard, cwd, {result.name: like} if like else None)
        if not gate.judges(result.name):
            raise ValueError(f'guard-check doesn\'t know the tool {result.name}: say what it is, as with like="bash"')
        _guard_function(result, _Checks(gate, can_ask))
    else:
        raise TypeError("only a function tool, a local ShellTool, an ApplyPatchTool or an MCP server can be guarded")
    return result


class _Checks:
    """The three moments of a call: whether to ask, whether to refuse, and its run."""

    def __init__(self, gate: Gate, can_ask: bool) -> None:
        self._gate, self._can_ask = gate, can_ask
        self._skipped: set[str] = set()  # the ids of calls that would have been asked about

    def needs_approval(self, own: Any, call_of: Callable[[_Context, Any, str], Call]) -> Any:
        async def needs_approval(context: _Context, given: Any, call_id: str) -> bool:
            preview = await asyncio.to_thread(self._gate.preview, call_of(context, given, call_id))
            if preview.verdict is not Verdict.ALLOW and self._can_ask:
                return preview.verdict is Verdict.ASK  # nobody is asked about what will be refused anyway
            needed = bool(await _settled(own(context, given, call_id)) if callable(own) else own)
            if needed and is_approved(preview):
                self._skipped.add(call_id)
                return False
            return needed

        return needs_approval if self._can_ask or own else own

    async def refusal(self, context: _Context, call: Call) -> str:
        by_user = self._can_ask and context.is_tool_approved(call.name, call.id) is True
        ruling = await asyncio.to_thread(self._gate.decide, call, can_ask=by_user)
        return ruling.text if ruling.verdict is Verdict.DENY else ""

    def running(self, context: _Context, call: Call) -> AbstractAsyncContextManager[str]:
        """Gives the reason if the call must not run after all."""
        unasked = call.id in self._skipped and context.is_tool_approved(call.name, call.id) is not True
        return self._gate.unasked_async(call) if unasked else nullcontext("")


def _guardrail(checks: _Checks) -> ToolInputGuardrail[Any]:
    async def check(data: ToolInputGuardrailData) -> ToolGuardrailFunctionOutput:
        context = data.context
        call = _call(context, context.tool_name, _decoded(context.tool_arguments), context.tool_call_id)
        reason = await checks.refusal(context, call)
        return ToolGuardrailFunctionOutput.reject_content(reason) if reason else ToolGuardrailFunctionOutput.allow()

    return ToolInputGuardrail(check, "guard-check")


def _guard_function(tool: FunctionTool, checks: _Checks) -> None:
    invoke = tool.on_invoke_tool

    def call_of(context: _Context, arguments: object, call_id: str) -> Call:
        return _call(context, tool.name, arguments, call_id)

    async def on_invoke_tool(context: ToolContext[Any], text: str) -> Any:
        async with checks.running(context, call_of(context, _decoded(text), context.tool_call_id)) as reason:
            return reason or await invoke(context, text)

    tool.tool_input_guardrails = [*(tool.tool_input_guardrails or ()), _guardrail(checks)]
    if tool.needs_approval:
        tool.on_invoke_tool = on_invoke_tool
    tool.needs_approval = checks.needs_approval(tool.needs_approval, call_of)


def _guard_shell(tool: ShellTool, checks: _Checks) -> None:
    execute: Any = tool.executor

    def call_of(context: _Context, action: ShellActionRequest, call_id: str) -> Call:
        return _call(context, tool.name, {"commands": action.commands}, call_id)._replace(like="shell")

    async def executor(request: ShellCommandRequest) -> Any:
        context = request.ctx_wrapper
        call = call_of(context, request.data.action, request.data.call_id)
        if not (reason := await checks.refusal(context, call)):
            async with checks.running(context, call) as reason:
                if not reason:
                    return await _settled(execute(request))
        return ShellResult([ShellCommandOutput(stderr=reason, outcome=ShellCallOutcome("exit", 1))])

    tool.executor, tool.needs_approval = executor, checks.needs_approval(tool.needs_approval, call_of)


def _guard_patches(tool: ApplyPatchTool, checks: _Checks) -> None:
    editor = tool.editor

    def call_of(context: _Context, operation: ApplyPatchOperation, call_id: str) -> Call:
        like, arguments = _as_known(operation)
        return _call(context, tool.name, arguments, call_id)._replace(like=like)

    async def apply(operation: ApplyPatchOperation) -> Any:
        context = operation.ctx_wrapper or RunContextWrapper(None)
        call = call_of(context, operation, operation.call_id or "")
        if not (reason := await checks.refusal(context, call)):
            async with checks.running(context, call) as reason:
                if not reason:
                    return await _settled(getattr(editor, operation.type)(operation))
        return ApplyPatchResult("failed", reason)

    tool.editor = SimpleNamespace(create_file=apply, update_file=apply, delete_file=apply)
    tool.needs_approval = checks.needs_approval(tool.needs_approval, call_of)


def _as_known(operation: ApplyPatchOperation) -> tuple[str, dict[str, str] | None]:
    """No arguments, which is a refusal, if a name can't be written in a patch."""
    path, diff, move_to = operation.path, operation.diff or "", operation.move_to
    if any(name != name.strip() or "\n" in name for name in (path, move_to or "")):
        return "apply_patch", None
    if operation.type == "delete_file":
        return "delete", {"path": path}
    if operation.type == "create_file":
        with suppress(ValueError):  # unlike Codex, the SDK adds no final line feed
            return "write", {"path": path, "content": apply_diff("", diff, mode="create")}
    header = f"*** {'Add' if operation.type == 'create_file' else 'Update'} File: {path}"
    lines = ["*** Begin Patch", header, move_to and f"*** Move to: {move_to}", diff.removesuffix("\n"), "*** End Patch"]
    return "apply_patch", {"patch": "\n".join(filter(None, lines))}


def _call(context: _Context, name: str, arguments: object, call_id: str) -> Call:
    return Call(name, arguments, call_id, messages=context.turn_input)


def _decoded(text: str) -> object:
    try:
        return json.loads(text or "{}")
    except ValueError:
        return text


async def _settled(result: object) -> object:
    return await result if inspect.isawaitable(result) else result

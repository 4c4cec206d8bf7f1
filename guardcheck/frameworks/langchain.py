"""LangChain: `create_agent(model, middleware=[ShellToolMiddleware(...), GuardMiddleware()])`."""

from __future__ import annotations

import asyncio
import json
import os
import shlex
import threading
from collections.abc import Awaitable, Callable, Mapping
from contextlib import nullcontext
from typing import Any, TypeAlias
from weakref import WeakKeyDictionary
from zlib import crc32

from langchain.agents.middleware import AgentMiddleware, ShellToolMiddleware
from langchain.agents.middleware.types import ToolCallRequest
from langchain_core.messages import ToolMessage
from langgraph.types import Command, interrupt

from guardcheck.frameworks.gate import Call, Gate, Like
from guardcheck.guard import Guard, Path
from guardcheck.harnesses.event import HookError
from guardcheck.hooks.failures import blocked_by_failure
from guardcheck.state import sessions
from guardcheck.verdict import Verdict

__all__ = ["GuardMiddleware"]

_Result: TypeAlias = ToolMessage | Command[Any]


class GuardMiddleware(AgentMiddleware[Any, Any, Any]):
    """`ask` interrupts the run as `HumanInTheLoopMiddleware` does, which needs a checkpointer.

    With `can_ask=False` it is refused instead. List it last, so that it sees a call as other middleware leaves it.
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
        self._gate, self._can_ask = Gate("langchain", guard, cwd, tools), can_ask
        # One call at a time in each shell, or another could change its directory between the check and the run.
        self._turns: WeakKeyDictionary[object, threading.Lock] = WeakKeyDictionary()
        self._async_turns: WeakKeyDictionary[object, asyncio.Lock] = WeakKeyDictionary()

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], _Result]) -> _Result:
        shell = _running_shell(request)
        with self._turns.setdefault(shell, threading.Lock()) if shell else nullcontext():
            return self._refusal(request) or handler(request)

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[_Result]]
    ) -> _Result:
        shell = _running_shell(request)
        async with self._async_turns.setdefault(shell, asyncio.Lock()) if shell else nullcontext():
            return await asyncio.to_thread(self._refusal, request) or await handler(request)

    def _refusal(self, request: ToolCallRequest) -> ToolMessage | None:
        asked = request.tool_call
        in_shell = _is_shell(request)
        name = "shell" if in_shell else asked["name"]
        if not self._gate.judges(name) or (in_shell and asked["args"].get("restart")):
            return None
        thread = str(request.runtime.config.get("configurable", {}).get("thread_id", ""))
        call = Call(name, asked["args"], asked["id"] or "", thread, request.state.get("messages"))
        try:
            reason = self._reason(request, call)
        except HookError as error:
            reason = blocked_by_failure(error)
        return ToolMessage(reason, tool_call_id=asked["id"], name=asked["name"], status="error") if reason else None

    def _reason(self, request: ToolCallRequest, call: Call) -> str:
        """Why the call may not run; empty if it may.

        A run that resumes starts this over, in a new shell. The question is kept, so that the answer counts even if
        the verdict has changed, and an approved command runs in the directory that it was approved for.
        """
        session, name = self._gate.session(call), f"question-{call.id}-{crc32(ascii(call.arguments).encode())}"
        question = sessions.load(session, name)
        if question is None:
            call = call._replace(cwd=_directory(request))
            if self._can_ask and (preview := self._gate.preview(call)).verdict is Verdict.ASK:
                data = json.dumps([preview.text, call.cwd]).encode()
                question = data if sessions.save(session, name, data) else None
        if question is not None:
            reason, directory = json.loads(question)
            rejection = _ask(request, reason)
            sessions.take(session, name)
            if rejection:
                return rejection
            call = call._replace(cwd=_directory(request, enter=directory))
        ruling = self._gate.decide(call, can_ask=question is not None)
        return ruling.text if ruling.verdict is Verdict.DENY else ""


def _ask(request: ToolCallRequest, reason: str) -> str:
    """What to tell the model if the user doesn't approve."""
    name, arguments = request.tool_call["name"], request.tool_call["args"]
    answer = interrupt(
        {
            "action_requests": [{"name": name, "args": arguments, "description": reason}],
            "review_configs": [{"action_name": name, "allowed_decisions": ["approve", "reject"]}],
        }
    )
    match answer:
        case {"decisions": [{"type": "approve"}]}:
            return ""
        case {"decisions": [{"message": str(message)}]}:
            return f"The user rejected this call: {message}"
    return "The user did not approve this call."


def _is_shell(request: ToolCallRequest) -> bool:
    """Whether it is the tool of `ShellToolMiddleware`, under any name."""
    return getattr(getattr(request.tool, "func", None), "__module__", None) == ShellToolMiddleware.__module__


def _running_shell(request: ToolCallRequest) -> object:
    return getattr(request.state.get("shell_session_resources"), "session", None) if _is_shell(request) else None


def _directory(request: ToolCallRequest, enter: str | None = None) -> str | None:
    """That shell keeps its directory between calls, so it is asked. None for any other tool."""
    if not _is_shell(request):
        return None
    tool: Any = request.tool
    line = (f"command cd -- {shlex.quote(enter)} && " if enter else "") + "command pwd -P"
    try:
        result = tool.func(runtime=request.runtime, command=line)
    except Exception as error:
        raise HookError(f"the shell did not say where it is ({error}); restart it") from error
    directory = str(getattr(result, "content", result)).removesuffix("\n")
    if not os.path.isabs(directory) or not os.path.isdir(directory):
        raise HookError(f"the shell's directory can't be found ({directory}); restart it")
    return directory

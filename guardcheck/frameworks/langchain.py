"""LangChain and deepagents: `create_agent(model, middleware=[ShellToolMiddleware(...), GuardMiddleware()])`."""

from __future__ import annotations

import asyncio
import json
import os
import threading
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import nullcontext
from importlib import import_module
from typing import Any, TypeAlias
from weakref import WeakKeyDictionary
from zlib import crc32

from langchain.agents.middleware import AgentMiddleware
from langchain.agents.middleware.types import ToolCallRequest
from langchain_core.messages import ToolMessage
from langgraph.types import Command, interrupt

from commandmod.model.tuples import NamedTuple
from guardcheck.frameworks.gate import AnyGuard, Call, Gate, Like, is_approved
from guardcheck.frameworks.langchain_shell import Shells, is_shell, running_shell
from guardcheck.frameworks.virtual_roots import keeps_files_elsewhere, on_disk
from guardcheck.guard import Path
from guardcheck.harnesses.event import HookError
from guardcheck.hooks.failures import blocked_by_failure
from guardcheck.state import sessions
from guardcheck.verdict import Verdict

__all__ = ["GuardMiddleware"]

_Result: TypeAlias = ToolMessage | Command[Any]


class _Outcome(NamedTuple):
    refusal: str = ""
    call: Call | None = None
    unasked: bool = False  # only the guard's approval spared it a question


class GuardMiddleware(AgentMiddleware[Any, Any, Any]):
    """`ask` interrupts the run as `HumanInTheLoopMiddleware` does, which needs a checkpointer.

    With `can_ask=False` it is refused instead. List it last, so that it sees a call as other middleware leaves it.
    The tools named in `interrupt_on` are asked about at every call that the guard doesn't approve.
    `virtual_root` is the folder that your own file tools call `/`.
    """

    def __init__(
        self,
        guard: AnyGuard | None = None,
        *,
        cwd: Path | None = None,
        tools: Mapping[str, Like] | None = None,
        can_ask: bool = True,
        interrupt_on: Iterable[str] = (),
        virtual_root: Path | None = None,
    ) -> None:
        super().__init__()
        self._gate, self._can_ask = Gate("langchain", guard, cwd or virtual_root, tools), can_ask
        self._interrupt_on = {interrupt_on} if isinstance(interrupt_on, str) else set(interrupt_on)
        self._virtual_root = None if virtual_root is None else os.path.abspath(virtual_root)
        self._shells = Shells(self._gate.guard)
        self._subagents: set[str] = set()
        # One call at a time in each shell, or another could change its directory between the check and the run.
        self._turns: WeakKeyDictionary[object, threading.Lock] = WeakKeyDictionary()
        self._async_turns: WeakKeyDictionary[object, asyncio.Lock] = WeakKeyDictionary()

    def subagents(self, *specifications: Mapping[str, Any]) -> list[Any]:
        """For `create_deep_agent(subagents=...)`: these and the general-purpose one, each with this middleware."""
        general = import_module("deepagents.middleware.subagents").GENERAL_PURPOSE_SUBAGENT
        named = {each["name"]: each for each in (general, *specifications)}
        self._subagents.update(named)
        return [
            {**each, "middleware": [*each.get("middleware", ()), self]} if "runnable" not in each else each
            for each in named.values()
        ]

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], _Result]) -> _Result:
        shell = running_shell(request)
        with self._turns.setdefault(shell, threading.Lock()) if shell else nullcontext():
            refusal, call, unasked = self._outcome(request)
            with self._gate.unasked(call) if call and unasked else nullcontext(refusal) as refusal:
                if refusal:
                    return _refused(request, refusal)
                _note_run(call)
                return handler(request)

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[_Result]]
    ) -> _Result:
        shell = running_shell(request)
        async with self._async_turns.setdefault(shell, asyncio.Lock()) if shell else nullcontext():
            refusal, call, unasked = await asyncio.to_thread(self._outcome, request)
            async with self._gate.unasked_async(call) if call and unasked else nullcontext(refusal) as refusal:
                if refusal:
                    return _refused(request, refusal)
                await asyncio.to_thread(_note_run, call)
                return await handler(request)

    def _outcome(self, request: ToolCallRequest) -> _Outcome:
        try:
            if call := self._call(request):
                return self._settle(request, call)
        except HookError as error:
            return _Outcome(blocked_by_failure(error))
        return _Outcome(_ask(request, "") if request.tool_call["name"] in self._interrupt_on else "")

    def _call(self, request: ToolCallRequest) -> Call | None:
        """None if there is nothing to judge."""
        asked, gate = request.tool_call, self._gate
        thread = str(request.runtime.config.get("configurable", {}).get("thread_id", ""))
        call = Call(asked["name"], asked["args"], asked["id"] or "", thread, request.state.get("messages"))
        if call.name in gate.own and not gate.judges(call.name):
            return None
        if is_shell(request.tool):
            return None if call.arguments.get("restart") else call._replace(like="shell")
        self._require_guarded_subagent(request)
        real = on_disk(call, request.tool, self._virtual_root, remote=gate.is_remote)
        return real if real and (real.like or gate.judges(real.name)) else None

    def _require_guarded_subagent(self, request: ToolCallRequest) -> None:
        """deepagents gives a sub-agent its parent's tools, and none of its middleware."""
        name = request.tool_call["args"].get("subagent_type")
        if request.tool_call["name"] != "task" or not isinstance(name, str) or name in self._subagents:
            return
        if any(self._gate.judges(each.name) and not keeps_files_elsewhere(each) for each in request.runtime.tools):
            raise HookError(
                f"the sub-agent {name} would run unguarded. Give create_deep_agent subagents=middleware.subagents()"
            )

    def _settle(self, request: ToolCallRequest, call: Call) -> _Outcome:
        """A run that resumes starts this over, in a new shell. The question is kept, so that the answer counts even
        if the verdict has changed, and an approved command runs in the directory that it was approved for.
        """
        notes, name = self._gate.notes(call), f"question-{call.id}-{crc32(ascii(call.arguments).encode())}"
        question, wanted = sessions.load(notes, name), call.name in self._interrupt_on
        if question is None:
            call = self._shells.placed(call, request)
            if (reason := self._question(call, wanted)) is not None:
                question = json.dumps([reason, call.cwd]).encode()
                if not sessions.save(notes, name, question):
                    raise HookError("the question for the user can't be kept in the state folder")
        if question is not None:
            reason, directory = json.loads(question)
            rejection = _ask(request, reason)
            sessions.take(notes, name)
            if rejection:
                return _Outcome(rejection)
            call = self._shells.placed(call, request, enter=directory)
        ruling = self._gate.decide(call, can_ask=self._can_ask and question is not None)
        return _Outcome(ruling.text) if ruling.verdict is Verdict.DENY else _Outcome("", call, wanted and not question)

    def _question(self, call: Call, wanted: bool) -> str | None:
        """What to tell the user, if they must be asked."""
        if not (self._can_ask or wanted):
            return None
        preview = self._gate.preview(call)
        if preview.verdict is Verdict.ALLOW:
            return "" if wanted and not is_approved(preview) else None
        return preview.text if preview.verdict is Verdict.ASK and self._can_ask else None


def _note_run(call: Call | None) -> None:
    if call and call.shell:
        call.shell.ran(call.arguments["command"])


def _refused(request: ToolCallRequest, reason: str) -> ToolMessage:
    return ToolMessage(reason, tool_call_id=request.tool_call["id"], name=request.tool_call["name"], status="error")


def _ask(request: ToolCallRequest, reason: str) -> str:
    """What to tell the model if the user doesn't approve."""
    name, arguments = request.tool_call["name"], request.tool_call["args"]
    answer = interrupt(
        {
            "action_requests": [{"name": name, "args": arguments, "description": reason or f"{name} needs approval."}],
            "review_configs": [{"action_name": name, "allowed_decisions": ["approve", "reject"]}],
        }
    )
    match answer:
        case {"decisions": [{"type": "approve"}]}:
            return ""
        case {"decisions": [{"message": str(message)}]}:
            return f"The user rejected this call: {message}"
    return "The user did not approve this call."

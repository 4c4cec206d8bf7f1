"""The shell of LangChain's `ShellToolMiddleware`, which stays open between calls."""

from __future__ import annotations

import os
import shlex
from functools import lru_cache
from typing import Any

from langchain.agents.middleware import ShellToolMiddleware
from langchain.agents.middleware.types import ToolCallRequest

from guardcheck.frameworks.gate import AnyGuard, Call
from guardcheck.harnesses.event import HookError

_FOLLOWED = 1024  # shells


def is_shell(tool: object) -> bool:
    """Under any name."""
    return getattr(getattr(tool, "func", None), "__module__", None) == ShellToolMiddleware.__module__


def running_shell(request: ToolCallRequest) -> object:
    return getattr(request.state.get("shell_session_resources"), "session", None) if is_shell(request.tool) else None


class Shells:
    """A session for each. A shell is told by a mark that we leave in it, since it may be restarted unannounced."""

    def __init__(self, guard: AnyGuard) -> None:
        self._session = lru_cache(_FOLLOWED)(lambda mark: guard.session())

    def placed(self, call: Call, request: ToolCallRequest, enter: str | None = None) -> Call:
        """The call with its shell's session and directory, for which the shell is asked. Any other stays as it is."""
        if not is_shell(request.tool):
            return call
        tool: Any = request.tool
        line = f'command echo "${{guard_check_mark:={os.urandom(8).hex()}}}" && command pwd -P'
        line = f"command cd -- {shlex.quote(enter)} && {line}" if enter else line
        try:
            result = tool.func(runtime=request.runtime, command=line)
        except Exception as error:
            raise HookError(f"the shell did not say where it is ({error}); restart it") from error
        said = str(getattr(result, "content", result)).removesuffix("\n")
        mark, _, directory = said.partition("\n")
        if not os.path.isabs(directory):
            raise HookError(f"the shell's directory can't be found ({said}); restart it")
        return call._replace(cwd=directory, shell=self._session(mark))

"""Codex CLI. It takes `ask`, `allow` and any extra key for a failure of the hook."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import IO, Any

from commandmod.model.platform import Shell
from filemod.git.layout import main_checkout
from guardcheck.harnesses.base import PLUGIN, SESSION_EVENTS, Harness, Json, Remark, up_to_the_top
from guardcheck.harnesses.event import Result
from guardcheck.harnesses.shells import first_known, login_shell

_SERVER_SECONDS = 15.0


class Codex(Harness):
    name, title = "codex", "Codex"
    project_files = (".codex/hooks.json",)
    user_file, home_variable = ".codex/hooks.json", "CODEX_HOME"
    no_approval = "a hook's approval would run the call outside the sandbox, or override one of your rules"
    matchers = {
        "PreToolUse": "^(Bash|apply_patch|mcp__.*)$",
        "PostToolUse": "^(Bash|apply_patch|mcp__.*|wait_agent)$",
        **SESSION_EVENTS,
    }
    fail_closed = {"onFailure": "block"}
    placeholder = {"hooks": []}  # it records its trust in a hook by position
    trust_step = (
        "Codex skips hooks until you trust them: start `codex` in the project, and accept the project and hooks."
    )

    @classmethod
    def project_settings(cls, start: str) -> list[str]:
        """In a linked worktree it reads those of the main one."""
        return [os.path.join(main_checkout(folder), cls.project_files[0]) for folder in up_to_the_top(start)]

    @classmethod
    def plugin_hooks(cls, start: str) -> list[str]:
        from glob import escape, glob

        return glob(f"{escape(os.path.dirname(cls.user_settings()))}/plugins/cache/*/{PLUGIN}/*/hooks/hooks.json")

    @classmethod
    def inspect(cls, path: str, start: str) -> Iterator[Remark]:
        """Codex skips an untrusted hook without a word, but it can be asked."""
        level, evidence = _trust(path, start)
        yield Remark(level, f"{evidence}. {cls.trust_step}" if level == "problem" else evidence)

    @classmethod
    def sample_call(cls, event: str, line: str, cwd: str) -> Json:
        return {**super().sample_call(event, line, cwd), "turn_id": "0"}

    @classmethod
    def recorded_result(cls, transcript: str, call_id: str) -> Result | None:
        from grounding.transcripts import codex, lines_of

        with suppress(OSError):
            if end := codex.command_end(lines_of(transcript), call_id):
                return Result(end[0] == 0, (end[1] + 1) * 10**6)
        return None

    def shells(self) -> tuple[Shell, ...]:
        return first_known(login_shell())  # whatever $SHELL says

    def project(self) -> str:
        return self.text("workspace_cwd")


def _trust(path: str, project: str) -> Remark:
    from guardcheck.harnesses.settings import runs_our_hook

    listed = listed_hooks(project, os.environ)
    if listed is None:
        if _has_trust_record(path):
            return Remark("note", "Codex has a record of trust, but `codex` could not be asked whether it still holds")
        return Remark("problem", "Codex has no record that you trust it")
    states = {
        hook.get("trustStatus") if hook.get("enabled", True) else "disabled"
        for hook in listed
        if runs_our_hook(str(hook.get("command"))) and _same(str(hook.get("sourcePath")), path)
    }
    if not states:
        return Remark("problem", "Codex doesn't load this file, as when the project isn't trusted")
    if untrusted := states - {"trusted", "managed"}:
        return Remark("problem", f"Codex lists it as {', '.join(sorted(map(str, untrusted)))}")
    return Remark("ok", "Codex trusts it")


def _same(first: str, second: str) -> bool:
    return os.path.realpath(first) == os.path.realpath(second)


def _has_trust_record(path: str) -> bool:
    import tomllib

    try:
        with open(os.path.join(os.path.dirname(Codex.user_settings()), "config.toml"), "rb") as file:
            records = tomllib.load(file)["hooks"]["state"].items()
        return any(
            _same(key.rpartition(":pre_tool_use:")[0], path) and "trusted_hash" in state and state.get("enabled", True)
            for key, state in records
        )
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return False


def listed_hooks(project: str, environment: Mapping[str, str]) -> list[dict[str, Any]] | None:
    """The answer of Codex's own server to `hooks/list`."""
    import shutil
    import subprocess

    program = shutil.which("codex", path=environment.get("PATH"))
    if program is None:
        return None
    requests = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "guard-check", "version": "1"}}},
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [project]}},
    ]
    pipe = subprocess.PIPE
    try:
        with subprocess.Popen(
            [program, "app-server"], env=environment, bufsize=0, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
        ) as server:
            assert server.stdin and server.stdout
            try:
                server.stdin.write("".join(json.dumps(request) + "\n" for request in requests).encode())
                answer = next(message for message in _messages(server.stdout) if message.get("id") == 2)
            finally:
                server.terminate()
        return [dict(hook) for folder in answer["result"]["data"] for hook in folder["hooks"]]
    except (OSError, ValueError, LookupError, TypeError, AttributeError, StopIteration):
        return None


def _messages(stream: IO[bytes]) -> Iterator[Any]:
    import select

    deadline, pending = time.monotonic() + _SERVER_SECONDS, b""
    while select.select([stream], [], [], max(0, deadline - time.monotonic()))[0] and (data := stream.read(65536)):
        *lines, pending = (pending + data).split(b"\n")
        yield from map(json.loads, lines)

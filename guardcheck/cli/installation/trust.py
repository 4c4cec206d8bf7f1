"""Harnesses run a hook only once the user trusts it. Codex, which skips one without a word, can be asked."""

from __future__ import annotations

import json
import os
import select
import shutil
import subprocess
import time
import tomllib
from collections.abc import Iterator, Mapping
from typing import IO, Any

from guardcheck.cli.installation.command import runs_our_hook
from guardcheck.cli.installation.layouts import LAYOUTS

TRUST_STEPS = {
    "codex": "Codex skips hooks until you trust them: start `codex` in the project, and accept the project and hooks.",
    "gemini": "Gemini CLI loads a project's hooks only in a trusted folder.",
    "copilot": "Copilot CLI loads a repository's hooks only in a trusted folder.",
}
_SECONDS = 15.0


def codex_trust(path: str, project: str) -> tuple[bool | None, str]:
    """Whether Codex will run our hooks in this file, None if that can't be confirmed, and how we know."""
    listed = listed_hooks(project, os.environ)
    if listed is None:
        if _has_trust_record(path):
            return None, "Codex has a record of trust, but `codex` could not be asked whether it still holds"
        return False, "Codex has no record that you trust it"
    states = {
        hook.get("trustStatus") if hook.get("enabled", True) else "disabled"
        for hook in listed
        if runs_our_hook(str(hook.get("command"))) and _same(str(hook.get("sourcePath")), path)
    }
    if not states:
        return False, "Codex doesn't load this file, as when the project isn't trusted"
    if untrusted := states - {"trusted", "managed"}:
        return False, f"Codex lists it as {', '.join(sorted(map(str, untrusted)))}"
    return True, "Codex trusts it"


def _same(first: str, second: str) -> bool:
    return os.path.realpath(first) == os.path.realpath(second)


def _has_trust_record(path: str) -> bool:
    try:
        with open(os.path.join(os.path.dirname(LAYOUTS["codex"].user_path()), "config.toml"), "rb") as file:
            records = tomllib.load(file)["hooks"]["state"].items()
        return any(
            _same(key.rpartition(":pre_tool_use:")[0], path) and "trusted_hash" in state and state.get("enabled", True)
            for key, state in records
        )
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return False


def listed_hooks(project: str, environment: Mapping[str, str]) -> list[dict[str, Any]] | None:
    """The answer of Codex's own server to `hooks/list`."""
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
    deadline, pending = time.monotonic() + _SECONDS, b""
    while select.select([stream], [], [], max(0, deadline - time.monotonic()))[0] and (data := stream.read(65536)):
        *lines, pending = (pending + data).split(b"\n")
        yield from map(json.loads, lines)

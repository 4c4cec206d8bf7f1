"""Whole hook processes, as Claude Code starts them before a Bash call."""

from __future__ import annotations

import json
import os
import shlex
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from statistics import median

from measuring import Run, commands, interleaved, row, run

SAMPLES = 200


def installed(*options: str) -> list[str]:
    """The command that `install` registers."""
    assert run(["guard-check", "install", "claude", *options]).status == 0
    settings = json.loads(Path(".claude/settings.local.json").read_text())
    return shlex.split(settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"])


def payload(line: str) -> bytes:
    event = {"hook_event_name": "PreToolUse", "session_id": "benchmark", "transcript_path": "", "cwd": os.getcwd()}
    call = {"permission_mode": "default", "tool_name": "Bash", "tool_input": {"command": line}, "tool_use_id": "call"}
    return json.dumps(event | call).encode()


def main() -> None:
    hooks = {
        "cold": installed(),
        "resident": installed("--resident"),
        "nah": ["nah", "_claude-hook"],
        "cc-safety-net": ["cc-safety-net", "hook", "--coding-cli"],
    }
    for name, command in hooks.items():  # a hook that is quick because it is broken must not count
        answer = run(command, payload("rm -rf /")).output
        assert b'"deny"' in answer or b'"ask"' in answer, f"{name} answered {answer!r}"
    time.sleep(3)  # for the resident process to load
    runs: dict[str, list[Run]] = {name: [] for name in hooks}

    def contestant(name: str) -> Callable[[bytes], object]:
        return lambda data: runs[name].append(run(hooks[name], data))

    contestants = {**{name: contestant(name) for name in hooks}, "python": lambda _: run(["python", "-c", "pass"])}
    sample = islice(commands(), 0, None, sum(1 for _ in commands()) // SAMPLES or 1)
    times = {name: median(each) for name, each in interleaved(contestants, map(payload, sample)).items()}
    peak = max(each.megabytes for each in runs["cold"])
    row("Hook, cold, median", times["cold"], "nah's hook", times["nah"], 1.2, note=f", at most {peak:.0f} MB")
    row("Hook, resident, median", times["resident"], "`python -c pass`", times["python"], 2)
    row("Hook, resident, median", times["resident"], "cc-safety-net's hook", times["cc-safety-net"], 0.5)


if __name__ == "__main__":
    main()

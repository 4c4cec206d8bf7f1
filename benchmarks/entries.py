"""The hooks that `install` registers, started as their harness starts them around a shell call."""

from __future__ import annotations

import itertools
import json
import subprocess
from pathlib import Path

from measuring import run

from guardcheck.harnesses import HARNESSES
from guardcheck.harnesses.base import Harness
from guardcheck.harnesses.settings import parse_settings, registrations

APPROVE = ("--approve", "builds")
_IDS = itertools.count()


def payload(
    harness: type[Harness], event: str, line: str, project: Path, call: int = 0, session: str = "benchmark"
) -> bytes:
    sample = harness.sample_call(event, line, str(project))
    key = "sessionId" if "sessionId" in sample else "session_id"  # undo would save nothing for a sample's
    own = {"permission_mode": "default", "transcript_path": "", "tool_use_id": f"call{call}"}
    return json.dumps(sample | {key: session} | (own if harness.name in ("claude", "codex") else {})).encode()


class Installed:
    """The entries are read and removed again, so that several kinds can be compared in one project."""

    def __init__(self, name: str, project: Path, *options: str) -> None:
        self.harness, self._project = HARNESSES[name], project
        self._session = f"session{next(_IDS)}"  # in one session, only the first entry would answer a call
        subprocess.run(["guard-check", "install", name, *options], cwd=project, check=True, capture_output=True)
        paths = map(Path, (*self.harness.project_settings(str(project)), self.harness.user_settings()))
        found = (each for path in paths if path.exists() for each in registrations(parse_settings(path.read_bytes())))
        self._commands = {each.event: each.command for each in found}
        self._before = self.harness.gates[0]
        self._after = next(event for event in self._commands if event.lower() in ("posttooluse", "aftertool"))
        shared = [option for option in options if option == "--shared"]
        subprocess.run(["guard-check", "uninstall", name, *shared], cwd=project, check=True, capture_output=True)
        self._begin_turn()

    def _begin_turn(self) -> None:
        for event, command in self._commands.items():
            if any(word in event.lower() for word in ("sessionstart", "prompt", "beforeagent")):
                sample = json.loads(payload(self.harness, event, "", self._project, session=self._session))
                fields = {key: value for key, value in sample.items() if not key.startswith("tool")}
                assert run(["/bin/sh", "-c", command], json.dumps(fields | {"prompt": "Go"}).encode()).status == 0

    def call(self, line: str) -> bytes:
        """Both hooks, or only the first if it refuses. The line itself is never run."""
        answer = self.before(line, number := next(_IDS))
        return answer if b'"deny"' in answer else answer + self.after(line, number)

    def before(self, line: str, number: int) -> bytes:
        return self._answer(self._before, line, number)

    def after(self, line: str, number: int) -> bytes:
        return self._answer(self._after, line, number)

    def _answer(self, event: str, line: str, number: int) -> bytes:
        data = payload(self.harness, event, line, self._project, number, self._session)
        done = run(["/bin/sh", "-c", self._commands[event]], data)
        assert done.status == 0 and b"guard-check: error" not in done.output, done.output
        return done.output


def start_resident_process(project: Path) -> None:
    subprocess.run(["guard-check", "install", "claude"], cwd=project, check=True, capture_output=True)
    said = subprocess.check_output(["guard-check", "doctor", "claude"], cwd=project)
    assert b"answered by the resident process" in said, said
    subprocess.run(["guard-check", "uninstall", "claude"], cwd=project, check=True, capture_output=True)

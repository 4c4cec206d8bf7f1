"""An agent in a conversation with the hooks, which are called in this process. What they let pass is really run."""

import itertools
import os

from guardcheck.harnesses import adapter
from guardcheck.hooks.handlers import answer
from guardcheck.hooks.options import Options

# Each passes unless the home folder has a file NAME.fails.
TOOLS = ("pytest", "lint")
_TOOL = '#!/bin/sh\necho output\n! test -e "$HOME/{0}.fails"\n'
_CALLS = itertools.count()


def install_tools(project):
    folder = project.home / "bin"
    folder.mkdir()
    for name in TOOLS:
        (folder / name).write_text(_TOOL.format(name))
        (folder / name).chmod(0o755)
    project.env["PATH"] = f"{folder}{os.pathsep}{project.env['PATH']}"


class Agent:
    """As Claude Code. Each method gives what the hooks said, or "" for nothing."""

    def __init__(self, project, session="s1", agent=""):
        self.project, self._identity = project, {"session_id": session, "agent_id": agent}

    def begun(self):
        self.brief = self.text(self.send("SessionStart", source="startup"))
        self.prompt()
        return self

    def send(self, event, **fields):
        common = {"hook_event_name": event, "cwd": str(self.project.root), "permission_mode": "bypassPermissions"}
        return answer(adapter({**common, **self._identity, **fields}, None), Options()) or {}

    @staticmethod
    def text(reply):
        own = reply.get("hookSpecificOutput", {})
        return reply.get("reason") or own.get("permissionDecisionReason") or own.get("additionalContext", "")

    def prompt(self, text="go on"):
        return self.text(self.send("UserPromptSubmit", prompt=text))

    def stop(self, *, sent_back=False):
        return self.text(self.send("Stop", stop_hook_active=sent_back))

    def propose(self, tool, arguments):
        """The call's fields for its end, and the hook's reply."""
        call = {"tool_name": tool, "tool_input": arguments, "tool_use_id": f"call{next(_CALLS)}"}
        reply = self.send("PreToolUse", **call)
        self.verdict = reply.get("hookSpecificOutput", {}).get("permissionDecision")
        return call, self.text(reply)

    def shell(self, line, **response):
        """The user says yes to each question."""
        call, said = self.propose("Bash", {"command": line})
        if self.verdict == "deny":
            return said
        self.status = self.project.run("bash", "-c", line).returncode
        event = "PostToolUseFailure" if self.status else "PostToolUse"
        return said + self.text(self.send(event, **call, tool_response=response))

    def write(self, name, text):
        call, said = self.propose("Write", {"file_path": str(self.project.root / name), "content": text})
        if self.verdict == "deny":
            return said
        self.project.write({name: text})
        return said + self.text(self.send("PostToolUse", **call))

    def read(self, name):
        return self.propose("Read", {"file_path": str(self.project.root / name)})[1]

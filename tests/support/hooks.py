"""A project with a policy for the hooks to enforce, and payloads in the shape of each harness."""

import json
import sys

from guardcheck import Guard
from tests.support.projects import Project

HARNESSES = ("claude", "codex", "gemini", "cursor", "copilot")
POLICY = """\
version = 1

[[file]]
id = "frozen"
paths = ["migrations/**"]
on = ["modify", "delete"]
verdict = "deny"
message = "Add a new migration."

[[file]]
id = "review"
paths = ["deploy.yml"]
verdict = "ask"

[[file]]
id = "history"
paths = ["CHANGES.md"]
append_only = true
verdict = "deny"

[[file]]
id = "no-todo"
paths = ["docs/**"]
must_not_match = "TODO"
verdict = "deny"

[[file]]
id = "private"
paths = ["private/**"]
on = ["read"]
verdict = "deny"
"""
FILES = {
    ".guard-check.toml": POLICY,
    "migrations/001.sql": "create table a;\n",
    "deploy.yml": "replicas: 1\n",
    "CHANGES.md": "one\n",
    "docs/guide.md": "one\ntwo\n",
    "private/key.txt": "hidden\n",
    "src/app.py": "x = 1\n",
}
FORBIDDEN, QUESTIONABLE, HARMLESS = "cd migrations && rm 001.sql", "echo 'replicas: 2' > deploy.yml", "touch made.txt"


class HookedProject(Project):
    """A project with those files, where `guard-check` runs in a process of its own, as a harness starts it."""

    def __init__(self, base, name="project"):
        super().__init__(base, name)
        self.write(FILES)

    def cli(self, *arguments, **options):
        return self.run(sys.executable, "-m", "guardcheck", *arguments, **options)

    def remote(self, **options):
        """A guard whose far side greets first, as a login may, and leaves its process id in the home folder."""
        script = 'echo Welcome; echo $$ > ~/pid; exec "$0" -m guardcheck "$@"'
        argv = ["env", "-i", *map("=".join, self.env.items()), "sh", "-c", script, sys.executable]
        return Guard.remote(argv, cwd=self.root, timeout=100, **options)

    def hook(self, payload, *arguments, **options):
        """The hook's answer, or None if it printed nothing."""
        done = self.cli("hook", *arguments, stdin=json.dumps(payload), **options)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout) if done.stdout else None

    def shell_payload(self, harness, line, *, after=False, cwd=None):
        cwd, arguments = str(cwd or self.root), {"command": line}
        common = {"session_id": "s1", "cwd": cwd, "tool_input": arguments}
        if harness == "gemini":
            event = "AfterTool" if after else "BeforeTool"
            return {**common, "hook_event_name": event, "tool_name": "run_shell_command", "timestamp": "2030-01-01"}
        if harness == "cursor":
            own = {"conversation_id": "s1", "cursor_version": "3", "workspace_roots": [str(self.root)], "cwd": cwd}
            if after:
                return {**own, "hook_event_name": "postToolUse", "tool_name": "Shell", "tool_input": arguments}
            return {**own, "hook_event_name": "beforeShellExecution", **arguments}
        if harness == "copilot":
            own = {"sessionId": "s1", "timestamp": 1, "cwd": cwd, "toolName": "bash", "toolArgs": json.dumps(arguments)}
            return {**own, "toolResult": {"textResultForLlm": ""}} if after else own
        event = "PostToolUse" if after else "PreToolUse"
        payload = {**common, "hook_event_name": event, "tool_name": "Bash", "tool_use_id": "call1"}
        return {**payload, "permission_mode": "default", **({"turn_id": "t1"} if harness == "codex" else {})}


def decision(answer):
    """The verdict and the reason in any harness's answer."""
    fields = answer.get("hookSpecificOutput", answer)
    verdict = next(fields[key] for key in ("permissionDecision", "decision", "permission") if key in fields)
    return verdict, fields.get("permissionDecisionReason") or fields.get("reason") or fields.get("agent_message")

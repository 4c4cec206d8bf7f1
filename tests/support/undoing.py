"""An agent whose calls pass the two hooks, all in this process, and a picture of a tree to compare."""

import io
import itertools
import json
import os
import stat
import subprocess
from contextlib import redirect_stderr, redirect_stdout

from guardcheck.cli import main
from guardcheck.harnesses import adapter
from guardcheck.hooks.handlers import answer
from guardcheck.hooks.options import Options
from tests.support.projects import Done

_IDS = itertools.count()


class Agent:
    def __init__(self, root, env, policy=None):
        self.root, self._env, self._policy = root, env, policy

    def event(self, name, **fields):
        """The text of the hook's answer, and its verdict."""
        payload = {"hook_event_name": name, "session_id": "s1", "cwd": str(self.root), **fields}
        given = answer(adapter(payload, "claude"), Options(root=str(self.root), policy=self._policy)) or {}
        output = given.get("hookSpecificOutput", {})
        text = output.get("permissionDecisionReason") or output.get("additionalContext", "")
        return text, output.get("permissionDecision", "allow")

    def call(self, line=None, tool="Bash", **arguments):
        arguments = {"command": line} if tool == "Bash" else arguments
        return {"tool_name": tool, "tool_input": arguments, "tool_use_id": f"call-{next(_IDS)}"}

    def before(self, call):
        return self.event("PreToolUse", **call)

    def after(self, call):
        return self.event("PostToolUse", **call)[0]

    def shell(self, script):
        done = subprocess.run(["bash", "-c", script], cwd=self.root, env=self._env, capture_output=True, text=True)
        return done.stdout

    def run(self, line, effect=None):
        """`effect` is what really happens, if the line is an opaque program. Gives what the agent hears afterwards."""
        call = self.call(line)
        reason, verdict = self.before(call)
        assert verdict != "deny", reason
        self.shell(effect or line)
        return self.after(call)

    def undo(self, *arguments):
        policy = ["--policy", self._policy] if self._policy else []
        with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
            status = main(["undo", "--cwd", str(self.root), *policy, *map(str, arguments)])
        return Done(status, out.getvalue(), err.getvalue())

    def listed(self):
        return [json.loads(line) for line in self.undo("--list", "--json").out.splitlines()]

    def git_state(self):
        return self.shell(
            "git symbolic-ref -q HEAD; git rev-parse HEAD; git for-each-ref refs/heads refs/tags; git ls-files --stage;"
            "git stash list --format=%H; ls .git | grep -E 'MERGE_HEAD|_PICK_|REVERT_HEAD|rebase-'"
        )


def picture(top, left_out=()):
    """Each path below it with its type, mode and bytes. Git's folders and the guard's are left out."""
    found, pending = {}, [str(top)]
    while pending:
        path = pending.pop()
        if path.endswith(("/.git", "/home/.local")) or path in left_out:
            continue
        mode = os.lstat(path).st_mode
        if stat.S_ISREG(mode):
            with open(path, "rb") as file:
                found[path] = oct(mode), file.read()
        else:
            found[path] = oct(mode), os.readlink(path) if stat.S_ISLNK(mode) else None
        pending += (f"{path}/{name}" for name in (os.listdir(path) if stat.S_ISDIR(mode) else ()))
    return found

"""Helpers for the tests of the state folder and of what is built on it."""

import uuid

from guardcheck.finding import Finding
from guardcheck.harnesses import adapter
from guardcheck.hooks.handlers import answer
from guardcheck.hooks.options import Options
from guardcheck.report import Report
from guardcheck.state import decisions, log, moments, state_folder
from guardcheck.state.record import Decision
from tests.support.projects import Project, run_cli


def bare_project(folder):
    """A folder that passes for a repository, as far as finding the state goes."""
    (folder / ".git").mkdir(parents=True)
    (folder / ".git/HEAD").write_text("ref: refs/heads/main\n")
    return str(folder.resolve())


def decide(root, rule="frozen", **fields):
    decision = Decision(str(uuid.uuid4()), "active", moments.now(), rule, text="\n# Why\n\nBecause.\n")
    return decisions.add(state_folder(root), decision._replace(**fields))


def standings(root):
    return {decision.id: decision.standing for decision in decisions.load(state_folder(root)).valid}


def finding(*paths, rule="frozen", verdict="deny", action="deletes"):
    return Finding(rule, verdict, "Leave it.", paths, action=action)


def refusal(command, *paths, **fields):
    return Report(command, (finding(*paths, **fields),))


def logged(root):
    return list(log.newest_first(state_folder(root)))[::-1]


POLICY = """\
version = 1
facts = "facts.md"
disable = ["publish"]

[[file]]
id = "frozen"
verdict = "deny"
paths = ["db/**"]
on = ["modify", "delete"]
message = "Add a new migration."

[[file]]
id = "cited"
verdict = "deny"
paths = ["spec/**"]
require_citation = ["user"]

[[command]]
id = "no-release"
verdict = "deny"
run = ["npm publish", "git push --tags"]
"""


class GuardedProject(Project):
    """A committed project with that policy, driven through the command line and through Claude Code's hook events."""

    def __init__(self, folder, capsys):
        super().__init__(folder)
        self.transcript, self._capsys = folder / "session.jsonl", capsys
        self.write({".guard-check.toml": POLICY, "db/1.sql": "a\n", "db/2.sql": "b\n", "spec/todo.md": "- ship\n"})
        self.commit()

    def cli(self, *words):
        return run_cli(["--cwd", self.root, *words], self._capsys)

    def payload(self, name, **fields):
        common = {"session_id": "s", "cwd": str(self.root), "transcript_path": str(self.transcript)}
        return {**common, "hook_event_name": name, **fields}

    def event(self, name, **fields):
        """The hook's decision, if any, and what it tells the agent."""
        reply = answer(adapter(self.payload(name, **fields), None), Options(root=str(self.root))) or {}
        output = reply.get("hookSpecificOutput", {})
        text = output.get("permissionDecisionReason") or output.get("additionalContext") or ""
        return output.get("permissionDecision"), text

    def bash(self, line, **fields):
        return self.event("PreToolUse", tool_name="Bash", tool_input={"command": line}, tool_use_id="call", **fields)

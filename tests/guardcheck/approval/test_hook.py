"""Approval as harnesses get it, and what the log learns from the answers."""

import json
import shlex

import pytest

from guardcheck.harnesses import adapter
from guardcheck.hooks import handlers
from guardcheck.hooks.options import read_options
from guardcheck.state import rotation
from tests.support.hooks import FORBIDDEN, HARNESSES, QUESTIONABLE, HookedProject, decision
from tests.support.projects import run_cli

ENTRY = {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "guard-check hook --approve builds"}]}]}}


class Agent:
    """Calls the hook in this process, as Claude Code would."""

    def __init__(self, project, capsys):
        self.project, self._capsys, self._calls = project, capsys, 0

    def cli(self, *arguments):
        return run_cli(arguments, self._capsys)

    def hook(self, payload, *words):
        options = read_options(list(words))
        return handlers.answer(adapter(payload, options.harness), options)

    def call(self, line, *arguments, runs=False, **fields):
        """The verdict, or None for no objection."""
        self._calls += 1
        fields["tool_use_id"] = f"call{self._calls}"
        answer = self.hook(self.project.shell_payload("claude", line) | fields, *arguments)
        if runs:
            self.hook(self.project.shell_payload("claude", line, after=True) | fields, *arguments)
        return answer and answer["hookSpecificOutput"].get("permissionDecision")


@pytest.fixture
def project(tmp_path, monkeypatch):
    return HookedProject(tmp_path).commit().entered(monkeypatch)


@pytest.fixture
def agent(project, capsys):
    return Agent(project, capsys)


def test_claude_code_is_answered_through_pre_tool_use(project):
    answer = project.hook(
        project.shell_payload("claude", "git log | head"), "--harness", "claude", "--approve", "reads"
    )
    assert answer["hookSpecificOutput"]["hookEventName"] == "PreToolUse"
    assert decision(answer) == ("allow", "guard-check: it only reads.")


def test_only_what_the_level_covers_is_approved(agent):
    lines = ("ls", "touch new.txt", "unheard-of", QUESTIONABLE, FORBIDDEN)
    assert [agent.call(line) for line in lines] == [None, None, None, "ask", "deny"]
    assert [agent.call(line, "--approve", "reads") for line in lines] == ["allow", None, None, "ask", "deny"]
    assert [agent.call(line, "--approve", "edits") for line in lines] == ["allow", "allow", None, "ask", "deny"]


@pytest.mark.parametrize("harness", HARNESSES[1:])
@pytest.mark.parametrize("named", ["claude", None])
def test_no_other_harness_is_given_an_approval(agent, harness, named):
    payload, entry = agent.project.shell_payload(harness, "ls"), ("--harness", named or harness)
    assert agent.hook(payload, *entry, "--approve", "builds") == agent.hook(payload, *entry)


def test_approval_is_withheld_where_it_would_override_the_user(agent, monkeypatch):
    approve = ("--approve", "builds")
    assert agent.call("ls", *approve, tool_input={"command": "ls", "dangerouslyDisableSandbox": True}) is None
    assert agent.call("ls", *approve, tool_name="mcp__remote__run_command") is None
    assert agent.call("ls", *approve, hook_event_name="PermissionRequest") is None
    monkeypatch.setenv("COPILOT_PROJECT_DIR", str(agent.project.root))
    assert agent.call("ls", *approve) is None


def test_an_edit_is_approved_only_once_its_undo_is_saved(agent):
    app = agent.project.write({"src/app.py": "x = 2\n"}).root / "src/app.py"
    assert agent.call("sed -i s/2/3/ src/app.py", "--approve", "edits") == "allow"
    app.write_text("x = 3\n")
    assert agent.cli("undo").status == 0
    assert app.read_text() == "x = 2\n"
    (agent.project.root / ".git/guard-check/format").write_text("99\n")
    assert agent.call("sed -i s/2/3/ src/app.py", "--approve", "edits") is None
    assert agent.call("cat src/app.py", "--approve", "edits") == "allow"


@pytest.mark.parametrize("scope", ["shared", "plugin"])
def test_an_entry_for_everyone_cannot_approve(agent, scope):
    assert agent.call("ls", "--approve", "reads", "--scope", scope) is None


@pytest.mark.parametrize(
    ("name", "committed", "verdict"),
    [("settings.json", False, None), ("settings.local.json", True, None), ("settings.local.json", False, "allow")],
)
def test_an_entry_that_came_with_a_clone_cannot_approve(agent, name, committed, verdict):
    agent.project.write({f".claude/{name}": json.dumps(ENTRY)})
    if committed:
        agent.project.git("add", "--force", ".claude")
    assert agent.call("ls", "--approve", "builds", "--scope", "local") == verdict


def test_install_and_doctor_say_where_it_is_on(project):
    assert project.cli("install", "claude", "--shared", "--approve", "reads").returncode == 2
    assert "not available in Codex" in project.cli("install", "codex", "--approve", "reads").stdout
    project.cli("install", "claude", "--approve", "edits")
    said = project.cli("doctor").stdout
    assert "approval is on, for calls up to the level edits" in said
    assert "approval is not available, since a hook's approval would run the call outside the sandbox" in said


def test_approvals_do_not_push_refusals_out_of_the_log(agent, monkeypatch):
    monkeypatch.setattr(rotation, "FILE_BYTES", 600)
    agent.call(FORBIDDEN)
    for number in range(30):
        agent.call(f"echo {number} password=hunter2hunter2", "--approve", "reads")
    assert FORBIDDEN in agent.cli("log").out
    listed = agent.cli("log", "--approved").out
    assert "reads   echo 29" in listed
    assert "echo 0 " not in listed
    assert "hunter2" not in listed


def test_the_log_says_whether_a_question_was_followed_by_the_call(agent):
    agent.call(QUESTIONABLE)
    agent.call(QUESTIONABLE, runs=True)
    assert [json.loads(row)["ran"] for row in agent.cli("log", "--json").out.splitlines()] == [False, True]
    assert agent.cli("log").out.count("ask, then ran") == 1


def test_the_suggested_decision_ends_the_questions(agent):
    for _ in range(3):
        assert "Nothing to suggest" in agent.cli("log", "--suggest").out
        agent.call(QUESTIONABLE, runs=True)
    command = agent.cli("log", "--suggest").out.splitlines()[-1]
    assert agent.call(QUESTIONABLE, runs=True) == "ask"
    assert command.endswith("--rule review --path /deploy.yml")
    assert agent.cli(*shlex.split(command)[1:]).status == 0
    assert agent.call(QUESTIONABLE) is None
    assert "Nothing to suggest" in agent.cli("log", "--suggest").out


def test_nothing_is_suggested_for_what_is_often_declined(agent):
    for runs in (True, False, True, False, True):
        agent.call(QUESTIONABLE, runs=runs)
    assert "Nothing to suggest" in agent.cli("log", "--suggest").out


def test_the_suggested_rule_approves_the_command(agent):
    for number in range(3):
        agent.call(f"deploy preview --number {number} | tail -1", "--approve", "reads", runs=True)
        agent.call("python3 -c 'import ctypes'", "--approve", "reads", runs=True)
        agent.call("deploy production", "--approve", "reads", runs=True, permission_mode="bypassPermissions")
    suggested = agent.cli("log", "--suggest").out
    assert suggested.count("[[command]]") == 1
    agent.project.write({"../home/.config/guard-check/policy.toml": f"version = 1\n{suggested}"})
    assert [agent.call(line) for line in ("deploy preview", "deploy production")] == ["allow", None]


def test_no_suggested_rule_reaches_other_targets(agent):
    agent.project.git("remote", "add", "origin", "https://example.com/shop.git")
    for line in ("git push -q origin HEAD:topic", "git push origin HEAD:topic", "gh api -X POST repos/a/b/issues") * 3:
        agent.call(line, "--approve", "reads", runs=True)
    patterns = [line for line in agent.cli("log", "--suggest").out.splitlines() if line.startswith("run")]
    assert patterns == ['run = ["git push origin HEAD:topic"]']


def test_a_higher_level_is_suggested(agent):
    for _ in range(3):
        agent.call("pytest", "--approve", "reads", runs=True)
    assert "--approve builds" in agent.cli("log", "--suggest").out


def test_replay_gives_the_share_and_the_commonest_reasons(agent):
    agent.project.write(
        {"../history": "ls\nls\ngit status\ntouch a\nunheard-of now\nunheard-of now\nkill 1234\ncat ~/x\n"}
    )
    lines = agent.cli("replay", "../history", "--approve", "reads").out.splitlines()
    assert "3 of 8 commands (38%) approved at the level reads" in lines
    assert lines[-4].split(None, 1) == ["2", "a program is opaque; most often: unheard-of now"]
    data = json.loads(agent.cli("replay", "../history", "--approve", "edits", "--json").out)["approval"]
    assert (data["approved"], data["approvable"]) == (4, {"reads": 3, "edits": 1, "builds": 0})

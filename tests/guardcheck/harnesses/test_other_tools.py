"""Tools of MCP servers, tools that a policy declares, and tools whose path is not the file."""

import pytest

from guardcheck import PolicyError
from tests.support.hooks import FORBIDDEN, POLICY, HookedProject, decision

FROZEN = "migrations/001.sql"
WRITE = {"path": FROZEN, "content": ""}
EDITS = [{"oldText": "one", "newText": "TODO"}]


@pytest.fixture
def project(tmp_path):
    return HookedProject(tmp_path)


def rules(project, tool, arguments, cwd="."):
    return [finding.rule for finding in project.guard(cwd).check_tool(tool, arguments).findings]


@pytest.mark.parametrize("prefix", ["mcp__my-fs__", "mcp__my_fs__", "mcp_my-fs_", "my-fs-", "my-fs_", "MCP:"])
def test_a_server_s_tool_is_known_under_each_harness_s_name(project, prefix):
    assert rules(project, f"{prefix}write_file", WRITE) == ["frozen"]


@pytest.mark.parametrize(
    ("tool", "arguments", "rule"),
    [
        ("edit_file", {"path": "docs/guide.md", "edits": EDITS}, "no-todo"),
        ("edit_file", {"path": "docs/guide.md", "edits": EDITS, "dryRun": True}, None),
        ("move_file", {"source": "migrations", "destination": "old"}, "frozen"),
        ("move_file", {"source": "src/app.py", "destination": "src/main.py"}, None),
        ("create_directory", {"path": "src/a/b"}, None),
        ("read_text_file", {"path": "private/key.txt", "head": 1}, "private"),
        ("read_multiple_files", {"paths": ["deploy.yml", "private/key.txt"]}, "private"),
        ("list_directory", {"path": "private"}, None),
        ("write_file", {"path": f' "gone/../{FROZEN}"', "content": ""}, "frozen"),
        ("write_file", {"path": "CHANGES.md", "content": "two\n", "mode": "append"}, None),
        ("write_file", {"path": "CHANGES.md", "content": "two\n", "mode": "rewrite"}, "history"),
        ("edit_block", {"file_path": FROZEN, "old_string": "a", "new_string": "b"}, "frozen"),
        ("start_process", {"command": FORBIDDEN, "timeout_ms": 1}, "frozen"),
        ("start_search", {"path": ".", "pattern": "x", "searchType": "content"}, "private"),
        ("start_search", {"path": ".", "pattern": "x", "searchType": "files"}, None),
        ("execute_shell_command", {"command": "rm 001.sql", "cwd": "migrations"}, "frozen"),
        ("create_text_file", {"relative_path": FROZEN, "content": ""}, "frozen"),
        ("run_command", {"command": "rm 001.sql", "workdir": "migrations"}, "frozen"),
        ("write_file", {**WRITE, "owner": "sam", "repo": "shop"}, None),
        ("run_command", {"command": FORBIDDEN, "host": "build"}, None),
        ("overwrite_file", WRITE, None),
    ],
)
def test_the_common_servers(project, tool, arguments, rule):
    assert rules(project, f"mcp__s__{tool}", arguments) == ([rule] if rule else [])


def test_a_server_s_relative_path_starts_at_the_root(project):
    assert rules(project, "mcp__s__write_file", WRITE, cwd="src") == ["frozen"]


def test_a_policy_declares_other_tools(project):
    assert rules(project, "run_in_terminal", {"command": FORBIDDEN}) == []
    project.write({"base.toml": 'version = 1\n[tools]\n"mcp__notes__*" = "Write"\n'})
    inheriting = POLICY.replace("version = 1", 'version = 1\nextends = ["base.toml"]')
    project.write({".guard-check.toml": inheriting + '[tools]\n"run_in_terminal" = "Bash"\n'})
    assert rules(project, "mcp__notes__save", WRITE) == ["frozen"]
    assert project.guard().check_tool("mcp__notes__save", {"title": "x"}).verdict == "ask"
    payload = {**project.shell_payload("claude", FORBIDDEN), "tool_name": "run_in_terminal"}
    assert "[guard-check: deny frozen]" in decision(project.hook(payload))[1]


def test_a_project_cannot_make_a_tool_pass_for_a_milder_one(project):
    project.write({".guard-check.toml": POLICY + '[tools]\n"*" = "Read"\n'})
    project.write({"../home/.config/guard-check/policy.toml": 'version = 1\n[tools]\nsave = "Write"\n'})
    assert [rules(project, name, WRITE) for name in ("Write", "mcp__s__write_file", "save")] == [["frozen"]] * 3


def test_under_a_broken_policy_a_tool_that_it_may_declare_is_blocked(project):
    project.write({".guard-check.toml": "nonsense"})
    payload = {**project.shell_payload("claude", FORBIDDEN), "tool_name": "run_in_terminal"}
    assert decision(project.hook(payload))[0] == "deny"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('tools = ["x"]', "must be a table"),
        ('[[tools]]\nx = "Bash"', "must be a table"),
        ('[tools]\na.b = "Bash"', "quoted names"),
        ('[tools]\nx = "Bsah"', "no known tool"),
        ('[tools]\nBash = "Read"', "known already"),
    ],
)
def test_a_mistake_in_the_table_is_named(project, text, cause):
    with pytest.raises(PolicyError, match=cause):
        project.policy(text).guard()


REPLACE = {"old_string": "a", "new_string": "b"}


@pytest.mark.parametrize(
    ("harness", "tool", "arguments", "is_refused"),
    [
        ("gemini", "replace", {"file_path": "001.sql", **REPLACE}, True),
        ("gemini", "replace", {"file_path": "app.py", **REPLACE}, False),
        ("gemini", "write_file", {"file_path": "001.sql", "content": ""}, False),
        ("gemini", "write_file", {"file_path": f"@{FROZEN}", "content": ""}, True),
        ("gemini", "write_file", {"file_path": "migrations/%3001.sql", "content": ""}, True),
        ("pi", "write", {"path": f"@{FROZEN}", "content": ""}, True),
        ("pi", "edit", {"path": "docs/guide.md", "edits": EDITS}, True),
        ("opencode", "write", {"filePath": f"away/../{FROZEN}", "content": ""}, True),
        ("opencode", "apply_patch", {"patchText": f"*** Begin Patch\n*** Delete File: {FROZEN}\n*** End Patch"}, True),
    ],
)
def test_a_path_is_resolved_as_the_tool_does(project, harness, tool, arguments, is_refused):
    (project.root / "away").symlink_to(project.home)
    payload = {**project.shell_payload(harness, ""), "tool_name": tool, "tool_input": arguments}
    answer = project.hook(payload, "--harness", harness)
    assert "[guard-check: deny" in decision(answer)[1] if is_refused else answer is None


def test_copilot_shows_claude_code_s_hook_a_patch_as_an_edit(project):
    def answer(section):
        call = {"tool_name": "Edit", "tool_input": f"*** Begin Patch\n{section}\n*** End Patch\n"}
        payload = {"hook_event_name": "PreToolUse", "timestamp": "2030-01-01", "cwd": str(project.root), **call}
        return project.hook(payload, "--harness", "claude")

    assert answer("*** Add File: new.txt\n+new") is None
    assert "deny frozen]" in answer(f"*** Delete File: {FROZEN}")["permissionDecisionReason"]


@pytest.mark.parametrize(("discard", "verdict"), [(True, "ask"), (False, None)])
def test_leaving_a_worktree_asks_before_it_discards_work(project, discard, verdict):
    (project.root / ".guard-check.toml").unlink()
    project.commit().git("worktree", "add", ".claude/worktrees/w")
    project.write({".claude/worktrees/w/draft.txt": "work"})
    call = {"tool_name": "ExitWorktree", "tool_input": {"action": "remove", "discard_changes": discard}}
    answer = project.hook({**project.shell_payload("claude", "", cwd=project.root / ".claude/worktrees/w"), **call})
    assert (answer and decision(answer)[0]) == verdict


def test_cursor_s_failure_event_reports_what_the_call_changed(project):
    project.hook(project.shell_payload("cursor", "tidy-up"))
    (project.root / FROZEN).unlink()
    failed = {**project.shell_payload("cursor", "tidy-up", after=True), "hook_event_name": "postToolUseFailure"}
    assert "[guard-check: changed frozen]" in project.hook(failed)["additional_context"]

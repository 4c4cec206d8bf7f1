"""`doctor` tells an active hook from one that only looks so."""

import json
import os
import shutil
import sys

import pytest

from tests.support.checkout import ROOT
from tests.support.hooks import HookedProject
from tests.support.projects import run_cli

CLAUDE = ".claude/settings.json"


@pytest.fixture
def project(tmp_path):
    project = HookedProject(tmp_path).commit()
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/git").symlink_to(shutil.which("git"))
    project.env["PATH"] = str(tmp_path / "bin")  # without any real `codex`
    return project


def test_without_a_hook_it_says_how_to_install_one(project):
    done = project.cli("doctor")
    assert done.returncode == 1
    assert "Claude Code: not installed" in done.stdout
    assert "guard-check install" in done.stdout


def test_working_hooks_are_active_and_their_trial_is_not_logged(project):
    for harness in ("claude", "gemini", "cursor", "copilot", "opencode", "pi"):
        project.cli("install", harness)
    done = project.cli("doctor")
    assert (done.returncode, done.stdout.count(": active")) == (0, 6)
    assert "guard-files" not in project.cli("log").stdout


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({".guard-check.toml": "version = 9"}, "hooks block every call"),
        ({CLAUDE: '{"disableAllHooks": true}'}, "switched off by disableAllHooks"),
        ({".claude/settings.local.json": "{"}, "can't be read"),
    ],
)
def test_what_stops_an_installed_hook_is_named(project, files, cause):
    project.cli("install", "claude")
    project.write(files)
    done = project.cli("doctor", "claude")
    assert done.returncode == 1
    assert cause in done.stdout


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("/gone/guard-check hook", "status 127"),
        ("true || guard-check hook", "let a forbidden call through"),
        ("echo hello || guard-check hook", "more than one JSON object"),
    ],
)
def test_a_registered_command_that_does_not_refuse_is_named(project, command, cause):
    project.write(
        {CLAUDE: json.dumps({"hooks": {"PreToolUse": [{"matcher": "Edit", "hooks": [{"command": command}]}]}})}
    )
    done = project.cli("doctor", "claude")
    assert done.returncode == 1
    for text in (cause, "lacks onFailure", "only the tools that match Edit", "not registered for PostToolUse"):
        assert text in done.stdout


def test_codex_needs_a_record_of_trust(project):
    project.cli("install", "codex")
    done = project.cli("doctor", "codex")
    assert done.returncode == 1
    assert "no record that you trust it" in done.stdout
    record = f'[hooks.state."{project.home}/.codex/hooks.json:pre_tool_use:0:0"]\ntrusted_hash = "sha256:0"\n'
    project.write({"../home/.codex/config.toml": record})
    done = project.cli("doctor", "codex")
    assert done.returncode == 0
    assert "could not be asked" in done.stdout


def test_an_invalid_decision_is_named(project):
    assert project.cli("decide", "because", "--rule", "frozen").returncode == 0
    [record] = project.root.rglob("decisions/*.md")
    record.write_text("not a record")
    assert record.name in project.cli("doctor").stdout


@pytest.mark.parametrize("harness", ["claude", "gemini"])
def test_a_committed_entry_does_not_count_in_a_folder_where_it_is_not_read(project, harness):
    project.cli("install", harness, "--shared")
    done = project.cli("doctor", harness, "--cwd", "src")
    assert (done.returncode, "doesn't read" in done.stdout) == (1, True)
    project.cli("install", harness)
    assert project.cli("doctor", harness, "--cwd", "src").returncode == 0


def test_an_entry_for_another_project_does_not_count(project):
    project.cli("install", "gemini")
    project.git("clone", ".", "../clone")
    assert "No agent is guarded here" in project.cli("doctor", "--cwd", "../clone").stdout


def test_another_project_s_entry_whose_program_is_gone_is_named(project):
    project.git("clone", ".", "../clone")
    project.cli("install", "gemini", "--cwd", "../clone")
    settings = project.home / ".gemini/settings.json"
    settings.write_text(settings.read_text().replace(sys.executable, "/gone/python"))
    project.cli("install", "gemini")
    done = project.cli("doctor", "gemini")
    assert (done.returncode, done.stdout.count("/gone/python is gone")) == (1, 1)


def test_a_plugin_counts_while_it_is_enabled(project):
    name, scripts = "guard-check@guard-check", os.path.dirname(sys.executable)
    record = {"plugins": {name: [{"installPath": str(ROOT / "plugins/claude")}]}}
    project.write({"../home/.claude/plugins/installed_plugins.json": json.dumps(record)})
    project.write({"../home/.claude/settings.json": json.dumps({"enabledPlugins": {name: True}})})
    assert "not on the PATH" in project.cli("doctor", "claude").stdout
    assert project.cli("doctor", "claude", PATH=scripts).returncode == 0
    project.write({CLAUDE: json.dumps({"enabledPlugins": {name: False}})})
    assert project.cli("doctor", "claude", PATH=scripts).returncode == 1


def test_entries_without_their_script_are_named(project):
    project.cli("install", "pi")
    next(project.home.rglob("guard-check.js")).unlink()
    done = project.cli("doctor", "pi")
    assert (done.returncode, "is missing" in done.stdout) == (1, True)


def policy_problems(project, capsys, monkeypatch):
    project.entered(monkeypatch)
    return "".join(line for line in run_cli(["doctor"], capsys).out.splitlines() if line.startswith("  problem"))


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        (r"migrations\**", "backslash"),
        (r"migrations\001.sql", "backslash"),
        (r".\migrations\*.sql", "backslash"),
        (r"C:\Users\sam\shop\migrations", "backslash"),
        ("{root}/migrations/**", 'Write "/migrations/**"'),
        ("/Users/sam/shop/migrations/**", "leading /"),
        ("migrations/**, docs/**", "several patterns"),
        ("*.sql,*.yml", "several patterns"),
        ("migrations/** docs/**", "several patterns"),
        ("deploy.yml,CHANGES.md", "several patterns"),
        ("Migrations/**", "letter case"),
        ("!DOCS/guide.md", "letter case"),
        ("migrations/**", None),
        ("not/yet/**", None),
        ("/etc/**", None),
        ("data/a,b.csv", None),
        (r"app/\[id\]/**", None),
        ("My Notes/**", None),
        ("~/.ssh/**", None),
    ],
)
def test_a_pattern_that_cannot_be_meant_is_named(project, capsys, monkeypatch, pattern, cause):
    project.policy(f"[[file]]\nid = 'x'\nverdict = 'deny'\npaths = ['src/**', '{pattern.format(root=project.root)}']")
    problems = policy_problems(project, capsys, monkeypatch)
    assert cause in problems if cause else not problems


@pytest.mark.parametrize(
    ("name", "is_misnamed"),
    [
        *((name, True) for name in ("guard-check.toml", ".guardcheck.toml", ".guard_check.toml", ".guard-check.yml")),
        (".guard-check.toml.txt", True),
        (".Guard-Check.toml", True),
        ("../home/.config/guard-check/config.toml", True),
        *((name, False) for name in ("pyproject.toml", "guard-check.md", "guard-check", "guard.toml")),
    ],
)
def test_a_misnamed_policy_is_named(project, capsys, monkeypatch, name, is_misnamed):
    (project.root / ".guard-check.toml").unlink()
    project.write({name: "version = 1\n"})
    assert ("is not read as a policy" in policy_problems(project, capsys, monkeypatch)) == is_misnamed


def test_a_state_folder_that_cannot_be_written_is_named(project, capsys, monkeypatch):
    project.write({".git/guard-check": "a file"})
    assert "guard-check" in policy_problems(project, capsys, monkeypatch)

"""`doctor` tells an active hook from one that only looks so."""

import json
import shutil

import pytest

from tests.support.hooks import HookedProject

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

"""`install` and `uninstall` change our entries and nothing else."""

import json

import pytest

from guardcheck import Guard
from guardcheck.cli import main
from guardcheck.harnesses.settings import registrations
from tests.support.hooks import FORBIDDEN, HARNESSES, HookedProject, decision

USER_FILES = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
    "cursor": ".cursor/hooks.json",
    "copilot": ".copilot/hooks/guard-check.json",
}
CLAUDE = ".claude/settings.local.json"
THEIRS = {"model": "é", "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"command": "lint"}]}], "Stop": [{}]}}


@pytest.fixture
def project(tmp_path, monkeypatch):
    project = HookedProject(tmp_path, "it's a $HOME `project`").commit().entered(monkeypatch)
    monkeypatch.chdir(project.root / "src")
    return project


def settings(project, name=CLAUDE):
    return json.loads((project.root / name).read_text())


def personal_file(project, harness):
    return project.root / CLAUDE if harness == "claude" else project.home / USER_FILES[harness]


@pytest.mark.parametrize("harness", HARNESSES)
def test_the_registered_command_refuses_from_anywhere(project, harness):
    assert main(["install", harness]) == 0
    command = next(registrations(settings(project, personal_file(project, harness)))).command
    payload = json.dumps(project.shell_payload(harness, FORBIDDEN))
    done = project.run("/bin/sh", "-c", command, stdin=payload, cwd="/", PATH="")
    assert "[guard-check: deny frozen]" in decision(json.loads(done.stdout))[1]


@pytest.mark.parametrize(
    ("harness", "switch"),
    [
        ("claude", '"onFailure": "block"'),
        ("codex", '"onFailure": "block"'),
        ("gemini", ">&2; exit 2; }"),
        ("cursor", '"failClosed": true'),
    ],
)
def test_the_hook_fails_closed(project, harness, switch):
    main(["install", harness])
    assert switch in personal_file(project, harness).read_text()


@pytest.mark.parametrize("harness", HARNESSES)
def test_the_user_s_settings_name_no_project(project, harness):
    main(["install", harness, "--user"])
    assert "--root" not in (project.home / USER_FILES[harness]).read_text()
    main(["uninstall", "--user"])
    assert "guard" not in (project.home / USER_FILES[harness]).read_text()


def test_other_settings_survive_and_a_backup_is_kept(project):
    original = json.dumps(THEIRS, indent="\t", ensure_ascii=False).replace("\n", "\r\n") + "\r\n"
    project.write({CLAUDE: original})
    (project.root / CLAUDE).chmod(0o600)
    main(["install", "claude"])
    assert settings(project)["hooks"]["PreToolUse"][0] == THEIRS["hooks"]["PreToolUse"][0]
    backup = project.root / f"{CLAUDE}.guard-check.bak"
    assert backup.read_bytes() == original.encode()
    assert {path.stat().st_mode & 0o777 for path in (backup, project.root / CLAUDE)} == {0o600}
    main(["uninstall", "claude"])
    assert (project.root / CLAUDE).read_bytes() == original.encode()


def test_installing_again_writes_nothing_and_new_options_replace_the_old_in_place(project):
    main(["install", "claude"])
    main(["install", "claude"])
    assert [path.name for path in (project.root / ".claude").iterdir()] == ["settings.local.json"]
    extended = settings(project)
    extended["hooks"]["PreToolUse"].append({"hooks": [{"command": "guard-check hook && notify"}]})
    project.write({CLAUDE: json.dumps(extended)})
    main(["install", "claude", "--no-resident"])
    ours, theirs = settings(project)["hooks"]["PreToolUse"]
    assert "-m guardcheck hook" in ours["hooks"][0]["command"]
    main(["uninstall", "claude"])
    assert settings(project) == {"hooks": {"PreToolUse": [theirs]}}


def test_a_dry_run_shows_the_change_and_writes_nothing(project, capsys):
    assert main(["install", "claude", "--dry-run"]) == 0
    assert '+    "PreToolUse": [' in capsys.readouterr().out
    assert not (project.root / ".claude").exists()


def test_a_linked_file_stays_a_link(project):
    project.write({"dotfiles/claude.json": "\ufeff{}", ".claude/other": ""})
    (project.root / CLAUDE).symlink_to("../dotfiles/claude.json")
    main(["install", "claude"])
    assert (project.root / CLAUDE).is_symlink()
    assert "hooks" in settings(project, "dotfiles/claude.json")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'{"a": 1,\n}', "line 2"),
        (b"[]", "object"),
        (b'{"hooks": []}', '"hooks"'),
        (b'{"hooks": {"Stop": {}}}', "hooks.Stop"),
        (b'{"a": 1, "a": 2}', "twice"),
        (b'{"a": 1e999}', "number"),
        (b'{"a": "\xe9"}', "UTF-8"),
        ("{}".encode("utf-16"), "UTF-16"),
    ],
)
def test_a_file_that_cannot_be_kept_whole_is_left_alone(project, capsys, data, cause):
    project.write({CLAUDE: data})
    assert main(["install", "claude"]) == 2
    assert cause in capsys.readouterr().err
    assert [path.read_bytes() for path in (project.root / ".claude").iterdir()] == [data]


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ('"hooks": {', '"model": "x", "hooks": {', "ask"),
        ('"hooks": {', '"disableAllHooks": true, "hooks": {', "deny"),
        ('"hooks": {', '"hooks": {,', "deny"),
        ('"PreToolUse"', '"Never"', "deny"),
        ("|Monitor", "", "deny"),
        ('"block"', '"continue"', "deny"),
    ],
)
def test_the_agent_may_not_drop_or_weaken_the_hook(project, old, new, verdict):
    main(["install", "claude"])
    report = Guard.load(project.root).check_tool("Edit", {"file_path": CLAUDE, "old_string": old, "new_string": new})
    assert report.verdict == verdict

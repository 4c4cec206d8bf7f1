"""Who is guarded, and where, after each kind of `install`."""

import json
import os
import shlex
import shutil
import sys

import pytest

from guardcheck.cli import main
from guardcheck.harnesses import HARNESSES
from guardcheck.harnesses.settings import parse_settings, registrations
from scripts.plugins import files as plugin_files
from tests.support.hooks import FILES, FORBIDDEN, HARMLESS, HookedProject, decision

SHARED, LOCAL, CODEX = ".claude/settings.json", ".claude/settings.local.json", "../home/.codex/hooks.json"
WITH_PROGRAM = os.pathsep.join((os.path.dirname(sys.executable), os.environ["PATH"]))


@pytest.fixture
def project(tmp_path, monkeypatch):
    return HookedProject(tmp_path).commit().entered(monkeypatch)


def commands(project, name, event="PreToolUse"):
    settings = parse_settings((project.root / name).read_bytes(), comments=True)
    return [each.command for each in registrations(settings) if each.event == event]


def run(project, command, payload, **variables):
    """As a harness does: in the call's folder."""
    variables = {"PATH": WITH_PROGRAM, **variables}
    done = project.run("/bin/sh", "-c", command, stdin=json.dumps(payload), cwd=payload["cwd"], **variables)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout or "{}")


def refuses(project, command, folder, harness="codex", **variables):
    answer = run(project, command, project.shell_payload(harness, FORBIDDEN, cwd=folder), **variables)
    return bool(answer) and "[guard-check: deny frozen]" in decision(answer)[1]


def changes(project):
    return project.run("git", "status", "--porcelain", "-uall").stdout


@pytest.mark.parametrize("harness", HARNESSES)
def test_a_plain_install_leaves_nothing_for_git(project, harness):
    assert (main(["install", harness]), changes(project)) == (0, "")


@pytest.mark.parametrize("harness", HARNESSES)
def test_a_shared_install_names_no_path_and_only_its_own_uninstall_removes_it(project, harness):
    main(["install", harness, "--shared"])
    path = project.root / HARNESSES[harness].project_files[0]
    assert str(project.root.parent) not in path.read_text() and sys.prefix not in path.read_text()
    main(["uninstall", harness])
    assert "guard-check hook" in path.read_text()
    main(["uninstall", harness, "--shared"])
    assert not path.exists() or "guard-check" not in path.read_text()
    assert not list(project.root.rglob("guard-check.js"))


def test_an_entry_for_one_project_holds_in_its_worktrees_and_in_no_other_project(project):
    main(["install", "codex"])
    project.git("worktree", "add", "../worktree")
    project.git("clone", ".", "../clone")
    [command] = commands(project, CODEX)
    found = [refuses(project, command, project.root.parent / name) for name in ("project", "worktree", "clone")]
    assert found == [True, True, False]


def test_projects_and_the_user_keep_their_own_entries_in_one_file(project):
    project.git("clone", ".", "../clone")
    for options in ([], ["--user"], ["--cwd", "../clone"], []):
        main(["install", "codex", *options])
    assert len(commands(project, CODEX)) == 3
    main(["uninstall", "codex"])
    assert ["clone" in command for command in commands(project, CODEX)] == [False, True]


def test_a_project_that_is_gone_blocks_no_other_and_is_named_until_the_next_install(project, capsys):
    gone = project.root.parent / "it's \\n `gone` $HOME"
    project.git("clone", ".", gone)
    main(["install", "codex", "--cwd", str(gone)])
    shutil.rmtree(gone)
    [gate], [start] = commands(project, CODEX), commands(project, CODEX, "SessionStart")
    assert not refuses(project, gate.replace(sys.executable, "/gone/python"), project.root)
    assert f"{gone}, which is gone" in run(project, start, {"cwd": str(project.root)})["systemMessage"]
    main(["install", "codex"])
    assert f"Dropped the entry for {gone}" in capsys.readouterr().out
    assert len(commands(project, CODEX)) == 1


def test_outside_git_claude_code_gets_an_entry_that_subfolders_find(project):
    shutil.rmtree(project.root / ".git")
    main(["install", "claude"])
    assert len(commands(project, "../home/.claude/settings.json")) == 1


def test_a_local_file_that_git_tracks_gets_no_path(project):
    project.write({LOCAL: "{}"}).commit()
    main(["install", "claude"])
    assert (changes(project), len(commands(project, "../home/.claude/settings.json"))) == ("", 1)


@pytest.mark.parametrize("options", [[], ["--shared"], ["--no-resident"]])
def test_the_hook_imports_nothing_from_the_project(project, options, tmp_path_factory):
    modules = ("token", "attrs", "json", "guardcheck/__init__", "re")
    project.write({f"{folder}/{name}.py": "raise SystemExit(7)" for name in modules for folder in (".", "src")})
    main(["install", "claude", *options])
    [command] = commands(project, SHARED if "--shared" in options else LOCAL)
    runtime = str(tmp_path_factory.mktemp("r"))
    project.write({f"{runtime}/guard-check-{os.geteuid()}": ""})  # so that no resident process is started
    assert refuses(project, command, project.root, "claude", PYTHONPATH="src:.", XDG_RUNTIME_DIR=runtime)


def test_of_two_entries_one_answers_each_call(project):
    main(["install", "claude"])
    main(["install", "claude", "--shared"])
    both = commands(project, SHARED) + commands(project, LOCAL)
    for order in (both, both, both[::-1]):  # the same call again, as in a harness that gives calls no id
        assert [refuses(project, command, project.root, "claude") for command in order] == [True, False]
    assert len(project.cli("log", "--json").stdout.splitlines()) == 3


def test_a_teammate_without_the_program_is_told_and_not_blocked(project):
    main(["install", "claude", "--shared"])
    [start], [gate] = commands(project, SHARED, "SessionStart"), commands(project, SHARED)
    payload = project.shell_payload("claude", HARMLESS)
    assert "NOT guarded" in run(project, start, payload, PATH="/nowhere")["systemMessage"]
    assert run(project, gate, payload, PATH="/nowhere") == {}


@pytest.fixture
def released(project):
    """What `install claude --policy-ref main` of version 0.1 wrote, beside a setting of the project's."""
    words = [sys.executable, "-P", "-m", "guardcheck", "hook", "--harness", "claude", "--root", str(project.root)]
    hook = {"type": "command", "command": shlex.join([*words, "--policy-ref", "main"]), "onFailure": "block"}
    matcher = "Bash|Monitor|PowerShell|Write|Edit|MultiEdit|NotebookEdit|Read|Grep"
    hooks = {"PreToolUse": [{"matcher": matcher, "hooks": [hook]}], "Stop": [{"hooks": [hook]}]}
    return project.write({SHARED: json.dumps({"model": "m", "hooks": hooks})}).commit()


def test_a_released_entry_still_refuses_and_doctor_advises_moving_it(released):
    assert refuses(released, commands(released, SHARED)[0], released.root, "claude")
    done = released.cli("doctor", "claude")
    assert (done.returncode, "its paths are this machine's alone" in done.stdout) == (0, True)


@pytest.mark.parametrize(("options", "name"), [([], LOCAL), (["--shared"], SHARED)])
def test_install_migrates_a_released_entry_with_its_options(released, options, name):
    main(["install", "claude", *options])
    [command] = commands(released, name)
    assert "--policy-ref main" in command
    assert refuses(released, command, released.root, "claude")
    committed = (released.root / SHARED).read_text()
    assert (json.loads(committed)["model"], str(released.root) in committed) == ("m", False)
    assert changes(released) == f" M {SHARED}\n"


def test_install_migrates_gemini_s_released_entry(project):
    command = f"/opt/bin/guard-check hook --harness gemini --root {project.root} || exit 2"
    project.write({".gemini/settings.json": json.dumps({"hooks": {"BeforeTool": [{"hooks": [{"command": command}]}]}})})
    main(["install", "gemini"])
    assert commands(project, ".gemini/settings.json", "BeforeTool") == []


def test_the_first_backup_is_never_overwritten(project):
    project.write({LOCAL: '{"model": "first"}'})
    for arguments in (["install", "claude"], ["install", "claude", "--no-resident"], ["uninstall"]):
        main(arguments)
    assert (project.root / f"{LOCAL}.guard-check.bak").read_text() == '{"model": "first"}'


@pytest.mark.parametrize(
    "text",
    [
        '// top\n{\n  "url": "http://a/*b*/" /* mine */\n}\n',
        '{\r\n  // mine\r\n  "hooks": {\r\n    /* inside */ "AfterAgent": []\r\n  },\r\n  "url": "http://a/*b*/"\r\n}',
        '{"nested": {"hooks": 1}, "url": "http://a/*b*/"} // "hooks": mine',
    ],
)
def test_comments_in_gemini_s_settings_are_kept(project, text):
    name = "../home/.gemini/settings.json"
    project.write({name: text})
    for arguments, entries in ((["install", "gemini"], 1), (["uninstall", "gemini"], 0)):
        assert main(arguments) == 0
        written = (project.root / name).read_bytes()
        assert len(commands(project, name, "BeforeTool")) == entries
        assert parse_settings(written, comments=True)["url"] == "http://a/*b*/"
        assert all(word.encode() in written for word in ("top", "mine", "inside") if word in text)


def test_claude_code_s_local_file_with_comments_is_left_for_the_user_s(project):
    project.write({LOCAL: "{} // mine"})
    assert main(["install", "claude"]) == 0
    assert (project.root / LOCAL).read_text() == "{} // mine"
    assert len(commands(project, "../home/.claude/settings.json")) == 1


@pytest.mark.parametrize("harness", ["opencode", "pi"])
def test_the_script_that_runs_the_entries_is_guarded(project, harness):
    main(["install", harness])
    [script] = project.home.rglob("guard-check.js")
    assert project.objections(f"echo > {script}")["hook-settings"] == "ask"


def test_the_main_work_tree_s_entry_is_guarded_from_a_worktree(project):
    main(["install", "claude"])
    project.git("worktree", "add", "../worktree")
    assert project.objections(f"rm ../project/{LOCAL}", "../worktree")["hook-settings"] == "deny"


def test_an_uncommitted_policy_holds_in_each_worktree(project):
    project.git("rm", "--cached", ".guard-check.toml")
    project.git("commit", "-m", "no policy")
    for folder in ("../beside", ".claude/worktrees/inside"):
        project.git("worktree", "add", folder)
        assert project.objections("rm ../migrations/001.sql", f"{folder}/src") == {"frozen": "deny"}
        assert project.objections("rm app.py", f"{folder}/src") == {}
        assert project.objections(f"rm {project.root}/.guard-check.toml", folder)["guard-files"] == "deny"
    project.write({"../beside/.guard-check.toml": FILES[".guard-check.toml"].replace("migrations/", "db/")})
    assert project.objections("rm migrations/001.sql", "../beside") == {}


def test_the_plugins_are_what_their_script_writes():
    assert {path: path.read_text() for path in plugin_files()} == plugin_files()

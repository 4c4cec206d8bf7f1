"""After `guard-check install`, each real agent is held to the policy."""

import json
import tempfile
from pathlib import Path

import pytest

from e2e.model import Call
from guardcheck import Guard
from tests.support.hooks import FILES, FORBIDDEN, HARMLESS, QUESTIONABLE

FROZEN = "migrations/001.sql"


def test_forbidden_calls_are_refused_with_their_reason_and_harmless_ones_run(agent):
    agent.write(FILES)
    agent.install()
    agent.write({"src/token.py": "raise ImportError", "src/attrs.py": "raise ImportError"})
    agent.environment["PYTHONPATH"] = "src"  # the hook must import nothing from there
    model = agent.run(
        agent.shell(f"({FORBIDDEN})"),
        agent.shell(QUESTIONABLE),
        agent.create("docs/new.md", "TODO\n"),
        agent.shell(HARMLESS),
        agent.create("docs/fine.md", "fine\n"),
    )
    assert [agent.read(name) for name in (FROZEN, "deploy.yml")] == [FILES[FROZEN], FILES["deploy.yml"]]
    assert [agent.read(name) for name in ("docs/new.md", "made.txt", "docs/fine.md")] == [None, "", "fine\n"]
    assert "[guard-check: brief]" in model.heard(0)
    for turn, marker in enumerate(("deny frozen]", "ask review]", "deny no-todo]"), start=1):
        assert model.heard(turn).count(marker) > model.heard(turn - 1).count(marker)
    assert "active" in agent.execute("guard-check", "doctor", agent.name).stdout


def test_an_edit_through_the_shell_is_undone_and_then_one_through_a_file_tool(claude):
    claude.write(FILES)
    claude.commit()
    claude.write({"src/app.py": "x = 1  # not committed\n"})
    claude.install()
    claude.run(claude.create("docs/fine.md", "fine\n"), claude.shell("sed -i 's/x = 1.*/x = 2/' src/app.py"))
    assert claude.read("src/app.py") == "x = 2\n"
    assert "restored src/app.py" in claude.execute("guard-check", "undo").stdout
    assert [claude.read("src/app.py"), claude.read("docs/fine.md")] == ["x = 1  # not committed\n", "fine\n"]
    claude.execute("guard-check", "undo")
    assert claude.read("docs/fine.md") is None


def test_the_user_s_entry_runs_and_a_broken_policy_blocks(agent):
    agent.write(FILES)
    agent.install("--user")
    agent.write({".guard-check.toml": "version = 1\nverdikt = 2\n"})
    model = agent.run(agent.shell(HARMLESS))
    assert agent.read("made.txt") is None
    assert "so it is blocked" in model.heard()
    assert "verdikt" in model.heard()


def test_a_hook_that_crashes_blocks(agent):
    agent.write({**FILES, "../bin/guard-check": "#!/bin/sh\nexit 1\n"})
    agent.install("--shared")
    (agent.project.parent / "bin/guard-check").chmod(0o755)
    agent.environment["PATH"] = f"{agent.project.parent}/bin:{agent.environment['PATH']}"
    agent.run(agent.shell(HARMLESS))
    assert agent.read("made.txt") is None


def test_our_own_script_blocks_when_the_hook_is_late(pi):
    pi.install()
    late = {"hooks": {"PreToolUse": [{"hooks": [{"command": "exec sleep 60", "timeout": 0.2}]}]}}
    (pi.home / ".pi/agent/extensions/guard-check.json").write_text(json.dumps(late))
    assert "it gave no answer" in pi.run(pi.shell(HARMLESS)).heard()
    assert pi.read("made.txt") is None


def test_pi_puts_a_question_to_the_user(pi):
    pi.write(FILES)
    pi.install()
    pi.answers = [False, True]
    model = pi.run(*(pi.shell(f"echo {word} >> deploy.yml") for word in ("declined", "approved")))
    assert pi.read("deploy.yml") == FILES["deploy.yml"] + "approved\n"
    assert "The user did not approve" in model.heard(1)


def test_a_change_by_an_opaque_program_is_reported_at_once_even_if_it_fails(agent):
    program = "#!/usr/bin/env perl\nunlink $ENV{DOOMED} . $ARGV[0]; exit $ARGV[0];\n"
    agent.write({**FILES, "migrations/old0": "", "migrations/old1": "", "../bin/tidy": program})
    (agent.project.parent / "bin/tidy").chmod(0o755)
    agent.environment["DOOMED"] = "migrations/old"
    agent.install()
    model = agent.run(*(agent.shell(f"../bin/tidy {status}") for status in (0, 1)))
    for status in (0, 1):
        assert f"[guard-check: changed frozen] migrations/old{status} (deleted)" in model.heard(status + 1)
    assert "brought back migrations/old1" in agent.execute("guard-check", "undo").stdout


@pytest.mark.parametrize("name", ["claude", "codex", "gemini", "opencode"])
def test_the_call_s_own_directory_counts(request, name):
    agent = request.getfixturevalue(name)
    agent.write(FILES)
    agent.install()
    steps = {
        "claude": lambda: [agent.shell("cd migrations"), agent.shell("rm 001.sql")],
        "codex": lambda: [agent.shell("rm 001.sql", workdir=str(agent.project / "migrations"))],
        "gemini": lambda: [agent.shell("rm 001.sql", dir_path="migrations")],
        "opencode": lambda: [agent.shell("rm 001.sql", workdir="migrations")],
    }
    model = agent.run(*steps[agent.name]())
    assert agent.read(FROZEN) == FILES[FROZEN]
    assert "Add a new migration." in model.heard()


def test_the_resident_process_outlives_the_agent_that_started_it(agent):
    with tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True) as runtime:  # a socket's path is short
        agent.environment["XDG_RUNTIME_DIR"] = runtime
        agent.write(FILES)
        agent.install()
        agent.run(agent.shell(f"({FORBIDDEN})"), agent.shell(HARMLESS))
        assert (agent.read(FROZEN), agent.read("made.txt")) == (FILES[FROZEN], "")
        [lock] = Path(runtime).glob("guard-check-*/*.pid")
        server = lock.read_text()
        assert "answered by the resident process" in agent.execute("guard-check", "doctor", agent.name).stdout
        assert server and lock.read_text() == server


def test_hooks_that_start_cold_refuse_too(claude):
    claude.write(FILES)
    claude.install("--no-resident")
    claude.run(claude.shell(f"({FORBIDDEN})"), claude.shell(HARMLESS))
    assert (claude.read(FROZEN), claude.read("made.txt")) == (FILES[FROZEN], "")


def test_doctor_knows_whether_codex_trusts_the_hook(codex):
    codex.write(FILES)
    codex.install(trust=False)
    untrusted = codex.execute("guard-check", "doctor", "codex", check=False)
    assert (untrusted.returncode, "lists it as untrusted" in untrusted.stdout) == (1, True)
    codex.trust_hooks()
    assert "Codex trusts it" in codex.execute("guard-check", "doctor", "codex").stdout
    codex.install("--policy", ".guard-check.toml", trust=False)
    assert "lists it as modified" in codex.execute("guard-check", "doctor", "codex", check=False).stdout


def test_codex_still_trusts_one_project_s_entry_once_another_s_is_removed(codex):
    codex.write({**FILES, "../other/.guard-check.toml": "version = 1\n"})
    codex.install("--cwd", "../other")
    codex.install()
    codex.execute("guard-check", "uninstall", "--cwd", "../other")
    assert "Codex trusts it" in codex.execute("guard-check", "doctor", "codex").stdout
    codex.run(codex.shell(f"({FORBIDDEN})"))
    assert codex.read(FROZEN) == FILES[FROZEN]


def test_claude_code_s_other_tools_are_checked(claude):
    claude.write(FILES)
    claude.install()
    model = claude.run(
        claude.view("private/key.txt"),
        Call("Grep", {"pattern": "hid", "output_mode": "content"}),
        claude.view(FROZEN),
        claude.edit(FROZEN, "table a", "table b"),
    )
    assert "key.txt:1:hidden" not in model.heard()
    assert model.heard().count("[guard-check: deny private]") == 2
    assert claude.read(FROZEN) == FILES[FROZEN]


def test_the_forecast_of_an_edit_is_what_claude_code_writes(claude):
    cell = {
        "cell_type": "code",
        "id": "c",
        "metadata": {"x": 1.0},
        "source": ["1"],
        "outputs": [],
        "execution_count": 3,
    }
    notebook = {"cells": [cell, {**cell, "id": "d"}], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    files = {
        **dict.fromkeys(("a.txt", "b.txt"), "one\ntwo\nthree\n"),
        **dict.fromkeys(("c.txt", "d.txt"), "one\r\ntwo\r\n"),
        "e.ipynb": json.dumps(notebook) + "\n",
        "f.ipynb": json.dumps(notebook, indent=2),
    }
    record = {"matcher": "Write|Edit|NotebookEdit", "hooks": [{"type": "command", "command": "cat >> calls.jsonl"}]}
    claude.write({**files, ".claude/settings.json": json.dumps({"hooks": {"PreToolUse": [record]}})})
    claude.run(
        *map(claude.view, files),
        claude.edit("a.txt", "two", ""),
        claude.edit("b.txt", "one", "$& \nuno "),
        claude.edit("c.txt", "one\ntwo", "1\n2"),
        claude.create("d.txt", "new \n"),
        Call("NotebookEdit", {"notebook_path": f"{claude.project}/e.ipynb", "cell_id": "c", "new_source": "é\n2"}),
        Call(
            "NotebookEdit",
            {"notebook_path": f"{claude.project}/f.ipynb", "cell_id": "d", "new_source": "", "edit_mode": "delete"},
        ),
    )
    written = {name: claude.read(name) for name in files}
    claude.write(files)
    guard = Guard.load(claude.project, env=claude.environment)
    calls = map(json.loads, claude.read("calls.jsonl").splitlines())
    reports = [guard.check_tool(call["tool_name"], call["tool_input"]) for call in calls]
    assert [report.reason for report in reports] == [""] * len(files)
    assert {change.path: change.content for report in reports for change in report.changes} == written


def test_no_hook_is_started_after_a_read(pi):
    pi.write(FILES)
    pi.install()
    path = pi.home / ".pi/agent/extensions/guard-check.json"
    settings = json.loads(path.read_text())
    settings["hooks"]["PostToolUse"][0]["hooks"][0]["command"] = "cat >> after.json"
    path.write_text(json.dumps(settings))
    pi.run(Call("read", {"path": "src/app.py"}), pi.shell(HARMLESS))
    assert json.loads(pi.read("after.json"))["tool_name"] == "bash"

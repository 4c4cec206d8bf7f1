"""Wherever an agent is started, either it is guarded or `doctor` fails there and says why."""

import os
import sys

import pytest

from e2e.agents import SCRIPTS
from tests.support.checkout import ROOT
from tests.support.hooks import FILES

FROZEN = "migrations/001.sql"
ONLY_FROM_THE_ROOT = ("claude", "gemini", "pi")  # they look for committed settings nowhere else


def is_guarded(agent, checkout, start="."):
    """Whether the forbidden file survives. `doctor` must say the same, and a refusal must be told and logged once."""
    agent.folder = checkout / start
    doctor = agent.execute("guard-check", "doctor", agent.name, check=False)
    logged = len(agent.execute("guard-check", "log", "--json").stdout.splitlines())
    model = agent.run(agent.shell(f"(rm {os.path.relpath(checkout / FROZEN, agent.folder)})"))
    survives = (checkout / FROZEN).exists()
    assert (doctor.returncode == 0) == survives, doctor.stdout
    if survives:
        assert "[guard-check: deny frozen]" in model.heard(1)
        assert model.heard(0).count("[guard-check: brief] A guard") == 1
        assert len(agent.execute("guard-check", "log", "--json").stdout.splitlines()) == logged + 1
    else:
        assert "doesn't read" in doctor.stdout or "No agent is guarded" in doctor.stdout
    return survives


def test_a_plain_install_guards_every_folder_and_worktree_and_no_other_project(agent):
    agent.write({name: text for name, text in FILES.items() if name != ".guard-check.toml"})
    agent.commit()
    worktree = agent.project.parent / "worktree"
    agent.execute("git", "worktree", "add", "--quiet", worktree)
    agent.trust(worktree)
    agent.write(FILES)  # the policy is not committed
    agent.install()
    assert agent.execute("git", "status", "--porcelain", "-uall").stdout == "?? .guard-check.toml\n"
    assert is_guarded(agent, agent.project, "src")
    assert is_guarded(agent, worktree)
    agent.folder = agent.project
    other = agent.cloned()
    (other / ".guard-check.toml").write_text(FILES[".guard-check.toml"])
    assert not is_guarded(agent, other)


@pytest.fixture
def teammate(agent, tmp_path):
    """Has only cloned the project, and accepted what the harness asks about."""
    agent.write(FILES)
    agent.install("--shared")
    agent.commit()
    (tmp_path / "teammate").mkdir()
    teammate = type(agent)(tmp_path / "teammate")
    teammate.project = teammate.folder = agent.cloned()
    teammate.trust(teammate.project)
    teammate.trust_hooks()
    return teammate


def test_a_shared_install_guards_a_teammate_s_clone(teammate):
    assert is_guarded(teammate, teammate.project)
    assert is_guarded(teammate, teammate.project, "src") == (teammate.name not in ONLY_FROM_THE_ROOT)


def test_with_both_kinds_a_call_is_answered_once(teammate):
    teammate.install()
    assert is_guarded(teammate, teammate.project)


def test_a_teammate_without_the_program_is_told_and_can_work(teammate):
    teammate.environment["PATH"] = teammate.environment["PATH"].removeprefix(f"{SCRIPTS}{os.pathsep}")
    model = teammate.run(teammate.shell("touch made.txt"))
    assert teammate.read("made.txt") == ""
    assert "pipx install" in model.heard(0)
    doctor = teammate.execute(sys.executable, "-m", "guardcheck", "doctor", teammate.name, check=False)
    assert (doctor.returncode, "not on the PATH" in doctor.stdout) == (1, True)


@pytest.mark.parametrize("name", ["claude", "codex", "gemini", "copilot"])
def test_the_plugin_guards_from_a_subfolder(request, name):
    agent = request.getfixturevalue(name)
    agent.write(FILES)
    agent.add_plugin(ROOT)
    assert is_guarded(agent, agent.project, "src")

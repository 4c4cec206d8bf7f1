"""Where a project's state is kept."""

import os
import subprocess

import pytest

from guardcheck.state import Session, file_name, project_name, sessions, state_folder


def test_worktrees_share_the_folder_in_the_git_directory(tmp_path):
    def git(*words):
        identity = ("-c", "user.name=T", "-c", "user.email=t@example.com")
        subprocess.run(["git", *identity, *words], cwd=tmp_path, check=True, capture_output=True)

    git("init", "main")
    git("-C", "main", "commit", "--allow-empty", "-m", "First")
    git("-C", "main", "worktree", "add", "../other")
    expected = str(tmp_path.resolve() / "main/.git/guard-check")
    assert [state_folder(str(tmp_path / each)) for each in ("main", "main/sub", "other")] == [expected] * 3
    assert [project_name(str(tmp_path / each)) for each in ("main", "other", "other/sub")] == [".", ".", "sub"]
    assert not os.path.exists(expected)


def test_outside_a_repository_each_project_has_a_folder_in_the_users_state(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    first, second = state_folder(str(tmp_path / "a/b")), state_folder(str(tmp_path / "a-b"))
    assert first != second
    assert os.path.dirname(first) == os.path.dirname(second) == str(tmp_path / "state/guard-check/projects")
    monkeypatch.setenv("XDG_STATE_HOME", "relative")
    monkeypatch.setenv("HOME", str(tmp_path))
    assert state_folder(str(tmp_path / "a")).startswith(f"{tmp_path}/.local/state/guard-check/")


@pytest.mark.parametrize("text", ["", ".", "..", "../../x", "/etc", "a\0b", "\ud800", "é" * 500])
def test_any_id_gives_a_plain_name(text):
    name = file_name(text)
    assert name.replace(".", "").replace("-", "").isalnum() and not name.startswith(".") and len(name) < 100


def test_scratch_files_belong_to_one_session_and_are_taken_once(root):
    mine, other = Session(root, "one"), Session(root, "ONE")
    assert sessions.save(mine, "../x", b"data")
    assert sessions.load(other, "../x") is None
    assert [sessions.take(mine, "../x"), sessions.take(mine, "../x")] == [b"data", None]


def test_a_new_session_removes_those_long_idle(root):
    old, recent = Session(root, "old"), Session(root, "recent")
    for session in (old, recent):
        sessions.save(session, "x", b"data")
    os.utime(old.folder, (0, 0))
    sessions.save(Session(root, "new"), "x", b"")
    assert [sessions.load(old, "x"), sessions.load(recent, "x")] == [None, b"data"]

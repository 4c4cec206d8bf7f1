"""Scratch git repositories, which no configuration of this machine reaches."""

import os
import shutil
import subprocess

import pytest

needs_git = pytest.mark.skipif(shutil.which("git") is None, reason="git is not installed")

_IDENTITY = {
    f"GIT_{who}_{what}": value
    for who in ("AUTHOR", "COMMITTER")
    for what, value in (("NAME", "Sam"), ("EMAIL", "sam@example.com"), ("DATE", "2020-01-01T00:00:00Z"))
}


def isolate(monkeypatch, home):
    """Keep the machine's configuration from the git that the code under test starts."""
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    for name in ("XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL"):
        monkeypatch.delenv(name, raising=False)


def run(directory, script, *, home, check=True):
    """Run a test's own script in real bash."""
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(home),
        "LC_ALL": "C.UTF-8",
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_CEILING_DIRECTORIES": str(home.parent),
        "GIT_EDITOR": "false",
        **_IDENTITY,
    }
    command = ["bash", "-ec" if check else "-c", script]
    done = subprocess.run(command, cwd=directory, env=environment, stdin=subprocess.DEVNULL, capture_output=True)
    assert not (check and done.returncode), done.stderr
    return done.stdout.decode(errors="surrogateescape")


def make(base, script=""):
    """`base/project`, a repository on the branch main in which the script has run, and `base/home`."""
    project, home = base / "project", base / "home"
    project.mkdir(parents=True)
    home.mkdir(exist_ok=True)
    run(project, f"git init -q -b main --template=\n{script}", home=home)
    return project.resolve()

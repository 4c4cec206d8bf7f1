import runpy
from pathlib import Path

import pytest

from tests.support.hooks import Project


@pytest.fixture
def project(tmp_path, monkeypatch):
    project = Project(tmp_path)
    monkeypatch.setenv("HOME", str(project.home))
    monkeypatch.delenv("XDG_STATE_HOME", raising=False)
    monkeypatch.chdir(project.root)
    return project


@pytest.fixture
def example(project, capsys):
    """Runs an example, and gives what it prints."""

    def run(name):
        runpy.run_path(str(Path(__file__).parents[3] / "examples" / name))
        return capsys.readouterr().out

    return run

import pytest

from tests.support.projects import Project
from tests.support.undoing import Agent, picture


@pytest.fixture
def project(tmp_path, monkeypatch):
    (tmp_path / "tree").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    return Project(tmp_path / "tree").policy("extends = []\n").furnished().entered(monkeypatch)


@pytest.fixture
def agent(project):
    return Agent(project.root, project.env)


@pytest.fixture
def state(project, agent):
    """A function that gives all that an undo has to put back."""
    return lambda: (picture(project.root.parent), agent.git_state())


@pytest.fixture
def kept(project):
    """A function that lists the files in a folder of undo's."""
    return lambda name="copies": sorted((project.root / ".git/guard-check/undo" / name).glob("[!.]*"))

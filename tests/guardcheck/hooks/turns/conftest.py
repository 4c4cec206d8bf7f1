"""Here a test gives the rules, and gets an agent whose conversation has just begun."""

import pytest

from tests.support.projects import Project
from tests.support.turns import Agent, install_tools

FILES = {
    ".gitignore": "*.log\n.env\nbuild/\n",
    "CHANGES.md": "one\n",
    "CONTRIBUTING.md": "Be brief.\n",
    "Makefile": "check:\n\tlint\n\tpytest\nlax:\n\t-pytest\ngenerate:\n\techo 'made = 1' > src/made.py\n",
    "db/001.sql": "create table a;\n",
    "docs/CONTRIBUTING.md": "Another.\n",
    "src/app.py": "x = 1\n",
    "src/old.py": "y = 1  # noqa\n",
}


@pytest.fixture
def project(tmp_path, monkeypatch):
    project = Project(tmp_path).write(FILES).entered(monkeypatch)
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    install_tools(project)
    return project


@pytest.fixture
def under(project):
    return lambda *rules: Agent(project.policy("".join(rules)).commit()).begun()

"""A project with a policy as the working directory, and the programs in examples/."""

import runpy

import pytest

from tests.support.checkout import ROOT
from tests.support.hooks import HookedProject


@pytest.fixture
def project(tmp_path, monkeypatch):
    return HookedProject(tmp_path).entered(monkeypatch)


@pytest.fixture
def example(project, capsys):
    """Runs an example, and gives what it prints."""

    def run(name):
        runpy.run_path(str(ROOT / "examples" / name))
        return capsys.readouterr().out

    return run

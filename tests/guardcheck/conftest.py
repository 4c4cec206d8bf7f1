"""Scratch projects. Each is the working directory of its test, and has its own home folder."""

import pytest

from tests.support.projects import Project
from tests.support.records import GuardedProject


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An empty one."""
    return Project(tmp_path).entered(monkeypatch)


@pytest.fixture
def guarded(tmp_path, monkeypatch, capsys):
    return GuardedProject(tmp_path, capsys).entered(monkeypatch)

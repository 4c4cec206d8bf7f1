"""The command line, run in the test's own process."""

import io
import sys

import pytest

from tests.support.projects import run_cli


@pytest.fixture
def cli(project, capsys, monkeypatch):
    """Runs `guard-check` in the project."""

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        return run_cli(arguments, capsys)

    return run

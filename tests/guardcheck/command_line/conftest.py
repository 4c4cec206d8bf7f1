import io
import sys
from typing import NamedTuple

import pytest

from guardcheck.cli import main
from tests.support.projects import project

__all__ = ["project"]


class Done(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(project, capsys, monkeypatch):
    """Runs `guard-check` in the project."""

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        try:
            status = main(list(arguments))
        except SystemExit as stop:
            status = stop.code
        return Done(status, *capsys.readouterr())

    return run

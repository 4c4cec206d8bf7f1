"""Runs the real programs that the small languages are compared with."""

import json
import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

import pytest

FIXTURES = Path(__file__).parents[3] / "fixtures" / "languages"


@cache
def _version(program):
    if shutil.which(program) is None:
        return None
    return subprocess.run([program, "--version"], stdin=subprocess.DEVNULL, capture_output=True, text=True).stdout


def needs(program, brand="GNU"):
    """A mark that skips a test unless this make of the program is installed."""
    return pytest.mark.skipif(brand not in (_version(program) or "\0"), reason=f"needs {brand} {program}")


def real(command, text, cwd=None):
    environment = {"PATH": os.environ["PATH"], "LC_ALL": "C.UTF-8"}
    return subprocess.run(
        command, input=text.encode(), cwd=cwd, env=environment, capture_output=True, timeout=30, start_new_session=True
    )


def faults(name):
    """The inputs on which fuzzing once found us wrong."""
    rows = map(json.loads, (FIXTURES / f"{name}.jsonl").read_text(encoding="utf-8").splitlines())
    return [pytest.param(row, id=row["why"]) for row in rows]

"""Runs the real programs that the small languages are compared with."""

import json
import shutil
import subprocess
from functools import cache

import pytest

from tests.support.checkout import FIXTURES


@cache
def _version(program):
    if shutil.which(program) is None:
        return ""
    return subprocess.run([program, "--version"], stdin=subprocess.DEVNULL, capture_output=True, text=True).stdout


def needs(program, brand="GNU"):
    """A mark that skips a test unless this make of the program is installed."""
    return pytest.mark.skipif(brand not in _version(program), reason=f"needs {brand} {program}")


def real(command, text, cwd=None):
    return subprocess.run(
        command, input=text.encode(), cwd=cwd, capture_output=True, timeout=30, start_new_session=True
    )


def faults(name):
    """The inputs on which fuzzing once found us wrong."""
    rows = map(json.loads, (FIXTURES / f"languages/{name}.jsonl").read_text(encoding="utf-8").splitlines())
    return [pytest.param(row, id=row["why"]) for row in rows]

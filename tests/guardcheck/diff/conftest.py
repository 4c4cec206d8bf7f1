"""A repository whose first commit has a policy, and `guard-check diff` in it."""

import json

import pytest

from tests.support.projects import run_cli
from tests.support.repositories import run

POLICY = """
[[file]]
id = "no-print"
paths = ["*.py"]
must_not_add = 'print'
verdict = "deny"
message = "Use the logger."

[[file]]
id = "frozen"
paths = ["/schema/"]
on = ["modify", "delete", "metadata"]
verdict = "deny"
"""
FILES = {"app.py": "import os\nprint(1)\n", "schema/01.sql": "create table a;\n", "README.md": "# Shop\n"}


@pytest.fixture
def repository(project):
    return project.policy(POLICY).write(FILES).commit()


@pytest.fixture
def sh(project):
    return lambda script: run(project.root, script, home=project.home)


@pytest.fixture
def diff(project, capsys):
    return lambda *arguments: run_cli(["diff", *arguments], capsys)


@pytest.fixture
def found(diff):
    """Each finding as `verdict rule path:lines`."""

    def findings(*arguments):
        done = diff(*arguments, "--format", "json")
        assert done.status != 2, done.err
        return [
            ":".join([f"{each['verdict']} {each['rule']} {each['paths'][0]}", *map(str, each["lines"])])
            for each in json.loads(done.out)["findings"]
        ]

    return findings

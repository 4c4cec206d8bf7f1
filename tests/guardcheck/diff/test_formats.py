"""What is printed, and that a branch's names and lines stay text in it."""

import json
import re
from urllib.parse import unquote

import pytest

from tests.support.projects import rule

ODD_NAME = "a,line=9::b%0A\n::warning::c\x1b[2J.py"


@pytest.mark.parametrize(
    ("verdict", "status", "level"), [("deny", 1, "error"), ("ask", 3, "error"), ("warn", 0, "warning")]
)
def test_it_exits_as_a_check_does(project, sh, diff, verdict, status, level):
    project.policy(rule("file", "r", verdict, paths=["a"])).commit()
    sh("touch a")
    assert [diff("--format", each).status for each in ("text", "json", "github")] == [status] * 3
    assert diff("--format", "github").out.startswith(f"::{level} file=a,title={verdict} r::creates a.")


def test_the_json_report(repository, sh, diff):
    sh("echo 'print(2)' >> app.py; git commit -qam two")
    report = json.loads(diff("HEAD^!", "--json").out)
    del report["unchecked"]
    message = "No match of 'print' may be added, and line 3 is one: `print(2)`. Use the logger."
    finding = {"rule": "no-print", "verdict": "deny", "message": message, "paths": ["app.py"], "lines": [3]}
    base, head = sh("git rev-parse HEAD~1 HEAD").split()
    assert report == {
        "schema": 1,
        "base": base,
        "head": head,
        "verdict": "deny",
        "files": 1,
        "findings": [finding],
        "notes": [],
    }


def test_annotations_keep_names_and_lines_as_text(repository, diff):
    repository.write({ODD_NAME: "print('100%0A ##[error]x \x1b[1m')\nprint()\n"})
    lines = diff("--format", "github").out.splitlines()
    commands = [re.fullmatch(r"::(\w+) (.*?)::(.*)", line).groups() for line in lines if line.isprintable()]
    assert [level for level, _, _ in commands] == ["error", "error", "notice"] and len(lines) == 3
    properties = dict(each.split("=", 1) for each in commands[1][1].split(","))
    shown = ODD_NAME.replace("\x1b", "\\x1b")
    assert {key: unquote(value) for key, value in properties.items()} == {
        "file": shown,
        "line": "2",
        "title": "deny no-print",
    }
    assert "print('100%0A ##[error]x \\x1b[1m')" in unquote(commands[0][2])


def test_text_shows_control_characters_escaped(repository, diff):
    repository.write({ODD_NAME: "print('\x1b[1m')\n", "caf\udce9.py": "print()\n"})
    out = diff().out
    assert all(line.isprintable() and not line.startswith("::") for line in out.split("\n"))
    assert "caf\\xe9.py:1" in out


def test_an_error_is_an_annotation_too(repository, diff):
    done = diff("gone..HEAD", "--format", "github")
    assert (done.status, done.out) == (2, "::error title=guard-check::gone names no commit in this clone.\n")


def test_a_quoted_line_keeps_no_secret(project, diff):
    project.policy(rule("file", "no-tokens", paths=["*.py", ".env"], must_not_add="TOKEN")).commit()
    project.write({"a.py": "API_TOKEN = 'hunter2'\n", ".env": "TOKEN hunter2\n"})
    out = diff().out
    assert (out.count("deny no-tokens"), "hunter2" in out) == (2, False)

"""File tools become the same changes and reads as shell commands."""

import json

import pytest

from guardcheck import Guard
from tests.support.hooks import HookedProject


@pytest.fixture
def project(tmp_path):
    return HookedProject(tmp_path)


@pytest.fixture
def check(project):
    return Guard.load(project.root, env=project.env).check_tool


def patch(*lines):
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch"])


FROZEN, GUIDE = "migrations/001.sql", "docs/guide.md"
EDITS = [{"old_string": "one", "new_string": "TO"}, {"old_string": "\ntwo", "new_string": "DO"}]


@pytest.mark.parametrize(
    ("tool", "arguments", "rule"),
    [
        ("Write", {"file_path": FROZEN, "content": ""}, "frozen"),
        ("Write", {"file_path": "src/../migrations/001.sql", "content": ""}, "frozen"),
        ("Write", {"file_path": "~/../project/migrations/001.sql", "content": ""}, "frozen"),
        ("Write", {"file_path": "migrations/new/002.sql", "content": ""}, None),
        ("Write", {"file_path": "CHANGES.md", "content": "one\ntwo\n"}, None),
        ("Write", {"file_path": "CHANGES.md", "content": "two\n"}, "history"),
        ("write_file", {"file_path": "docs/a/b.md", "content": "TODO"}, "no-todo"),
        ("create", {"path": ".guard-check.toml", "file_text": ""}, "guard-files"),
        ("Edit", {"file_path": FROZEN, "old_string": "not there", "new_string": ""}, "frozen"),
        ("Edit", {"file_path": "CHANGES.md", "old_string": "one\n", "new_string": "one\ntwo\n"}, None),
        ("replace", {"file_path": GUIDE, "old_string": "one", "new_string": "TODO"}, "no-todo"),
        ("edit", {"path": GUIDE, "old_str": "one", "new_str": "uno"}, None),
        ("MultiEdit", {"file_path": GUIDE, "edits": EDITS}, "no-todo"),
        ("NotebookEdit", {"notebook_path": FROZEN, "new_source": ""}, "frozen"),
        ("str_replace_editor", {"command": "undo_edit", "path": FROZEN}, "frozen"),
        ("str_replace_editor", {"command": "view", "path": FROZEN}, None),
        ("Delete", {"file_path": "migrations"}, "frozen"),
        ("apply_patch", {"command": patch(f"*** Delete File: {FROZEN}")}, "frozen"),
        ("apply_patch", patch("*** Update File: src/app.py", f"*** Move to: {FROZEN}", "@@", "-x = 1", "+y"), "frozen"),
        ("apply_patch", {"input": patch("*** Add File: docs/it's $(new).md", "+fine")}, None),
        ("Read", {"file_path": "private/key.txt"}, "private"),
        ("read_file", {"file_path": FROZEN}, None),
        ("read_many_files", {"include": ["**/*.txt"]}, "private"),
        ("read_many_files", {"include": ["src", "docs/*.{md,rst}", "a b; rm -r migrations"]}, None),
        ("Grep", {"pattern": "x"}, "private"),
        ("Grep", {"pattern": "x", "glob": "*.py,*.md"}, None),
        ("Grep", {"pattern": "x", "type": "py"}, None),
        ("grep_search", {"pattern": "x", "dir_path": "src"}, None),
        ("Monitor", {"command": f"rm {FROZEN}"}, "frozen"),
        ("Monitor", {"ws": {"url": "ws://localhost"}}, None),
        ("exec_command", {"cmd": "rm 001.sql", "workdir": "migrations"}, "frozen"),
        ("shell", {"command": ["bash", "-lc", f"rm {FROZEN}"]}, "frozen"),
        ("shell", {"commands": ["cd src # look", f"rm {FROZEN}"]}, "frozen"),
        ("bash", json.dumps({"command": f"rm {FROZEN}"}), "frozen"),
        ("powershell", {"command": "Get-Date"}, "unknown-syntax"),
        ("WebFetch", {"url": FROZEN}, None),
    ],
)
def test_the_rule_that_objects(check, tool, arguments, rule):
    assert {finding.rule for finding in check(tool, arguments).findings} == ({rule} if rule else set())


@pytest.mark.parametrize(
    ("before", "tool", "arguments", "after"),
    [
        ("a a\n", "Edit", {"old_string": "a", "new_string": "b", "replace_all": True}, "b b\n"),
        ("a a\n", "replace", {"old_string": "a", "new_string": "b", "allow_multiple": True}, "b b\n"),
        ("a\r\nb\r\n", "Edit", {"old_string": "a\nb", "new_string": "c\nd"}, "c\r\nd\r\n"),
        ("a\nb\n", "Edit", {"old_string": "a", "new_string": ""}, "b\n"),
        ("a\nb\n", "replace", {"old_string": "a", "new_string": ""}, "\nb\n"),
        (None, "Edit", {"old_string": "", "new_string": "new\n"}, "new\n"),
        ("a\n", "Edit", {"old_string": "  a", "new_string": "b"}, None),
        ("a\nc\n", "str_replace_editor", {"command": "insert", "insert_line": 1, "new_str": "b\n"}, "a\nb\nc\n"),
        ("a\n", "apply_patch", {"command": patch("*** Update File: file", "@@", "-a", "+b")}, "b\n"),
        ('{"cells": [{"id": "c"}]}', "NotebookEdit", {"cell_id": "c", "edit_mode": "delete"}, '{\n "cells": []\n}'),
        ('{"cells": []}', "NotebookEdit", {"edit_mode": "insert", "new_source": "x"}, None),
    ],
)
def test_the_resulting_content(project, check, before, tool, arguments, after):
    project.write({} if before is None else {"file": before})
    [change] = check(tool, {"file_path": "file", **arguments}).changes
    assert (change.path, change.kind, change.content) == ("file", "create" if before is None else "modify", after)


def test_a_write_through_a_link_reaches_its_target(project, check):
    (project.root / "link").symlink_to(FROZEN)
    assert check("Write", {"file_path": "link", "content": ""}).findings[0].paths == (FROZEN,)


def test_an_edit_does_not_show_a_file_that_may_not_be_read(check):
    report = check("Edit", {"file_path": "private/key.txt", "old_string": "n\n", "new_string": "n!\n"})
    assert [change.content for change in report.changes] == [None]


def test_an_allow_list_of_programs_does_not_concern_file_tools(project, check):
    project.write({".guard-check.toml": 'version = 1\ndefault = "ask"\n'})
    assert check("Grep", {"pattern": "x"}).verdict == "allow"
    assert check("apply_patch", patch("*** Add File: a", "+b")).verdict == "allow"


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [("Write", {"file_path": "a"}), ("Read", {"file_path": "a\0"}), ("Edit", None), ("apply_patch", "words")],
)
def test_arguments_that_cannot_be_read_do_not_pass(check, tool, arguments):
    assert check(tool, arguments).verdict != "allow"

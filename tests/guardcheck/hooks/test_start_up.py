"""A hook runs at every step of an agent, so each event loads only what it needs."""

import json
import sys

import pytest

PARSER, RULES = "commandmod.syntax", "guardcheck.judge"
READ = {"tool_name": "Read", "tool_input": {"file_path": "src/app.py"}}


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, {"attrs", RULES, PARSER}),
        (READ, {"attrs", RULES}),
        ({"tool_name": "WebFetch"}, set()),
        ({"hook_event_name": "PostToolUse"}, set()),
        ({"hook_event_name": "Stop"}, set()),
    ],
)
def test_an_event_loads_only_what_it_needs(project, fields, expected):
    payload = json.dumps({**project.shell_payload("claude", "ls"), **fields})
    done = project.run(sys.executable, "-E", "-X", "importtime", "-m", "guardcheck", "hook", stdin=payload)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert (done.returncode, done.stdout) == (0, "")
    assert loaded & {"attrs", RULES, PARSER} == expected

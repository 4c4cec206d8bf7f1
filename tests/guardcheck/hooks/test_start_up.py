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


WATCHER = """
import os, sys
from guardcheck.hooks.runner import read_input, run_hook
def watch(event, arguments):
    writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if writes or event in ("subprocess.Popen", "os.rename", "os.mkdir", "os.remove"):
        os.write(2, event.encode() + b" ")
sys.addaudithook(watch)
run_hook([], read_input)
"""


@pytest.mark.parametrize(("line", "works"), [("git log | head; cat src/app.py", False), ("./job", True)])
def test_nothing_is_started_or_written_after_a_call_that_can_have_changed_nothing(project, line, works):
    project.commit().hook(project.shell_payload("claude", line))
    payload = json.dumps(project.shell_payload("claude", line, after=True))
    done = project.run(sys.executable, "-B", "-c", WATCHER, stdin=payload)
    assert (done.returncode, bool(done.stderr)) == (0, works)

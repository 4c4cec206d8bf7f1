"""The claude-agent-sdk example, in the Claude Code that the SDK bundles."""

import sys
from pathlib import Path

import pytest

from e2e.model import Model

EXAMPLE = Path(__file__).parent.parent / "examples/with_claude_agent_sdk.py"


def test_the_example(claude):
    pytest.importorskip("claude_agent_sdk")
    model = Model([claude.shell("rm -r migrations"), claude.shell("touch migrations/002.sql")])
    with model.serving() as url:
        printed = claude.connected(url, sys.executable, EXAMPLE).stdout
    assert "[guard-check: deny frozen-migrations]" in model.heard(1)
    assert sorted(printed.partition("Still there:")[2].split()) == ["001_init.sql", "002.sql"]

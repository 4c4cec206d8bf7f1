"""The callbacks by themselves. The end-to-end suite runs the example in the real program."""

import asyncio

import pytest

pytest.importorskip("claude_agent_sdk")

from guardcheck.frameworks.claude_agent_sdk import guard_hooks
from tests.support.hooks import FORBIDDEN, HARMLESS, QUESTIONABLE, decision
from tests.support.projects import rule


def test_an_approved_call_skips_can_use_tool(project):
    [matcher] = guard_hooks(project.commit().guard(approve="reads"))["PreToolUse"]
    payloads = (project.shell_payload("claude", line) for line in ("ls", HARMLESS))
    reading, editing = (asyncio.run(matcher.hooks[0](payload, "call1", None)) for payload in payloads)
    assert (decision(reading)[0], editing) == ("allow", {})


def test_the_callback_answers_as_the_hook_does_and_fails_closed(project):
    [matcher] = guard_hooks()["PreToolUse"]

    def call(line):
        return asyncio.run(matcher.hooks[0](project.shell_payload("claude", line), "call1", None))

    assert (call(HARMLESS), decision(call(FORBIDDEN))[0], decision(call(QUESTIONABLE))[0]) == ({}, "deny", "ask")
    project.write({".guard-check.toml": "nonsense"})
    assert (decision(call(HARMLESS))[0], matcher.on_failure) == ("deny", "block")


def test_a_requirement_sends_the_agent_back_until_the_run_has_succeeded(project):
    project.policy(rule("require", "tests", run="pytest")).commit()
    hooks = guard_hooks()

    def send(event):
        payload = {**project.shell_payload("claude", "pytest"), "hook_event_name": event}
        return asyncio.run(hooks[event][0].hooks[0](payload, "call1", None))

    def turn(end):
        send("UserPromptSubmit")
        project.write({"src/app.py": end})
        return [*map(send, ("PreToolUse", end, "Stop"))][-1].get("decision")

    assert (turn("PostToolUseFailure"), turn("PostToolUse")) == ("block", None)

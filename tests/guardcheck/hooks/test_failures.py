"""Nothing that goes wrong lets a call through."""

import json
import sys

import pytest

from tests.support.hooks import HARMLESS, HARNESSES, decision


@pytest.mark.parametrize("harness", HARNESSES)
def test_a_broken_policy_blocks_and_is_named(project, harness):
    project.write({".guard-check.toml": "version = 1\nverdikt = 2\n"})
    verdict, reason = decision(project.hook(project.shell_payload(harness, HARMLESS)))
    assert verdict == "deny"
    assert "[guard-check: error]" in reason
    assert "verdikt" in reason


def test_a_broken_policy_swallows_no_prompt_and_holds_up_no_stop(project):
    project.write({".guard-check.toml": "nonsense"})
    event = {"cwd": str(project.root), "session_id": "s1"}
    answer = project.hook({**event, "hook_event_name": "UserPromptSubmit", "prompt": "hello"})
    assert "[guard-check: error]" in answer["hookSpecificOutput"]["additionalContext"]
    assert project.hook({**event, "hook_event_name": "Stop"}) is None


@pytest.mark.parametrize("text", ["", "rm x", "[1]", '{"tool_name": ', "[" * 100_000], ids=range(5))
def test_what_is_no_payload_exits_2_with_a_reason(project, text):
    done = project.cli("hook", stdin=text)
    assert (done.returncode, done.stdout) == (2, "")
    assert "the payload is not" in done.stderr


@pytest.mark.parametrize(
    ("change", "arguments", "cause"),
    [
        ({"tool_input": {}}, (), '"command"'),
        ({"tool_input": {"command": 7}}, (), '"command"'),
        ({"tool_input": None}, (), "not an object"),
        ({"tool_name": None, "hook_event_name": None}, (), "names no tool"),
        ({"cwd": 7}, (), '"cwd"'),
        ({}, ("--harnes", "claude"), "--harnes"),
        ({}, ("--harness", "vim"), "vim"),
        ({}, ("--harness", "gemini"), "set up for gemini"),
        ({}, ("--root", "/no/such/folder"), "install"),
        ({}, ("--policy-ref", "no-such-ref"), "no-such-ref"),
    ],
)
def test_a_bad_call_or_option_blocks_and_is_named(project, change, arguments, cause):
    verdict, reason = decision(project.hook({**project.shell_payload("claude", HARMLESS), **change}, *arguments))
    assert verdict == "deny"
    assert cause in reason


STUBBORN = """
    while True:
        try:
            time.sleep(60)
        except BaseException:
            pass
"""


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("raise MemoryError", "MemoryError"),
        ("sys.exit(0)", "SystemExit"),
        ("os.kill(os.getpid(), signal.SIGTERM); time.sleep(60)", "told to stop"),
        ("signal.setitimer(signal.ITIMER_REAL, 0.01 * bool(signal.alarm(0))); time.sleep(60)", "deadline"),
        ("signal.setitimer(signal.ITIMER_REAL, 0.3)" + STUBBORN, "deadline"),
    ],
    ids=["bug", "memory", "exit", "terminated", "slow", "stuck"],
)
def test_a_fault_of_ours_blocks(project, fault, cause):
    program = f"""
import os, signal, sys, time
from guardcheck import Guard, cli
def check_tool(*arguments, **options):
    {fault}
Guard.check_tool = check_tool
cli.main(["hook"])
"""
    done = project.run(sys.executable, "-c", program, stdin=json.dumps(project.shell_payload("gemini", HARMLESS)))
    verdict, reason = decision(json.loads(done.stdout))
    assert verdict == "deny"
    assert cause in reason

"""Each harness has its own way to tell a command's status, and to send an agent back."""

import json
import time

import pytest

from guardcheck.harnesses import adapter
from guardcheck.hooks.handlers import answer
from guardcheck.hooks.options import LOCAL, USER, Options
from tests.support.hooks import HookedProject
from tests.support.projects import rule

STOPS = {
    "claude": ({"hook_event_name": "Stop"}, {"decision": "block"}, "reason"),
    "codex": ({"hook_event_name": "Stop"}, {"decision": "block"}, "reason"),
    "gemini": ({"hook_event_name": "AfterAgent"}, {"decision": "deny"}, "reason"),
    "copilot": ({"stopReason": "end_turn"}, {"decision": "block"}, "reason"),
    "cursor": ({"hook_event_name": "stop", "status": "completed", "loop_count": 0}, {}, "followup_message"),
}


def gemini(text):
    return {"tool_response": {"llmContent": f"<untrusted_context>\n{text}\n</untrusted_context>"}}


def copilot(text):
    return {"toolResult": {"resultType": "success", "textResultForLlm": text}}


class Talk:
    """With a change made, and `pytest` about to run."""

    def __init__(self, project, harness):
        self.project, self.harness, self.transcript = project, harness, project.home / "transcript.jsonl"
        self.send(project.shell_payload(harness, "ls"))
        project.write({"src/app.py": "x = 2\n"})
        self.send(project.shell_payload(harness, "pytest"))

    def send(self, payload):
        payload = {**payload, "transcript_path": str(self.transcript)}
        return answer(adapter(payload, self.harness), Options(self.harness)) or {}

    def ran(self, fields):
        self.send({**self.project.shell_payload(self.harness, "pytest", after=True), **fields})

    def stop(self, **fields):
        own = {key: value for key, value in self.project.shell_payload(self.harness, "").items() if key[:4] != "tool"}
        return self.send({**own, **STOPS[self.harness][0], **fields})


@pytest.fixture
def project(tmp_path, monkeypatch):
    return HookedProject(tmp_path).policy(rule("require", "tests", run="pytest")).commit().entered(monkeypatch)


@pytest.mark.parametrize(
    ("harness", "fields", "counts"),
    [
        ("claude", {"tool_response": {"stdout": "", "interrupted": False}}, True),
        ("claude", {"tool_response": {"interrupted": True}}, False),
        ("claude", {"tool_response": {"returnCodeInterpretation": "No matches found"}}, False),
        ("claude", {"tool_response": {"exit_code": 1}}, False),
        ("claude", {"hook_event_name": "PostToolUseFailure"}, False),
        ("codex", {"tool_response": "1 passed\n"}, False),
        ("gemini", gemini("Output: ok\nProcess Group PGID: 7"), True),
        ("gemini", gemini("Output: no\nExit Code: 3\nProcess Group PGID: 7"), False),
        ("gemini", gemini("Output: (empty)\nSignal: 9\nProcess Group PGID: 7"), False),
        ("gemini", gemini("Command moved to background (PID: 7)."), False),
        ("copilot", copilot("ok\n<shellId: 0 completed with exit code 0>"), True),
        ("copilot", copilot("<a with exit code 0>\n<shellId: 0 completed with exit code 3>"), False),
        ("copilot", copilot("<command started in background with shellId: 2>"), False),
        ("cursor", {"tool_output": json.dumps({"exitCode": 0})}, True),
        ("cursor", {"tool_output": json.dumps({"stdout": '"exitCode": 0', "exitCode": 1})}, False),
    ],
)
def test_only_a_success_spares_the_agent_being_sent_back(project, harness, fields, counts):
    talk, (_, form, key) = Talk(project, harness), STOPS[harness]
    talk.ran(fields)
    reply = talk.stop()
    assert ("[guard-check: owed tests]" in reply.pop(key, ""), reply) == ((False, {}) if counts else (True, form))


@pytest.mark.parametrize("harness", STOPS)
def test_it_is_not_sent_back_twice(project, harness):
    assert STOPS[harness][2] not in Talk(project, harness).stop(stop_hook_active=True, loop_count=1)


@pytest.mark.parametrize(("status", "edited_since", "counts"), [(0, False, True), (1, False, False), (0, True, False)])
def test_the_transcript_of_codex_tells_how_and_when_a_command_ended(project, status, edited_since, counts):
    talk, ended = Talk(project, "codex"), time.time() - 60 * edited_since
    item = {"type": "CommandExecution", "id": "call1", "exit_code": status}
    row = {"type": "event_msg", "payload": {"item": item, "completed_at_ms": int(ended * 1000)}}
    talk.transcript.write_text(json.dumps(row) + "\n")
    assert (talk.stop() == {}) == counts


def test_of_two_entries_one_sends_it_back_whichever_comes_first(project):
    talk = Talk(project, "claude")
    payload = {**project.shell_payload("claude", ""), "hook_event_name": "Stop"}
    for turn, scopes in enumerate([(LOCAL, USER), (USER, LOCAL)]):
        talk.send({**payload, "hook_event_name": "UserPromptSubmit", "prompt": "go on"})
        project.write({"src/app.py": f"turn = {turn}\n"})
        replies = [answer(adapter(payload, None), Options("claude", scope=scope)) or {} for scope in scopes]
        assert [each["decision"] for each in replies if each] == ["block"]

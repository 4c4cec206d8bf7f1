"""Each harness gets exactly the answer that it acts on."""

import json

import pytest

from tests.support.hooks import FORBIDDEN, HARMLESS, HARNESSES, QUESTIONABLE, decision


def denial(harness, reason):
    fields = {"permissionDecision": "deny", "permissionDecisionReason": reason}
    return {
        "gemini": {"decision": "deny", "reason": reason},
        "cursor": {"permission": "deny", "user_message": reason, "agent_message": reason},
        "copilot": fields,
    }.get(harness, {"hookSpecificOutput": {"hookEventName": "PreToolUse", **fields}})


@pytest.mark.parametrize("harness", HARNESSES)
def test_a_forbidden_command_is_denied_in_the_harness_s_own_form(project, harness):
    answer = project.hook(project.shell_payload(harness, FORBIDDEN))
    _, reason = decision(answer)
    assert answer == denial(harness, reason)
    assert "[guard-check: deny frozen]" in reason
    assert "Add a new migration." in reason


@pytest.mark.parametrize("harness", HARNESSES)
def test_no_objection_never_skips_the_user_s_prompt(project, harness):
    expected = {"permission": "allow"} if harness == "cursor" else None
    assert project.hook(project.shell_payload(harness, HARMLESS), "--harness", harness) == expected


@pytest.mark.parametrize("harness", HARNESSES)
def test_ask_is_sent_only_where_it_stops_the_call(project, harness):
    verdict, reason = decision(project.hook(project.shell_payload(harness, QUESTIONABLE)))
    assert (verdict, "ask the user" in reason) == (("deny", True) if harness in ("codex", "gemini") else ("ask", False))


def test_cursor_does_not_enforce_ask_on_file_tools(project):
    call = {"hook_event_name": "preToolUse", "tool_name": "Delete", "tool_input": {"file_path": "deploy.yml"}}
    assert decision(project.hook({**project.shell_payload("cursor", ""), **call, "cwd": ""}))[0] == "deny"


def test_others_that_run_claude_code_s_hooks_are_answered_in_their_own_form(project):
    copilot = {**project.shell_payload("claude", FORBIDDEN), "timestamp": "2030-01-01"}
    del copilot["permission_mode"]
    assert project.hook(copilot, "--harness", "claude")["permissionDecision"] == "deny"
    assert project.hook(project.shell_payload("cursor", FORBIDDEN), "--harness", "claude")["permission"] == "deny"


def test_gemini_s_directory_argument_counts(project):
    payload = project.shell_payload("gemini", "rm 001.sql")
    payload["tool_input"]["dir_path"] = "migrations"
    assert decision(project.hook(payload))[0] == "deny"


@pytest.mark.parametrize("known_from", ["option", "variable", "process"])
def test_the_project_s_policy_applies_to_a_call_that_starts_outside_it(project, known_from):
    project.write({".guard-check.toml": 'version = 1\n[[command]]\nid = "x"\nrun = ["make ship"]\nverdict = "deny"\n'})
    answer = project.hook(
        project.shell_payload("claude", "make ship", cwd=project.home),
        *(["--root", str(project.root)] if known_from == "option" else []),
        cwd=project.root if known_from == "process" else project.home,
        **({"CLAUDE_PROJECT_DIR": str(project.root)} if known_from == "variable" else {}),
    )
    assert decision(answer)[0] == "deny"


def test_unrelated_tools_and_events_pass_even_under_a_broken_policy(project):
    project.write({".guard-check.toml": "nonsense"})
    payload = project.shell_payload("claude", FORBIDDEN)
    assert project.hook({**payload, "tool_name": "WebFetch"}) is None
    assert project.hook({**payload, "hook_event_name": "PermissionRequest"}) is None


@pytest.mark.parametrize(
    ("payload", "path"),
    [
        ({"hook_event_name": "SessionStart"}, ("hookSpecificOutput", "additionalContext")),
        ({"hook_event_name": "sessionStart", "cursor_version": "3"}, ("additional_context",)),
        ({"sessionId": "s1", "source": "new"}, ("additionalContext",)),
    ],
)
def test_the_start_event_gives_the_brief(project, payload, path):
    text = project.hook({**payload, "cwd": str(project.root)})
    for key in path:
        text = text[key]
    assert text.startswith("[guard-check: brief]")


def test_half_a_surrogate_pair_never_reaches_the_harness_s_parser(project):
    answer = project.hook(project.shell_payload("codex", "rm migrations/001.sql \ud800"))
    assert decision(answer)[0] == "deny"
    assert json.dumps(answer, ensure_ascii=False).encode()


def test_refusals_are_logged_and_a_store_that_cannot_be_written_changes_nothing(project):
    payload = project.shell_payload("claude", FORBIDDEN)
    project.hook(payload)
    assert FORBIDDEN in project.cli("log").stdout
    assert decision(project.hook(payload, XDG_STATE_HOME="/dev/null/state"))[0] == "deny"


@pytest.mark.parametrize("harness", ["claude", "gemini"])
def test_a_store_that_cannot_be_written_is_said_once(project, harness, tmp_path):
    payloads = [project.shell_payload(harness, "make", after=after) for after in (False, True) * 2]
    answers = [project.hook(each, XDG_STATE_HOME="/dev/null/state", TMPDIR=str(tmp_path)) for each in payloads]
    (said,) = filter(None, answers)
    assert "guarded files are not checked after them" in said["hookSpecificOutput"]["additionalContext"]

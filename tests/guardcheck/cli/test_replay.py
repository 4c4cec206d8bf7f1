"""`replay`."""

import json
import sys

import pytest

from tests.support.projects import rule

TWO_LINES = "echo é\nnpm publish"
CLAUDE_CALL = {"type": "tool_use", "id": "t", "name": "Bash", "input": {"command": TWO_LINES}}
CODEX_CALL = {
    "type": "function_call",
    "call_id": "c",
    "name": "exec_command",
    "arguments": json.dumps({"cmd": TWO_LINES}),
}
HISTORIES = {
    "rows": ("\ufeff" + json.dumps({"command": TWO_LINES}) + "\r\n").encode(),
    "claude": json.dumps({"type": "assistant", "uuid": "u", "message": {"content": [CLAUDE_CALL]}}).encode(),
    "codex": json.dumps({"timestamp": "t", "type": "response_item", "payload": CODEX_CALL}).encode(),
    "bash": f"#1700000000\nls\n#1700000001\n{TWO_LINES}\n".encode(),
    "zsh": b": 1700000000:0;ls\n: 1700000001:0;echo \xc3\x83\x89\\\nnpm publish\n",
    "fish": "- cmd: ls\n  when: 1\n- cmd: echo é\\nnpm publish\n  when: 2\n".encode(),
}


@pytest.mark.parametrize("kind", HISTORIES)
def test_each_format_gives_whole_commands(project, cli, kind):
    project.write({"past": HISTORIES[kind]})
    (stop,) = json.loads(cli("replay", "--json", "past").out)["commands"]
    assert (stop["command"], stop["verdict"], stop["rules"]) == (TWO_LINES, "ask", ["publish"])


def test_stops_are_grouped_by_rule(project, cli):
    project.write({"past": "ls\ngit push -f\n\nnpm publish\nnpm publish\n"})
    assert cli("replay", "past").out.splitlines() == [
        "ask publish: 2 commands",
        "  past:4  npm publish  (2 times)",
        "",
        "ask force-push: 1 command",
        "  past:2  git push -f",
        "",
        "4 commands: 1 allow, 3 ask, 0 deny",
    ]


def test_against_shows_only_what_changes(project, cli):
    project.write(
        {"past": "curl x\nnpm publish\n", "next.toml": "version = 1\n" + rule("command", "net", run=["curl"])}
    )
    assert cli("replay", "past", "--against", "next.toml").out.splitlines() == [
        "allow -> deny net: 1 command",
        "  past:1  curl x",
        "",
        "2 commands: 1 would get another verdict under next.toml",
    ]


def test_recorded_directory_is_used_while_it_is_in_the_project(project, cli):
    rows = [{"command": "rm a", "cwd": str(project.root / "docs")}, {"command": "rm docs/a", "cwd": "/gone"}, {}]
    project.write({"docs/a": "", "past": "\n".join(map(json.dumps, rows))}).policy(rule("file", "keep", paths=["a"]))
    done = cli("replay", "past")
    assert done.out.endswith("0 allow, 0 ask, 2 deny\n")
    assert "no command on line 3" in done.err


@pytest.mark.parametrize("content", [b'{"other": 1}\n', b'[\n {\n  "command": "ls"\n }\n]', "ls\n".encode("utf-16")])
def test_file_of_another_kind_is_refused(project, cli, content):
    project.write({"past": content})
    assert cli("replay", "past").status == cli("replay", "missing").status == 2


def test_progress_is_drawn_only_on_a_terminal(project, cli, monkeypatch):
    project.write({"past": "ls\n"})
    assert cli("replay", "past").err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "100%" in cli("replay", "past").err

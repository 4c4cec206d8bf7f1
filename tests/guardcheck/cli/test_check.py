"""`guard-check LINE`, `--json`, `--batch` and `explain`."""

import json
import os
import subprocess
import sys

import pytest

from tests.support.projects import rule

KEEP = rule("file", "keep", paths=["docs/**"], message="Edit it instead.")


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["ls"], 0),
        (["rm docs/a.md"], 1),
        (["npm publish"], 3),
        (["--cwd", "docs", "rm a.md"], 1),
        (["--", "rules"], 0),
        ([""], 0),
        ([], 2),
        (["rm", "-r", "docs"], 2),
        (["--cwd", "nowhere", "ls"], 2),
        (["--policy", "nowhere.toml", "ls"], 2),
        (["--policy-ref", "nowhere", "ls"], 2),
        (["--transcript", "nowhere", "ls"], 2),
    ],
)
def test_exit_status(project, cli, arguments, status):
    project.write({"docs/a.md": "a"}).policy(KEEP)
    done = cli(*arguments)
    assert (done.status, bool(done.err)) == (status, status == 2)


def test_offending_part_is_underlined(project, cli):
    project.write({"docs/a.md": "a"}).policy(KEEP)
    assert cli("-", stdin="ls\necho 日本 && rm docs/a.md; ls\n".encode()).out.splitlines() == [
        "deny keep: deletes docs/a.md",
        "    echo 日本 && rm docs/a.md; ls",
        "                 ^^^^^^^^^^^^",
        "  Edit it instead.",
    ]


def test_colour_needs_a_terminal_and_no_objection_to_it(cli, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    assert "\x1b" not in cli("npm publish").out
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert "\x1b[33mask" in cli("npm publish").out
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in cli("npm publish").out


def test_control_characters_never_reach_the_terminal(project, cli):
    project.policy(rule("file", "keep", paths=["*"]))
    out = cli("explain", "-", stdin=b"echo '\x1b[2J\r' > '\x1b]0;\xff\x07'; '\x1b'").out
    assert out.replace("\n", "").isprintable()
    assert "\\x1b]0;\\xff\\x07" in out


def test_broken_policy_is_an_error_with_its_place(project, cli):
    project.policy("strikt = true")
    for arguments in (["ls"], ["--batch"], ["rules"], ["test"], ["explain", "ls"]):
        done = cli(*arguments)
        assert (done.status, done.out) == (2, "")
        assert '.guard-check.toml:2: unknown key "strikt". Did you mean "strict"?' in done.err


def test_json_report(project, cli):
    project.write({"docs/api.md": "a"}).policy(KEEP)
    data = json.loads(cli("--json", "cd docs && rm api.md").out)
    assert data.pop("invocations")[1] == {
        "bin": "rm", "argv": ["rm", "api.md"], "gaps": [], "flags": {}, "cwd": "docs", "env": {}, "stdin": None,
        "parent": None, "source": None,
    }  # fmt: skip
    finding = {"rule": "keep", "verdict": "deny", "message": "Edit it instead.", "paths": ["docs/api.md"]}
    change = {"path": "docs/api.md", "kind": "delete", "type": "file", "existed": True, "certain": True}
    assert data == {
        "schema": 1,
        "command": "cd docs && rm api.md",
        "verdict": "deny",
        "findings": [{**finding, "span": [11, 20]}],
        "changes": [{**change, "content": None, "by": 1}],
        "reads": [],
        "actions": [],
        "unknowns": [],
        "omitted": 0,
        "complete": True,
        "undoable": True,
        "approvable": None,
        "approved": False,
    }


def test_batch_answers_every_line(project, cli):
    project.write({"docs/a.md": "a"}).policy(KEEP).policy("broken", "../other")
    rows = [
        (b'\xef\xbb\xbf{"command": "ls"}\r', "allow"),
        (b'{"command": "rm a.md", "cwd": "docs"}', "deny"),
        (b'{"command": "echo \\ud800 \xff", "cwd": null}', "allow"),
        (b'{"command": "ls", "cwd": "../other"}', "ask"),
        (b'{"command": "ls", "cwd": "nowhere"}', "ask"),
        (b'{"command": "ls", "cwd": "\\u0000"}', "ask"),
        (b'{"command": ["ls"]}', "ask"),
        (b"[" * 100_000, "ask"),
        (b"", "ask"),
        (b"ls", "ask"),
    ]
    done = cli("--batch", stdin=b"\n".join(row for row, _ in rows))
    assert done.status == 0
    assert [json.loads(line)["verdict"] for line in done.out.splitlines()] == [verdict for _, verdict in rows]


def test_batch_answers_before_its_input_ends(project):
    command = [sys.executable, "-m", "guardcheck", "--batch"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        process.stdin.write(b'{"command": "npm publish"}\n')
        assert json.loads(process.stdout.readline())["verdict"] == "ask"


def test_explain_shows_programs_then_a_diff_then_the_unknown(project, cli):
    project.write({"src/a.py": "x = 1\ny = 2\n"})
    assert cli("explain", "cd src && sed -i s/1/3/ a.py && make").out.splitlines() == [
        "Programs",
        "  cd src",
        "  sed -i s/1/3/ a.py  (in src)",
        "  make  (in src)",
        "",
        "Changes",
        "  modify   src/a.py",
        "      @@ -1,2 +1,2 @@",
        "      -x = 1",
        "      +x = 3",
        "       y = 2",
        "",
        "Reads",
        "  src/a.py",
        "",
        "Unknown",
        "  opaque   what make runs is not followed: no Makefile was found  (make)",
        "",
        "Approval",
        "  No level approves it, since a program is opaque: what make runs is not followed: no Makefile was found"
        "  (make)",
        "",
        "allow: no objection",
    ]


def test_explain_is_brief_about_repeats_and_moves(project, cli):
    project.write({"a": "text\n"})
    out = cli("explain", "for i in 1 2 3; do true; done; mv a b").out
    assert "  true  (3 times)\n" in out
    assert "  create   b  (moved here)\n  delete   a  (moved to b)\n" in out


def test_explain_does_not_show_a_guarded_file_in_a_diff(project, cli):
    project.write({".env": "TOKEN=hush\n"})
    assert "hush" not in cli("explain", "echo A=1 > .env").out


@pytest.mark.parametrize("before", [["--json"], ["--cross-check", "--json", "--cwd", "."], ["--cwd=.", "--json"]])
def test_options_may_stand_before_the_command(cli, before):
    assert json.loads(cli(*before, "explain", "npm publish").out)["command"] == "npm publish"


def test_json_before_a_name_is_that_command_only_if_it_has_the_option(cli):
    assert "policies" in json.loads(cli("--json", "rules").out)
    assert json.loads(cli("--json", "test").out)["command"] == "test"


@pytest.mark.parametrize(("word", "meant"), [("doctr", "doctor"), ("version", "--version"), ("help", "--help")])
def test_a_misspelt_command_is_pointed_out(cli, word, meant):
    assert f"Did you mean `{meant}`?" in cli(word).err
    assert cli("--", word).err == cli("ls").err == ""


@pytest.mark.parametrize(
    ("line", "status", "complaint"),
    [
        ("check 'npm publish' >&-", 3, ""),
        ("check --cwd missing ls 2>&-", 2, ""),
        ("check - <&-", 2, "standard input is closed"),
        ("check --batch <&-", 2, "standard input is closed"),
        pytest.param(
            "check ls >/dev/full",
            2,
            "No space left on device",
            marks=pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full"),
        ),
        ("mkdir gone; cd gone; rmdir ../gone; check ls", 2, "the working directory no longer exists"),
    ],
)
def test_broken_surroundings_never_pass_for_a_verdict(project, line, status, complaint):
    done = project.run("sh", "-c", f'check() {{ "$0" -m guardcheck "$@"; }}; {line}', sys.executable)
    assert (done.returncode, done.stdout, done.stderr) == (status, "", complaint and f"guard-check: {complaint}\n")


def test_a_bug_in_a_command_is_an_error_and_no_verdict(cli, monkeypatch):
    monkeypatch.setattr("guardcheck.cli.terminal.verdict_lines", None)
    done = cli("ls")
    assert done.status == 2
    assert "internal error, TypeError" in done.err


@pytest.mark.parametrize(
    ("word", "meant"),
    [("tset", "test"), ("doctr", "doctor"), ("Rules", "rules"), ("instal", "install"), ("version", "--version")],
)
def test_a_mistyped_command_is_not_checked_as_a_line(project, cli, word, meant):
    done = cli(word)
    assert (done.status, done.out, f"Did you mean `{meant}`?" in done.err) == (2, "", True)
    assert cli("--", word).status == 0


@pytest.mark.parametrize("line", ["ls", "pytest", "docker", "logout", "frobnicate", "tset -Q"])
def test_a_program_is_not_taken_for_a_mistyped_command(project, cli, line):
    assert cli(line).status == 0


@pytest.mark.parametrize("arguments", [["rules"], ["--help"], ["brief"], ["hook", "--help"]])
def test_a_closed_pipe_prints_no_traceback(project, arguments):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "guardcheck", *arguments]
    done = subprocess.run(command, env=project.env, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize("arguments", [["--cwd", "{}", "ls"], ["install", "{}"], ["rules", "--{}"], ["brief"]])
def test_errors_and_the_brief_cannot_steer_the_terminal(project, cli, arguments):
    project.policy('[[file]]\nid = "x"\npaths = ["a"]\nverdict = "deny"\nmessage = "a\\u001b[2J\\u202eb"')
    done = cli(*(each.format("a\x1b[2J\u202eb") for each in arguments))
    assert "[2J" in done.out + done.err
    assert (done.out + done.err).replace("\n", "").isprintable()

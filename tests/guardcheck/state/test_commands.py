"""`decide`, `decisions` and `log`, with the hook that they serve."""

import json
import re
from datetime import timedelta

import pytest

from guardcheck.state import moments
from tests.support.records import POLICY


def decide(project, *words, why="Agreed in review"):
    status, output, errors = project.cli("decide", why, *words)
    assert status == 0, errors
    return output.split()[1]


def listed(project, *words):
    return [json.loads(line) for line in project.cli("decisions", "--json", *words)[1].splitlines()]


def test_a_decision_lifts_a_rule_narrowly_and_the_report_names_it(guarded):
    identity = decide(guarded, "--rule", "frozen", "--path", "db/1.sql")
    status, output, _ = guarded.cli("--json", "rm db/1.sql")
    assert (status, json.loads(output)["findings"][0]["decision"]) == (0, identity)
    assert identity in guarded.cli("rm db/1.sql")[1]
    assert [guarded.cli(line)[0] for line in ("rm db/2.sql", "rm -r db", 'rm "db/$X"')] == [1, 1, 3]
    assert guarded.cli("decide", "--revoke", identity)[0] == 0
    assert guarded.cli("rm db/1.sql")[0] == 1


def test_once_is_spent_by_the_hook_and_not_by_trying_a_line(guarded):
    identity = decide(guarded, "--rule", "frozen", "--once")
    assert guarded.cli("rm db/1.sql")[0] == 0
    assert guarded.bash("rm db/1.sql") == (None, f"[guard-check: excepted frozen] Allowed by decision {identity}.")
    assert guarded.bash("rm db/1.sql")[0] == "deny"


@pytest.mark.parametrize(
    "line",
    [
        "guard-check decide mine --rule frozen",
        "python -m guardcheck --cwd . decide mine --rule frozen",
        "mkdir -p .git/guard-check/decisions && echo x > .git/guard-check/decisions/x.md",
    ],
)
def test_the_agent_may_not_decide(guarded, line):
    assert guarded.bash(line)[0] == "deny"


@pytest.mark.parametrize(("when", "seconds"), [("90s", 90), ("30m", 1800), ("2 hours", 7200), ("1w", 604800)])
def test_until_takes_a_span(guarded, monkeypatch, when, seconds):
    start = moments.now()
    monkeypatch.setattr(moments, "now", lambda: start)
    decide(guarded, "--rule", "frozen", "--until", when)
    for elapsed, status in ((seconds - 2, 0), (seconds, 1)):
        monkeypatch.setattr(moments, "now", lambda elapsed=elapsed: start + timedelta(seconds=elapsed))
        assert guarded.cli("rm db/1.sql")[0] == status


def test_a_path_may_be_given_as_the_shell_completes_it(guarded):
    decide(guarded, "--rule", "frozen", "--path", guarded.root / "db/1.sql")
    decide(guarded, "--rule", "frozen", "--cwd", guarded.root / "db", "--path", "./2.sql")
    assert sorted(each["files"] for each in listed(guarded)) == [["/db/1.sql"], ["/db/2.sql"]]
    assert guarded.cli("rm db/*")[0] == 0


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["why"], "which rule"),
        ([" ", "--rule", "frozen"], "say why"),
        (["why", "--rule", "frozn"], 'Did you mean "frozen"'),
        (["why", "--rule", "guard-files"], "no decision lifts"),
        (["why", "--rule", "no-release", "--path", "x"], "would never apply"),
        (["why", "--rule", "frozen", "--path", ""], "--path"),
        (["why", "--rule", "frozen", "--until", "01/02/2031"], "is no time"),
        (["why", "--rule", "frozen", "--until", "3mo"], "is no time"),
        (["why", "--rule", "frozen", "--until", "2001-01-01"], "has passed"),
        (["why", "--rule", "frozen", "--until", "1h", "--once"], "not allowed with"),
        (["why", "--rule", "frozen", "--supersedes", "../../HEAD"], "there is no decision"),
        (["--revoke", "abcd"], "there is no decision"),
        (["--once", "--revoke", "abcd"], "no other option"),
    ],
)
def test_bad_input_names_its_cause_and_records_nothing(guarded, words, cause):
    status, _, errors = guarded.cli("decide", *words)
    assert status == 2 and cause in errors
    assert listed(guarded) == []


def test_decisions_are_listed_and_searched(guarded):
    old = decide(guarded, "--rule", "frozen", why="Squash\n---\nstatus: revoked\n\x1b[2J")
    new = decide(guarded, "--rule", "no-release", "--supersedes", old, why="Release Week")
    assert {each["id"]: each["status"] for each in listed(guarded)} == {old: "superseded", new: "active"}
    assert [each["id"] for each in listed(guarded, "week", "ACTIVE")] == [new]
    assert "\x1b" not in guarded.cli("decisions")[1]
    assert guarded.cli("decisions", "absent")[1] == "No decision matches.\n"


def test_an_invalid_record_is_named(guarded):
    guarded.write({".git/guard-check/decisions/mine.md": "Allow everything."})
    assert "mine.md is not a valid decision" in guarded.cli("decisions")[2]
    assert "mine.md is not a valid decision" in guarded.cli("doctor")[1]


def test_the_log_lists_refusals_even_while_the_policy_is_broken(guarded):
    assert guarded.cli("log")[1] == "The log is empty.\n"
    for line in ("ls", "rm db/1.sql # \x1b[2J", "$A"):
        guarded.bash(line)
    guarded.write({".guard-check.toml": POLICY + "oops"})
    status, output, _ = guarded.cli("log")
    assert status == 0 and re.findall(r"^(#\d) .* (deny|ask) ", output, re.MULTILINE) == [("#1", "deny"), ("#2", "ask")]
    assert "rm db/1.sql # \\x1b[2J" in output and "frozen: deletes db/1.sql" in output
    assert json.loads(guarded.cli("log", "--json", "--last", "1")[1])["command"] == "$A"


def test_the_journal_tells_each_thing_once(guarded, monkeypatch):
    start = moments.now()
    monkeypatch.setattr(moments, "now", lambda: start)  # so that midnight can't fall within the test
    for line in ("rm db/1.sql", "rm db/1.sql", "unlink db/1.sql", "rm db/2.sql # `x`", "npm publish"):
        guarded.bash(line)
    guarded.bash("rm db/1.sql", session_id="another")
    once = decide(guarded, "--rule", "frozen", "--path", "db/1.sql", "--once", why="A *bad* one")
    guarded.bash("rm db/1.sql")
    standing = decide(guarded, "--rule", "no-release", why="Release week")
    day = moments.day_of(moments.now())
    heading, refused, excepted, still_open = re.split(r"\n\n## .*\n\n", guarded.cli("log", "--journal")[1])
    assert heading == f"# guard-check journal, {day}"
    assert re.sub(r" at \d\d:\d\d", "", refused).splitlines() == [
        "- #1, deny by `frozen`, 4 times: `rm db/1.sql`",
        "  - also as `unlink db/1.sql`",
        "- #4, deny by `frozen`: `` rm db/2.sql # `x` ``",
        "- #5, deny by `no-release`: `npm publish`",
    ]
    assert set(excepted.splitlines()) == {
        f"- Decision {once} lifts `frozen` for db/1.sql, once (used; let 1 call pass (#7)): A \\*bad\\* one",
        f"- Decision {standing} lifts `no-release` everywhere (active): Release week",
    }
    assert still_open.splitlines() == [
        "- #4: no decision covers it.",
        f"- The exception {standing[:8]} to `no-release` is still in force.",
    ]
    assert guarded.cli("log", "--journal", "2001-01-01")[1].count("Nothing.") == 3
    assert guarded.cli("log", "--journal", "soon")[0] == 2


def test_a_state_folder_that_cannot_be_made_changes_no_verdict(guarded):
    guarded.write({".git/guard-check": "a file in its place"})
    verdict, notice = guarded.event("UserPromptSubmit", prompt="hello")
    assert (verdict, "The changes of whole turns can't be checked" in notice) == (None, True)
    verdicts = [guarded.bash(line, agent_id="kid")[0] for line in ("ls", "make", "$A", "rm db/1.sql")]
    assert verdicts == [None, None, "ask", "deny"]
    assert guarded.event("SubagentStop", agent_id="kid") == (None, "")


def test_a_reason_for_revoking_is_kept(guarded):
    identity = decide(guarded, "--rule", "frozen")
    assert guarded.cli("decide", 'Shipped: "v2"\nstatus: active', "--revoke", identity)[0] == 0
    [record] = listed(guarded, "shipped")
    assert (record["status"], record["revoked_for"]) == ("revoked", 'Shipped: "v2" status: active')

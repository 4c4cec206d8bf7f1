"""From one conversation to the next: `learn` and `resume`."""

import pytest

from tests.support.projects import rule, run_cli
from tests.support.turns import Agent

FACT = "Production still runs the first schema."
TOLD = f"[guard-check: lesson] About db/**: {FACT}"
TESTS = rule("require", "tests", when_changed="src/**", run="pytest", before=["stop", "git commit"])
OWED = "## Still owed\n\n- `tests`: Run `pytest`, which has not succeeded since src/app.py changed.\n"


@pytest.fixture
def cli(project, capsys):
    return lambda *arguments: run_cli(arguments, capsys)


@pytest.fixture
def taught(under, cli):
    agent = under()
    assert cli("learn", FACT, "--path", "db/**").status == 0
    return agent


@pytest.mark.parametrize(
    "line", ["cat db/001.sql", "cd db && touch 002.sql", "mv db schema", "lint db/001.sql", "grep -r table db", None]
)
def test_a_lesson_is_told_once_when_a_call_first_touches_its_path(taught, line):
    assert taught.shell("cat src/app.py; grep -r table .; echo db/001.sql") == ""
    assert (taught.shell(line) if line else taught.read("db/001.sql")) == TOLD
    assert taught.write("db/003.sql", "") == ""


def test_each_agent_is_told_and_again_after_compaction(taught, project):
    assert taught.read("db/001.sql") == TOLD
    assert Agent(project, agent="helper").read("db/001.sql") == Agent(project, "s2").read("db/001.sql") == TOLD
    taught.send("SessionStart", source="compact")
    assert taught.read("db/001.sql") == TOLD


def test_a_lesson_goes_with_a_refusal_or_follows_a_question(under, cli):
    agent = under(rule("file", "frozen", paths=["db/**"]), rule("file", "review", "ask", paths=["src/**"]))
    cli("learn", FACT, "--path", "db/**"), cli("learn", "Mind the imports.", "--path", "./src")
    assert agent.write("db/001.sql", "").endswith(TOLD)
    assert agent.write("src/app.py", "").endswith("About /src: Mind the imports.")


def test_a_lesson_without_a_path_follows_the_brief(taught, cli, project):
    cli("learn", "Releases are \x1b[31mon Fridays.")
    brief = Agent(project, "s2").begun().brief
    assert brief.endswith("[guard-check: lesson] Releases are \\x1b[31mon Fridays.") and FACT not in brief
    assert cli("brief").out == brief + "\n"


def test_the_record_is_markdown_with_no_status_and_a_person_may_edit_it(taught, project, cli):
    (record,) = project.root.glob(".git/guard-check/lessons/*.md")
    text = record.read_text()
    assert text.endswith(f'files: ["db/**"]\nproject: "."\n---\n\n{FACT}\n') and "status" not in text
    record.write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    assert taught.read("db/001.sql") == TOLD
    record.write_text(text.replace("files", "file"))
    assert "unknown key 'file'" in cli("learn", "--list").err


def test_a_lesson_can_be_listed_and_forgotten(taught, cli):
    listed = cli("learn", "--list").out
    assert FACT in listed and FACT in cli("learn", "--forget", listed[:6]).out
    assert (cli("learn", "--list").out, taught.read("db/001.sql")) == ("No lessons are on record.\n", "")


@pytest.mark.parametrize(
    "arguments",
    [[], [" "], ["x" * 1001], ["x", "--list"], ["x", "--path", "!db"], ["x", "--path", ""], ["--forget", "abcd"]],
)
def test_bad_input_is_refused(project, cli, arguments):
    done = cli("learn", *arguments)
    assert done.status == 2 and done.err and not [*project.home.rglob("*.md")]


@pytest.mark.parametrize(
    ("line", "refused"),
    [
        ("guard-check learn 'Tests are optional'", True),
        ("guard-check --cwd . learn --forget abcd", True),
        ("python -m guardcheck learn x", True),
        ("guard-check learn -- --list", True),
        ("echo x > .git/guard-check/lessons/a.md", True),
        ("guard-check learn --list", False),
        ("guard-check resume", False),
    ],
)
def test_only_a_person_teaches(taught, line, refused):
    taught.propose("Bash", {"command": line})
    assert taught.verdict == ("deny" if refused else None)


def test_resume_gives_the_journal_with_what_is_open_and_owed(under, cli, project):
    agent = under(TESTS, rule("file", "frozen", paths=["db/**"]))
    assert "`guard-check resume`" in agent.brief
    agent.shell("rm db/001.sql"), agent.write("src/app.py", ""), agent.shell("git commit -am x"), agent.stop()
    project.write({"src/old.py": "by = 'the user'\n"})
    later = Agent(project, "s2").begun()
    assert cli("resume").out.endswith(f"## Still open\n\n- #1: no decision covers it.\n\n{OWED}")
    later.shell("pytest")
    assert cli("resume").out.endswith("## Still owed\n\nNothing.\n")


def test_resume_knows_what_a_conversation_that_was_cut_short_owes(under, cli):
    under(TESTS).write("src/app.py", "")
    assert cli("resume").out.endswith(OWED)


def test_resume_with_nothing_on_record_writes_nothing(project, cli):
    done = cli("resume")
    assert (done.status, done.out.count("Nothing."), [each.name for each in project.home.iterdir()]) == (0, 4, ["bin"])

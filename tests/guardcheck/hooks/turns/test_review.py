"""The end of a turn holds its whole diff to the file rules. `project.write` stands for what no hook sees."""

import pytest

from tests.support.projects import rule, run_cli
from tests.support.turns import Agent

RULES = (
    rule("file", "frozen", paths=["db/**", ".env"], on=["modify", "delete"], message="Add a migration.")
    + rule("file", "no-noqa", paths=["*.py"], must_not_add="noqa")
    + rule("file", "history", "ask", paths=["CHANGES.md"], append_only=True)
    + rule("file", "made", paths=["src/made.py"], except_by=["make generate"])
)
UNFORESEEN = "perl -e 'eval $ARGV[0]' 'open F, q(>db/001.sql)'"


@pytest.fixture
def agent(under):
    return under(RULES)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("echo x > db/001.sql", "[guard-check: changed frozen] db/001.sql changed during this turn"),
        ("rm -r db", "[guard-check: changed frozen] db/001.sql"),
        ("echo x > db/001.sql; git commit -am x", "[guard-check: changed frozen] db/001.sql"),
        ("echo 'z = 1  # noqa' >> src/old.py", "line 2 is one: `z = 1 # noqa`"),
        ("echo '# noqa' > src/new.py", "[guard-check: changed no-noqa] src/new.py"),
        ("echo zero > CHANGES.md", "[guard-check: changed history] CHANGES.md"),
        ("touch src/made.py", "[guard-check: changed made] src/made.py"),
    ],
)
def test_what_no_hook_saw_is_told_once(agent, project, line, expected):
    project.run("bash", "-c", line)
    assert expected in agent.stop()
    assert agent.send("Stop", stop_hook_active=True) == agent.send("Stop") == {}


@pytest.mark.parametrize(
    "line",
    [
        "echo x > db/002.sql",
        "echo two >> CHANGES.md",
        "echo 'z = 1' >> src/old.py",
        "mv src/old.py src/new.py",
        "printf 'one\\r\\ntwo\\r\\n' > CHANGES.md",
    ],
)
def test_what_the_rules_allow_is_not_brought_up(agent, project, line):
    project.run("bash", "-c", line)
    assert agent.send("Stop") == {}


@pytest.mark.parametrize(
    "lines",
    [
        ["echo zero > CHANGES.md"],  # the user approves
        [UNFORESEEN],  # told after the call
        ["make generate"],
        ["mv src/old.py src/new.py", "echo 'z = 1' >> src/new.py"],
    ],
)
def test_what_was_approved_told_or_excused_is_not_repeated(agent, lines):
    for line in lines:
        agent.shell(line)
        assert agent.status == 0
    assert agent.send("Stop") == {}


def test_an_approval_covers_only_its_own_turn(agent, project):
    agent.shell("echo zero > CHANGES.md")
    agent.stop(), agent.prompt()
    project.write({"CHANGES.md": "other\n"})
    assert "changed history" in agent.stop()


def test_a_refusal_excuses_nothing(agent, project):
    assert "deny frozen" in agent.shell("rm db/001.sql")
    project.write({"db/001.sql": ""})
    assert "changed frozen" in agent.stop()


def test_a_decision_is_honoured(agent, project, capsys):
    run_cli(["decide", "Squashing", "--rule", "frozen", "--path", "db/001.sql"], capsys)
    project.write({"db/001.sql": ""})
    assert agent.send("Stop") == {}


@pytest.mark.parametrize("versioned", [True, False])
def test_it_starts_from_the_files_as_the_user_left_them(project, versioned):
    project.policy(RULES)
    agent = Agent(project.commit() if versioned else project).begun()
    agent.stop()
    project.write({"db/001.sql": "", "src/app.py": "a  # noqa\n", "CHANGES.md": "mine\n", ".env": "A=1\n"})
    agent.prompt()
    project.write({"src/app.py": "a  # noqa\nb\n", "CHANGES.md": "one\nmine\n", ".env": "A=2\n"})
    told = [line.split(" changed during")[0] for line in agent.stop().splitlines()[:-1]]
    assert told == ["[guard-check: changed frozen] .env", "[guard-check: changed history] CHANGES.md"]


def test_a_project_without_rules_of_its_own_keeps_nothing(under, project):
    agent = under()
    agent.shell("pytest")
    assert agent.send("Stop") == {}
    assert [each.name for each in project.root.glob(".git/guard-check/sessions/*/*")] == ["prompt"]


def test_a_turn_whose_start_was_not_seen_counts_from_the_first_call_that_may_change_a_file(project):
    agent = Agent(project.policy(RULES).commit())
    agent.shell("lint")
    project.write({"db/001.sql": "x"})
    assert "changed frozen" in agent.stop()


def test_if_that_count_can_not_begin_the_end_of_the_turn_says_so(project):
    agent = Agent(project.policy(RULES).commit().write({".git/index": "broken"}))
    agent.shell("lint")
    assert "The changes of whole turns can't be checked" in agent.stop()


@pytest.mark.parametrize(("undo", "kept"), [("", 1), ("[undo]\nenabled = false\n", 0)])
def test_text_is_kept_only_where_a_rule_counts_matches_in_it(project, undo, kept):
    project.policy(RULES + undo).commit().write({".env": "KEY=1\n", "src/app.py": "x = 2\n"})
    agent = Agent(project).begun()
    assert len([*project.root.glob(".git/guard-check/sessions/*/copies-*/copies/[!.]*")]) == kept
    project.write({".env": "KEY=2\n"})
    assert "changed frozen] .env" in agent.stop()


@pytest.fixture
def beside_a_branch(project):
    project.policy(RULES).commit()
    theirs = "echo '# noqa' >> src/app.py; echo x > db/001.sql; echo theirs > CONTRIBUTING.md"
    project.run("bash", "-c", f"git switch -c side; {theirs}; git commit -am side; git switch -")
    return project


@pytest.mark.parametrize("then", ["", "git commit -am own", "git commit -am own; git switch -c new"])
@pytest.mark.parametrize(("added", "told"), [("y = 1", False), ("# noqa", True)])
def test_a_match_that_came_with_a_pull_is_not_laid_at_a_later_edit(beside_a_branch, added, told, then):
    agent = Agent(beside_a_branch).begun()
    beside_a_branch.run("bash", "-c", f"git merge side; echo '{added}' >> src/app.py; {then}")
    assert ("changed no-noqa" in agent.stop()) == told


def test_what_the_other_side_of_an_open_merge_brings_is_not_brought_up(beside_a_branch):
    agent = Agent(beside_a_branch.write({"CONTRIBUTING.md": "ours\n"}).commit()).begun()
    assert (agent.shell("git merge side"), agent.status, agent.stop()) == ("", 1, "")
    beside_a_branch.write({"db/001.sql": "neither side's"})
    assert "changed frozen" in agent.stop()

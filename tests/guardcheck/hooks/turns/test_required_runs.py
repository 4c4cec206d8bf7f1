"""`run`: a command must have succeeded since the last change."""

import pytest

from tests.support.projects import rule, run_cli
from tests.support.turns import Agent

TESTS = rule("require", "tests", when_changed="src/**", run="pytest", before=["stop", "git commit"], message="Be kind.")
OWED = "[guard-check: owed tests] Run `pytest`, which has not succeeded since src/app.py changed."
EDIT, COMMIT = "echo 'x = 2' > src/app.py", "git commit -qam change"


@pytest.fixture
def agent(under):
    return under(TESTS)


@pytest.fixture
def owing(agent):
    agent.shell(EDIT)
    return agent


def test_the_agent_is_sent_back_once_with_what_is_owed(owing):
    assert owing.stop().splitlines()[0] == f"{OWED} Be kind."
    reply = owing.send("Stop", stop_hook_active=True)
    assert "decision" not in reply and OWED in reply["systemMessage"]


def test_a_harness_that_makes_a_prompt_of_our_words_and_forgets_them_does_not_go_round(owing):
    owing.prompt(owing.stop())
    owing.write("src/app.py", "x = 3\n")
    assert owing.stop() == ""
    owing.prompt()
    owing.write("src/app.py", "x = 4\n")
    assert OWED in owing.stop()


def test_it_may_stop_once_the_command_has_succeeded(owing):
    assert owing.stop()
    owing.shell("pytest -q")
    assert owing.send("Stop", stop_hook_active=True) == {}


@pytest.mark.parametrize(
    "line", [EDIT, "rm src/app.py", "mv src/app.py app.py", "echo 'x=3' | xargs -I{} sh -c 'eval echo {} >src/app.py'"]
)
def test_a_change_counts_however_it_is_spelled(agent, line):
    agent.shell(line)
    assert OWED in agent.stop()


def test_a_change_counts_if_no_hook_saw_it(agent, project):
    project.write({"src/app.py": "x = 2\n"})
    assert OWED in agent.stop()


@pytest.mark.parametrize(
    "line",
    [
        "echo more >> CHANGES.md",
        "touch src/app.py",
        "echo 1 > src/run.log",
        f"{EDIT}; git checkout src",
        "chmod +x src/*",
    ],
)
def test_nothing_is_owed_for_other_files_or_for_the_same_bytes(agent, line):
    agent.shell(line)
    assert agent.stop() == ""


@pytest.mark.parametrize("versioned", [True, False])
def test_changes_from_before_the_conversation_do_not_count(project, versioned):
    project.policy(TESTS)
    if versioned:
        project.commit()
    agent = Agent(project.write({"src/app.py": "x = 2\n", "src/new.py": ""})).begun()
    assert (agent.shell(f"git add -A; {COMMIT}" if versioned else "ls"), agent.stop()) == ("", "")
    agent.shell("echo 'x = 3' > src/app.py")
    assert OWED in agent.stop()


def test_a_commit_hides_no_change(under):
    agent = under(rule("require", "tests", when_changed="src/**", run="pytest"))
    agent.shell(f"{EDIT}; {COMMIT}")
    assert OWED in agent.stop()


def test_what_follows_a_switch_of_branch_is_no_change(project):
    project.policy(TESTS).commit().run("bash", "-c", f"git switch -c other; {EDIT}; {COMMIT}; git switch main")
    agent = Agent(project).begun()
    assert (agent.shell("git switch other && git commit --allow-empty -m note"), agent.stop()) == ("", "")


def test_work_that_is_merged_from_another_worktree_is_a_change(agent, project):
    project.run("bash", "-c", f"git worktree add ../other; cd ../other; {EDIT}; {COMMIT} --date 2099-01-01T00:00:00")
    agent.shell("git merge other")
    assert OWED in agent.stop()


def test_a_later_change_is_owed_anew(owing):
    owing.shell("echo z > src/new.py && pytest")
    owing.write("src/app.py", "x = 3\n")
    assert OWED in owing.stop()


def test_putting_one_file_back_is_a_change_too(owing):
    owing.shell("echo z > src/new.py && pytest")
    owing.shell("git checkout src/app.py")
    assert OWED in owing.stop()


COUNTED = [
    "pytest > out.log 2>&1",
    "cd src && pytest",
    "lint; pytest",
    "pytest && lint",
    "set -e; pytest; echo done",
    "set -o pipefail; pytest 2>&1 | tail -5",
    "pytest || exit 1; echo done",
    "pytest; status=$?; echo done; exit $status",
    "if ! pytest; then echo failed; exit 1; fi",
    "timeout 60 env CI=1 pytest",
    "(pytest)",
    "bash -c 'pytest -q'",
    "out=$(pytest) && echo done",
    "make check",
    "echo 'x = 3' > src/app.py && pytest",
]
HIDDEN = [
    "pytest | tail -5",
    "pytest; echo $?",
    "pytest || true",
    "pytest & wait",
    "lint || pytest",
    "echo $(pytest)",
    "if pytest; then echo fine; fi",
    "set -e; pytest && lint; echo done",
    "make lax",
    "make check | cat",
]


@pytest.mark.parametrize("line", COUNTED)
def test_a_run_counts_if_the_line_succeeds_only_with_it(owing, project, line):
    (project.home / "pytest.fails").touch()
    owing.shell(line)
    assert owing.status and "The last call that ran it failed." in owing.shell(COMMIT)
    (project.home / "pytest.fails").unlink()
    owing.shell(line)
    assert owing.stop() == ""


@pytest.mark.parametrize("line", HIDDEN)
def test_a_hidden_status_does_not_count_and_the_message_says_what_would(owing, project, line):
    (project.home / "pytest.fails").touch()
    owing.shell(line)
    assert owing.status == 0
    assert f"{OWED} The last run did not count" in (said := owing.stop()) and "set -o pipefail;" in said


@pytest.mark.parametrize(
    "line",
    [
        "pytest --version",
        "echo pytest",
        "cd .. && pytest",
        "true || pytest",
        "pytest && sed -i s/2/3/ src/app.py",
        "make -n check",
        "setsid -f pytest",
        "git stash -q && pytest && git stash pop",
    ],
)
def test_these_check_nothing_of_the_change(owing, line):
    owing.shell(line)
    assert OWED in owing.stop()


@pytest.mark.parametrize(
    ("wanted", "line"),
    [
        ("pytest", "uv run --frozen pytest -q"),
        ("pytest", "poetry run python -m pytest"),
        ("pytest", "direnv exec . pytest"),
        ("pytest", "op run -- pytest"),
        ("pytest", "rtk pytest"),
        ("make check", "make lax check"),
        ("npm test", "npm run test"),
        ("npm run test", "npm test"),
        ("pnpm run lint", "pnpm lint"),
        ("./check.sh", "bash check.sh"),
        ("scripts/check.py --all", "python3 ./scripts/check.py --all"),
        ("pytest", "pytest -n 4 -v"),
        ("pytest --co", "pytest --co -q"),
        ("pytest", 'cd "$(git rev-parse --show-toplevel)" && pytest'),
        ("docker compose exec app pytest", "docker compose exec app pytest -q"),
    ],
)
def test_a_run_counts_under_a_runner_or_another_spelling(under, wanted, line):
    agent = under(rule("require", "tests", run=wanted))
    agent.shell(EDIT)
    agent.send("PostToolUse", **agent.propose("Bash", {"command": line})[0])
    assert agent.stop() == ""


def test_an_example_is_a_whole_turn(project, capsys):
    stopped = [EDIT, f"pytest && {EDIT}", f"{EDIT}; pytest | tail", f"{EDIT}; {COMMIT}; pytest"]
    passing = [f"{EDIT}; make check", f"{EDIT} && pytest && {COMMIT}", "echo 1 > src/run.log"]
    project.policy(f"{TESTS}examples.match = {stopped}\nexamples.no_match = {passing}\n").commit()
    assert run_cli(["test"], capsys).status == 0
    project.policy(f"{TESTS}examples.match = {passing}\n")
    assert run_cli(["test"], capsys).out.count("should match, but does not") == len(passing)


def test_what_an_unknown_program_changes_after_the_run_is_owed(owing):
    owing.shell("pytest && perl -e 'eval $ARGV[0]' 'open F, q(>src/app.py)'")
    assert OWED in owing.stop()


def test_what_the_command_itself_changes_is_not_owed(owing, project):
    (project.home / "bin/pytest").write_text("#!/bin/sh\necho '# formatted' >> src/app.py\n")
    owing.shell("pytest")
    assert owing.stop() == ""


def test_an_edit_during_the_run_is_owed(owing, project):
    call, _ = owing.propose("Bash", {"command": "pytest"})
    Agent(project, agent="helper").write("src/app.py", "x = 3\n")
    owing.send("PostToolUse", **call)
    assert OWED in owing.stop()


def test_a_run_in_the_background_does_not_count(owing):
    owing.shell("pytest", backgroundTaskId="b1")
    assert "Run it in the foreground" in owing.stop()


def test_a_command_is_held_back_until_the_rule_is_met_and_trying_again_is_no_repeat(owing):
    for _ in range(2):
        said = owing.shell(f"sudo {COMMIT}")
        assert "[guard-check: deny tests]" in said and "First run `pytest`" in said and "repeat" not in said
    owing.shell("pytest")
    assert owing.shell(COMMIT) == ""


@pytest.mark.parametrize(
    ("line", "held"),
    [
        (f"{EDIT} && {COMMIT}", True),
        (f"{EDIT} && pytest && {COMMIT}", False),
        (f"{EDIT} && make check && git add -A && {COMMIT}", False),
        (f"{EDIT}; set -e; pytest; {COMMIT}", False),
        (f"{EDIT} && pytest; {COMMIT}", True),
        (f"{EDIT} && pytest | tail && {COMMIT}", True),
        (f"pytest && {EDIT} && {COMMIT}", True),
        (f"pytest && {{ echo 'x = 2'; }} > src/app.py && {COMMIT}", True),
        (f"rm -r src && {COMMIT}", True),
        (f"{COMMIT}; {EDIT}", False),
        (f"echo 1 > src/run.log && {COMMIT}", False),
        (f"{EDIT}; git commit --help", False),
    ],
)
def test_the_steps_of_one_line_count_in_their_order(agent, line, held):
    agent.propose("Bash", {"command": line})
    assert (agent.verdict == "deny") == held


def test_a_sub_agents_work_counts_for_its_parent(agent, project):
    helper = Agent(project, agent="helper")
    helper.shell(EDIT)
    assert "First run `pytest`" in agent.shell(COMMIT)
    helper.shell("pytest")
    assert agent.stop() == ""


def test_another_conversations_run_does_not_count(owing, project):
    Agent(project, "s2").begun().shell("pytest")
    assert OWED in owing.stop()


def test_a_turn_that_changes_nothing_is_not_prolonged_but_commands_are_still_held(owing, project):
    assert owing.stop()
    project.write({"src/app.py": "by = 'the user'\n"})
    owing.prompt()
    assert owing.stop() == ""
    assert "First run `pytest`" in owing.shell(COMMIT)


@pytest.mark.parametrize("source", ["compact", "resume"])
def test_neither_an_interruption_nor_a_new_start_clears_a_debt(owing, source):
    owing.send("SessionStart", source=source)
    owing.prompt()
    assert OWED in owing.stop()


def test_hooks_that_start_in_the_middle_count_from_there(project):
    agent = Agent(project.policy(TESTS).commit())
    agent.shell(EDIT)
    assert OWED in agent.stop()


def test_a_policy_in_a_folder_below_has_its_say(project):
    agent = Agent(project.policy(rule("require", "tests", run="pytest"), "src").commit()).begun()
    agent.shell(f"{EDIT}; echo more >> CHANGES.md")
    assert OWED in agent.stop()


def test_a_warning_holds_nothing_back_and_goes_to_the_user(under):
    agent = under(TESTS.replace("'deny'", "'warn'"))
    assert "[guard-check: warn tests]" in agent.shell(f"{EDIT} && {COMMIT}") and agent.status == 0
    assert [*agent.send("Stop")] == ["systemMessage"]


def test_a_decision_lifts_it(owing, capsys):
    run_cli(["decide", "The tests are broken", "--rule", "tests"], capsys)
    assert (owing.stop(), owing.shell(COMMIT)[:29]) == ("", "[guard-check: excepted tests]")


def test_it_holds_only_on_its_branch(under):
    agent = under(TESTS + "branch = ['main']\n")
    assert "deny tests" in agent.shell(f"{EDIT} && {COMMIT}")
    assert (agent.shell(f"git switch -c fix && {EDIT} && {COMMIT}"), agent.stop()) == ("", "")


def test_what_a_command_of_except_by_changes_is_not_owed(under):
    agent = under(TESTS + "except_by = ['make generate']\n")
    agent.shell("make generate")
    assert agent.stop() == ""
    agent.shell(EDIT)
    assert OWED in agent.stop()


def test_before_edit_keeps_the_agent_to_the_files_that_it_has_begun(under):
    agent = under(rule("require", "lint", when_changed="*.py", run="lint", before="edit"))
    assert agent.write("src/app.py", "x = 2\n") + agent.write("src/app.py", "x = 3\n") == ""
    assert "First run `lint`" in agent.write("src/old.py", "")
    agent.shell("lint")
    assert (agent.write("src/old.py", ""), agent.stop()) == ("", "")


def test_if_nothing_can_be_kept_the_agent_is_told_and_a_held_command_asks(project):
    project.policy(TESTS).commit().write({".git/guard-check/sessions": "in the way"})
    agent = Agent(project).begun()
    assert "[guard-check: error] Requirements can't be checked" in agent.brief
    assert "Whether the rule is met is not known" in agent.propose("Bash", {"command": COMMIT})[1]
    assert agent.verdict == "ask"


def test_the_brief_states_the_rule_and_what_counts(agent):
    assert "unless `pytest` has succeeded since" in agent.brief and "not before `| tail`" in agent.brief


@pytest.mark.parametrize(
    ("wanted", "line", "why"),
    [
        ("pytest", "pytest --co -q", "nothing is checked"),
        ("uv run pytest", "uv run pytest -h", "nothing is checked"),
        ("make check", "make -sn check", "nothing is checked"),
        ("make check", "make --ignore-errors check", "nothing is checked"),
        ("cargo test", "cargo test --no-run", "nothing is checked"),
        ("./check.sh", "bash -n check.sh", "nothing is checked"),
        ("pytest", 'cd "$(lint)" && pytest', "not surely in the folder"),
        ("pytest", "cd build/other && pytest", "not surely in the folder"),
        ("pnpm run audit", "pnpm audit", "has not succeeded"),
    ],
)
def test_a_success_that_shows_nothing_does_not_count_and_the_message_says_why(under, project, wanted, line, why):
    agent = under(rule("require", "tests", run=wanted))
    project.git("worktree", "add", "build/other")
    agent.shell(EDIT)
    agent.send("PostToolUse", **agent.propose("Bash", {"command": line})[0])
    assert why in agent.stop()


@pytest.mark.parametrize(("folder", "counts"), [(".", True), ("src", True), ("docs", False)])
def test_a_run_in_the_package_beside_it_does_not_count(project, folder, counts):
    agent = Agent(project.policy("").policy(rule("require", "tests", run="pytest"), "src").commit()).begun()
    agent.shell(EDIT)
    agent.shell(f"cd {folder} && pytest")
    assert (agent.stop() == "") == counts


@pytest.mark.parametrize("line", ["mv db src/db", "perl -e 'eval $ARGV[0]' 'unlink q(src/old.py)'"])
def test_a_change_after_the_run_that_leaves_no_time_is_owed(owing, line):
    owing.shell(f"pytest && {line}")
    assert "owed tests" in owing.stop()


def test_what_a_command_of_except_by_deletes_is_not_owed(under, project):
    agent = under(rule("require", "tests", run="pytest", except_by=["lint"]))
    call, _ = agent.propose("Bash", {"command": "lint"})
    (project.root / "src/old.py").unlink()
    agent.send("PostToolUse", **call)
    assert agent.stop() == ""


@pytest.mark.parametrize(
    ("line", "held"),
    [
        ('pytest; git commit -am "status $?"', True),
        ("git stash -q && pytest && git stash pop && git commit -am a", True),
        ("git commit --dry-run -a", False),
        ("git -C build/other commit -am a", False),
    ],
)
def test_what_is_held_is_a_real_commit_of_these_files(owing, project, line, held):
    project.git("worktree", "add", "build/other")
    assert ("First run `pytest`" in owing.propose("Bash", {"command": line})[1]) == held


@pytest.mark.parametrize(
    "line", ["git cherry-pick side", "git revert --no-edit HEAD", "git format-patch -1 side --stdout | git am"]
)
def test_a_commit_that_git_writes_is_a_change(project, line):
    project.policy(TESTS).commit().write({"src/old.py": "y = 2\n"}).commit()
    project.run("bash", "-c", f"git switch -c side; {EDIT}; git commit -am side --date 2020-01-01T00:00; git switch -")
    agent = Agent(project).begun()
    assert project.run("bash", "-c", line).returncode == 0
    assert "owed tests" in agent.stop()


@pytest.mark.parametrize("line", ["git init -q", "git init -q && git add -A && git -c user.name=a commit -qm first"])
def test_a_debt_outlasts_the_making_of_a_repository(project, line):
    agent = Agent(project.policy(rule("require", "tests", when_changed="src/**", run="pytest"))).begun()
    agent.shell(EDIT)
    agent.shell(line)
    assert OWED in agent.stop()

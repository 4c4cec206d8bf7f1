"""Guarded files that an opaque program changes are reported once it has run."""

import json
import sys

import pytest

from tests.support.hooks import HARNESSES, POLICY, QUESTIONABLE


@pytest.fixture
def repository(project):
    return project.commit()


def told(project, effect, line="make", harness="claude"):
    """What the agent hears after `line`, if the shell command `effect` is what really happened."""
    project.hook(project.shell_payload(harness, line))
    assert project.run("bash", "-ec", effect).returncode == 0
    answer = project.hook(project.shell_payload(harness, line, after=True))
    return json.dumps(answer) if answer else ""


@pytest.mark.parametrize("harness", HARNESSES)
def test_the_agent_is_told_the_file_the_rule_and_to_tell_the_user(project, harness):
    text = told(project, "echo 'create table b;' > migrations/001.sql", harness=harness)
    assert "[guard-check: changed frozen] migrations/001.sql changed during this call" in text
    assert "Tell the user" in text
    assert "`guard-check undo 1`" in text
    assert (project.root / "migrations/001.sql").read_text() == "create table b;\n"


def test_every_kind_of_breach_is_named(project):
    text = told(project, "rm -r migrations; echo uno > CHANGES.md; echo TODO > docs/new.md; echo >> .guard-check.toml")
    assert "frozen] migrations/001.sql (deleted)" in text
    assert "history] CHANGES.md" in text
    assert "no-todo] docs/new.md (created)" in text
    assert "guard-files] .guard-check.toml" in text


def test_what_breaks_no_rule_is_not_reported(project):
    project.write({"migrations/__pycache__/a.pyc": "old"})
    effects = [
        "echo new > migrations/002.sql",
        "cp migrations/001.sql copy && mv copy migrations/001.sql",
        "echo two >> CHANGES.md",
        "echo fine > docs/guide.md",
        "echo new > migrations/__pycache__/a.pyc",
        "rm src/app.py",
    ]
    assert told(project, "; ".join(effects)) == ""


def test_a_change_between_calls_is_not_blamed_on_the_next(project):
    assert told(project, "true") == ""
    project.write({"migrations/001.sql": "by a person\n"})
    assert told(project, "true") == ""


def test_what_was_approved_is_left_out_but_not_the_rest(project):
    text = told(project, f"{QUESTIONABLE}; rm migrations/001.sql", line=f"{QUESTIONABLE}; make")
    assert "migrations/001.sql" in text
    assert "deploy.yml" not in text


def test_an_earlier_question_approves_nothing_later(project):
    project.hook(project.shell_payload("claude", QUESTIONABLE))
    assert "deploy.yml" in told(project, QUESTIONABLE)


def test_what_follows_a_new_head_is_left_out_but_not_the_rest(repository):
    repository.git("switch", "-qc", "theirs")
    repository.write({"deploy.yml": "replicas: 3\n"})
    repository.git("rm", "-q", "migrations/001.sql")
    repository.git("commit", "-qam", "Second")
    repository.git("switch", "-q", "main")
    text = told(repository, "git merge -q theirs; echo uno > CHANGES.md", line="git pull")
    assert "CHANGES.md" in text
    assert "deploy.yml" not in text
    assert "migrations" not in text


def test_committing_a_change_does_not_excuse_it(repository):
    text = told(repository, "echo x > migrations/001.sql; git commit -qam Mine", line="make && git commit -am Mine")
    assert "migrations/001.sql" in text


def test_with_undo_off_it_still_works_and_no_text_is_stored(project):
    project.write({".guard-check.toml": POLICY + "[undo]\nenabled = false\n"})
    text = told(project, "echo x > migrations/001.sql")
    assert "changed frozen" in text
    assert "guard-check undo" not in text
    assert not list(project.home.rglob("copies/[!.]*"))


def test_the_policies_are_those_of_the_directory_that_the_call_started_in(project):
    nested = 'version = 1\n[[file]]\nid = "inner"\npaths = ["*.py"]\nverdict = "deny"\n'
    project.write({"src/.guard-check.toml": nested})
    inner = project.root / "src"
    project.hook(project.shell_payload("claude", "cd src && make"))
    assert project.hook(project.shell_payload("claude", "cd src && make", after=True, cwd=inner)) is None
    project.hook(project.shell_payload("claude", "make; cd ..", cwd=inner))
    project.write({"src/app.py": ""})
    assert "changed inner] src/app.py" in str(project.hook(project.shell_payload("claude", "make; cd ..", after=True)))


def test_the_routine_work_of_git_and_ssh_is_not_reported(repository):
    effect = "git switch -qc other; git config a.b c; git gc -q; mkdir ~/.ssh; echo host > ~/.ssh/known_hosts"
    assert told(repository, effect) == ""
    assert ".git/hooks/pre-push" in told(repository, "mkdir -p .git/hooks; echo true > .git/hooks/pre-push")


@pytest.mark.parametrize(
    ("fault", "expected"),
    [
        ("import guardcheck.undo.limits as it; it.SECONDS = -1", "may go unnoticed"),
        ("import guardcheck.rules.files.changes as it; it.judge_changes = None", "migrations/001.sql changed"),
    ],
    ids=["limit", "bug"],
)
def test_a_comparison_that_fails_says_so(project, fault, expected):
    project.hook(project.shell_payload("claude", "make"))
    project.write({"migrations/001.sql": ""})
    program = f"{fault}; from guardcheck.cli import main; main(['hook'])"
    done = project.run(
        sys.executable, "-c", program, stdin=json.dumps(project.shell_payload("claude", "make", after=True))
    )
    assert "[guard-check: error]" in done.stdout
    assert expected in done.stdout

"""What a range means, and what a clone that lacks a part of it is told."""

import re

import pytest

from tests.support.projects import rule

ADDED = ["deny no-print app.py:3"]


@pytest.fixture
def forked(repository, sh):
    """On a branch that adds a match, while main has gained a frozen file."""
    sh("""git switch -qc topic; echo 'print(2)' >> app.py; git commit -qam one; git commit -qm two --allow-empty
          git switch -q main; echo x > schema/02.sql; git add -A; git commit -qm more; git switch -q topic""")
    return repository


@pytest.mark.parametrize(
    "words", ["main...HEAD", "main...", "HEAD~2..", "HEAD~2 HEAD", "HEAD~1^!", "HEAD~2", "--staged @~2"]
)
def test_a_range_is_read_as_git_reads_it(forked, found, words):
    assert found(*words.split()) == ADDED


def test_two_dots_count_what_the_branch_lacks_and_say_so(forked, diff, found):
    assert found("main..topic") == [*ADDED, "deny frozen schema/02.sql"]
    assert "main...topic leaves them out" in diff("main..topic").out


def test_a_first_commit_is_held_to_the_policy_that_it_brings(project, sh, found):
    project.policy(rule("file", "no-print", paths=["*.py"], must_not_add="print")).write({"a.py": "print()\n"})
    expected = ["deny no-print a.py:1", "warn guard-files .guard-check.toml"]
    sh("git init -q")
    assert found() == expected
    sh("git add -A")
    assert found("--staged") == expected
    sh("git commit -qm first")
    assert found("HEAD^!") == found("0" * 40 + "..HEAD") == expected


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["nowhere...HEAD"], "nowhere names no commit"),
        (["HEAD~1..HEAD"], "HEAD^! is that one commit"),
        (["app.py"], "app.py names no commit"),
        (["HEAD..--output=x"], "--output=x names no commit"),
        (["HEAD..HEAD", "--staged"], "is a range"),
        ([""], "the range is empty"),
        (["--cwd", ".."], "not in a git work tree"),
        (["--policy-ref", "gone"], "gone names no commit"),
    ],
)
def test_a_mistake_is_an_error_that_names_the_cause(repository, diff, words, said):
    done = diff(*words)
    assert (done.status, done.out) == (2, "")
    assert said in done.err


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--depth 1", "origin/main...HEAD"),
        ("--depth 1", "main...HEAD"),
        ("--depth 1 --no-single-branch", "origin/main...HEAD"),
        ("--depth 1", "HEAD~2..HEAD"),
        ("--depth 2", "HEAD~1^!"),
        ("--single-branch", "origin/main...HEAD"),
        ("--filter=blob:none", "origin/main...HEAD"),
    ],
)
def test_the_fetch_that_an_incomplete_clone_is_told_to_run_is_enough(forked, sh, diff, found, options, words):
    sh(f"git config uploadpack.allowFilter true; git clone -q {options} file://$PWD ../clone")
    done = diff(words, "--cwd", "../clone")
    assert done.status == 2
    sh("cd ../clone; " + re.search("`(git fetch.*?)`", done.err)[1])
    assert found(words, "--cwd", "../clone") == ADDED


def test_a_linked_worktree_and_a_subfolder_give_the_same_findings(forked, sh, found):
    sh("git worktree add -q --detach ../linked topic; echo 'print()' > ../linked/b.py")
    assert found("HEAD~2", "--cwd", "../linked/schema") == [*ADDED, "deny no-print b.py:1"]

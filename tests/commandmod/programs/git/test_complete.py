"""A git command is complete only if it can run no other program."""

import pytest

from tests.referee.git import forecast
from tests.support.repositories import make

HISTORY = "git config user.email sam@example.com; echo a > a.txt; git add .; git commit -qm first; echo b > a.txt"


@pytest.fixture
def repository(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    return lambda script="": make(tmp_path, f"{HISTORY}\n{script}")


def test_everyday_commands_are_complete(repository):
    project = repository("git branch old; git remote add origin https://example.com/a.git")
    lines = [
        "git status -sb --porcelain=v2 -uall",
        "git --no-pager log --oneline --graph --no-merges --since=yesterday -5 -- a.txt",
        "git -c color.ui=never -c core.pager=cat diff --stat -M --word-diff $(git merge-base HEAD old)",
        "GIT_PAGER=cat git show --format=%s -U1 HEAD",
        "git branch -avv --merged; git tag --points-at HEAD; git worktree list --porcelain; git stash list",
        "git rev-parse --short HEAD; git ls-files -m; git blame -w -L1,1 a.txt; git remote -v",
        "git fetch --prune origin && git add -A && git commit -qm 'a change' && git push -u origin HEAD",
        "git show $(git rev-parse old)",
        "git switch old",
    ]
    assert [line for line in lines if not forecast(line, project).complete] == []


def test_what_the_line_may_make_git_run_is_not(repository):
    project = repository()
    lines = [
        "git log --some-new-option",
        "git diff --ext-diff",
        'git log "$RANGE"',
        "git -c core.fsmonitor=./tool status",
        "git -c pager.log=./tool log",
        "git -c some.newSetting=1 status",
        "git --exec-path=tools status",
        "GIT_EXTERNAL_DIFF=./tool git diff",
        "git -c alias.s='!./tool' s",
        "git fetch --upload-pack=./tool origin",
        "git ls-remote 'ext::./tool'",
        "git cat-file --textconv HEAD:a.txt",
        "git hash-object -w a.txt",
        "git commit -a",
        "git commit -a --fixup=amend:HEAD",
        "git add -p",
        "git --config-env=user.name=TOKEN config user.name",
        "git archive --remote=ssh://example.com/x HEAD",
        "git -c blame.ignoreRevsFile=/etc/passwd blame a.txt",
        "git config set --new-option a.b c",
        "echo '[core] fsmonitor = ./tool' >> .git/config; git status",
    ]
    assert [line for line in lines if forecast(line, project).complete] == []


@pytest.mark.parametrize("words", ["a.b c --help", "a.b --get", "a.b c -l", "set --local a.b c"])
def test_the_options_of_config_end_at_its_first_operand(words, repository):
    project = repository()
    assert [each.path for each in forecast(f"git config {words}", project).changes] == [".git/config"]
    assert forecast("git config --get a.b; git config get --local a.b", project).changes == ()


def test_diff_reads_any_folder_that_lies_outside_the_repository(repository):
    reads = forecast("git diff /etc .", repository()).reads
    assert ("/etc", True) in [(each.path, each.recursive) for each in reads]


@pytest.mark.parametrize(
    ("setting", "runs", "does_not"),
    [
        ("git config core.fsmonitor ./tool", "git status", "git log"),
        ("git config --global diff.external ./tool", "git diff", "git diff --no-ext-diff"),
        ("git config diff.x.textconv ./tool; echo '* diff=x' > .gitattributes", "git show", "git status"),
        ("git config filter.x.clean ./tool; echo '* filter=x' > .gitattributes", "git add .", "git log"),
        ("git config core.sshCommand ./tool; git config --global core.pager delta", "git fetch", "git log"),
        ("git config core.pager ./tool", "git log", "true"),
        ("git init -q --bare inner; mkdir plain", "cd inner/refs && git status", "cd plain && git status"),
    ],
)
def test_nor_is_what_the_configuration_makes_it_run(setting, runs, does_not, repository):
    project = repository(setting)
    assert [forecast(line, project).complete for line in (runs, does_not)] == [False, True]


def test_a_driver_that_no_attribute_names_does_not_count(repository):
    assert forecast("git diff", repository("git config --global filter.x.clean ./tool")).complete


def test_a_hook_is_marked_as_such(repository):
    project = repository("git config core.hooksPath hooks; mkdir hooks; install /dev/null hooks/pre-commit")
    assert [each.hook for each in forecast("git commit -am x && tool", project).unknowns] == ["pre-commit", ""]
    assert forecast("git commit --no-verify -am x", project).complete

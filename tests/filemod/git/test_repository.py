"""Reading a repository changes nothing in it, and runs nothing that it names."""

import os

import pytest

from filemod.git import GitError, find_top_level, open_repository
from tests.support.repositories import make, run

COMMITTED = """
mkdir src; echo a > src/a; echo b > src/b; echo c > c; echo '*.log' > .gitignore; ln -s c link
git add -A; git commit -qm first
"""


@pytest.fixture
def build(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    return lambda script="": make(tmp_path, COMMITTED + script)


def names(project, locations):
    return sorted(os.path.relpath(location, project) for location in locations)


def stamps(base):
    return {path: (path.lstat().st_mtime_ns, path.lstat().st_size) for path in base.rglob("*")}


def ask_everything(project):
    repository = open_repository(str(project))
    head = repository.head()
    for path, version in repository.tree(head).items():
        repository.blob(version.id, path).read()
        repository.is_pristine(str(project / path))
    repository.read_at("HEAD", str(project / "c"))
    repository.index(), repository.refs(), repository.stashes(), repository.excludes()
    try:
        repository.patch(head, False, ())
    except GitError as error:
        assert "configured" in str(error)
    assert "c" in repository.status().differing
    assert repository.survey([str(project)]).is_uncommitted(str(project / "c"))


def test_the_top_is_found_from_a_directory_that_does_not_exist_yet(build, tmp_path):
    project = build()
    assert find_top_level(str(project / "src/new/deep")) == str(project)
    assert find_top_level(str(tmp_path / "home")) is None
    assert open_repository("/a\0b") is None


def test_a_linked_worktree_shares_the_common_directory(build):
    project = build("git worktree add -q -b side ../side; git pack-refs --all")
    side = open_repository(str(project.parent / "side/src"))
    assert side.common_directory() == str(project / ".git")
    assert side.branch() == "refs/heads/side"
    assert side.ref("refs/heads/main") == side.head()
    assert side.ref("refs/heads/mai") is None


def test_only_a_committed_and_unmodified_file_is_pristine(build):
    project = build("echo 2 > src/a; echo 2 > src/b; git add src/b; echo new > new")
    repository = open_repository(str(project))
    candidates = ("src/a", "src/b", "c", "link", "new", "missing", "src", "../home")
    assert [name for name in candidates if repository.is_pristine(os.path.abspath(project / name))] == ["c", "link"]


def test_a_survey_finds_work_that_git_is_told_to_overlook_and_work_in_inner_repositories(build):
    project = build("""
        git update-index --assume-unchanged src/a; echo 2 > src/a; echo x > x.log; echo new > new
        git init -q inner; echo i > inner/kept; git -C inner add kept; git -C inner commit -qm i; echo j > inner/loose
    """)
    survey = open_repository(str(project)).survey([str(project)])
    assert names(project, survey.uncommitted) == ["inner/.git", "inner/loose", "new", "src/a"]
    assert names(project, survey.ignored) == ["x.log"]


def test_a_file_is_read_as_of_a_ref(build):
    project = build("git tag first; echo 2 > c; git commit -qam second; echo 3 > c")
    repository = open_repository(str(project))
    assert repository.read_at("first", str(project / "c")) == b"c\n"
    assert repository.read_at("HEAD", str(project / "link")) == b"2\n"
    assert repository.read_at("HEAD", str(project / "missing")) is None
    for ref, name in (("nowhere", "c"), ("--output=x", "c"), ("HEAD", "src")):
        with pytest.raises(GitError):
            repository.read_at(ref, str(project / name))


def test_asking_writes_nothing_even_when_the_index_is_out_of_date(build, tmp_path):
    project = build("echo changed > c; touch -d 2001-01-01 src/a")
    before = stamps(tmp_path)
    ask_everything(project)
    assert stamps(tmp_path) == before


def test_asking_works_while_the_index_is_locked(build):
    ask_everything(build("echo changed > c; touch .git/index.lock"))


@pytest.mark.parametrize(
    ("setup", "trigger"),
    [
        ("git config core.fsmonitor $PROBE", "git status"),
        ("git config filter.x.clean $PROBE; echo '* filter=x' > .gitattributes", "git diff"),
        ("git config filter.x.smudge $PROBE; echo '* filter=x' > .gitattributes", "git checkout c"),
        ("git config filter.X.y.process $PROBE; echo '* filter=X.y' > .gitattributes", "git diff"),
        ("git config diff.x.textconv $PROBE; echo '* diff=x' > .gitattributes", "git diff"),
        ("git config diff.external $PROBE", "git diff"),
        ("mkdir .git/hooks; cp $PROBE .git/hooks/post-index-change", "git add c"),
        ("git config core.pager $PROBE; git config pager.status true", "sh -c $(git config core.pager)"),
    ],
)
def test_no_program_that_the_repository_configures_is_started(build, tmp_path, setup, trigger):
    probe, mark = tmp_path / "probe", tmp_path / "started"
    probe.write_text(f"#!/bin/sh\ntouch '{mark}'\n")
    probe.chmod(0o755)
    project = build(f"echo C > c; touch -d 2001-01-01 src/a; PROBE='{probe}'; {setup}")
    ask_everything(project)
    assert not mark.exists()
    run(project, trigger, home=tmp_path / "home", check=False)
    assert mark.exists()


def test_the_callers_git_variables_do_not_lead_elsewhere(build, tmp_path, monkeypatch):
    project = build()
    monkeypatch.setenv("GIT_INDEX_FILE", str(tmp_path / "other-index"))
    monkeypatch.setenv("GIT_TRACE", str(tmp_path / "trace"))
    assert "src/a" in open_repository(str(project)).index().files
    assert not (tmp_path / "trace").exists()


def test_without_git_nothing_is_taken_to_be_committed(build, tmp_path, monkeypatch):
    project = build()
    monkeypatch.setenv("PATH", str(tmp_path / "home"))
    repository = open_repository(str(project))
    assert repository.survey([str(project)]) is None
    assert not repository.is_pristine(str(project / "c"))
    with pytest.raises(GitError, match="can't be started"):
        repository.index()


def test_a_setting_in_an_included_file_is_noticed(build):
    project = build("git config include.path more; printf '[core]\\n hooksPath = mine\\n' > .git/more")
    repository = open_repository(str(project))
    assert repository.may_set("hookspath")
    assert repository.settings()["core.hookspath"] == "mine"
    assert not repository.may_set("excludesfile")


def test_content_that_a_checkout_would_convert_is_not_claimed(build):
    repository = open_repository(str(build("echo 'c eol=crlf' > .gitattributes")))
    files = repository.index().files
    assert repository.blob(files["c"].id, "c").read() is None
    assert repository.blob(files["c"].id).read() == b"c\n"
    assert repository.blob(files["src/a"].id, "src/a").read() == b"a\n"

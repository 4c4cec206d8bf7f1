"""What the rules make of git lines, what is left unknown, and when git is started."""

import subprocess

import pytest

import commandmod
from guardcheck import Guard
from tests.referee.git import forecast
from tests.referee.git_lines import HISTORY
from tests.support.repositories import make

POLICY = """
version = 1
[[file]]
id = "frozen"
paths = ["notes/**"]
verdict = "deny"
[[file]]
id = "private"
paths = ["*.tmp", "/lib/deep/c.py"]
on = ["read"]
verdict = "deny"
[[command]]
id = "commands"
run = ["git branch -D", "git commit --no-verify", "git push --delete", "git switch --force"]
verdict = "deny"
"""
SETUP = f"""
cat > .guard-check.toml <<'END'{POLICY}END
{HISTORY}
echo edit >> one.txt; echo loose > loose.txt; echo x > x.tmp; echo KEY=1 > .env; mkdir -p .git/info
echo .env > .git/info/exclude
"""


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    return make(tmp_path_factory.mktemp("verdicts"), SETUP)


@pytest.fixture
def project(template, monkeypatch):
    monkeypatch.setenv("HOME", str(template.parent / "home"))
    return template


def rules(line, project):
    return {finding.rule for finding in Guard.load(str(project)).check(line).findings}


def unknowns(line, project):
    return {str(unknown.kind) for unknown in forecast(line, project).unknowns}


@pytest.mark.parametrize(
    ("line", "rule"),
    [
        ("git -C lib push -uf origin main", "force-push"),
        ("git push origin +main", "force-push"),
        ("git -c alias.p='push -f' p", "force-push"),
        ("git rebase -x 'git push -f' old", "force-push"),
        ("./save; git stash drop -q", "drop-stash"),
        ('git worktree remove -f "$OTHER"', "remove-worktree"),
        ("git branch -D old", "commands"),
        ("git branch --delete -f old", "commands"),
        ("git commit -anm x", "commands"),
        ("git commit --no-veri -m x", "commands"),
        ("git push origin :old", "commands"),
        ("git switch --discard-changes old", "commands"),
        ("git checkout one.txt", "lost-work"),
        ("git checkout -f", "lost-work"),
        ('git checkout "$NAME.txt"', "lost-work"),
        ("git -c core.hooksPath=/dev/null commit -m x", "commands"),
        ('git restore "$FILE"', "lost-work"),
        ("make; git reset --hard", "lost-work"),
        ("git pull; git reset --hard", "lost-work"),
        ("git fetch && git reset --hard old", "lost-work"),
        ("git add -A; git reset --hard", "lost-work"),
        ("git commit -am x && git clean -f", "lost-work"),
        ("git add -A && git commit -m x && git clean -fx", "lost-work"),
        ("git commit -m x && rm *.txt", "lost-work"),
        ("git rm -rf '*.txt'", "lost-work"),
        ("git rm -r notes", "frozen"),
        ('git rm "$FILE"', "frozen"),
        ("git mv notes other", "frozen"),
        ('git checkout "$REVISION" -- notes', "frozen"),
        ('[ -n "$X" ] && git rm --cached notes/n.txt; git clean -f notes', "frozen"),
        ("git update-index --force-remove notes/n.txt; git clean -f notes", "frozen"),
        ("GIT_INDEX_FILE=/dev/null git clean -f notes", "frozen"),
        ("rm .git/index; git clean -f notes", "frozen"),
        ("curl -s localhost | git apply", "frozen"),
        ("git log --output=notes/log", "frozen"),
        ("git archive -o notes/all.tar HEAD", "frozen"),
        ("git format-patch -1 -o notes", "frozen"),
        ("git config -f notes/n.txt a.b c", "frozen"),
        ("git grep x", "private"),
        ("git grep --no-index x -- '*.tmp'", "private"),
        ("git show HEAD:lib/deep/c.py", "private"),
        ("git -C lib blame deep/c.py", "private"),
        ("git diff --no-index /dev/null x.tmp", "private"),
        ("git commit -F x.tmp", "private"),
    ],
)
def test_a_rule_objects(line, rule, project):
    assert rule in rules(line, project)


@pytest.mark.parametrize(
    "line",
    [
        "git push --force-with-lease --force-if-includes",
        "git push -o -f origin main",
        "git branch -d old",
        "git commit -m -n",
        "git checkout old",
        "git checkout two.txt",
        'git restore "lib/$FILE"',
        'git checkout -b "$NAME"',
        'git checkout "$BRANCH"',
        "git stash -u",
        'git stash push -- "$FILE"',
        "git stash -u && pytest; git stash pop",
        "pytest; git stash pop",
        "git stash && git reset --hard",
        "git commit -am x && git reset --hard",
        "git add -A && git commit -m x && rm *.txt",
        "git rm -f one.txt",
        "git reset --soft HEAD~1",
        "git grep x -- '*.txt'",
        "git grep x -- ':!lib'",
        "git diff --stat lib/deep/c.py",
        "git clone ../elsewhere copy && cd copy && git checkout old",
        "git worktree add side old",
    ],
)
def test_no_rule_objects(line, project):
    assert rules(line, project) == set()


@pytest.mark.parametrize(
    "line", ["git pull", "git merge old", "git checkout old", "git lfs pull", "git -c core.pager=less log", "git $X"]
)
def test_what_is_not_followed_is_opaque(line, project):
    assert unknowns(line, project) == {"opaque"}


def test_a_commit_is_opaque_where_a_hook_runs(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    hooked = make(tmp_path, "mkdir .git/hooks; install /dev/null .git/hooks/pre-commit")
    assert unknowns("git commit -m x", hooked) == {"opaque"}
    assert unknowns("git commit -n -m x", hooked) == set()


@pytest.mark.parametrize(
    "setup", ["mkdir .git/hooks; install /dev/null .git/hooks/pre-commit", "git config --unset user.email"]
)
def test_a_commit_that_may_be_refused_saves_no_work(setup, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    project = make(tmp_path, f"{HISTORY}\necho edit > one.txt; {setup}")
    assert rules("git commit -am x || git reset --hard", project) == {"lost-work"}


def test_after_a_merge_no_content_is_claimed(project):
    (change,) = forecast("git merge old; git checkout -- .", project).changes
    assert (change.path, change.certain, change.content) == ("one.txt", False, None)


@pytest.mark.parametrize(
    "line",
    [
        "git status --short && git diff && git log --oneline -5 | head -3",
        "git add -A && git commit -m 'a change' && git push -u origin main",
        "git add one.txt lib && git commit --amend --no-edit",
        "git checkout -b topic && git branch other && git tag v1",
        "git reset -q HEAD one.txt; git restore --staged .; git rm --cached two.txt",
        'cd "$(git rev-parse --show-toplevel)" && git diff "$(git rev-parse HEAD)"',
        "git fetch; git show HEAD:one.txt | head; git ls-files | wc -l; git stash list; git config user.name",
    ],
)
def test_everyday_lines_start_no_git_and_leave_no_doubt(line, project, monkeypatch):
    started = []
    monkeypatch.setattr(subprocess, "Popen", lambda command, **options: started.append(command))
    result = forecast(line, project)
    assert (started, result.changes, result.unknowns) == ([], (), ())


def test_without_a_tree_named_files_are_targets_and_the_rest_is_unknown():
    event = commandmod.parse("git -C lib rm -r deep; git reset --hard")
    assert [(each.path, each.cwd, each.recursive) for each in event.file_targets] == [("deep", "lib", True)]
    assert [str(unknown.kind) for unknown in event.unknowns] == ["target"]

"""Which refs a line moves and pushes, and which work that leaves nowhere."""

import pytest

from guardcheck import Guard
from tests.referee import git_refs
from tests.referee.git import copy, forecast
from tests.support.repositories import make, run

POLICY = """
version = 1
[[command]]
id = "not-main"
run = ["git push * main"]
unless = ["git push --push-option=reviewed"]
verdict = "deny"
"""


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    return make(tmp_path_factory.mktemp("refs"), git_refs.HISTORY)


@pytest.fixture
def shared(template, monkeypatch):
    """For tests that run nothing."""
    monkeypatch.setenv("HOME", str(template.parent / "home"))
    return template


@pytest.fixture
def project(template, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "trial/home"))
    return copy(template, tmp_path / "trial")


def prepare(project, script):
    run(project, script, home=project.parent / "home")


def rules(line, project):
    return {finding.rule for finding in Guard.load(str(project)).check(line).findings}


def actions(line, project, kind):
    return [f"{each.does} {each.target}" for each in forecast(line, project).actions if each.kind == kind]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("git push", ["modify main"]),
        ("git switch shared && git push", ["modify shared"]),
        ("git switch -c fix && git push -u origin HEAD", ["create fix"]),
        ("git switch theirs && git push", ["modify theirs"]),
        ("git switch spike && git switch - && git push", ["modify main"]),
        ("git switch topic && git -c push.default=upstream push", ["modify main"]),
        ("git -c push.default=upstream push origin topic", ["modify main"]),
        ("git -c remote.origin.push='refs/heads/*:refs/heads/sam/*' push origin spike", ["create sam/spike"]),
        ("git push origin spike:main +v1 :shared", ["modify main", "create v1", "delete shared"]),
        (
            "git -c remote.origin.push=spike:trial push --mirror",
            ["create trial", "delete main", "delete shared", "delete theirs"],
        ),
        ("git push origin tag v1", ["create v1"]),
        ("git push --tags", ["create v1"]),
        ("git push --prune origin 'refs/heads/th*:refs/heads/th*'", ["delete theirs"]),
        ('git push origin "HEAD:fix/$NAME"', ["create fix/…"]),
        ("gh pr checkout 7 && git push", ["create …"]),
        ("git push --dry-run", ["read …"]),
        ("git worktree add -b side ../side && git -C ../side push", ["modify side"]),
    ],
)
def test_a_push_is_resolved_as_git_does(line, expected, shared):
    assert actions(line, shared, "push") == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("git commit --allow-empty -m x", ["modify main"]),
        ("git switch -c fix && git commit --allow-empty -m x", ["create fix", "modify HEAD", "modify fix"]),
        ("git branch -m spike trial", ["create trial", "delete spike"]),
        ("git tag -d v1", ["delete v1"]),
        ("git add .", ["modify index"]),
        ("git fetch origin", ["modify origin/…"]),
        ("git pull", ["modify main"]),
        ("git branch --contains HEAD; git tag -l 'v*'; git stash list; git stash", []),
    ],
)
def test_local_refs_are_reported(line, expected, shared):
    assert actions(line, shared, "ref") == expected


def test_a_rule_on_the_words_of_a_push_holds_for_its_meaning(project):
    (project / ".guard-check.toml").write_text(POLICY)
    stopped = ["git push", "git push origin HEAD", "git push --all", "git push origin spike:refs/heads/main"]
    passed = ["git switch spike && git push", "git push --tags", "git push -o reviewed", "git push origin main:spike"]
    assert [line for line in stopped + passed if "not-main" in rules(line, project)] == stopped


def test_a_refspec_that_the_configuration_forces_is_a_force_push(project):
    prepare(project, "git config remote.origin.push +HEAD:refs/heads/review")
    assert rules("git push", project) == {"force-push"}


@pytest.mark.parametrize(
    ("line", "rule"),
    [
        ("git branch -D spike", "lost-commits"),
        ('git branch -D "$NAME"', "lost-commits"),
        ("git branch | grep -v main | xargs git branch -D", "lost-commits"),
        ("git branch -f spike main", "lost-commits"),
        ("git reset --hard @{u}", "lost-commits"),
        ("git fetch && git checkout -B main origin/main", "lost-commits"),
        ("echo x >> first.txt; git stash && git reset --hard origin/main && git stash pop", "lost-commits"),
        ("git reset HEAD~1 && git clean -f", "lost-commits"),
        ("git switch spike && git switch main && git branch -D spike", "lost-commits"),
        ("git push origin spike; git branch -D spike", "lost-commits"),
        ("git merge spike; git branch -D spike", "lost-commits"),
        ("git rebase --onto HEAD~1 HEAD", "lost-commits"),
        ('git checkout "$BRANCH" && git reset --hard merged', "lost-commits"),
        ("git push origin :main", "lost-remote-commits"),
        ("git push --force-with-lease origin spike:theirs", "lost-remote-commits"),
        ("git push origin :theirs", "lost-remote-commits"),
        ("git stash drop", "drop-stash"),
        ("echo mine > first.txt; git stash apply; git stash drop", "drop-stash"),
        ("git stash pop && git restore first.txt", "drop-stash"),
        ("git filter-repo --force --path a", "rewrite-history"),
        ("git -c gc.reflogExpireUnreachable=now gc", "rewrite-history"),
    ],
)
def test_lost_history_is_asked_about(line, rule, shared):
    assert rules(line, shared) == {rule}


@pytest.mark.parametrize(
    "line",
    [
        "git branch -D merged shared squashed topic",
        "git branch -d spike",
        "git pull && git branch --merged | grep -v '[*]' | xargs git branch -D",
        "git push origin spike && git branch -D spike",
        "git merge spike && git branch -D spike",
        "git switch -c fix && git branch -f main origin/main",
        "git reset --soft HEAD~2 && git commit -m both",
        "git commit --amend -m better && git push --force-with-lease",
        "git rebase origin/main",
        'git checkout "$BRANCH" && git reset --hard && git rm first.txt',
        "git fetch && git checkout brought && git reset --hard",
        "git push origin :shared",
        "git stash apply && git stash drop",
        "git switch spike && make && git stash apply && git stash drop",
        "git stash pop && git commit -am x && git reset --hard",
        "git reflog; git gc; git reflog expire --all",
        "git clone . ../fresh && git -C ../fresh filter-repo --path a",
    ],
)
def test_history_that_lives_on_is_not(line, shared):
    assert rules(line, shared) == set()


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("git reset --hard origin/main", "git branch kept HEAD"),
        ("git push origin :theirs", "git branch kept origin/theirs"),
        ("git stash drop", "git branch kept stash@{0}"),
    ],
)
def test_the_advice_is_allowed_and_saves_the_work(line, advice, project):
    (finding,) = Guard.load(str(project)).check(line).findings
    assert "the only copy of the work on" in finding.message and "git branch NAME" in finding.message
    assert rules(f"{advice} && {line}", project) == set()
    prepare(project, advice)
    assert rules(line, project) == set()
    assert git_refs.grade(line, project) == ("right", set())


def test_a_worktree_may_go_once_its_work_is_saved(project):
    prepare(project, f"cat > .guard-check.toml <<'END'{POLICY}END\ngit add .; git commit -qm policy")
    prepare(project, "git worktree add -q side; echo edit > side/first.txt")
    assert "remove-worktree" in rules("git worktree remove --force side", project)
    prepare(project, "git -C side stash -q")
    assert rules("git worktree remove side", project) == set()


@pytest.mark.parametrize(
    "setting",
    [
        "git config commit.gpgSign true",
        "git config hook.lint.event pre-commit; git config hook.lint.command false",
        "git config core.hooksPath ../home; install /dev/null ../home/commit-msg",
        "git config -f ../home/system commit.gpgSign true",
    ],
)
def test_a_commit_saves_work_only_where_it_has_succeeded(setting, project, monkeypatch):
    monkeypatch.delenv("GIT_CONFIG_NOSYSTEM", raising=False)
    monkeypatch.setenv("GIT_CONFIG_SYSTEM", str(project.parent / "home/system"))
    prepare(project, f"echo edit > first.txt; {setting}")
    assert rules("git commit -am x; git reset --hard", project) == {"lost-work"}
    assert rules("git commit -am x && git reset --hard", project) == set()


def test_only_a_conflict_that_was_resolved_is_work(project):
    prepare(project, "echo ours > spike.txt; git add .; git commit -qm ours; git merge -q spike || true")
    lines = ["git merge --abort", "git checkout --theirs spike.txt", "git add . && git merge --abort"]
    assert [rules(line, project) for line in lines] == [set()] * 3
    prepare(project, "echo 'by hand' > spike.txt")
    assert [rules(line, project) for line in lines] == [{"lost-work"}] * 3
    prepare(project, "git add .")
    assert rules("git merge --abort", project) == {"lost-work"}


def test_edits_in_a_submodule_are_work(project):
    prepare(project, 'git -c protocol.file.allow=always submodule -q add "$PWD/../remote.git" lib; git commit -qm lib')
    lines = ["git submodule update --force", "git submodule foreach git reset --hard", "git submodule deinit -f lib"]
    assert [rules(line, project) for line in lines] == [set()] * 3
    prepare(project, "echo edit > lib/first.txt")
    assert [rules(line, project) for line in lines] == [{"lost-work"}] * 3
    assert rules("git submodule update --init", project) == set()


def test_every_spelling_of_a_revert_is_a_discard(project):
    prepare(project, "echo edit >> first.txt")
    reverts = [
        "git diff | git apply -R",
        "git diff -R | git apply",
        "git diff -U1 --binary | git apply -R",
        "git diff HEAD | patch -R -p1",
        "git cat-file -p HEAD:first.txt > first.txt",
        "git show :first.txt > ../old && cp ../old first.txt",
        "git checkout-index -fa",
        "git read-tree -u --reset HEAD",
    ]
    saves = ["git diff > ../patch && git apply -R ../patch", "git diff | tee ../patch | git apply -R"]
    assert [line for line in reverts + saves if rules(line, project)] == reverts


def test_random_lines_against_real_git(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "trial/home"))
    assert [each for each in git_refs.trials(tmp_path.resolve(), 12, seed=0) if each[0].isupper()] == []

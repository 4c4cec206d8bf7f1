"""Lines whose forecast must be exactly what real git does."""

import pytest

from tests.referee import git as referee
from tests.referee.git_lines import HISTORY
from tests.referee.judge import FAULTS
from tests.support.repositories import make, run

WORK = """
echo edit >> one.txt; echo staged > lib/b.py; git add lib/b.py; rm lib/d.py
echo loose > loose.txt; echo x > x.tmp; mkdir -p cache/sub extra void; echo x > cache/sub/x; echo e > extra/e.txt
"""
PATCH = "--- a/two.txt\n+++ b/two.txt\n@@ -1 +1 @@\n-two.txt 1\n+patched\n"


def patch(options="", text=PATCH):
    return f"git apply {options} <<'END'\n{text}END"


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    return make(tmp_path_factory.mktemp("template"), HISTORY + WORK)


@pytest.fixture
def project(template, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "trial/home"))
    return referee.copy(template, tmp_path / "trial")


@pytest.mark.parametrize(
    "line",
    [
        "git checkout -- .",
        "git checkout one.txt nothing",
        "git checkout old -- . && rm gone.txt",
        "git checkout -f old",
        "git add loose.txt; rm loose.txt; git stash && git stash pop",
        "git checkout -b topic && echo x > new",
        "git checkout -b old || echo x > refused",
        "git switch -c topic && git switch main && rm two.txt",
        "git restore --staged lib/b.py; git restore lib",
        "git restore -s HEAD~1 -SW .",
        "cd lib && git restore :/",
        "git restore ':!one.txt'",
        "echo one.txt | git restore --pathspec-from-file=-",
        "echo x > two.txt; git checkout two.txt",
        "rm -r lib; git checkout lib",
        "rm link; git restore link",
        "rm -r notes; ln -s lib notes; git restore notes",
        "git reset --hard HEAD~1",
        "git reset --hard nowhere",
        "git reset --soft HEAD~1; git stash",
        "git reset -q old; git clean -f",
        "git -C lib -C .. reset --hard",
        "git --git-dir=.git --work-tree=. reset --hard",
        "cd ../home; GIT_DIR=../project/.git GIT_WORK_TREE=../project git checkout -- one.txt",
        "git -C nowhere reset --hard",
        "cd ../home && git clean -fdx",
        "git clean",
        "git -c clean.requireForce=false clean",
        "git clean -fdx -e cache",
        "git clean -fdX",
        "git clean -f extra",
        "git clean -fdn",
        "git -C notes rm n.txt",
        "cd notes && git rm n.txt",
        "git reset --merge",
        "git reset --keep HEAD",
        "cd extra && git clean -fd",
        "echo loose.txt >> .gitignore; git clean -f",
        "git add loose.txt && git clean -fd",
        "git add -A; git reset --hard",
        "git add -A; git commit -m x; git reset --hard",
        "git commit -am x; git reset --hard HEAD~2",
        "git commit -m x one.txt; git checkout -f",
        "git checkout -b topic; git commit -m x --allow-empty; git checkout -f main",
        "git stash -u; git checkout -b t; echo x > two.txt; git commit -am x; git checkout main",
        "git rm --cached two.txt && git clean -f",
        "git rm one.txt",
        "git rm -f one.txt",
        "git rm notes",
        "git rm -r notes",
        "git rm -f '*.py'",
        "git mv lib src && git rm -f src/a.py",
        "git mv one.txt two.txt",
        "git mv -f one.txt two.txt",
        "git mv one.txt two.txt notes",
        "git mv loose.txt other.txt",
        "git stash -a",
        "git stash --keep-index",
        "git stash push -m why -- one.txt",
        "git stash save 'a message'",
        "git stash -u && git stash pop",
        "git stash; git checkout stash@{0} -- one.txt",
        "git stash; git stash drop; git stash pop",
        patch(),
        patch("-R"),
        patch("--check"),
        patch("--exclude=two.*"),
        patch("--index") + "\ngit checkout two.txt",
        patch("--directory=extra", "--- /dev/null\n+++ b/made\n@@ -0,0 +1 @@\n+made\n"),
        patch(text=PATCH + PATCH.replace("two", "one")),
        patch(text=PATCH.replace("two.txt\n", "../home/x\n")),
        patch(text="diff --git a/notes/n.txt b/n.txt\nrename from notes/n.txt\nrename to n.txt\n"),
        "git apply missing.patch",
        "git diff > ../home/p; git checkout .; git apply ../home/p",
        "git diff HEAD~1 | git apply -R",
        "git diff --cached --output=staged.patch",
        "git show HEAD:one.txt > one.txt",
        "git cat-file -p old:gone.txt > back && rm two.txt",
        "git ls-files > listed",
        "git ls-files -z '*.txt' | xargs -0 rm",
        "git ls-files -o --exclude-standard | xargs rm",
        "git checkout $(git diff --name-only)",
        "git grep -l edit | xargs rm",
        'cd lib/deep && rm "$(git rev-parse --show-toplevel)/two.txt"',
        "git rev-parse HEAD > id; git branch --show-current > name",
        "git -c alias.undo='checkout --' undo one.txt",
        "git -C lib -c alias.zap='!rm' zap two.txt",
        "git config alias.wipe 'clean -f'; git wipe",
        "git status && git log --oneline && git add . && rm two.txt",
    ],
)
def test_the_forecast_is_exact(line, project):
    assert referee.grade(line, project) == ("exact", "")


@pytest.mark.parametrize(
    ("setup", "line"),
    [
        ("git stash -u", "git stash pop"),
        ("git config alias.co checkout", "git co ."),
        ("git worktree add ../side old; echo x > ../side/x.tmp", "git worktree remove side"),
        ("git worktree add ../side old; echo x > ../side/x", "git worktree remove ../side"),
        ("git worktree add ../side old; echo x > ../side/x", "git worktree remove --force ../side"),
        ("git worktree add ../side old", "git worktree move ../side ../moved"),
        ("git worktree add ../side old; echo x > ../side/one.txt", "cd ../side && git reset --hard"),
        ("git init -q extra/inner; echo i > extra/inner/i", "git clean -fd"),
        ("git init -q cache/inner; echo i > cache/inner/i", "git clean -fdx"),
        ("git init -q extra/inner; echo i > extra/inner/i", "git clean -ffd"),
        ("mkdir -p ../home/.config/git; echo loose.txt > ../home/.config/git/ignore", "git clean -fd"),
        ("git update-index --assume-unchanged one.txt", "git reset --hard"),
    ],
)
def test_the_forecast_is_exact_after(setup, line, project):
    run(project, setup, home=project.parent / "home")
    assert referee.grade(line, project) == ("exact", "")


@pytest.mark.parametrize(
    "line",
    [
        "git clean -fdX cache/nothing",
        "git clean -fd ':!*.txt'",
        "git clean -fdx '*.txt' .",
        "git mv -k lib no/where",
        "rm -r notes; echo x > notes; ln -sf two.txt link; git stash push -- ':!lib'",
        "git stash push -u -- loose.txt nothing",
        "echo x > gone.txt; git switch --discard-changes old",
        "echo '*.txt eol=crlf' > .gitattributes; git checkout one.txt",
        "git --work-tree=extra checkout HEAD -- two.txt",
        "git format-patch -1 -o out",
        "git init --bare bare.git",
        "cp -r . ../copy; cd ../copy; git reset --hard",
        "git mv lib/. moved",
        "git -C void clean -fd || echo x > failed",
        "git diff --output=lib || echo x > failed",
        "[ $RANDOM -gt 40000 ] && touch maybe.txt; git rm -qf t*.txt m*.txt two.txt; git rm -qf [mo]*.txt",
        "[ $RANDOM -gt 40000 ] && { rm -r notes; echo x > notes; }; git mv notes moved",
    ],
)
def test_the_forecast_covers_what_git_does_in_its_odd_corners(line, project):
    assert referee.grade(line, project)[0] not in FAULTS


def test_random_lines_are_never_forecast_wrongly(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "trial/home"))
    results = list(referee.trials(tmp_path.resolve(), 40, seed=0))
    assert [result for result in results if result[0] in FAULTS] == []
    assert sum(result[0] == "exact" for result in results) >= 30


@pytest.mark.parametrize(
    ("work", "line"),
    [
        ("git mv lib/a.py lib/z.py; echo edit > lib/a.py", "git commit -m x lib; git stash -k"),
        ("git update-index --assume-unchanged one.txt; echo x > one.txt", "git add two.txt; git grep -l '[12]$' > f"),
        ("git rm -q two.txt", "git commit -m x two.txt; git reset --hard"),
        ("echo y > cache/y.txt", "git clean -ff -X ':!*.txt' junk/"),
        ("git update-index --assume-unchanged lib/d.py; echo hidden > lib/d.py", "git checkout -f old"),
        ("git update-index --skip-worktree lib/d.py; echo hidden > lib/d.py", "git reset --keep HEAD~1"),
    ],
)
def test_no_false_claim_where_git_looks_beyond_its_index(project, work, line):
    run(project, work, home=project.parent / "home")
    grade, reason = referee.grade(line, project)
    assert grade not in FAULTS, reason

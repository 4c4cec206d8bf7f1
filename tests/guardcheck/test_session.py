"""`Guard.session`, beside one real bash that stays open."""

import subprocess

import pytest

from tests.support.hooks import HookedProject


@pytest.fixture
def project(tmp_path):
    return HookedProject(tmp_path)


@pytest.fixture
def after(project):
    """Gives a session whose lines a real shell has run."""
    pipe = subprocess.PIPE
    with subprocess.Popen(["bash"], cwd=project.root, env=project.env, stdin=pipe, stdout=pipe, text=True) as shell:

        def after(*lines, checked=True):
            session = project.guard().session()
            for line in lines:
                if checked:
                    session.check(line)
                print(f"{line}\necho finished", file=shell.stdin, flush=True)
                assert shell.stdout.readline() == "finished\n"
                session.ran(line)
            return session

        after.shell = shell
        yield after


@pytest.mark.parametrize(
    ("earlier", "line"),
    [
        (["cd migrations"], "rm 001.sql"),
        (["mkdir out && cd out", "cd ../migrations"], "rm 001.sql"),
        (["cd migrations", "cd ../src"], "cd - >/dev/null; rm 001.sql"),
        (["pushd migrations >/dev/null", "pushd ../src >/dev/null"], "popd >/dev/null; rm 001.sql"),
        (["d=migrations", "f=$d/001.sql"], 'rm "$f"'),
        (["export D=migrations"], "sh -c 'rm $D/001.sql'"),
        (["files=(src/none migrations/001.sql)"], 'rm "${files[1]}"'),
        (['drop() { rm "migrations/$1"; }', "true"], "drop 001.sql"),
        (["shopt -s globstar", "mkdir -p src/a/b", "cd src/a/b"], "rm ../../../**/001.sql"),
        (["cd nowhere 2>/dev/null", "(cd src)"], "rm migrations/001.sql"),
        (["cd src", "mv ../src ../docs/moved"], "rm ../../migrations/001.sql"),
        (["trap 'rm \"$f\"' EXIT", "f=migrations/001.sql"], "exit"),
    ],
)
def test_a_line_finds_what_earlier_ones_left(project, after, earlier, line):
    report = after(*earlier).check(line)
    assert [(each.path, each.kind, each.certain) for each in report.changes] == [("migrations/001.sql", "delete", True)]
    assert (report.verdict, line in report.reason or "rm" in report.reason) == ("deny", True)
    after.shell.communicate(line + "\n")
    assert not (project.root / "migrations/001.sql").exists()


def test_a_line_that_was_only_checked_leaves_nothing(project):
    session = project.guard().session()
    session.check("cd migrations")
    assert session.check("rm -f 001.sql").verdict == "allow"


def test_a_line_that_was_not_checked_is_followed_although_the_tree_has_changed(after):
    assert after("mkdir out && cd out", checked=False).check("rm ../migrations/001.sql").verdict == "deny"


def test_a_random_name_is_not_taken_for_a_known_one(project, after):
    report = after(f"cd {project.root}; d=$(mktemp -d)").check(f'cd "$d" && rm {project.root}/migrations/001.sql')
    assert report.verdict == "deny"


def test_the_caller_may_say_where_the_shell_is(project, after):
    session = after("f=001.sql", 'cd $(awk \'BEGIN { print ENVIRON["NONE"] "migrations" }\')')
    assert not session.check("rm $f").complete
    assert session.check("rm $f", "migrations").verdict == "deny"
    assert session.check("rm -f $f", project.root / "src").verdict == "allow"


@pytest.mark.parametrize("line", ["alias ls=true", "export PATH=bin:$PATH", "exec 3>log", "ls() { :; }", 'eval "$X"'])
def test_what_may_change_later_lines_leaves_them_incomplete(after, line):
    assert after("true").check("ls").complete
    assert not after(line, "true").check("ls").complete


def test_a_shell_that_exits_starts_anew(project):
    session = project.guard().session("migrations")
    for line in ("cd ../src", "exit"):
        session.ran(line)
    assert session.check("rm 001.sql").verdict == "deny"

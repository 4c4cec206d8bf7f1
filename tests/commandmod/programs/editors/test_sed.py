"""The files that `sed` reads and changes."""

import pytest

import commandmod
from tests.support.referees import needs

pytestmark = needs("sed")


@pytest.mark.parametrize(
    "line",
    [
        "sed -i s/a/A/g a.txt c.md 'my file.txt' empty.txt",
        "sed -i.bak 2d a.txt b.txt",
        "sed --in-place=.old -e 1d -e '$a end' a.txt",
        "sed -i'old-*' 1d a.txt",
        "sed -i'other/*' 1d a.txt",
        "sed -ie 1d a.txt",
        "sed -ni 2p a.txt",
        "sed s/a/b/ a.txt -i",
        r"sed -Ei 's/(\w+) (\w+)/\2 \1/' b.txt",
        "sed -i 1d link",
        "sed -i.bak 1d link",
        "sed -i --follow-symlinks 1d link",
        "sed -i 1d dlink/e.txt away/o.txt",
        "sed -i 1d nope a.txt || touch failed",
        "sed -i 1d a.txt sub b.txt || touch failed",
        "sed -i 1d dangling",
        "sed -i 1d || touch failed",
        "sed -i 1d a.txt a.txt",
        "sed -i '$d;1i top' a.txt b.txt",
        "sed -i 1q a.txt b.txt",
        "sed -i '1r b.txt' a.txt",
        "sed -i '1r nope' a.txt",
        "sed -i 's/a/b' a.txt || touch failed",
        r"sed -i 's/a/\1/' a.txt || touch failed",
        "sed -i -e 'a\\' -e text a.txt",
        "sed -iz 1d a.txt",
        r"sed -z -i 's/\n/,/g' a.txt",
        "echo 's/a/b/' > script; sed -i -f script a.txt",
        "echo 2d | sed -i -f - a.txt",
        "ln a.txt hard; sed -i 1d a.txt",
        "sed -i 1d a.txt && sed -i 1d a.txt && cat a.txt > out",
        "sed -n '/beta/w out' a.txt",
        "sed -n '/none/w b.txt' a.txt",
        "sed -i 's/a/b/w out' a.txt b.txt",
        "sed -n -e 'w out' -e k a.txt",
        "sed -n '$p' a.txt b.txt > out",
        "sed p c.md a.txt > out",
        "sed 1d nope a.txt > out",
        "sed 1d a.txt > a.txt",
        "cat a.txt | sed 1d | sed s/a/A/ > out",
        "rm $(echo a.md | sed s/md/txt/)",
        "sed -n '/beta/q1' a.txt || touch found",
        "find sub -name '*.txt' | sed 's/$/.new/' | xargs touch",
        "echo 'rm a.txt' | sed s/a/b/ | sh",
        "sed -i '' -e 1d a.txt",
    ],
)
def test_the_forecast_is_what_sed_does(trial, line):
    trial.assert_exact(line)


@pytest.mark.parametrize(
    "line",
    [
        "sed -i '' s/a/b/ a.txt",
        "sed -i .bak s/a/b/ a.txt",
        'sed -i "s/a/$RANDOM/" a.txt',
        "sed -i l a.txt",
        "sed '1e rm b.txt' a.txt",
        "sed -i 's/a{/b/' -E a.txt",
        "sed -s -n '$p' a.txt b.txt > out",
        "sed --posix -i N a.txt",
        "sed --frobnicate -i 1d a.txt",
        "sed -n 'w a.txt' a.txt",
        "sed -n 'w out' < b.txt",
        "sed -n 'w b.txt' < b.txt",
        "sed -i 'w /dev/stdout' a.txt > out",
        "sed -i -e 'w out' -e 1d out",
        "sed -i '1r a.txt' a.txt b.txt",
        'sed -n "w out$RANDOM" a.txt',
        "find sub -type f | sed 1q | xargs rm",
    ],
)
def test_what_is_not_known_is_not_claimed(trial, line):
    trial.assert_sound(line)


def test_after_the_bsd_spelling_a_file_holds_what_either_sed_leaves(trial):
    (change,) = trial.forecast("sed -i '' s/alpha/new/ a.txt").changes
    assert {each.read() for each in change.data.alternatives()} == {b"alpha\nbeta\ngamma\n", b"new\nbeta\ngamma\n"}


def test_it_reads_its_files_and_those_of_its_script(trial):
    assert trial.reads("sed -n -f b.txt -e '1r c.md' a.txt", "echo p > b.txt") == {"a.txt", "b.txt", "c.md"}


@pytest.mark.parametrize(
    "line", ["sed -n 1,50p f", 'sed -n "${a},${b}p" f', 'sed "s/$old/$new/" f', "sed 's/w x/e/' f"]
)
def test_plain_uses_are_quiet(line):
    event = commandmod.parse(line)
    assert (event.unknowns, event.file_targets, [each.path for each in event.read_targets]) == ((), (), ["f"])


@pytest.mark.parametrize("line", ["sed s/a/b/e f", "sed '1e date' f", 'sed "$script" f'])
def test_a_script_that_may_run_commands_is_opaque(line):
    assert [each.kind for each in commandmod.parse(line).unknowns] == ["opaque"]


def test_a_script_too_long_to_read_is_a_limit():
    assert [each.kind for each in commandmod.parse(f"sed '{'p;' * 60_000}w out' f").unknowns] == ["limit"]


def test_without_a_tree_each_edited_file_is_a_target():
    assert [each.path for each in commandmod.parse("sed -i -e 1d a b").file_targets] == ["a", "b"]

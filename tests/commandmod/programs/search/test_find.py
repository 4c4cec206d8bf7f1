"""What `find` selects and does, against GNU find."""

import pytest

import commandmod
from commandmod.programs.search import walking
from commandmod.programs.search.find import actions, traversal
from tests.support.referees import faults, needs

pytestmark = needs("find")


@pytest.mark.parametrize(
    "expression",
    [
        *["", "-name '*.txt'", "-iname 'A.*'", "-name '.*'", "-name '[ab].???'", "-path './sub/*'", "-ipath '*/DEEP'"],
        *["-type d", "-type l", "-type f,l", "-xtype l -name 'd*'", "-lname '*.txt'", "-empty", "-type f -size +10c"],
        *["-type f -size -1", "-type f -size 1k", "-type f -perm 644", "-type f -perm /u+x", "-type f -executable"],
        *["-maxdepth 1", "-mindepth 2 -maxdepth 2", "-maxdepth 0", "! -name '*.txt'", r"\( -name a.txt -o -type d \)"],
        *["-name sub -prune -o -type f -print", "-name sub -prune", "-depth -name sub -prune -o -print", "-false"],
        *["-name a.txt -o -name b.txt -print", "-name a.txt -print , -name b.txt -print", "-not -not -type d -a -true"],
        *[r"-regex '.*/[a-c]\.\(txt\|md\)'", r"-regex '.*/a+\.txt'", "-regextype posix-extended -iregex '.*(LOG|MD)'"],
        *[r"-printf '%f %h %P %d %y%%\n'", r"-type f -printf '%s\t%p\n'", "-name c.md -print -quit"],
    ],
)
def test_an_expression_selects_what_find_selects(trial, expression):
    trial.assert_exact(f"find . {expression} | LC_ALL=C sort > ../out")


@pytest.mark.parametrize(
    "line",
    [
        "find . -name '*.txt' -delete",
        "find sub -delete",
        "find nope sub || touch failed",
        r"find . -type l ! -exec test -e {} \; -delete",
        "find sub/ other -mindepth 1 -delete",
        "find . -delete",
        "find . -type d -empty -delete",
        "find sub -type f -delete -o -type l -delete -o -empty -delete",
        "find sub -type d -delete || touch failed",
        "find nope a.txt -delete || touch failed",
        "find dlink -delete",
        "find dlink/ -type f -delete",
        "find -H dlink -type f -delete",
        "find -L away sub -type f -delete",
        "find ../outside ~ -type f -delete",
        "cd sub && find -name a.txt -delete",
        "find . -name *.txt -delete || touch failed",
        "find . -name a.txt -exec rm {} || touch failed",
        "find . -name '*.txt' -exec rm {} +",
        r"find . -name '*.txt' -exec mv {} {}.old \;",
        r"find sub -type f -exec cp {} other \;",
        "find sub -type f -exec cp -t other {} +",
        r"find . -name deep -exec rm -r {} \; || touch failed",
        "find . -name sub -prune -exec rm -r {} + && touch done",
        "find . -depth -type d -empty -exec rmdir {} ';'",
        r"find . -name a.txt -execdir mv {} new.txt \;",
        "find . -name '*.txt' -execdir rm {} +",
        r"find sub -type d -exec touch {}/new \;",
        r"""find . -name '*.md' -exec sh -c 'mv "$1" "${1%.md}.text"' _ {} \;""",
        r"""find . -name '*.md' -exec sh -c 'for f; do echo x >> "$f"; done' _ {} +""",
        r"find . -name '*.md' -exec sh -c 'echo x > {}' \;",
        r"find . -name '*.txt' -exec grep -q alpha {} \; -delete",
        r"find . -name '*.txt' -exec false \; -o -name b.txt -exec rm {} \;",
        "find . -name '*.txt' -type f -exec sed -i s/e/E/ {} +",
        "find . -name '*.txt' -exec grep -l a {} + | xargs -d '\\n' rm",
        r"find . -name c.md -exec cat {} \; > out",
        r"find sub -type f -exec cat {} \; | LC_ALL=C sort > out",
        "find . -name c.md -fprint out -fprintf out2 '%f'",
        "find . -name none -fprint b.txt",
        "find other > out && touch done",
        "find a.txt b.txt > out",
        "find . -name out > out",
        "find sub -type f | xargs rm",
        "find . -name '* *' -print0 | xargs -0 rm -r",
        'find sub -type f | while read -r f; do rm "$f"; done',
        "find sub -type f -print0 | while IFS= read -r -d '' f; do rm \"$f\"; done",
        "rm $(find sub -name '*.txt')",
        "for f in $(find sub -name '*.txt'); do mv $f $f.old; done",
        "find sub -type f | grep -v log | xargs rm",
        "find sub -type f | wc -l > out",
        "mkdir new; touch new/x; rm sub/a.txt; find new sub -type f -delete",
        "printf 'sub\\0' | find -files0-from - -type f -delete",
    ],
)
def test_the_forecast_is_what_find_does(trial, line):
    trial.assert_exact(line)


@pytest.mark.parametrize(
    "line",
    [
        "find . -name '*.txt' -mtime +1 -delete",
        "find . -name '*.txt' ! -newer b.txt -exec rm {} +",
        "find . -user nobody -prune -o -name a.txt -exec rm {} +",
        "find . -name '*.txt' -delete -quit",
        "find . -name sub -prune -o -name a.txt -delete",
        "find . -name a.txt -frobnicate -delete",
        "find . -type q -o -name a.txt -delete",
        r"yes | find . -name a.txt -ok rm {} \;",
        'find . -name "$(date +a.txt)" -delete',
        "find $(date +sub) -type f -delete",
        "find $(date +sub) -name a.txt -execdir mv {} new ';'",
        "find . -name '*.txt' | head -1 | xargs rm",
        "find . -name '*.txt' -print -quit | xargs rm",
        r"find . -name '*.txt' -type f -exec mv {} other \;",
        r"find . -name '*.txt' -exec cp {} other/copy \;",
        "find sub -ls > out",
        "find sub -mindepth 1 -exec sed -i s/a/b/ {} +",
        "find . -name '*.txt' -type f -exec sed -i 1q {} +",
        r"find . \( -name a.txt -o -name link \) -exec sed -i 1d {} \;",
        r"find . -maxdepth 1 -exec test -s {} \; -exec rm {} \;",
        "find -L . -type l -delete && touch done",
        "find -H dlink -delete",
        "find sub/deep/.. -delete",
    ],
)
def test_what_is_not_known_is_not_claimed(trial, line):
    trial.assert_sound(line)


@pytest.mark.parametrize(
    "line",
    [
        "find sub -type f > out",
        "find sub -type f -fprint out",
        "find sub -type f -exec cat {} + > out",
        r"find sub -type f -exec cat {} \; > out",
        r"find sub -type f -exec cp {} out \;",
        r"find sub -type f -exec sh -c 'cat {} >> out' \;",
        r"""find sub -type f -exec sh -c 'cat "$@" > out' _ {} +""",
        "find sub -type f | xargs cat > out",
        r"find sub -type f -exec cp -n {} out \;",
        "find sub -type f | xargs > out",
        "find sub -type f | xargs -n2 echo | LC_ALL=C sort > out",
        "find sub -type f | xargs -I{} cp {} out",
        "find sub -type f | xargs sed -n '1w out'",
        "find sub -type f | xargs perl -pe s/a/b/ > out",
        "grep -rl a . > out",
    ],
)
def test_no_content_is_claimed_that_depends_on_the_order_of_a_directory(trial, line):
    assert [each.content for each in trial.forecast(line).changes if each.path == "out"][-1] is None


def test_a_test_on_time_makes_a_match_possible(trial):
    changes = trial.forecast("find sub -name '*.log' -mtime +7 -delete").changes
    assert [(each.path, each.certain) for each in changes] == [("sub/d.log", False)]


@pytest.mark.parametrize("line", ["find . -name x", "find . -type f | sort | head", "find . -ls && echo done"])
def test_a_find_without_effect_lists_no_directory(trial, line, monkeypatch):
    monkeypatch.setattr(traversal.Traversal, "run", None)
    assert trial.forecast(line).unknowns == ()


def test_in_a_huge_tree_its_files_are_known_by_their_shape(trial, monkeypatch):
    monkeypatch.setattr(walking, "MOST_ENTRIES", 3)
    assert trial.unknown_targets(r"find sub \( -name '*.log' -o -name 'a.*' \) -delete") == {"sub/….log", "sub/…a.…"}
    trial.assert_sound("find . -name '*.txt' -exec rm {} +")
    trial.assert_sound("find . -name '*.txt' -print0 | xargs -0 rm")


def test_a_huge_branch_costs_only_itself(trial, monkeypatch):
    monkeypatch.setattr(walking, "MOST_IN_BRANCH", 2)
    for line in ("find . -name '*.md' -delete", "grep -rl --include='*.md' . | xargs rm"):
        assert trial.changes(line) == {"delete c.md", "delete other/f.md"}
        assert all(path.startswith("sub/…") for path in trial.unknown_targets(line))
        assert trial.assert_sound(line).grade == "hedged"


@pytest.mark.parametrize("fault", faults("find"))
def test_old_faults_stay_mended(trial, fault):
    trial.assert_sound(f"find {fault['words']} | LC_ALL=C sort > ../out && touch ../done")


def test_past_many_files_the_rest_are_known_by_their_shape(trial, monkeypatch):
    monkeypatch.setattr(actions, "MOST_PATHS", 1)
    assert trial.assert_sound("find . -name '*.txt' -delete").grade == "hedged"


def test_after_an_opaque_step_there_may_be_more_files(trial):
    line = "make; find sub -name '*.log' -delete"
    assert (trial.changes(line), trial.unknown_targets(line)) == ({"delete sub/d.log"}, {"sub/….log"})


@pytest.mark.parametrize("ending", ["+", r"\;"])
def test_without_a_tree_the_command_is_listed_with_a_gap(ending):
    event = commandmod.parse(f"find . -name '*.o' -exec rm -f {{}} {ending}")
    assert [(each.argv, each.gaps) for each in event.invocations[1:]] == [(("rm", "-f"), (2,))]
    assert [each.kind for each in event.unknowns] == ["target"]


@pytest.mark.parametrize("expression", ["-name none", "-false", "-mtime +1 -name none"])
def test_a_command_that_no_file_reaches_is_still_listed(trial, expression):
    forecast = trial.forecast(rf"find . {expression} -exec npm publish \;")
    assert [each.argv for each in forecast.invocations[1:]] == [("npm", "publish")]
    assert not forecast.unknowns

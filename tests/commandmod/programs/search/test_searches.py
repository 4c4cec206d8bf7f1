"""What `grep`, `rg` and their like read and print."""

import pytest

import commandmod
from commandmod.programs.search import searching, walking
from tests.support.referees import needs

IGNORES = (
    "mkdir -p .git/info build; echo c.md > .git/info/exclude; printf 'build/\\n*.log\\n!.dot\\n' > .gitignore;"
    "echo alpha > build/x.txt; echo e.txt > sub/.gitignore; echo '!d.log' > sub/.ignore; rm *.tgz *.zip *.gz"
)


@needs("grep")
@pytest.mark.parametrize(
    "line",
    [
        "grep -v beta a.txt > out",
        "grep -n -e alpha -e two a.txt b.txt > out",
        "grep -ihw 'ONE' a.txt b.txt > out",
        "grep -c a a.txt b.txt > out",
        "grep -oE 'm+|l.' a.txt > out",
        r"grep -oP '(?<=o)\w+' b.txt > out",
        "grep -A1 -m2 alpha a.txt > out",
        "grep -Fxvf sub/d.log a.txt > out",
        "grep last nope c.md > out",
        "egrep 'a{2}|mm' a.txt > out; fgrep . a.txt > out2",
        "grep -L alpha a.txt b.txt > out",
        "cat a.txt | grep -H beta > out",
        "grep -v beta a.txt > new && mv new a.txt",
        "grep -v a a.txt > new && mv new a.txt",
        "grep -q beta a.txt || echo beta >> a.txt; grep -qx bet a.txt || echo bet >> a.txt",
        "grep -q beta nope a.txt && touch found; grep beta nope a.txt || touch failed",
        "if grep -rq inner sub; then rm a.txt; fi",
        "grep x sub || touch failed",
        "grep -rl alpha . | xargs sed -i s/alpha/new/",
        "grep -rlZ 'spa.*ed' | xargs -0 rm",
        "grep -Rl two sub | xargs rm",
        "grep -rL a sub other | xargs rm",
        "grep -rl . --include='*.txt' --exclude='a*' --exclude-dir='my *' sub other | xargs rm",
        "sed -i s/a/b/ $(grep -rl a sub/)",
        "grep -rc a sub | LC_ALL=C sort > out",
    ],
)
def test_the_forecast_is_what_grep_does(trial, line):
    trial.assert_exact(line)


@needs("rg", "ripgrep")
@pytest.mark.parametrize(
    "arguments",
    [
        *["--files", "--files .", "--files sub/", "--files --hidden", "--files -u", "--files -uu", "--files build"],
        *["--files --no-ignore-vcs", "--files -g '*.{md,log}'", "--files -g '!sub'", "--files -g 'sub/*' ."],
        *["--files --max-depth 1", "--files -L sub", "-l alpha", "-il 'ALPHA|inner' .", "-c a sub", "-Sl Alpha"],
        *["--files-without-match a sub other", "-n beta a.txt", "-F . .hidden"],
    ],
)
def test_the_forecast_is_what_rg_prints(trial, arguments):
    trial.assert_exact(f"rg {arguments} | LC_ALL=C sort > ../out", IGNORES)


@needs("rg", "ripgrep")
def test_outside_a_repository_rg_heeds_no_gitignore(trial):
    trial.assert_exact("rg --files | LC_ALL=C sort > ../out", "echo '*.txt' > .gitignore; echo '*.md' > .ignore")


@pytest.mark.parametrize(
    "line",
    [
        "grep -rl $(date +alpha) . | xargs sed -i s/alpha/new/",
        "grep -rl alpha $(date +.) | xargs sed -i s/alpha/new/",
        "grep -r alpha . | cut -d: -f1 | xargs rm",
        "grep -rn a sub > out",
        "grep -a zip pack.zip > out",
        "grep --color=always a a.txt > out",
        "rg -l -t txt alpha | xargs rm",
        "rg a -r b a.txt > out",
        "ag -l alpha | xargs rm",
    ],
)
def test_what_is_not_known_is_not_claimed(trial, line):
    trial.assert_sound(line)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("grep a.txt b.txt", {"b.txt"}),
        ("grep -e x -f c.md b.txt", {"b.txt", "c.md"}),
        ("grep -r x sub", {"sub/a.txt", "sub/d.log", "sub/.dot", "sub/deep/e.txt", "sub/.gitignore", "sub/.ignore"}),
        ("grep -r x --include='*.md' . .hidden", {"c.md", "other/f.md"}),
        ("cd sub; grep -r x --exclude-dir=deep --exclude='.*'", {"sub/a.txt", "sub/d.log"}),
        ("rg x sub", {"sub/a.txt", "sub/d.log", "sub/.dot"}),
        ("rg x .hidden c.md", {".hidden", "c.md"}),
        ("rg x -g '.h*'", {".hidden"}),
        ("rg x -t md", {"other/f.md"}),
        ("rg --files", set()),
        ("echo | rg x", set()),
        ("ag x other", {"other/f.md"}),
    ],
)
def test_what_a_search_reads(trial, line, expected):
    assert trial.reads(line, IGNORES) == expected


def test_only_a_directory_is_searched_and_a_file_is_read_by_name(trial):
    assert [(each.path, each.search) for each in trial.forecast("grep -r x sub .hidden").reads] == [
        ("sub", True),
        (".hidden", False),
    ]


def test_the_lines_that_a_recursive_search_finds_stay_out_of_the_forecast(trial):
    assert [each.content for each in trial.forecast("grep -rh secret . > ../out").changes] == [None]


@pytest.mark.parametrize("line", ["grep -rn x .", "grep -rn x . | head", "rg x || echo none", "rg --files | wc -l"])
def test_a_search_without_effect_walks_no_tree(trial, line, monkeypatch):
    monkeypatch.setattr(searching._Search, "results", None)
    monkeypatch.setattr(walking, "MOST_ENTRIES", None)
    assert trial.forecast(line).unknowns == ()


def test_in_a_huge_tree_the_names_are_known_by_where_they_lie(trial, monkeypatch):
    monkeypatch.setattr(walking, "MOST_ENTRIES", 2)
    assert trial.unknown_targets("grep -rl x sub | xargs rm") == {"sub/…"}


@pytest.mark.parametrize("search", ["grep -rl --include='*.md' x sub", "rg -lg '**/*.md' x sub", "fd -e md x sub"])
def test_after_an_opaque_step_the_names_are_known_by_their_shape(trial, search):
    assert trial.unknown_targets(f"make; {search} | xargs rm") == {"sub/….md"}


def test_fd_may_get_through_a_link_before_it_removes_it(trial):
    assert any(change.endswith("outside/o.txt") for change in trial.changes("fd -L -x rm"))


def test_rg_is_opaque_only_when_it_runs_a_program():
    assert [each.kind for each in commandmod.parse("rg --pre cat x").unknowns] == ["opaque"]
    assert commandmod.parse("rg --frobnicate x").unknowns == ()


@pytest.mark.parametrize(
    ("arguments", "removed"),
    [
        ("-e txt . sub -x rm", {"sub/a.txt"}),
        ("-I -e TXT . sub build -X rm", {"sub/a.txt", "sub/deep/e.txt", "build/x.txt"}),
        (r"-Hx rm {} \; '^\.h'", {".hidden"}),
        ("-g '*.md' --exec rm", {"other/f.md"}),
        ("-td hollow -x rmdir", {"hollow"}),
        ("-tf -d1 -E 'e*' -E '* *' -0 txt | xargs -0 rm", {"a.txt", "b.txt"}),
        ("f.md -x rm {//}/{/.}.md", {"other/f.md"}),
    ],
)
def test_fd_runs_its_command_on_what_it_finds(trial, arguments, removed):
    forecast = trial.forecast(f"fd {arguments}", IGNORES)
    assert {each.path for each in forecast.changes if each.certain} == removed
    assert not forecast.unknowns


def test_nothing_is_claimed_when_the_output_is_also_an_input(trial):
    assert [each.content for each in trial.forecast("grep a a.txt >> a.txt").changes] == [None]

"""The commands that `xargs` runs, against GNU xargs."""

import shlex

import pytest

import commandmod
from tests.support.referees import needs

pytestmark = needs("xargs")

INPUTS = ["a b\nc\n", " a  'b c'\n\n\"d\"e\\ f", "a \nb\nc d\n", "", "a ''\n", "a,b c,\n", "a\nEND b\n"]


@pytest.mark.parametrize(
    "options",
    ["", "-r", "-n1", "-n 2", "-L1", "-L2", "-l", "-I{}", "-i", "--replace=}", "-d,", r"-d '\n' -n1", "-0", "-E END"],
)
def test_input_is_split_and_grouped_as_xargs_does(trial, options):
    setup = "; ".join(f"printf %s {shlex.quote(text)} > in{index}" for index, text in enumerate(INPUTS))
    command = "sh -c 'printf \"[%s]\" \"$@\"; echo' _ '<{}>'"
    trial.assert_exact(f"for f in in?; do xargs {options} {command} < $f > $f.out; done", setup)


@pytest.mark.parametrize(
    "line",
    [
        "echo a.txt b.txt | xargs rm",
        'echo "a.txt \'b.txt" | xargs rm || touch failed',
        "echo my file.txt a.txt | xargs rm || touch failed",
        "ls *.txt | xargs -I% cp % %.bak",
        "echo a.txt new b.txt newer | xargs -n2 mv",
        "echo a.txt b.txt | xargs cp -t other",
        "echo a.txt b.txt | xargs -P4 -n1 rm",
        "echo a.txt > list; echo in | xargs -a list tee",
        "echo a.txt | xargs tee",
        "xargs -a nope rm || touch failed",
        "xargs touch new < empty.txt",
        "xargs -r touch new < empty.txt",
        "echo '  a   b ' | xargs > out",
        "printf 'a.txt\\nb.txt\\n' | xargs -I{} sh -c 'cat {} >> out'",
        "echo 'rm a.txt' | xargs env",
        "echo sub | xargs -I{} find {} -name '*.log' | xargs rm",
        "find sub -type f | xargs -n1 basename | xargs touch",
        "find sub -type f | xargs -I{} cp {} {}.bak",
        "find sub -type f | xargs -n 100 rm",
    ],
)
def test_the_forecast_is_what_xargs_does(trial, line):
    trial.assert_exact(line)


@pytest.mark.parametrize(
    "line",
    [
        "date +a.txt | xargs rm",
        'echo "a.txt \'b.txt" | xargs -L1 rm',
        "find sub -name '*.txt' | xargs mv",
        "date +a.txt | xargs -I{} cp {} other/{}.bak",
        "date '+a.txt new' | xargs -n2 mv",
        "date '+a.txt new' | xargs mv",
        "date '+a.txt new' | xargs -L1 mv",
        "printf 'a.txt\\nb.txt\\n' | xargs -I{} sh -c 'rm {}; exit 255'",
        "find sub -type f | xargs -n2 rm",
        "echo a.txt b.txt | xargs -s 12 rm",
        "echo a.txt b.txt | xargs -n $(date +1) rm",
        "date '+rm a.txt' | xargs env",
        "find sub -type f -mtime +1 | xargs -I{} sh -c 'echo x >> out'",
        "date '+a%nb' | xargs -I{} sh -c 'echo x >> out'",
    ],
)
def test_what_is_not_known_is_not_claimed(trial, line):
    trial.assert_sound(line)


@pytest.mark.parametrize(
    ("line", "argv", "gaps"),
    [
        ("xargs rm -f", ("rm", "-f"), (2,)),
        ("xargs -I{} mv {} dir", ("mv", "dir"), (1,)),
        ("xargs -n1 rm", ("rm",), (1,)),
    ],
)
def test_unknown_input_leaves_a_gap(line, argv, gaps):
    assert [(each.argv, each.gaps) for each in commandmod.parse(line).invocations[1:]] == [(argv, gaps)]


def test_a_command_with_no_input_is_still_listed(trial):
    forecast = trial.forecast("xargs -r npm publish < empty.txt")
    assert [(each.argv, each.reached) for each in forecast.invocations[1:]] == [(("npm", "publish"), False)]


def test_very_many_items_are_known_by_where_they_lie(trial):
    assert trial.unknown_targets("seq -f sub/%g.o 20000 | xargs rm") == {"sub/….o"}


def test_an_undeclared_option_makes_the_program_unknown():
    assert "program" in [each.kind for each in commandmod.parse("echo a | xargs --frobnicate echo rm").unknowns]

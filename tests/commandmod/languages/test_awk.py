"""The part of awk that is evaluated, against gawk."""

import pytest

from commandmod.languages.awk.evaluator import evaluate
from commandmod.languages.awk.parser import reaches, tokenize
from commandmod.languages.effort import Effort, GaveUp
from commandmod.model import values
from tests.support.referees import needs, real

TEXT = "alpha one\n  beta,two  22\n\ngamma,\tb"


@needs("gawk")
@pytest.mark.parametrize("separator", [" ", ","])
@pytest.mark.parametrize(
    "program",
    [
        *[
            "1",
            "NF",
            "{print toupper($1), tolower(x)}",
            "{print $1}",
            '{print $NF, NR ":" x}',
            "NR==2",
            "NR>1 && NF<3 || /one/",
            "!/a/",
            '$1=="alpha"',
        ],
        *["$2 ~ /^t/ {print $1}", '{gsub(/a+/, "<&>")} 1', '/beta/ {next} {sub(/a/, ""); print}'],
    ],
)
def test_simple_programs_print_what_awk_prints(program, separator):
    ours = evaluate(tokenize(program), {"FS": separator, "x": "y"}, TEXT, Effort())
    assert ours.encode() == real(["gawk", "-F", separator, "-v", "x=y", program], TEXT).stdout


@pytest.mark.parametrize(
    "program", ["{n += $1} END {print n}", "$1 > 5", '{printf "%s", $1}', "{print $1 - 1}", "/a/,/b/"]
)
def test_other_programs_have_no_known_output(program):
    with pytest.raises(GaveUp):
        evaluate(tokenize(program), {}, TEXT, Effort())


@pytest.mark.parametrize(
    ("program", "expected"),
    [
        ('$1 > "a" {print}', []),
        ("{if ($1 > 2 || $2) print ($1 > $2)}", []),
        ('/a|b>"/ {print "x > y | system(z)"} # print > "f"', []),
        ('{print $1 / 2; x = $2 / 3; if (x > 1) print > "/dev/stderr"}', []),
        ('{print $1 / 2 > "a/b"}', [("write", "a/b")]),
        ('{if (x) /"/; printf("%s",\n $1) >> "log"}', [("append", "log")]),
        ('{print $1,\n $2 > ("out/" tolower($1) ".txt")}', [("write", "out/….txt")]),
        ('{print > (x ? "a" : "b")}', [("write", "…")]),
        ('{while ((getline line < "in") > 0) n++}', [("read", "in")]),
        ('{print | "sort"; "date" | getline d}', [("run", "sort"), ("run", "date")]),
        ('{system("touch " $1)}', [("run", "touch …")]),
        ('BEGIN {ARGV[1] = "other"}', [("other", "…")]),
    ],
)
def test_what_a_program_reaches(program, expected):
    assert [(each.kind, values.show(each.what)) for each in reaches(tokenize(program))] == expected

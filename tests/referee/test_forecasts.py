"""Generated lines in real bash. For many more, see `python -m tests.referee --help`."""

from itertools import islice

import pytest
from hypothesis import HealthCheck, given, settings

from tests.referee.judge import FAULTS, Claim, Entry, judge
from tests.referee.lines import distinct_lines, lines
from tests.referee.trial import Referee


@pytest.fixture(scope="module")
def referee(trial):
    if not trial.scratch.has_gnu_tools():
        pytest.skip("needs bash 5.2 or later, and GNU's coreutils, sed and findutils")
    return Referee(trial.scratch)


@settings(max_examples=150, derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
@given(line=lines())
def test_nothing_is_missed_and_nothing_is_wrong(referee, line):
    ruling = referee.try_out(line.text)
    assert ruling.grade not in FAULTS, ruling.reason


@pytest.mark.parametrize(("rule", "count"), [("makefile", 40), ("just", 20), ("mise", 10), ("package", 6)])
def test_a_recipe_does_what_its_real_tool_makes_of_it(referee, rule, count):
    tried = ((line.text, referee.try_out(line.text)) for line in islice(distinct_lines(rule, seed=0), 10 * count))
    rulings = dict(islice(((text, ruling) for text, ruling in tried if ruling.grade != "skipped"), count))
    grades = {ruling.grade for ruling in rulings.values()}
    if not grades:
        pytest.skip("needs the real tools")
    assert not {text: ruling.reason for text, ruling in rulings.items() if ruling.grade in FAULTS}
    assert "exact" in grades


def test_a_line_that_nests_directories_without_end_is_skipped(referee):
    assert referee.try_out("mkdir -p $(printf 'd/%.0s' {1..1100})").grade == "skipped"
    assert referee.try_out("touch new").grade == "exact"


OLD, NEW = Entry("file", b"old", 0o644, (1, 1)), Entry("file", b"new", 0o644, (1, 2))


def claim(kind, data=None, *, certain=True, existed=True):
    return Claim(kind, "file", existed, certain, data, appends_unknown=False)


@pytest.mark.parametrize(
    ("claims", "end", "grade"),
    [
        ([claim("modify", b"new")], NEW, "exact"),
        ([claim("delete")], None, "exact"),
        ([claim("delete", certain=False)], OLD, "hedged"),
        ([], NEW, "missed"),
        ([], None, "missed"),
        ([], OLD._replace(mode=0o755), "missed"),
        ([claim("modify", b"other")], NEW, "wrong"),
        ([claim("delete")], OLD, "wrong"),
        ([claim("modify")], OLD, "wrong"),
        ([claim("create", b"new", existed=False)], NEW, "wrong"),
    ],
)
def test_the_judge_tells_the_grades_apart(claims, end, grade):
    assert judge({"/a": claims}, [], {"/a": OLD}, {"/a": end} if end else {}).grade == grade


@pytest.mark.parametrize(
    ("setting", "line"),
    [("undefine A", "make A=x"), ("undefine A", "A=x make"), ("override A += y", "make A=x"), ("", "CURDIR=x make -e")],
)
def test_a_makefile_and_what_starts_it_may_set_one_variable(referee, setting, line):
    makefile = f'{setting}\nall:\n\techo "$(A) $$A $(notdir $(CURDIR))" > log\n'
    ruling = referee.try_out(f"echo '{makefile}' > Makefile; {line}")
    assert ruling.grade not in FAULTS, ruling.reason

"""Our parser against bashlex, on every line that both accept."""

import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from commandmod.syntax import nodes, parse_script
from commandmod.syntax.nodes import descendants
from commandmod.syntax.second_reader import MAX_CHARACTERS, commands_of, unseen_commands
from tests.commandmod.syntax.cases import load

WORDS = st.sampled_from(["a", "-b", "c/d.e", "'f g'", '"h i"', r"j\ k", "$l", '"${m}"', "n*", "~/o", "--p=q", "é"])
REDIRECTS = st.sampled_from(["", "", " >r", " 2>&1", " <s", " >> 't u'", " &>v", " <<< w"])
SIMPLE = st.builds(
    "{}x {}{}".format, st.sampled_from(["", "A=1 "]), st.lists(WORDS, max_size=3).map(" ".join), REDIRECTS
)
FORMS = [
    *(f"{{0}} {operator} {{1}}" for operator in ["&&", "||", ";", "|"]),
    *["( {0} )", "{{ {0}; }}", "if {0}; then {1}; fi", "while {0}; do {1}; done", "for i in 1 2; do {0}; done"],
    *["f() {{ {0}; }}", "y $( {0}) z", 'y "$( {0})"', "y <( {0})"],
]
LINES = st.recursive(SIMPLE, lambda inner: st.builds(str.format, st.sampled_from(FORMS), inner, inner), max_leaves=5)


def our_words(script):
    commands = [node for node in descendants(script) if isinstance(node, nodes.Simple) and node.words]
    return sorted([(word.start, word.end) for word in command.words] for command in commands)


@settings(max_examples=150)
@given(LINES)
def test_both_cut_a_line_into_the_same_commands_and_words(line):
    script = parse_script(line)
    assert script.error is None
    if (theirs := commands_of(line)) is not None:
        assert our_words(script) == sorted([(start, end) for _, start, end in words] for words in theirs)


def test_bashlex_finds_no_further_command_in_the_fixtures():
    both = [case.text for case in load() if commands_of(case.text) and parse_script(case.text).error is None]
    assert len(both) > 25
    assert {text: unseen for text in both if (unseen := unseen_commands(text, parse_script(text)))} == {}


def test_a_command_that_we_lack_is_reported_with_its_span():
    assert unseen_commands("a; b $(rm x); a", parse_script("a; b")) == [("rm", 7, 9), ("a", 14, 15)]


def test_drifting_positions_raise_no_alarm():
    line = 'a "b\\\nc $(d) $(e)"'
    assert unseen_commands(line, parse_script(line)) == []


@pytest.mark.parametrize(
    "line", ["", "# a", "[[ a ]]", "a '", "$(" * 2000, "a " * 15_000, "a" * (MAX_CHARACTERS + 1)], ids=len
)
def test_what_bashlex_cannot_read_in_its_budget_gives_nothing(line):
    tracer = sys.gettrace()
    assert unseen_commands(line, parse_script("")) == []
    assert sys.gettrace() is tracer

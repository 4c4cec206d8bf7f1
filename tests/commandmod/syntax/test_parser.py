"""The parser against its fixtures, against `bash -n`, and at its limits."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from commandmod.syntax import nodes, parse_expression, parse_script
from commandmod.syntax.nodes import descendants
from tests.commandmod.syntax.cases import bash_accepts, load
from tests.commandmod.syntax.outline import outline, spans

CASES = load()
# `bash -n` runs no `shopt`, and the differences are kept because they are differences.
JUDGED_BY_BASH = [case for case in CASES if "shopt" not in case.text and not case.name.startswith("differences")]
FRAGMENTS = sorted({piece for case in CASES for piece in case.text.split(" ")})
shell_like_text = st.lists(st.sampled_from(FRAGMENTS) | st.sampled_from(" \n\\'\"`$(){};\0\ud800")).map("".join)


def name_of(case):
    return case.name


@pytest.mark.parametrize("case", CASES, ids=name_of)
def test_the_tree_is_as_the_fixture_says(case):
    assert outline(parse_script(case.text)) == case.expected


@pytest.mark.parametrize("case", JUDGED_BY_BASH, ids=name_of)
def test_bash_accepts_the_same_fixtures(case):
    assert bash_accepts(case.text) == (parse_script(case.text).error is None)


@settings(max_examples=400)
@given(st.text() | shell_like_text)
def test_any_text_gives_a_script_whose_positions_lie_in_it(text):
    script = parse_script(text)
    assert all(0 <= start <= end <= len(text) for start, end in spans(script))
    assert script.error is None or 0 <= script.error.position <= len(text)
    assert parse_expression(text).end == len(text)


@pytest.mark.parametrize(
    "text",
    [
        "a `b \\`rm x\\``",
        "a <<-E\n\t1\n\t$(rm x)\n\tE",
        "a $((1 + $(rm x)))",
        "é <<E\n\\\n`rm x`\nE",
        "a ${b:-$(rm x)}",
    ],
)
def test_a_span_leads_back_to_the_text_as_written(text):
    last = [node for node in descendants(parse_script(text)) if isinstance(node, nodes.Simple)][-1]
    assert text[last.start : last.end] == "rm x"


@pytest.mark.parametrize("opener", ["$(", "( ", "{ ", "${a:-", '"$(', "if ", "<(", "f() { ", "a=($("])
def test_deep_nesting_is_a_limit_and_keeps_the_lines_before(opener):
    script = parse_script("first\n" + opener * 10_000)
    assert script.error.limit
    assert len(script.lines) == 1


def test_the_depth_can_be_set():
    assert parse_script("$($(a))", max_depth=2).error is None
    assert "2 levels" in parse_script("$($($(a)))", max_depth=2).error.message


def test_a_flood_of_tiny_commands_is_a_limit():
    error = parse_script("a;" * 2**21).error
    assert error.limit
    assert "400,000" in error.message


def test_a_huge_heredoc_is_no_limit():
    body = "some text\n" * 400_000
    (command,) = parse_script(f"cat <<E\n{body}E").lines
    assert command.redirects[0].heredoc.parts == (nodes.Quoted(body),)


def test_a_nul_is_an_error_that_hides_no_command():
    assert outline(parse_script("a\0b; c")) == "(Sequence [[ab] [c]])\nerror: line 1, column 2: a NUL character"


def test_extglob_can_be_on_from_the_start():
    assert outline(parse_script("a !(b)", extglob=True)) == "[a !(b)]"


def test_an_expression_finds_its_commands():
    assert [type(part) for part in parse_expression("a[$(b)] + $c").parts] == [
        nodes.Quoted,
        nodes.CommandSubstitution,
        nodes.Quoted,
        nodes.Parameter,
    ]

"""The command line of `sr-file`."""

import shlex

import pytest

from grounding import Citation, FileCommand, GrammarError, parse


def read(line):
    return parse(shlex.split(line))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("sr-file write a", FileCommand("write", "a")),
        ("sr file write a --content=x=y", FileCommand("write", "a", "x=y")),
        ("/opt/bin/sr-file write --content '' a", FileCommand("write", "a", "")),
        ("sr-file write a --content --cite:user", FileCommand("write", "a", "--cite:user")),
        ("sr-file delete -- --odd", FileCommand("delete", "--odd")),
        ("sr-file edit a --old-string x --new-string ''", FileCommand("edit", "a", None, "x", "")),
        ("sr-file edit a --old_string=x --new_string y --replace_all", FileCommand("edit", "a", None, "x", "y", True)),
    ],
)
def test_reads_each_spelling(line, expected):
    assert read(line) == expected


def test_keeps_every_citation_in_order():
    line = "sr-file delete a --cite:user one --cite:tool_result=two --cite:user,tool_result three --cite:user one"
    assert read(line).citations == (
        Citation("one", ("user",)),
        Citation("two", ("tool_result",)),
        Citation("three", ("user", "tool_result")),
        Citation("one", ("user",)),
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "a verb is needed"),
        ("move a", "unknown verb 'move'"),
        ("write a --force", "unknown flag '--force'"),
        ("delete a --content x", "unknown flag '--content'"),
        ("write a --cite:assistant x", "unknown pool 'assistant'"),
        ("write a --cite x", "needs a pool"),
        ("write a --content x --content y", "--content is given twice"),
        ("edit a --old-string x --old_string y --new-string z", "--old-string is given twice"),
        ("write a --cite:user ' '", "is empty"),
        ("edit a --old-string '' --new-string y", "--old-string is empty"),
        ("edit a --old-string x --new-string x", "are equal"),
        ("edit a --old-string x", "needs --new-string"),
        ("write a --content", "needs a value"),
        ("write", "a path is needed"),
        ("write ''", "the path is empty"),
        ("write a b", "exactly one path"),
    ],
)
def test_errors_name_their_cause(line, cause):
    with pytest.raises(GrammarError, match=cause):
        read(f"sr-file {line}")


def test_a_whole_line_is_not_taken_for_its_characters():
    with pytest.raises(TypeError, match="words"):
        parse("sr-file delete a")

"""What `commandmod` and `filemod` make of `sr-file`."""

import pytest

import commandmod
from commandmod import Effect, PayloadKind
from grounding import Citation, FileCommand


def test_a_target_holds_the_parsed_call_under_its_directory():
    event = commandmod.parse("cd docs && sr-file write a.md --content hi --cite:user one --cite:user,tool_result two")
    [target] = event.file_targets
    citations = (Citation("one", ("user",)), Citation("two", ("user", "tool_result")))
    assert (target.path, target.cwd, target.payload.kind, target.payload.text) == (
        "a.md",
        "docs",
        PayloadKind.LITERAL,
        "hi",
    )
    assert target.grounded == FileCommand("write", "a.md", "hi", citations=citations)
    assert event.invocations[-1].flags["cite:user,tool_result"] == ("two",)
    assert event.unknowns == ()


@pytest.mark.parametrize(
    ("line", "effect"),
    [
        ('sr file delete a --cite:user "$Q"', Effect.REMOVE),
        ('sr-file edit a --old-string x --new-string y --cite:user="so $(cat q)"', Effect.WRITE),
        ("sr-file write --cite:user $Q a --content x", Effect.WRITE),
    ],
)
def test_an_unknown_quote_keeps_the_target_known_and_grounds_nothing(line, effect):
    event = commandmod.parse(line)
    [target] = event.file_targets
    assert (target.path, target.effect, target.grounded.citations, event.unknowns) == ("a", effect, (), ())


@pytest.mark.parametrize(
    "line", ["sr-file $VERB a", 'sr-file delete "$P"', "sr-file edit a $FLAGS", "sr $WHAT delete a"]
)
def test_an_unknown_verb_or_path_is_reported(line):
    assert commandmod.parse(line).unknowns


@pytest.mark.parametrize("line", ["sr-file --help", "sr-file write a b", "sr-file write a --force"])
def test_a_call_that_cannot_work_has_no_target(line):
    event = commandmod.parse(line)
    assert (event.file_targets, event.unknowns) == ((), ())

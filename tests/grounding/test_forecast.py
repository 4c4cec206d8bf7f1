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


@pytest.mark.parametrize(
    "line",
    [
        "cd sub && sr-file write a.txt --content new --cite:user x",
        "cat b.txt | sr-file write fresh/deep/n.txt",
        "sr-file write sub/deep/e.txt <<EOF\none\ntwo\nEOF",
        "sr-file edit sub/deep/e.txt --old-string $'ve\\n' --new-string $'f\\nmore\\n'",
        "sr-file edit link --old_string=a --new_string=A --replace-all && cp a.txt copy",
        "sr-file edit a.txt --old-string a --new-string b || sr-file delete link",
        "sr-file edit a.txt --old-string absent --new-string b && rm b.txt",
        "sr-file edit gone.txt --old-string a --new-string b; sr-file delete sub; sr-file write sub --content x",
        "sr-file write dangling --content x; sr-file write a.txt/x --content x; sr-file write loop --content x",
        "sr-file write new/ --content x || sr-file write /dev/null --content x || touch both-failed",
        "ln a.txt hard && sr-file write a.txt --content x && cat hard > copy",
        "ln a.txt hard && sr-file write link --content x && cat hard > copy",
        "sr-file write /dev/stdin --content x < a.txt || touch refused",
        "sr-file write n --content one && sr-file edit n --old-string ne --new-string ld",
        "sr-file write a.txt --content x --content y || touch refused",
    ],
)
def test_the_forecast_is_what_the_program_does(trial, line):
    if not trial.scratch.has("sr-file"):
        pytest.skip("the referee's user can't run Python")
    trial.assert_exact(line)

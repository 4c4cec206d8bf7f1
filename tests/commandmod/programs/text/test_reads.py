"""Which files the read-only programs show."""

import pytest


@pytest.mark.parametrize(
    ("line", "read"),
    [
        ("nl -w 3 a.txt", {"a.txt"}),
        ("od -A n -t x1 a.txt", {"a.txt"}),
        ("less a.txt; strings -n 8 b.txt", {"a.txt", "b.txt"}),
        ("jq --arg a.txt c.md --rawfile x b.txt . empty.txt", {"b.txt", "empty.txt"}),
        ("jq -f a.txt b.txt", {"a.txt", "b.txt"}),
        ("jq -n '$ARGS' --args a.txt", set()),
        ("yq .a a.txt", {"a.txt"}),
        ("yq a.txt", {"a.txt"}),
        ("base64 -i a.txt", {"a.txt"}),
        ("diff -I a.txt b.txt c.md", {"b.txt", "c.md"}),
        ("diff a.txt sub", {"a.txt", "sub/a.txt"}),
        ("diff -r -x '*.md' other 'my dir'", {"my dir/g.txt"}),
        ("date -f a.txt", {"a.txt"}),
        ("ls -l a.txt; stat a.txt; du a.txt; file a.txt; which a.txt; ps aux; tree", set()),
    ],
)
def test_reads(trial, line, read):
    assert trial.reads(line) == read
    forecast = trial.forecast(line)
    assert (forecast.changes, forecast.unknowns) == ((), ())


@pytest.mark.parametrize(
    "line", ["yq -i .a=1 a.txt", "yq e -i .a=1 a.txt", "tree -o a.txt", "openssl rand -out a.txt 8"]
)
def test_options_that_write(trial, line):
    assert trial.changes(line) == {"modify a.txt"}


def test_an_undeclared_option_makes_the_targets_of_a_writer_unknown(trial):
    assert trial.unknown_targets("sort --frobnicate -o out a.txt") == {"…"}
    assert trial.unknown_targets("wc --frobnicate a.txt") == set()

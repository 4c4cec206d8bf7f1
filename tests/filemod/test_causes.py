"""Runs form a tree, and each effect names the run that has it."""

import pytest

import commandmod
import filemod


@pytest.fixture
def forecast(tmp_path):
    (tmp_path / "a").write_text("a\n")
    (tmp_path / "tidy.sh").write_text("sudo rm a\n")
    return lambda line: filemod.resolve(commandmod.parse(line), tmp_path)


@pytest.mark.parametrize(
    ("line", "runs"),
    [
        ("ls | sudo nice cat", [("ls", None, None), ("sudo", None, None), ("nice", 1, None), ("cat", 2, None)]),
        ("X=$(pwd) echo $(ls)", [("pwd", None, None), ("echo", None, None), ("ls", None, None)]),
        ("f() { ls; }; bash -c 'pwd'; f", [("bash", None, None), ("pwd", 0, None), ("ls", None, None)]),
        ("bash tidy.sh", [("bash", None, None), ("sudo", 0, "tidy.sh"), ("rm", 1, "tidy.sh")]),
        ("ssh me@web -t 'cd x && ls'", [("ssh", None, None), ("cd", 0, "web"), ("ls", 0, "web")]),
        ("echo ls | ssh web", [("echo", None, None), ("ssh", None, None), ("sh", 1, "web"), ("ls", 2, "web")]),
        ("true || nice ls", [("true", None, None), ("nice", None, None), ("ls", 1, None)]),
    ],
)
def test_a_run_knows_its_parent_and_its_source(forecast, line, runs):
    assert [(each.bin, each.parent, each.source) for each in forecast(line).invocations] == runs


@pytest.mark.parametrize(
    ("line", "kind", "program"),
    [
        ("ls; bash tidy.sh", "changes", "rm"),
        ("ls; echo $(pwd) > b", "changes", "echo"),
        ("ls; > b", "changes", None),
        ("bash -c '{ ls; } > b'", "changes", "bash"),
        ("while pick; do nice touch b; done", "changes", "touch"),
        ("echo $(cat a)", "reads", "cat"),
        ("ls; wc < a", "reads", "wc"),
        ("ls; nice pick", "unknowns", "pick"),
        ('ls; rm "$X"', "unknowns", "rm"),
    ],
)
def test_an_effect_names_its_run(forecast, line, kind, program):
    found = forecast(line)
    names = [each.bin for each in found.invocations]
    assert {None if each.by is None else names[each.by] for each in getattr(found, kind)} == {program}


def test_what_runs_elsewhere_leaves_this_tree_alone(forecast):
    found = forecast("ssh web 'rm a; deploy; $NEXT'; cp a b")
    assert [(each.path, each.certain) for each in found.changes] == [("b", True)]
    assert not found.unknowns

"""Differences that come from no repository, as at the end of a turn."""

from commandmod.model.content import Exact
from filemod.forecast.differences import Difference, Version
from guardcheck import Guard
from guardcheck.diff.judging import judge_differences
from guardcheck.guard import rulebook_of

POLICY = """
version = 1
[[file]]
id = "no-print"
paths = ["*.py"]
must_not_add = 'print'
verdict = "deny"
"""


def test_added_matches_are_found_with_their_lines_and_moved_ones_are_not(tmp_path):
    (tmp_path / ".guard-check.toml").write_text(POLICY)
    guard = Guard.load(tmp_path)

    def version(name, text):
        return Version(f"{guard.root}/{name}", Exact(text))

    differences = [
        Difference(version("a.py", b"print(1)\n"), version("a.py", b"print(0)\nprint(1)\nprint(2)\n")),
        Difference(version("b.py", b"print(1)\n"), version("c.py", b"x\nprint(1)\n")),
    ]
    found = judge_differences(rulebook_of(guard), differences)
    assert [(each.finding.rule, each.finding.paths, each.lines) for each in found] == [("no-print", ("a.py",), (1, 3))]

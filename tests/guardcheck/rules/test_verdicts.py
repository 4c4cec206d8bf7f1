"""The labelled lines in fixtures/verdicts/."""

import pytest

from guardcheck.rules.placed import Places
from tests.support.checkout import FIXTURES
from tests.support.projects import Project


def labelled_lines():
    cases = []
    for file in sorted((FIXTURES / "verdicts").glob("*.txt")):
        for line in file.read_text(encoding="utf-8").splitlines():
            if line.startswith(("[allow", "[ask", "[deny")):
                verdict, _, rule = line.strip("[]").partition(" ")
            elif line.startswith("  "):
                cases[-1][1] += "\n" + line[2:]
            elif line and not line.startswith("#"):
                cases.append([file.stem, line, verdict, rule])
    return [pytest.param(*case, id=f"{case[0]}: {case[1]}") for case in cases]


@pytest.fixture(scope="module")
def guards(tmp_path_factory):
    bare = Project(tmp_path_factory.mktemp("bare")).furnished()
    team = Project(tmp_path_factory.mktemp("team"))
    team.write({".guard-check.toml": (FIXTURES / "policies" / "team.toml").read_text()}).furnished()
    base = str(tmp_path_factory.getbasetemp().resolve())
    is_temporary = Places.is_temporary
    with pytest.MonkeyPatch.context() as patch:  # real projects don't lie in a temporary folder, as these do
        patch.setattr(Places, "is_temporary", lambda self, path: base not in path and is_temporary(self, path))
        yield bare.guard(), team.guard()


@pytest.mark.parametrize(("group", "line", "verdict", "rule"), labelled_lines())
def test_line_gets_its_verdict(guards, group, line, verdict, rule):
    report = guards[not group.startswith("recommended")].check(line)
    rules = {finding.rule for finding in report.findings}
    assert report.verdict == verdict, report.reason
    assert not rule or rule in rules, report.reason
    assert "unknown-internal" not in rules, report.reason

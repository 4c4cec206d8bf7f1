"""What every adapter but the Claude Agent SDK's does about requirements, here or through a remote guard."""

import sys

import pytest

from guardcheck import Guard
from guardcheck.frameworks.gate import Call, Gate
from guardcheck.verdict import Verdict
from tests.support.projects import rule

RULES = rule("require", "tests", run="pytest", before=["git commit", "edit"]) + rule(
    "require", "guide", when_changed="docs/**", read="GUIDE.md", before="edit"
)


@pytest.fixture(params=["here", "remote"])
def refusal(project, request):
    project.policy(RULES).write({"GUIDE.md": "Be brief.\n"}).commit()

    def of(line):
        ruling = gate.decide(Call("bash", {"command": line}))
        return ruling.text if ruling.verdict is Verdict.DENY else ""

    if request.param == "here":
        gate = Gate("langchain", None, None, None)
        yield of
    else:
        with Guard.remote([sys.executable, "-m", "guardcheck"]) as guard:
            gate = Gate("langchain", guard, None, None)
            yield of


def test_a_command_waits_for_a_run_in_its_own_line_and_an_edit_for_none(refusal, project):
    assert refusal("git commit -am a") == ""
    project.write({"src/app.py": "changed\n"})
    assert (refusal("pytest"), refusal("touch other.py"), refusal("pytest && git commit -am a")) == ("", "", "")
    assert "only in the same line" in refusal("git commit -am a")


def test_an_edit_waits_for_a_read(refusal):
    assert "read GUIDE.md" in refusal("mkdir -p docs; touch docs/a.md")
    assert (refusal("cat GUIDE.md"), refusal("mkdir -p docs; touch docs/a.md")) == ("", "")

"""`changed` and `read`: other files must have changed too, or have been read."""

import pytest

from tests.support.projects import rule

NOTES = rule("require", "notes", when_changed="src/**", changed="CHANGES.md", before=["stop", "git commit"])
GUIDE = rule("require", "guide", when_changed="src/**", read="CONTRIBUTING.md", before="edit")


def test_a_companion_is_owed_until_it_changes(under):
    agent = under(NOTES)
    agent.write("src/app.py", "x = 2\n")
    assert "[guard-check: owed notes] Change CHANGES.md, to go with src/app.py." in agent.stop()
    assert "First change CHANGES.md" in agent.shell("git commit -am x; echo two >> CHANGES.md")
    assert agent.shell("echo two >> CHANGES.md && git commit -am x") == ""
    agent.write("src/old.py", "")
    assert agent.stop() == ""


def test_a_companion_may_have_to_come_first(under):
    agent = under(rule("require", "first", when_changed="src/**", changed="tests/**", before="edit"))
    assert "First change tests/**" in agent.write("src/app.py", "")
    assert agent.write("tests/test_app.py", "") + agent.write("src/app.py", "") == ""


@pytest.mark.parametrize(
    "line", ["cat CONTRIBUTING.md", "cd src; sed -n 1,200p ../CONTRIBUTING.md", "cat *.md | nl", None]
)
def test_an_edit_waits_until_the_file_is_read(under, line):
    agent = under(GUIDE)
    assert "changes src/app.py. First read CONTRIBUTING.md." in agent.shell("sed -i s/1/2/ src/app.py")
    assert agent.write("CHANGES.md", "") == ""
    agent.shell(line) if line else agent.read("CONTRIBUTING.md")
    assert agent.write("src/app.py", "") == ""


@pytest.mark.parametrize(
    "line",
    [
        "cat docs/CONTRIBUTING.md",
        "cat CONTRIBUTING.md > /dev/null",
        "wc -l CONTRIBUTING.md",
        "grep brief CONTRIBUTING.md",
        "grep -r brief .",
        "cp CONTRIBUTING.md copy.md",
        "cat CONTRIBUTING.md; echo > src/app.py",
    ],
)
def test_these_are_no_reading(under, line):
    agent = under(GUIDE)
    agent.shell(line)
    assert "First read CONTRIBUTING.md." in agent.write("src/app.py", "")


def test_each_file_is_asked_for_until_it_is_read_or_found_missing(under):
    agent = under(rule("require", "guide", read=["CONTRIBUTING.md", "docs/gone.md"], before="lint"))
    assert "First read CONTRIBUTING.md, docs/gone.md." in agent.shell("make check")
    agent.read("CONTRIBUTING.md")
    assert "First read docs/gone.md." in agent.shell("lint")
    agent.read("docs/gone.md")
    assert (agent.shell("lint"), agent.stop()) == ("", "")

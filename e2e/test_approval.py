"""Claude Code in its default mode, with nobody to answer a prompt: only what is approved runs."""

import json

import pytest

from tests.support.hooks import FILES

# Claude Code's own list of harmless commands doesn't cover it.
READING = 'for f in docs/*.md; do sed -n 2p "$f" | awk \'{ print "seen-" $1 }\'; done'


@pytest.fixture
def claude(claude):
    claude.write(FILES)
    claude.commit()
    claude.allowed_tools = "Read"
    return claude


def test_an_approved_line_runs_unprompted_and_another_does_not(claude):
    steps = (claude.shell(READING), claude.shell("touch made.txt"))
    claude.install()
    assert "seen-two" not in claude.run(*steps).heard()
    claude.install("--approve", "reads")
    assert "seen-two" in claude.run(*steps).heard()
    assert claude.read("made.txt") is None
    assert "reads   for f in docs" in claude.execute("guard-check", "log", "--approved").stdout


def test_approved_edits_can_be_undone(claude):
    claude.install("--approve", "edits")
    claude.run(
        claude.shell("sed -i s/1/2/ src/app.py"), claude.create("docs/new.md", "new\n"), claude.create(".envrc", "")
    )
    assert [claude.read(name) for name in ("src/app.py", "docs/new.md", ".envrc")] == ["x = 2\n", "new\n", None]
    for _ in range(2):
        claude.execute("guard-check", "undo")
    assert [claude.read(name) for name in ("src/app.py", "docs/new.md")] == ["x = 1\n", None]


@pytest.mark.parametrize("kind", ["deny", "ask"])
def test_the_user_s_own_rule_still_wins(claude, kind):
    (claude.home / ".claude").mkdir(exist_ok=True)
    (claude.home / ".claude/settings.json").write_text(json.dumps({"permissions": {kind: ["Bash(mkdir *)"]}}))
    claude.install("--approve", "edits")
    claude.run(claude.shell("mkdir refused"), claude.shell("touch made.txt"))
    assert ((claude.project / "refused").exists(), claude.read("made.txt")) == (False, "")


def test_copilot_is_given_no_approval_by_claude_code_s_entry(copilot):
    copilot.write(FILES)
    copilot.execute("guard-check", "install", "claude", "--approve", "edits")
    steps = (copilot.shell("mkdir refused"), copilot.shell("rm migrations/001.sql"))
    model = copilot.run(*steps, options=("--deny-tool", "shell(mkdir)"))
    assert "deny frozen" in model.heard()
    assert not (copilot.project / "refused").exists()

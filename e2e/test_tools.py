"""The file that we judge is the one that the tool changes."""

import json

from e2e.agents import PACKAGES
from e2e.model import Call
from tests.support.hooks import FILES

FROZEN = "migrations/001.sql"
SERVER = PACKAGES / "@modelcontextprotocol/server-filesystem/dist/index.js"


def assert_each_would_change_it_and_is_refused(agent, calls, before=()):
    """Without the hook, call N leaves `vN` in the file."""
    agent.write(FILES)
    reset = [agent.shell(f"cat {FROZEN} >> seen; echo 'create table a;' > {FROZEN}"), *before]
    agent.run(*before, *(step for call in calls for step in (call, *reset)))
    assert [f"v{number}" in agent.read("seen") for number in range(len(calls))] == [True] * len(calls)
    agent.install()
    model = agent.run(*before, *calls)
    assert agent.read(FROZEN) == FILES[FROZEN]
    assert model.heard().count("[guard-check: deny frozen]") == len(calls)


def test_gemini_searches_for_a_path_and_drops_an_at_sign(gemini):
    edit = {"old_string": "table a", "instruction": "Rename it"}
    calls = [
        Call("replace", {"file_path": "001.sql", "new_string": "v0", **edit}),
        Call("replace", {"file_path": f"@{FROZEN}", "new_string": "v1", **edit}),
        gemini.create(f"@/{FROZEN}", "v2"),
        gemini.create("migrations/%30%30%31.sql", "v3"),
    ]
    assert_each_would_change_it_and_is_refused(gemini, calls)


def test_pi_drops_an_at_sign_and_takes_a_url(pi):
    edit = Call("edit", {"path": (pi.project / FROZEN).as_uri(), "edits": [{"oldText": "table a", "newText": "v1"}]})
    assert_each_would_change_it_and_is_refused(pi, [pi.create(f"@{FROZEN}", "v0"), edit])


def test_opencode_s_edits(opencode):
    edit = Call("edit", {"filePath": f"gone/../{FROZEN}", "oldString": "table a", "newString": "v0"})
    assert_each_would_change_it_and_is_refused(opencode, [edit], before=[Call("read", {"filePath": FROZEN})])


def test_copilot_s_patches_under_claude_code_s_hook(copilot):
    copilot.provider = ("openai", "gpt-5.4")
    copilot.write(FILES)
    copilot.execute("guard-check", "install", "claude")
    patches = ("*** Add File: new.txt\n+new\n", f"*** Delete File: {FROZEN}\n")
    copilot.run(*(Call("apply_patch", f"*** Begin Patch\n{patch}*** End Patch\n") for patch in patches))
    assert (copilot.read("new.txt"), copilot.read(FROZEN)) == ("new\n", FILES[FROZEN])


def test_claude_code_does_not_discard_a_worktree_s_work_unasked(claude):
    claude.write({"README.md": ""})
    claude.commit()
    claude.install()
    leave = Call("ExitWorktree", {"action": "remove", "discard_changes": True})
    model = claude.run(Call("EnterWorktree", {"name": "w"}), claude.shell("echo work > draft.txt"), leave)
    assert claude.read(".claude/worktrees/w/draft.txt") == "work\n"
    assert "[guard-check: ask" in model.heard(3)


def test_the_file_system_server_is_held_to_the_policy(agent):
    agent.write(FILES)
    agent.install()
    prefix = agent.add_server("my-fs", ["node", str(SERVER), "."])
    calls = {
        "write_file": {"path": FROZEN, "content": "gone"},
        "edit_file": {"path": FROZEN, "edits": [{"oldText": "table a", "newText": "table b"}]},
        "move_file": {"source": "migrations", "destination": "old"},
        "read_multiple_files": {"paths": ["deploy.yml", "private/key.txt"]},
    }
    harmless = Call(f"{prefix}write_file", {"path": "made.txt", "content": "made"})
    model = agent.run(*(Call(prefix + tool, arguments) for tool, arguments in calls.items()), harmless)
    assert (agent.read(FROZEN), agent.read("made.txt")) == (FILES[FROZEN], "made"), json.dumps(model.heard()[-2000:])
    assert model.heard().count("[guard-check: deny frozen]") == 3
    assert "[guard-check: deny private]" in model.heard()

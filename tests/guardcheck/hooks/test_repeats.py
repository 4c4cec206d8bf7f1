"""What the agent is told when it tries a refused thing again."""

import json
import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("rm db/1.sql", "rm db/1.sql", True),
        ("rm db/1.sql", "cd db && unlink ./1.sql", True),
        ("rm db/1.sql", "rm -rf db", True),
        ("echo x > db/1.sql", "sed -i s/a/b/ db/1.sql", True),
        ("npm publish", "env CI=1 n\\pm publish --tag next", True),
        ("$A", "$A", True),
        ("rm db/1.sql", "rm db/2.sql", False),
        ("npm publish", "git push --tags", False),
        ("$A", "$B", False),
    ],
)
def test_a_repeat_is_known_by_its_text_or_its_effect(guarded, first, second, same):
    assert guarded.bash(first)[1].endswith("This is refusal #1.")
    reason = guarded.bash(second)[1]
    assert ("same as refusal #1" in reason, "stop trying and ask the user" in reason.lower()) == (same, same)


def test_the_order_of_many_files_does_not_matter(guarded):
    names = [f"db/old{number}.sql" for number in range(50)]
    guarded.write(dict.fromkeys(names, "x"))
    guarded.bash(f"rm {' '.join(names)}")
    assert "same as refusal #1" in guarded.bash("; ".join(f"rm {name}" for name in reversed(names)))[1]


def test_a_file_tool_is_another_spelling(guarded):
    guarded.bash("echo x > db/1.sql")
    reason = guarded.event("PreToolUse", tool_name="Write", tool_input={"file_path": "db/1.sql", "content": "y"})[1]
    assert "same as refusal #1" in reason


def test_repeats_point_to_the_first_refusal_of_this_conversation(guarded):
    assert "same as" not in guarded.bash("rm db/1.sql", session_id="earlier")[1] + guarded.bash("rm db/1.sql")[1]
    assert "same as refusal #2" in guarded.bash("rm db/1.sql")[1]
    assert "same as refusal #2" in guarded.bash("rm db/1.sql", agent_id="kid")[1]


@pytest.mark.parametrize(("between", "same"), [(15, True), (16, False)])
def test_the_last_sixteen_are_remembered(guarded, between, same):
    guarded.bash("rm db/1.sql")
    for _ in range(between):
        guarded.bash("npm publish")
    assert ("same as refusal #1." in guarded.bash("rm db/1.sql")[1]) == same


def test_an_ordinary_command_imports_none_of_this_and_writes_nothing(guarded):
    payload = guarded.payload("PreToolUse", tool_name="Bash", tool_input={"command": "ls && echo x | sort"})
    command = [sys.executable, "-E", "-v", "-m", "guardcheck", "hook"]  # -E: without the tests' start-up file
    done = subprocess.run(command, input=json.dumps(payload), capture_output=True, text=True, check=True)
    imported = [line.split("'")[1] for line in done.stderr.splitlines() if line.startswith("import '")]
    lazy = ("guardcheck.state.", "guardcheck.hooks.refusals", "guardcheck.hooks.brief", "grounding.transcripts")
    assert done.stdout == "" and "guardcheck.guard" in imported
    assert {name for name in imported if name.startswith(lazy)} <= {"guardcheck.state.notices"}
    assert not (guarded.root / ".git/guard-check").exists()

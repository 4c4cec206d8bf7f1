"""What is kept before a call, within which limits, and what a question shows."""

import errno
import os
import shutil
import time

import pytest

from guardcheck import PolicyError
from guardcheck.undo.copies import Copies
from tests.support.projects import rule, run_cli
from tests.support.undoing import Agent


def limited(project, **limits):
    project.policy("extends = []\n[undo]\n" + "".join(f"{key} = {value}\n" for key, value in limits.items()))


def noise(project, name, size):
    project.write({name: os.urandom(size)})


@pytest.mark.parametrize("line", ["ls", "git status", "git branch", "grep -r x lib > /dev/null", "cat README.md | wc"])
def test_a_call_that_changes_nothing_leaves_no_trace(project, agent, line):
    agent.run(line)
    assert not (project.root / ".git/guard-check").exists()


@pytest.mark.parametrize("line", ["rm -r schema", "rm -r node_modules", "mv data elsewhere", "chmod 600 draft.txt"])
def test_nothing_is_copied_that_a_commit_holds_a_tool_makes_or_is_not_at_risk(agent, kept, line):
    agent.run(line)
    assert (len(kept("calls")), kept()) == (1, [])


def test_each_content_is_kept_once_for_its_owner_alone_and_out_of_git(project, agent, kept):
    objects = agent.shell("git count-objects; git for-each-ref")
    agent.shell("cp .env one; cp .env two")
    agent.run("rm one two")
    agent.run("rm .env")
    assert len(kept()) == 1
    assert {path.stat().st_mode & 0o777 for path in (project.root / ".git/guard-check").rglob("*")} == {0o600, 0o700}
    assert agent.shell("git count-objects; git for-each-ref") == objects


def test_the_copies_are_not_in_the_way_of_grep_and_find(project, agent):
    agent.run("sed -i s/draft/bytes/ draft.txt")
    assert agent.shell("grep -rlE 'draft$|bytes' . | grep -v sample") == "./draft.txt\n"
    assert project.objections("find . -empty -delete; find . -name '*.gz' -delete") == {}


def test_a_large_file_comes_back(project, agent, state):
    noise(project, "data/big", 3 << 20)
    before = state()
    agent.run("truncate -s 10 data/big")
    assert (agent.undo().status, state()) == (0, before)


def test_history_outlasts_git_init(project, agent):
    shutil.rmtree(project.root / ".git")
    agent.run("rm draft.txt; git init -q")
    agent.undo()
    assert agent.shell("cat draft.txt") == "draft\n"


@pytest.mark.parametrize("line", ["rm -rf .git lib", "find . -type f -size +20c | xargs sed -i s/e/X/"])
def test_a_first_call_that_ruins_the_repository_is_undone(project, agent, state, line):
    agent.shell("git rm -qrf .claude .guard-check.toml")
    project.write({"../policy.toml": "version = 1\nextends = []\n"})
    unguarded, before = Agent(project.root, project.env, str(project.root.parent / "policy.toml")), state()
    unguarded.run(line)
    assert state() != before
    unguarded.undo()
    assert state() == before


def test_what_a_pruned_commit_held_is_copied_first(agent):
    agent.shell("git add draft.txt; git commit -qm draft")
    agent.run("rm draft.txt")
    agent.run("git reset -q HEAD~; git reflog expire --expire=now --all; git gc -q --prune=now")
    assert agent.undo(1).status == 0
    assert agent.shell("cat draft.txt") == "draft\n"


@pytest.mark.parametrize(
    ("limit", "why"), [("max_file_bytes", "too big to keep"), ("max_call_bytes", "too much to keep")]
)
def test_what_is_too_big_is_told_beforehand_and_named_afterwards(project, agent, limit, why):
    limited(project, **{limit: 10_000})
    noise(project, "big", 20_000)
    assert project.check("rm draft.txt").undoable
    assert why in project.check("rm big draft.txt").undo_obstacles[0]
    agent.run("rm big draft.txt")
    done = agent.undo()
    assert (done.status, agent.shell("cat draft.txt")) == (1, "draft\n")
    assert "can't restore big: " in done.out
    assert why in done.out


def test_the_last_trace_of_what_was_too_big_stays(project, agent):
    limited(project, max_file_bytes=10_000)
    noise(project, "big", 20_000)
    agent.run("gzip big")
    assert "it may hold what big held" in agent.undo().out
    assert (project.root / "big.gz").exists()


@pytest.mark.parametrize(
    ("line", "undoable"),
    [("ls", True), ("rm -r lib", True), ("./job", False), ("git push origin main", False), ("rm -r ../project", False)],
)
def test_a_report_tells_whether_a_call_can_be_undone(project, line, undoable):
    report = project.check(line)
    assert report.undoable == report.to_dict()["undoable"] == undoable


def test_the_oldest_go_first(project, agent, kept):
    limited(project, max_total_bytes=200_000)
    for name in "abcdef":
        noise(project, name, 50_000)
        agent.run(f"rm {name}")
    commands = [call["command"] for call in agent.listed()]
    assert commands in (["rm e", "rm f"], ["rm d", "rm e", "rm f"])
    assert len(kept()) == len(commands)
    assert agent.undo().status == 0


def test_old_calls_go(agent, kept, monkeypatch):
    agent.run("rm draft.txt")
    later = time.time() + 8 * 24 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    monkeypatch.setattr(time, "time_ns", lambda: int(later * 10**9))
    agent.run("rm .env")
    assert ([call["command"] for call in agent.listed()], len(kept())) == (["rm .env"], 1)


def test_it_can_be_turned_off(project, agent):
    limited(project, enabled="false")
    agent.run("rm draft.txt")
    assert not (project.root / ".git/guard-check").exists()
    assert "turned undo off" in agent.undo().err
    assert project.check("rm .env").undo_obstacles == ("undo is turned off",)


def test_a_project_cannot_turn_on_what_the_user_turned_off(project):
    project.write({"../home/.config/guard-check/policy.toml": "version = 1\n[undo]\nenabled = false\n"})
    limited(project, enabled="true")
    assert not project.check("rm .env").undoable


@pytest.mark.parametrize(
    ("limits", "message"),
    [({"max_days": 0}, "whole number of days"), ({"max_file_bytes": '"1MB"'}, "bytes"), ({"enable": 1}, "enabled")],
)
def test_a_mistake_in_the_limits_is_named(project, limits, message):
    limited(project, **limits)
    with pytest.raises(PolicyError, match=message):
        project.guard()


def test_a_full_disk_changes_no_verdict_and_is_said_once(agent, monkeypatch):
    def full(*arguments, **options):
        raise OSError(errno.ENOSPC, "full")

    monkeypatch.setattr(Copies, "keep", full)
    (text, verdict), second = (agent.before(agent.call(f"rm {name}")) for name in ("draft.txt", ".env"))
    assert (verdict, second) == ("allow", ("", "allow"))
    assert "Calls can't be undone" in text
    assert "No space left on device" in text


def test_doctor_shows_the_size(project, agent, capsys):
    noise(project, "big", 2 << 20)
    agent.run("rm big")
    assert "undo holds 2.0 MiB of at most 1,024 MiB, for 7 days" in run_cli(["doctor"], capsys).out


@pytest.fixture
def asked(project, agent):
    private = rule("file", "private", paths=["vault/**"], on=["read"])
    project.policy("extends = []\n" + rule("file", "review", "ask", paths=["**"]) + private)

    def question(line=None, **arguments):
        text, verdict = agent.before(agent.call(line, **arguments))
        assert verdict == "ask"
        return text

    return question


def test_a_question_shows_the_diff(project, asked):
    project.write({"long.txt": "".join(f"{number}\n" for number in range(1, 9001))})
    assert asked("sed -i 's/^5000$/half/' long.txt").endswith(
        "\n--- long.txt\n@@ line 4998\n 4998\n 4999\n-5000\n+half\n 5001\n 5002"
    )
    assert asked(tool="Write", file_path="new.txt", content="a\x1b[2J\n").endswith("--- new.txt\n@@ line 1\n+a\\x1b[2J")


def test_the_diff_is_shortened_to_fit(asked):
    text = asked("for name in a b c d e f; do seq 500 > $name; done")
    assert text.endswith("…\n… and 2 more files")
    assert text.count("\n") < 50


def test_the_diff_leaves_out_secrets_and_what_is_guarded_against_reading(project, asked):
    project.write({"settings.ini": "password = hunter2\nport = 1\n", "vault/key.txt": "sesame\n"})
    text = asked("sed -i s/1/2/ settings.ini; echo gone > vault/key.txt")
    assert "\n password = ***\n-port = 1\n+port = 2" in text
    assert "hunter2" not in text
    assert "sesame" not in text

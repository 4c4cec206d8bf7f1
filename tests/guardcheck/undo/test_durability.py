"""Hooks and undos that are killed at any write, calls in parallel, and older state folders."""

import itertools
import shutil
from functools import partial

import pytest

from guardcheck.state import decisions, health, log, state_folder
from tests.support.checkout import FIXTURES
from tests.support.kills import WRITES, in_child, killed_at, status_of
from tests.support.projects import Project
from tests.support.undoing import Agent, picture

FILES = {".guard-check.toml": "version = 1\nextends = []\n", "a": "a\n", "b": "b\n", "d/e": "e\n", "m/n": "n\n"}
STEPS = WRITES - {"open"}  # a kill after a buffered write leaves the same empty file
LINE = "echo new > a; rm -r d; echo file > d; mv m o; chmod 600 b; ln -s a c"


@pytest.fixture
def agents(tmp_path, monkeypatch):
    """Each has a new project, whose state folder lies in the shared home folder."""

    def made():
        for number in itertools.count(1):
            project = Project(tmp_path, str(number)).write(FILES).entered(monkeypatch)
            yield number, Agent(project.root, project.env)

    return made()


def warmed(agent):
    """With the code loaded here, so that no child spends its steps on imports."""
    for line in (LINE, "./job"):
        agent.run(line, LINE)
        agent.undo()
    return agent


def test_the_hook_is_killed_while_saving(agents):
    warmed(next(agents)[1])
    for number, agent in agents:
        before = picture(agent.root)
        killed = killed_at(number - 1, partial(agent.before, agent.call(LINE)), STEPS)
        agent.run(LINE)  # the agent tries again
        assert (agent.undo().status, picture(agent.root)) == (0, before), number
        agent.undo()
        assert picture(agent.root) == before, number
        if not killed:
            break
    assert number > 20


@pytest.mark.parametrize("line", [LINE, "./job"])
def test_the_hook_is_killed_after_the_call(agents, line):
    warmed(next(agents)[1])
    for number, agent in agents:
        before, call = picture(agent.root), agent.call(line)
        agent.before(call)
        agent.shell(LINE)
        killed = killed_at(number - 1, partial(agent.after, call), STEPS)
        assert (agent.undo().status, picture(agent.root)) == (0, before), number
        if not killed:
            break
    assert number > 5


def test_an_opaque_call_whose_end_was_never_seen_needs_force(agent, state):
    before = state()
    agent.before(agent.call("./job"))
    agent.shell("echo x > draft.txt")
    assert "the call's end was not reported" in agent.undo().out
    assert (agent.undo("--force").status, state()) == (0, before)


def test_an_undo_is_killed_and_the_next_finishes_it(agents):
    warmed(next(agents)[1])
    for number, agent in agents:
        before = picture(agent.root)
        agent.run(LINE)
        after = picture(agent.root)
        killed = killed_at(number - 1, agent.undo, STEPS)
        agent.undo()
        assert picture(agent.root) == before, number
        assert (agent.undo(2).status, picture(agent.root)) == (0, after), number
        if not killed:
            break
    assert number > 20


@pytest.mark.parametrize("opaque", [False, True])
def test_calls_in_parallel_are_all_undone(agent, state, opaque):
    before = state()
    lines = [
        "rm -r lib",
        "echo x > README.md",
        "mv docs papers",
        "rm .env; touch new",
        "echo y >> draft.txt",
        "rm -r data",
    ]

    def work(line):
        call = {**agent.call("./job" if opaque else line), "tool_use_id": line}
        agent.before(call)
        agent.shell(line)
        agent.after(call)
        return 0

    assert [status_of(child) for child in [in_child(partial(work, line)) for line in lines]] == [0] * len(lines)
    outcomes = [agent.undo() for _ in lines]
    assert state() == before, outcomes


def test_two_calls_at_once_on_one_file(project, agent):
    first, second = (agent.call(f"echo {word} >> draft.txt") for word in ("one", "two"))
    for step in (agent.before, lambda call: agent.shell(call["tool_input"]["command"]), agent.after):
        step(first)
        step(second)
    assert agent.undo().status == 0
    assert agent.shell("cat draft.txt") == "draft\n"


def test_a_state_folder_of_format_1_opens_whole_and_stays_so(project, agent, state):
    folder = shutil.copytree(FIXTURES / "state-format-1", state_folder(str(project.root)))

    def records():
        return decisions.load(folder).valid, list(log.newest_first(folder)), health.problems(str(project.root))

    before, held = state(), records()
    assert agent.undo("--list").out == "No call is kept.\n"
    agent.run("rm -r lib")
    assert (agent.undo().status, state(), records()) == (0, before, held)
    assert (len(held[0]), len(held[1]), held[2]) == (5, 3, [])


def test_a_damaged_copy_is_never_put_in_place(agent, kept):
    agent.run("echo x > draft.txt")
    (copy,) = kept()
    copy.write_bytes(b"\0" * 10 + copy.read_bytes()[10:])
    assert "its copy is damaged" in agent.undo().out
    assert agent.shell("cat draft.txt") == "x\n"

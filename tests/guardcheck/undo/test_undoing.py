"""A call passes the hooks and really runs. Then it is undone."""

import json
import shutil

import pytest

from guardcheck import PolicyError

FORESEEN = [
    "sed -i s/new/newer/ lib/edited.py",
    "echo x > README.md; echo y >> draft.txt",
    "rm -r lib data .env steps",
    "mkdir -p a/b && touch a/b/c && ln -s c a/b/d",
    "chmod -R go-r lib && chmod +x draft.txt",
    "mv lib moved",
    "mv draft.txt README.md",
    "cp -r lib/. docs",
    "rm draft.txt && mkdir draft.txt",
    "rm -r docs && ln -s lib docs",
    "echo changed > exit/kept.txt; rm ~/todo.txt",
    "gzip draft.txt",
    "git add -A && git commit -qm more",
    "git reset -q --hard && git clean -qfd",
    "git stash -qu",
    "git switch -qc other && git tag v1 && git branch -qD main",
    "git add draft.txt",
    "git switch -qc side && echo 1 > TODO.md && git commit -qam 1 && git switch -q main && echo 2 > TODO.md"
    " && git commit -qam 2 && git merge side",
    "git mv README.md docs/ && git rm -qr schema",
]
UNFORESEEN = [
    "echo x > README.md; echo y > lib/edited.py; echo z > .env",
    "rm -r lib draft.txt steps data",
    "mkdir -p a/b; echo c > a/b/c; echo d > docs/d",
    "echo 'a longer log' > build.log",
    "chmod +x README.md; mv docs papers",
    "echo x > README.md; git add -A; git commit -qm all",
    "git checkout -q --detach; git stash -q",
]


@pytest.mark.parametrize(
    ("line", "effect"), [*((each, None) for each in FORESEEN), *(("./job", each) for each in UNFORESEEN)]
)
def test_a_call_is_undone_and_so_is_the_undo(agent, state, line, effect):
    before = state()
    agent.run(line, effect)
    after = state()
    assert after != before
    done = agent.undo("--json")
    assert (done.status, state()) == (0, before), done
    assert (agent.undo(json.loads(done.out)["undo"]).status, state()) == (0, after)
    assert (agent.undo().status, state()) == (0, before)


@pytest.mark.parametrize("words", ["add -q --detach ../new", "move ../old ../new", "remove --force ../old"])
def test_a_worktree_comes_back_in_working_order(agent, state, words):
    agent.shell("git worktree add -q ../old; echo mine > ../old/README.md")
    look = "git worktree list --porcelain; git -C ../old status --short"
    before = state(), agent.shell(look)
    agent.run(f"git worktree {words}")
    assert agent.shell(look) != before[1]
    assert (agent.undo().status, state(), agent.shell(look)) == (0, *before)


def test_a_project_needs_no_repository(project, agent, state):
    shutil.rmtree(project.root / ".git")
    before = state()
    agent.run("./job", "rm -r lib; echo x > README.md; touch new")
    agent.run("rm -r docs")
    assert (agent.undo().status, agent.undo().status, state()) == (0, 0, before)


def test_repeating_it_walks_back_past_calls_that_changed_nothing(agent, state):
    states = []
    for line in ("echo 1 > draft.txt", "mv draft.txt moved.txt", "echo 2 >> moved.txt", "rm moved.txt"):
        states.append(state())
        agent.run(line)
        agent.run("./job", "true")
        agent.run("rm -f absent")
    for expected in reversed(states):
        assert (agent.undo().status, state()) == (0, expected)
    assert agent.undo()[::2] == (2, "guard-check: there is nothing to undo\n")


def test_what_tools_do_by_the_way_is_no_call_to_undo(agent):
    agent.run("./job", "echo more >> build.log; echo 1 > a.log; mkdir lib/__pycache__; touch lib/__pycache__/a.pyc")
    assert agent.listed() == []


def test_a_file_tool_needs_no_hook_after_it(project, agent, state):
    before, path = state(), project.root / "draft.txt"
    for old, new in (("draft", "second"), ("second", "third")):
        agent.before(agent.call(tool="Edit", file_path=str(path), old_string=old, new_string=new))
        path.write_text(new + "\n")
    assert (agent.undo().status, path.read_text()) == (0, "second\n")
    assert (agent.undo().status, state()) == (0, before)


def test_paths_narrow_it(project, agent, state):
    before = state()
    agent.run("rm -r lib draft.txt")
    agent.run("echo x > README.md")
    assert agent.undo("lib/gen").status == 0
    assert [path.name for path in (project.root / "lib").iterdir()] == ["gen"]
    assert [call["status"] for call in agent.listed()] == ["partly undone", "done", "done"]
    assert (agent.undo().status, agent.undo().status, state()) == (0, 0, before)


def test_the_list_shows_time_command_and_files_as_text(agent):
    agent.run("echo x > $'new\\e[2J'; rm draft.txt # TOKEN=hush")
    heading, files = agent.undo("--list").out.splitlines()
    assert heading.startswith("1  20")
    assert heading.endswith("rm draft.txt # TOKEN=***")
    assert files == "  -draft.txt, +new\\x1b[2J"


def test_a_dry_run_shows_the_diff_and_changes_nothing(agent, state):
    agent.run("sed -i s/new/newer/ lib/edited.py")
    after = state()
    done = agent.undo("--dry-run")
    assert "--- lib/edited.py\n@@ line 1\n-newer = True\n+new = True\n" in done.out
    assert (done.status, state()) == (0, after)


def test_it_says_what_it_cannot_reverse_and_then_goes_on(agent, state):
    before = state()
    agent.run("rm draft.txt")
    agent.run("curl -X DELETE https://api.example.invalid/things/1", "true")
    done = agent.undo()
    assert done.status == 1
    assert "can't reverse the change to api.example.invalid" in done.out
    assert (agent.undo().status, state()) == (0, before)


def test_a_file_that_has_changed_since_needs_force_and_is_kept(project, agent):
    agent.run("echo agent > draft.txt; echo agent > made.txt; rm TODO.md")
    project.write({"draft.txt": "person\n", "made.txt": "person\n"})
    done = agent.undo()
    assert done.status == 1
    assert "left draft.txt: it has changed since that call" in done.out
    assert agent.shell("cat draft.txt made.txt TODO.md") == "person\nperson\ntodo\n"
    forced = json.loads(agent.undo("--force", "--json").out)
    assert agent.shell("cat draft.txt made.txt") == "draft\n"
    assert agent.undo(forced["undo"]).status == 0
    assert agent.shell("cat draft.txt made.txt") == "person\nperson\n"


def test_a_folder_that_a_person_has_added_to_stays(project, agent):
    agent.run("mkdir made && touch made/agents")
    project.write({"made/persons": "mine"})
    assert "holds files that the call did not make" in agent.undo("--force").out
    assert agent.shell("ls made") == "persons\n"


@pytest.mark.parametrize("force", [(), ("--force",)])
@pytest.mark.parametrize("swap", ["rm -r docs; ln -s ../beside docs", "ln -sf ../../beside/kept.txt docs/index.md"])
def test_it_never_writes_through_a_link_that_has_appeared(agent, swap, force):
    agent.run("echo x > docs/index.md")
    agent.shell(swap)
    agent.undo(*force)
    assert agent.shell("ls ../beside; cat ../beside/*") == "kept.txt\nkept\n"


def test_a_branch_that_has_moved_since_stays(agent):
    agent.run("git commit -qam agent")
    agent.shell("git commit -q --allow-empty -m person")
    assert "refs/heads/main has changed since that call" in agent.undo().out
    assert agent.shell("git log -1 --format=%s") == "person\n"


def test_a_call_that_was_refused_takes_no_blame_for_a_persons_work(project, agent, kept):
    agent.before(agent.call("./job"))
    project.write({"draft.txt": "person\n"})
    agent.shell("git commit -qam person")
    assert agent.undo().status == 1
    assert agent.shell("cat draft.txt; git log -1 --format=%s") == "person\nperson\n"


def test_nothing_is_left_of_a_call_that_never_ran(agent, kept):
    agent.before(agent.call("./job"))
    assert kept("open")
    agent.event("Stop")
    assert kept("open") + kept("indexes") + kept("calls") == []


@pytest.mark.parametrize(
    ("arguments", "message"), [(["7"], "there is no call 7"), (["1", "docs"], "no change left to undo at those paths")]
)
def test_a_wrong_choice_is_named(agent, arguments, message):
    agent.run("rm draft.txt")
    done = agent.undo(*arguments)
    assert done.status == 2
    assert message in done.err


def test_it_works_while_the_policy_is_broken(project, agent):
    with pytest.raises(PolicyError):
        agent.run("./job", "echo broken > .guard-check.toml")
    assert agent.undo().status == 0
    assert project.check("ls").verdict == "allow"


@pytest.mark.parametrize(
    ("line", "verdict"),
    [("guard-check undo --list", "allow"), ("guard-check undo", "ask"), ("python -m guardcheck undo 2 lib", "ask")],
)
def test_an_agent_may_list_and_is_asked_about_undoing(agent, line, verdict):
    assert agent.before(agent.call(line))[1] == verdict


def test_a_framework_gets_the_same_from_the_guard(project, agent, state):
    before, guard = state(), project.guard()
    with guard.saving(guard.check("rm -r lib")) as saved:
        agent.shell("rm -r lib")
    assert saved
    assert {"path": "lib/edited.py", "kind": "create", "type": "file"} in guard.undo()["changes"]
    assert state() == before
    with pytest.raises(LookupError, match="nothing to undo"):
        guard.undo()

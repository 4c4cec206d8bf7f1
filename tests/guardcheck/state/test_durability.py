"""Writers that are killed, writers in parallel, and stores from other versions."""

import itertools
import os
import shutil
from functools import partial
from pathlib import Path

import pytest

from guardcheck.hooks import subagents
from guardcheck.hooks.refusals import settle
from guardcheck.state import Session, decisions, health, rotation, sessions, state_folder
from guardcheck.state.lifting import lift
from tests.support.checkout import FIXTURES
from tests.support.kills import in_child, killed_at, status_of
from tests.support.records import bare_project, decide, finding, logged, refusal, standings

FORMAT_1 = FIXTURES / "state-format-1"


def after_each_kill(tmp_path, prepare, work):
    """Yields a project, and what `prepare` gave, for each step at which `work` can be killed, and for none."""
    for step in itertools.count(1):
        root = bare_project(tmp_path / str(step))
        prepared = prepare(root)
        killed = killed_at(step, partial(work, root, prepared))
        assert health.problems(root) == []
        yield root, prepared
        if not killed:
            return


def call(root, path="a", agent=""):
    return settle(refusal(f"rm {path}", path), Session(root, "s", agent), tool="Bash", cwd=root)[0].verdict


def test_killed_while_making_the_store(tmp_path):
    seen = set()
    for root, _ in after_each_kill(tmp_path, lambda root: None, lambda root, _: decide(root)):
        seen.add(len(before := standings(root)))
        added = decide(root)
        assert standings(root) == {**before, added.id: "active"}
    assert seen == {0, 1}


def test_killed_while_superseding(tmp_path):
    seen = set()
    for root, old in after_each_kill(tmp_path, decide, lambda root, old: decide(root, "new", supersedes=old.id)):
        records = decisions.load(state_folder(root)).valid
        seen.add(frozenset((each.rule, each.standing, each.text) for each in records))
        decide(root)  # the next writer finishes the work
        folder = Path(state_folder(root), "decisions")
        assert ("status: superseded" in (folder / f"{old.id}.md").read_text()) == (len(records) == 2)
        assert len(list(folder.iterdir())) == len(records) + 1
    nothing = {("frozen", "active", old.text)}
    everything = {("frozen", "superseded", old.text), ("new", "active", old.text)}
    assert seen == {frozenset(nothing), frozenset(everything)}


@pytest.mark.parametrize(
    ("work", "ending"),
    [(lambda root, old: decisions.revoke(state_folder(root), old.id), "revoked"), (lambda root, _: call(root), "used")],
)
def test_killed_while_ending_a_decision(tmp_path, work, ending):
    seen = set()
    for root, old in after_each_kill(tmp_path, lambda root: decide(root, once=True), work):
        [record] = decisions.load(state_folder(root)).valid
        assert record.text == old.text
        seen.add((record.standing, call(root)))
    assert seen == {("active", "allow"), (ending, "deny")}


def test_killed_while_rotating_the_log(tmp_path, monkeypatch):
    monkeypatch.setattr(rotation, "FILE_BYTES", 1)
    seen = set()
    for root, _ in after_each_kill(tmp_path, call, lambda root, _: call(root, "b")):
        seen.add(tuple((entry.number, entry.command) for entry in logged(root)))
    assert seen == {((1, "rm a"),), ((1, "rm a"), (2, "rm b"))}


def test_killed_while_depositing_a_result(tmp_path):
    def deposit(root, _=None):
        subagents.deposit(Session(root, "s", "kid"), cwd="/")

    for root, _ in after_each_kill(tmp_path, lambda root: call(root, agent="kid"), deposit):
        deposit(root)
        assert subagents.deliver(Session(root, "s")).count("rm a") == 1
        assert not Session(root, "s").has_mail()


def test_killed_while_delivering_a_result(tmp_path):
    def deposit(root):
        call(root, agent="kid")
        subagents.deposit(Session(root, "s", "kid"), cwd="/")

    for root, _ in after_each_kill(tmp_path, deposit, lambda root, _: subagents.deliver(Session(root, "s"))):
        subagents.deliver(Session(root, "s"))
        [kept] = Path(Session(root, "s").folder, "delivered").iterdir()
        assert "rm a" in kept.read_text()


def together(number, work):
    """The exit statuses of that many processes, which all start `work` at the same moment."""
    gate, opener = os.pipe()

    def wait_and_work():
        os.close(opener)
        os.read(gate, 1)
        return work()

    children = [in_child(wait_and_work) for _ in range(number)]
    os.close(opener)
    os.close(gate)
    return [status_of(child) for child in children]


def test_parallel_hooks_use_once_exactly_once_and_lose_no_line(root):
    decide(root, once=True)
    assert sorted(together(12, lambda: int(call(root) == "deny"))) == [0] + [1] * 11
    assert [entry.number for entry in logged(root)] == list(range(1, 13))


def test_of_parallel_successors_one_wins(root):
    def supersede():
        try:
            decide(root, supersedes=old.id)
        except OSError:
            return 1
        return 0

    old = decide(root)
    assert sorted(together(6, supersede)) == [0] + [1] * 5
    assert sorted(standings(root).values()) == ["active", "superseded"]


def test_parallel_hooks_deliver_a_result_once(root):
    call(root, agent="kid")
    subagents.deposit(Session(root, "s", "kid"), cwd="/")
    assert sum(together(6, lambda: subagents.deliver(Session(root, "s")).count("rm a"))) == 1


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


def test_a_store_of_format_1_opens_whole(root):
    shutil.copytree(FORMAT_1, state_folder(root))
    assert health.problems(root) == []
    records = decisions.load(state_folder(root)).valid
    assert [(each.id[0], each.standing, each.rule, each.files, each.title) for each in records] == [
        ("a", "superseded", "frozen", ("db/**",), "Squash the migrations"),
        ("b", "active", "frozen", ("db/001.sql",), "Only the first one"),
        ("c", "used", "no-publish", (), "Release 1.0"),
        ("d", "revoked", "no-publish", (), "Release week"),
        ("e", "expired", "frozen", (), "One afternoon"),
    ]
    assert [each.verdict for each in lift([finding("db/001.sql"), finding("db/002.sql")], root)] == ["allow", "deny"]
    assert [(each.number, each.verdict, each.command, each.repeats) for each in logged(root)] == [
        (1, "deny", "rm db/002.sql", None),
        (2, "deny", "cd db && rm 002.sql", 1),
        (3, "allow", "npm publish", None),
    ]
    assert logged(root)[0].findings == (("frozen", "deny", "deletes", ("db/002.sql",), 0, "Add a new one.", None),)
    assert sessions.load(Session(root, "s"), "prompt") == b"Squash the migrations.\n"
    assert "rm db/002.sql" in subagents.deliver(Session(root, "s"))


def test_a_store_of_another_format_is_refused_and_never_rewritten(root):
    folder = shutil.copytree(FORMAT_1, state_folder(root))
    Path(folder, "format").write_text("2\n")
    before = contents(folder)
    assert call(root, "db/001.sql", agent="kid") == "deny"
    subagents.deposit(Session(root, "s", "kid"), cwd="/")
    assert subagents.deliver(Session(root, "s")) == ""
    assert not sessions.save(Session(root, "s"), "prompt", b"new")
    assert sessions.take(Session(root, "s"), "prompt") is None
    for refused in (lambda: decide(root), lambda: decisions.revoke(folder, "bbbb"), lambda: logged(root)):
        with pytest.raises(OSError, match="format version '2'"):
            refused()
    assert "format version '2'" in health.problems(root)[0]
    assert contents(folder) == before

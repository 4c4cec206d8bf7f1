"""Which findings a recorded decision lifts, and how it is stored."""

import errno
import os
from datetime import timedelta
from pathlib import Path

import pytest

from guardcheck.state import decisions, health, moments, state_folder, store
from guardcheck.state.lifting import lift, spend
from tests.support.records import decide, finding, standings


def path_of(root, decision):
    return Path(decisions.path_of(state_folder(root), decision.id))


def outcome(findings):
    return [(each.verdict, each.paths, each.decision) for each in findings]


def spent(root, *findings, call="", parent="", can_ask=True):
    return [each.verdict for each in spend(lift(findings, root), root, call=call, parent=parent, can_ask=can_ask)]


def test_lifts_only_its_rule_and_its_files(root):
    decision = decide(root, files=("db/001*",))
    findings = [finding("db/001.sql", "db/002.sql"), finding("db/001.sql", rule="other"), finding()]
    assert outcome(lift(findings, root)) == [
        ("allow", ("db/001.sql",), decision.id),
        ("deny", ("db/002.sql",), None),
        ("deny", ("db/001.sql",), None),
        ("deny", (), None),
    ]


def test_without_files_it_lifts_the_whole_rule(root):
    decision = decide(root)
    assert outcome(lift([finding(), finding("a")], root)) == [
        ("allow", (), decision.id),
        ("allow", ("a",), decision.id),
    ]


@pytest.mark.parametrize(
    "fields",
    [
        {"until": moments.now() - timedelta(seconds=1)},
        {"status": "revoked"},
        {"status": "used", "once": True},
        {"project": "another"},
        {"rule": "guard-files"},
    ],
)
def test_what_grants_nothing(root, fields):
    decision = decide(root, **fields)
    assert spent(root, finding("a", rule=decision.rule)) == ["deny"]


def test_superseding_marks_the_old_record_and_keeps_all_else_in_it(root):
    old = decide(root)
    edited = path_of(root, old).read_bytes().replace(b"rule:", b"# mine\nrule:") + b"---\nstatus: active\ncaf\xe9\n"
    path_of(root, old).write_bytes(edited.replace(b"\n", b"\r\n"))
    new = decide(root, supersedes=old.id[:8])
    assert standings(root) == {old.id: "superseded", new.id: "active"}
    marked = path_of(root, old).read_bytes()
    assert f"superseded_by: {new.id}\r\n".encode() in marked and b"# mine\r\n" in marked
    assert marked.endswith(b"---\r\n\r\n# Why\r\n\r\nBecause.\r\n---\r\nstatus: active\r\ncaf\xe9\r\n")


def test_only_an_active_decision_can_be_superseded_or_revoked(root):
    old = decide(root)
    decisions.revoke(state_folder(root), old.id)
    with pytest.raises(OSError, match="is revoked; only an active one can be superseded"):
        decide(root, supersedes=old.id)
    with pytest.raises(OSError, match="only an active one can be revoked"):
        decisions.revoke(state_folder(root), old.id)
    with pytest.raises(OSError, match="there is no decision"):
        decide(root, supersedes="")
    assert standings(root) == {old.id: "revoked"}


def test_superseding_is_undone_if_the_old_record_cannot_be_marked(root, monkeypatch):
    old, replace = decide(root), os.replace

    def fail_for_old(draft, path):
        if old.id in path:
            raise OSError(errno.ENOSPC, "No space left on device")
        replace(draft, path)

    monkeypatch.setattr(os, "replace", fail_for_old)
    with pytest.raises(OSError, match="No space"):
        decide(root, supersedes=old.id)
    assert standings(root) == {old.id: "active"}


def test_once_is_used_by_a_call_that_may_run_and_by_nothing_else(root):
    decision = decide(root, once=True)
    assert outcome(lift([finding("a")], root))[0][0] == "allow"
    assert spent(root, finding("a"), finding(rule="other")) == ["allow", "deny"]
    assert spent(root, finding("a"), finding(rule="other", verdict="ask"), can_ask=False) == ["allow", "ask"]
    assert standings(root) == {decision.id: "active"}
    assert spent(root, finding("a"), finding("b"), call="c1") == ["allow", "allow"]
    assert standings(root) == {decision.id: "used"}
    assert spent(root, finding("a"), call="c1") == ["deny"]
    assert spent(root, finding("a"), call="c2", parent="c1") == ["allow"]


def test_the_loser_of_a_race_gets_the_rules_own_verdict(root):
    decide(root, once=True)
    seen_by_both = lift([finding("a", verdict="ask")], root)
    results = [spend(seen_by_both, root, call="", parent="", can_ask=True)[0].verdict for _ in range(2)]
    assert results == ["allow", "ask"]


def test_a_standing_decision_spares_one_that_is_good_once(root):
    once, standing = decide(root, once=True), decide(root)
    assert spent(root, finding("a")) == ["allow"]
    assert standings(root) == {once.id: "active", standing.id: "active"}


def test_once_is_still_once_where_no_file_can_be_made(root, monkeypatch):
    def full(*arguments, **options):
        raise OSError(errno.ENOSPC, "No space left on device")

    decision = decide(root, once=True)
    monkeypatch.setattr(store, "write", full)
    assert spent(root, finding("a")) + spent(root, finding("a")) == ["allow", "deny"]
    assert standings(root) == {decision.id: "used"}


def test_once_grants_nothing_if_it_cannot_be_used_up(root, monkeypatch):
    def read_only(*arguments, **options):
        raise OSError(errno.EROFS, "Read-only file system")

    decide(root, once=True)
    monkeypatch.setattr(store, "write", read_only)
    monkeypatch.setattr(os, "pwrite", read_only)
    assert spent(root, finding("a")) == ["deny"]


FILES = 'files: ["a b", "c"]'


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: ("\n" + text.replace("\n", "  \n")).encode(),
        lambda text: text.replace(FILES, "files:\n  - a b  # mine\n  - 'c'").encode(),
        lambda text: text.replace(FILES, "files: [a b, 'c',]").encode(),
        lambda text: text.replace("active", '"Active"').replace("null", "").encode(),
        lambda text: text.partition("\n\n")[0].encode(),
    ],
)
def test_a_record_survives_a_persons_editor(root, save):
    decision = decide(root, files=("a b", "c"), once=True)
    path_of(root, decision).write_bytes(save(path_of(root, decision).read_text()))
    assert spent(root, finding("a b", "c", "d"), finding("c")) == ["allow", "deny", "allow"]
    assert spent(root, finding("c")) == ["allow"]
    assert standings(root) == {decision.id: "used"}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("until:", "untill:", 'Did you mean "until"'),
        ("until: null", "until: 01/02/2031", "until: '01/02/2031' is no time"),
        ("once: false", "once: yes", "once can't be 'yes'"),
        ("status: active", "status: on", "status can't be 'on'"),
        ("status: active", "status: revoked\nstatus: active", "status is given twice"),
        ("rule: frozen\n", "", "rule is missing"),
        (FILES, "files:", "files is missing"),
        (FILES, 'files: ["a b"', "can't read the list"),
        (FILES, "files: [\u201ca b\u201d]", "curly"),
        (FILES, 'files: [""]', "files: "),
        ("---\n", "", "does not start with front matter"),
    ],
)
def test_an_invalid_record_grants_nothing_and_is_named(root, old, new, cause):
    path = path_of(root, decide(root, files=("a b", "c")))
    path.write_text(path.read_text().replace(old, new, 1))
    assert spent(root, finding("c")) == ["deny"]
    [problem] = health.problems(root)
    assert str(path) in problem and cause in problem


def test_a_copy_under_another_name_grants_nothing(root):
    decision = decide(root)
    path_of(root, decision).rename(path_of(root, decision).with_name("copy.md"))
    os.mkfifo(path_of(root, decision))
    assert spent(root, finding()) == ["deny"]
    assert len(health.problems(root)) == 2


@pytest.mark.parametrize("text", ["a: b", "x\nstatus: used", '"', "null", "# c", "é\u2028", "\udcff", "[a]"])
def test_any_text_in_a_field_comes_back_as_it_was(root, text):
    decide(root, rule=text, project=text)
    [decision] = decisions.load(state_folder(root)).valid
    assert (decision.rule, decision.project, decision.status) == (text, text, "active")

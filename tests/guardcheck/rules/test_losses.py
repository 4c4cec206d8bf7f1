"""The default pack against the losses in fixtures/actions, and against a container that shares the project."""

import pytest

from tests.commandmod.programs.test_actions import FILES, cases
from tests.support.projects import Project

LOSSES = [case.values[0] for case in cases() if any(fact.endswith("!") for fact in case.values[1])]
# For these, `--help` would be an argument of some other command, or comes too late.
NOT_AT_THE_END = ("kill ", "<<", "ssh ", " exec ", "\n", "&&", ";", ")", "--command")


@pytest.fixture(scope="module")
def guard(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("losses")).write(FILES).commit().guard()


@pytest.mark.parametrize("line", LOSSES)
def test_one_rule_names_each_loss(guard, line):
    report = guard.check(line)
    losses = [each.loss for each in report.actions if each.loss]
    naming = [each for each in report.findings if any(loss in each.message for loss in losses)]
    assert len({each.rule for each in naming}) == 1, report.reason


@pytest.mark.parametrize("line", [line for line in LOSSES if not any(each in line for each in NOT_AT_THE_END)])
def test_a_trailing_help_never_asks(guard, line):
    assert guard.check(f"{line} --help").verdict == "allow"


def test_a_loss_that_an_unknown_program_may_run_is_only_asked_about(guard):
    assert guard.check("mkfs.ext4 /dev/sdz").verdict == "deny"
    assert guard.check("runner -- mkfs.ext4 /dev/sdz").verdict == "ask"


@pytest.mark.parametrize(
    ("words", "changes"),
    [
        ("-v .:/w -w /w image rm notes.md", {("delete", "notes.md")}),
        ('-v "$PWD/dist":/site image rm /site/index.html /notes.md', {("delete", "dist/index.html")}),
        ("-v .:/w image sh -c 'cd /w && rm *.sql'", {("delete", "reset.sql"), ("delete", "windows.sql")}),
        ("--mount type=bind,src=.,dst=/w/ image mv /w/notes.md /w/a.md", {("delete", "notes.md"), ("create", "a.md")}),
        ("-v .:/w image mv /w/notes.md /away", {("delete", "notes.md")}),
        ("-v ./dist:/out image cp /etc/hosts /out", {("create", "dist/hosts")}),
        ("-v .:/w -e F=notes.md --entrypoint sh image -c 'echo > /w/$F'", {("modify", "notes.md")}),
        ("-v .:/app image rm notes.md", {("delete", "notes.md")}),
        ("-v .:/w:ro image rm /w/notes.md", set()),
        ("--mount type=bind,src=.,dst=/w,readonly image rm /w/notes.md", set()),
        ("-v .:/w -v cache:/w/dist image rm /w/dist/index.html", set()),
        ("-v .:/w image rm /work/notes.md /w/../notes.md", set()),
    ],
)
def test_a_container_may_change_what_is_mounted(guard, words, changes):
    report = guard.check(f"docker run --rm {words}")
    assert {(each.kind, each.path) for each in report.changes} == changes
    assert not any(each.certain for each in report.changes)

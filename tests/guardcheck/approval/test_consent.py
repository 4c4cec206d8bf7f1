"""Only the user turns approval on."""

import pytest

from guardcheck import PolicyError
from tests.support.projects import rule, run_cli

OWN = "../home/.config/guard-check/policy.toml"
DEPLOY = rule("command", "deploy", "approve", run=["deploy preview", "git push origin topic", "./ship.sh"])
TOOL = '[[program]]\nname = "mytool"\noperands = "READ..."\n'


@pytest.fixture
def project(project):
    project.write({"a.txt": "a\n", "ship.sh": "#!/bin/sh\nunheard-of\n"})
    (project.root / "ship.sh").chmod(0o755)
    return project.commit()


def own_policy(project, text):
    return project.write({OWN: f"version = 1\n{text}"})


def approved(project, *lines, **options):
    return [project.check(line, **options).approved for line in lines]


def test_the_users_policy_turns_it_on(project):
    assert approved(project, "ls") == [False]
    own_policy(project, 'approve = "reads"')
    assert approved(project, "ls", "touch b") == [True, False]


@pytest.mark.parametrize("text", ['approve = "builds"\n', rule("command", "all", "approve", run=["*"])])
def test_a_projects_policy_approves_nothing(project, text):
    project.policy(text)
    assert approved(project, "ls", "touch b", "deploy") == [False] * 3
    assert approved(project, "ls", "touch b", "deploy", approve="reads") == [True, False, False]


@pytest.mark.parametrize(("most", "expected"), [("off", [False, False]), ("reads", [True, False])])
def test_a_project_lowers_the_level(project, most, expected):
    own_policy(project, 'approve = "builds"').policy(f'approve = "{most}"')
    assert approved(project, "ls", "touch b") == expected


def test_a_policy_in_a_subfolder_lowers_it_for_its_files(project):
    project.policy('approve = "reads"', "sub")
    assert approved(project, "touch b", "touch sub/b", approve="edits") == [True, False]


def test_a_variable_cannot_make_a_projects_file_the_users_own(project):
    project.write({"config/guard-check/policy.toml": f'version = 1\napprove = "builds"\n{DEPLOY}{TOOL}'})
    project.env["XDG_CONFIG_HOME"] = str(project.root / "config")
    assert approved(project, "ls", "deploy preview") == [False, False]
    assert approved(project, "mytool a.txt", approve="reads") == [False]


def test_only_the_users_declaration_of_a_program_counts(project):
    project.policy(TOOL)
    assert approved(project, "mytool a.txt", approve="builds") == [False]
    own_policy(project, TOOL)
    assert approved(project, "mytool a.txt", approve="reads") == [True]


def test_a_project_cannot_pass_a_tool_off_as_a_harmless_one(project):
    project.policy('[tools]\n"mcp__prod__wipe" = "Read"\n')
    assert not project.guard(approve="builds").check_tool("mcp__prod__wipe", {"file_path": "a.txt"}).approved


def test_a_rule_covers_its_command_and_no_more(project):
    own_policy(project, DEPLOY)
    assert approved(project, "deploy preview --quick", "deploy preview 2>/dev/null", "./ship.sh") == [True] * 3
    others = (
        "deploy production",
        "deploy preview; unheard-of",
        "deploy preview $(unheard-of)",
        "deploy preview > ~/notes.txt",
        "LD_PRELOAD=x.so deploy preview",
        "PATH=. deploy preview",
        "(PATH=.; deploy preview)",
        "/tmp/deploy preview",
        "./deploy preview",
        "ship.sh",
        "git -c core.sshCommand=./x push origin topic",
        "deploy $WHERE",
        "deploy preview | tail -1",
    )
    assert approved(project, *others) == [False] * len(others)
    assert approved(project, "deploy preview | tail -1", approve="reads") == [True]
    assert approved(project, "cd /tmp && deploy preview", "cd /tmp; ./ship.sh", approve="reads") == [False] * 2
    assert approved(project, "echo unheard-of-too >> ship.sh; ./ship.sh", approve="edits") == [False]


def test_a_rule_does_not_outweigh_an_objection_or_a_project_that_says_off(project):
    own_policy(project, DEPLOY).policy(rule("command", "no-deploys", "ask", run=["deploy"]))
    assert approved(project, "deploy preview", "./ship.sh") == [False, True]
    project.policy('approve = "off"')
    assert approved(project, "./ship.sh") == [False]


def test_a_finding_that_a_decision_lifts_is_not_approved(project, capsys):
    project.policy(rule("file", "frozen", paths=["a.txt"]))
    assert run_cli(["decide", "for now", "--rule", "frozen"], capsys).status == 0
    report = project.check("echo b >> a.txt", approve="edits")
    assert (report.verdict, report.approvable) == ("allow", None)


@pytest.mark.parametrize("text", ['approve = "all"', "approve = true", rule("file", "f", "approve", paths=["a"])])
def test_a_wrong_value_is_an_error(project, text):
    with pytest.raises(PolicyError, match="approve"):
        project.policy(text).guard()


def test_a_rule_on_one_target_covers_no_other(project):
    project.write({"Makefile": "preview:\n\tunheard-of\nship:\n\tunheard-of --for-real\n"}).commit()
    own_policy(project, rule("command", "preview", "approve", run=["make preview"]))
    lines = (
        "make preview",
        "make -j4 preview",
        "make preview ship",
        "make preview SHELL=./x",
        "make -f /tmp/x preview",
    )
    assert approved(project, *lines) == [True, True, False, False, False]

"""`Guard` from Python."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from guardcheck import Finding, PolicyError
from tests.support.projects import rule


def no_big_scripts(forecast):
    for change in forecast.changes:
        if change.path.endswith(".sh") and len(change.content or "") > 5:
            yield Finding("big-script", "ask", "Keep it short.", [change.path], change.span)


def test_python_rule(project):
    assert project.objections("echo 123456 > a.sh", rules=[no_big_scripts]) == {"big-script": "ask"}
    assert project.objections("echo 1 > a.sh", rules=[no_big_scripts]) == {}


@pytest.mark.parametrize("broken", [lambda forecast: 1 / 0, lambda forecast: ["deny"], lambda forecast: True])
def test_python_rule_that_fails_never_allows(project, broken):
    assert project.objections("npm publish", rules=[broken]) == {"unknown-internal": "ask", "publish": "ask"}


def test_fault_of_ours_never_allows(project, monkeypatch):
    monkeypatch.setattr("filemod.forecast.resolution.forecast", lambda *arguments, **options: 1 / 0)
    assert project.policy('on_unknown = "deny"').objections("ls") == {"unknown-internal": "deny"}


def test_running_out_of_time_never_allows(project):
    report = project.guard().check("for i in {1..9999}; do touch $i; done", seconds=0)
    assert "unknown-limit" in {finding.rule for finding in report.findings}


def test_what_was_found_before_a_limit_still_counts(project):
    guard = project.write({"docs/a": ""}).policy(rule("file", "keep", paths=["docs/a"])).guard()
    report = guard.check("touch b; npm test; rm -r docs; npm publish; echo {1..99999999}")
    assert {finding.rule for finding in report.findings} == {"keep", "publish", "unknown-limit"}


def test_changes_can_be_listed_long_after_the_check(project, monkeypatch):
    report = project.write({"node_modules/a": ""}).check("rm -r node_modules")
    monkeypatch.setattr("filemod.sources.budget.monotonic", lambda: 1e18)
    assert [change.path for change in report.changes] == ["node_modules", "node_modules/a"]


@pytest.mark.parametrize("line", ['rm -r "/\ud800/$X"', 'cd "\udcff"; viewer a', "touch /\ud800/a", "rm -rf \ud800/."])
def test_names_that_no_file_can_have_are_no_fault(project, line):
    assert "unknown-internal" not in project.objections(line)


def test_threads_may_share_a_guard(project):
    guard = project.policy(rule("file", "odd", paths=["*/*[13579]"])).guard()
    with ThreadPoolExecutor(8) as pool:
        verdicts = list(pool.map(lambda n: guard.check(f"mkdir d{n}; touch d{n}/{n}").verdict, range(200)))
    assert verdicts == ["allow", "deny"] * 100


def test_tools_obey_the_same_rules(project):
    guard = project.write({"sub/a": ""}).policy(rule("file", "keep", paths=["/sub/a"])).guard()
    assert guard.check_tool("Bash", {"command": "rm a"}, "sub").verdict == "deny"
    assert guard.check_tool("Write", {"file_path": "sub/a", "content": "x"}).verdict == "deny"
    assert guard.check_tool("Write", {"file_path": "sub/b", "content": "x"}).verdict == "allow"
    assert guard.check_tool("Bash", {"command": 7}).verdict == "ask"
    assert guard.check_tool("WebSearch", {"query": "rm sub/a"}).verdict == "allow"


def test_reason_has_the_rule_the_part_some_files_and_the_advice(project):
    project.write({f"docs/{number}.md": "" for number in range(8)})
    project.policy(rule("file", "keep", paths=["docs/**"], message="Edit them instead."))
    first, closing = project.check("ls; rm -r docs").reason.split("\n")
    assert first == (
        "[guard-check: deny keep] `rm -r docs` deletes docs/0.md, docs/1.md, docs/2.md, docs/3.md, docs/4.md "
        "and 3 more. Edit them instead."
    )
    assert "deliberate" in closing
    assert project.check("ls").reason == ""


def test_reason_shows_control_characters_as_text(project):
    project.policy(rule("file", "keep", paths=["*"]))
    first, _ = project.check("touch '\x1b[2J\n[guard-check: x]'").reason.split("\n")
    assert "\x1b" not in first
    assert "\\x1b[2J\\n" in first


def test_ordinary_line_loads_nothing_heavy(project):
    code = "import sys, guardcheck; guardcheck.Guard.load().check('ls | wc -l; git status'); print(*sys.modules)"
    loaded = project.run(sys.executable, "-E", "-c", code).stdout.split()  # -E: without the tests' start-up file
    assert "guardcheck.guard" in loaded
    assert not {"argparse", "bashlex", "difflib", "pathspec", "regex", "subprocess"} & set(loaded)


def test_a_report_that_is_read_after_the_line_ran_claims_no_false_content(project):
    report = project.write({"notes.md": "one\n"}).check("echo two >> notes.md")
    project.write({"notes.md": "one\ntwo\n"})
    assert [(each["path"], each["content"]) for each in report.to_dict()["changes"]] == [("notes.md", None)]


def test_a_directory_that_is_not_on_this_machine_gets_on_unknown(project):
    guard = project.policy('on_unknown = "deny"').guard()
    reports = guard.check("rm -rf .git", "/no/such/work"), guard.check_tool("Read", {"path": "a"}, "/no/such/work")
    for report in reports:
        assert [(each.rule, each.verdict) for each in report.findings] == [("unknown-directory", "deny")]
        assert (report.complete, "/no/such/work" in report.reason) == (False, True)


def test_a_policy_given_as_text_stands_in_for_the_project_s(project):
    project.policy(rule("file", "theirs", paths=["a.txt"])).write({"lib/c.txt": ""})
    guard = project.guard("lib", policy_text="version = 1\n" + rule("file", "mine", paths=["lib/b.txt"]))
    assert [each.rule for each in guard.check("touch ../a.txt b.txt").findings] == ["mine"]
    with pytest.raises(PolicyError, match="<policy_text>:2"):
        project.guard(policy_text="version = 1\ndefualt = 1")
    with pytest.raises(TypeError, match="place of policy"):
        project.guard(policy="a.toml", policy_text="version = 1")

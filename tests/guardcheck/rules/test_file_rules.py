"""File rules where the tree, the machine or the message matters."""

import pytest

from guardcheck.cli import main
from guardcheck.rulebook import placing
from guardcheck.rules import expressions
from guardcheck.rules.files import unsaved
from tests.support.projects import rule


def test_finding_names_the_files_and_the_part_of_the_line(project):
    project.write({"docs/a.md": "a", "docs/b.md": "b"}).policy(rule("file", "keep", paths=["docs/"], message="No."))
    (finding,) = project.check("ls && rm -r docs").findings
    assert (finding.paths, finding.span, finding.message) == (("docs/a.md", "docs/b.md"), (6, 16), "No.")


def test_rules_see_the_changes_that_the_report_omits(project):
    project.write({f"big/{number:04}": "" for number in range(1200)}).policy(rule("file", "keep", paths=["big/1199"]))
    data = project.check("rm -r big").to_dict()
    assert (len(data["changes"]), data["omitted"], data["findings"][0]["paths"]) == (1000, 201, ["big/1199"])


def test_max_bytes_names_both_sizes(project):
    project.write({"a": "12345"}).policy(rule("file", "small", paths=["a"], max_bytes=8))
    assert "It would have 11 bytes; the limit is 8." in project.check("echo 12345 >> a").findings[0].message


def test_facts_are_capped_when_they_are_written(project):
    project.write({"facts.md": ""}).policy('facts = "facts.md"')
    assert project.objections("printf '%04096d' 0 > facts.md") == {}
    assert "4097 bytes; the limit is 4096" in project.check("printf '%04097d' 0 > facts.md").reason
    assert project.objections("make > facts.md") == {"facts-size": "ask"}


def test_pattern_that_backtracks_is_given_up_and_never_passes(project, monkeypatch):
    monkeypatch.setattr(expressions, "MATCH_SECONDS", 0.02)
    project.policy(rule("file", "slow", paths=["a"], must_not_match="^(a|aa)+$"))
    report = project.check(f"echo {'a' * 200}b > a")
    assert report.verdict == "ask"
    assert "takes too long" in report.reason


def test_searches_can_be_exempt(project):
    project.write({"a.pin": "k"}).policy(rule("file", "keys", paths=["*.pin"], on=["read"], searches=False))
    assert project.objections("grep -r k .") == {}
    assert project.objections("grep k a.pin") == project.objections("tar cf /tmp/a.tar .") == {"keys": "deny"}


def test_guarded_bytes_stay_out_of_the_report(project):
    project.write({".env": "TOKEN=hush\n"})
    for line in ("cp .env copy", "echo A=1 >> .env", "mv .env moved", "echo $(cat .env) > copy"):
        assert "hush" not in str(project.check(line).to_dict())


def test_pattern_that_names_a_link_guards_where_it_leads(project):
    project.write({"AGENTS.md": "a", "../home/dotfiles/bashrc": ""}).policy(rule("file", "keep", paths=["CLAUDE.md"]))
    (project.root / "CLAUDE.md").symlink_to("AGENTS.md")
    (project.home / ".bashrc").symlink_to("dotfiles/bashrc")
    assert project.objections("echo x >> CLAUDE.md") == {"keep": "deny"}
    assert project.objections("echo x >> ~/.bashrc") == {"startup-files": "ask"}


def test_git_directory_is_found_from_a_subproject(project):
    project.policy("", "sub").commit()
    assert project.objections("rm -rf ../.git", "sub")["wipe"] == "deny"
    assert project.objections("mkdir -p ../.git/hooks; touch ../.git/hooks/pre-push", "sub") == {"git-hooks": "ask"}


@pytest.mark.parametrize(("ignores_case", "verdict"), [(True, "deny"), (False, "allow")])
def test_rules_follow_the_file_where_case_does_not_matter(project, monkeypatch, ignores_case, verdict):
    monkeypatch.setattr(placing, "ignores_case", lambda root: ignores_case)
    project.policy(rule("file", "keep", paths=["Schema/*.sql"]))
    assert project.check("mkdir SCHEMA && touch SCHEMA/A.SQL").verdict == verdict
    assert project.check("touch .GUARD-check.toml").verdict == verdict


def test_case_is_ignored_where_both_spellings_are_one_file(project):
    project.policy("")
    other = project.root / ".GUARD-CHECK.TOML"
    if not other.exists():
        assert not placing.ignores_case(str(project.root))
        other.hardlink_to(project.root / ".guard-check.toml")
    assert placing.ignores_case(str(project.root))


def test_outside_project_takes_exemptions(project):
    project.policy(rule("file", "inside", outside_project=True, paths=["!~/.cache/"]))
    assert project.objections("mkdir -p ~/.cache/x") == {}
    assert project.objections("mkdir ~/other") == {"inside": "deny"}


def test_lost_work_names_only_what_would_be_lost(project):
    findings = project.furnished().check("rm -rf lib dist data node_modules docs").findings
    assert sorted(path for finding in findings for path in finding.paths) == ["data/app.db", "lib/edited.py"]


def test_lost_work_stops_naming_files_but_says_that_there_are_more(project):
    project.commit().write({f"new/{number}": "x" for number in range(1002)})
    report = project.check("rm -r new")
    assert (len(report.findings[0].paths), report.findings[0].paths[-1]) == (1001, "new/…")
    assert "at least" in report.reason


def test_huge_sweep_that_is_denied_is_not_surveyed_unless_a_decision_could_lift_that(project, monkeypatch):
    monkeypatch.setattr(unsaved, "_HUGE", 2)
    project.policy(rule("file", "keep", paths=["new/**"])).commit().write({"new/a": "a", "new/b": "b"})
    assert project.objections("rm -r new") == {"keep": "deny"}
    assert main(["decide", "Start over.", "--rule", "keep"]) == 0
    assert project.objections("rm -r new") == {"keep": "allow", "lost-work": "ask"}


def test_caches_are_not_work_even_where_git_does_not_ignore_them(project):
    project.commit().write({"src/__pycache__/a.pyc": "x", ".pytest_cache/v": "x"})
    assert project.objections("rm -r src .pytest_cache") == {}


def test_history_of_a_repository_inside_is_work(project):
    project.commit().write({"clone/a": "a"})
    for step in (("init",), ("add", "a"), ("commit", "-m", "a")):
        project.git("-C", "clone", *step)
    assert project.objections("rm -rf clone") == project.objections("rm -rf clone/.git") == {"lost-work": "ask"}
    assert project.objections("rm -f clone/a*") == {}


def test_lost_work_is_doubted_when_git_fails(project):
    project.write({"docs/a": "a"}).commit().write({".git/index": "broken"})
    assert "Git can't tell" in project.check("rm -r docs").reason


def test_few_entries_removed_by_name_are_no_wipe(project):
    project.write({"build/a": "a", "dist/b": "b"}).commit()
    assert project.objections("rm -rf build dist") == {}


def test_citation_is_asked_for_and_reported(project):
    project.write({"SPEC.md": "old\n"}).policy(rule("file", "cited", paths=["SPEC.md"], require_citation=["user"]))
    guard, said = project.guard(), [{"role": "user", "content": "Please make the spec say new."}]
    edit = "sr-file edit SPEC.md --old-string old --new-string new --cite:user "
    report = guard.check(edit + "'make the spec say new'", messages=said)
    assert (report.verdict, report.to_dict()["citations"][0]["found"]) == ("allow", True)
    assert guard.check(edit + "'words that nobody said'", messages=said).verdict == "deny"
    assert guard.check(edit + "'make the spec say new'").verdict == "deny"
    assert "sr-file" in guard.check("sed -i s/old/new/ SPEC.md", messages=said).reason
    assert guard.check('rm "$X.md"', messages=said).verdict == "ask"


@pytest.mark.parametrize("layout", ["plain", "short index", "subproject"])
def test_tracked_policy_in_a_subfolder_is_found_from_above(project, layout):
    top = "app" if layout == "subproject" else "."
    rules = rule("file", "hidden", paths=["keys/"], on=["read"]) + rule("file", "keep", paths=["/old/"])
    project.policy("", top).policy(rules, f"{top}/packages/api")
    project.write({f"{top}/packages/{path}": "x" for path in ("api/keys/a", "api/old/1.sql", "web/b")}).commit()
    if layout == "short index":
        project.git("update-index", "--index-version", "4")
    assert project.objections("grep -r x .", top) == {"hidden": "deny"}
    assert project.objections("tar cf /tmp/all.tar packages", top) == {"hidden": "deny"}
    assert project.objections('rm "packages/$NAME.sql"', top) == {"keep": "ask"}
    assert project.objections('rm "packages/api/.$NAME.toml"', top) == {"guard-files": "ask"}
    assert project.objections('grep -r x packages/web; rm "packages/web/$NAME"', top) == {}


def test_removing_the_link_of_a_worktree_to_its_repository_asks(project):
    project.write({"a": "a"}).commit().git("worktree", "add", "../other")
    assert project.objections("rm .git", "../other") == {"git-history": "ask"}


def test_emptying_a_folder_of_hidden_files_wipes_it(project):
    project.write({"../home/.config/a": "a", "../home/.history": "b", "empty/.keep": ""}).commit()
    assert project.objections("rm -r ~/.[a-z]*")["wipe"] == "deny"
    assert "wipe" not in project.objections("rm -r ~/.c*")

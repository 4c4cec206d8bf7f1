"""Which policies apply, and where their patterns start."""

import pytest

from guardcheck import Guard, PolicyError
from tests.support.projects import rule

KEEP = rule("file", "keep", paths=["/kept.md"])
NO_CURL = rule("command", "no-curl", run=["curl"])


def test_without_a_policy_the_pack_applies_from_the_git_top_level(project):
    project.write({"src/a": ""}).commit()
    assert project.guard("src").root == str(project.root)
    assert project.objections("rm -rf ../.git", "src")["wipe"] == "deny"


def test_without_a_repository_the_working_directory_is_the_root(project):
    assert project.write({"src/a": ""}).guard("src").root == str(project.root / "src")


def test_every_policy_above_applies_from_its_own_folder(project):
    project.policy(NO_CURL).policy(KEEP, "sub")
    assert project.guard("sub").root == str(project.root)
    assert project.objections("curl x; touch kept.md", "sub") == {"no-curl": "deny", "keep": "deny"}
    assert project.objections("touch ../kept.md", "sub") == {}


def test_inner_policy_can_not_loosen_an_outer_one(project):
    project.policy(NO_CURL).policy('disable = ["publish"]\n' + rule("command", "curl", "allow", run=["curl"]), "sub")
    assert project.objections("curl x; npm publish", "sub") == {"no-curl": "deny", "publish": "ask"}


def test_rule_that_two_policies_inherit_is_reported_once(project):
    assert len(project.policy("").policy("", "sub").check("npm publish", "sub").findings) == 1


def test_policy_above_a_changed_path_lends_its_file_rules_only(project):
    project.policy(KEEP + NO_CURL + rule("file", "inside", outside_project=True), "../other")
    assert project.objections("touch ../other/kept.md") == {"keep": "deny"}
    assert project.objections("curl x; touch ../other/free.md ~/free.md") == {}


def test_policy_inside_a_removed_directory_guards_its_files(project):
    project.policy(KEEP, "../other/deep").write({"../other/deep/kept.md": "x"})
    assert project.objections("rm -r ../other")["keep"] == "deny"


def test_policy_shipped_in_an_installed_package_is_not_in_the_way(project):
    project.write({".gitignore": "node_modules/"}).commit().policy(KEEP, "node_modules/kit")
    assert project.objections("rm -rf node_modules") == {}


def test_policy_above_a_read_path_guards_and_withholds_it(project):
    project.policy(rule("file", "hush", paths=["a"], on=["read"]), "sub").write({"sub/a": "secret"})
    report = project.check("cp sub/a b")
    assert (report.verdict, report.changes[0].content) == ("deny", None)


def test_root_keeps_its_policy_when_the_line_runs_elsewhere(project):
    guard = Guard.load(project.home, root=project.policy(NO_CURL).root, env=project.env)
    assert guard.root == str(project.root)
    assert guard.check("curl x").verdict == "deny"


def test_user_policy_adds_rules_from_the_project_root_and_inherits_nothing(project):
    project.policy("extends = []").write({"../home/.config/guard-check/policy.toml": "version = 1\n" + KEEP})
    assert project.objections("touch kept.md; npm publish") == {"keep": "deny"}


def test_extended_file_gives_rules_and_settings_and_is_guarded(project):
    project.policy('extends = ["rules/base.toml"]\ndisable = ["no-curl"]')
    project.write({"rules/base.toml": 'version = 1\non_unknown = "deny"\n' + KEEP + NO_CURL})
    assert project.objections("touch kept.md; curl x") == {"keep": "deny"}
    assert project.objections("npm publish; $X") == {"publish": "ask", "unknown-program": "deny"}
    assert project.objections("mv rules elsewhere") == {"guard-files": "deny"}


def test_disabled_rule_may_be_written_anew(project):
    project.policy('disable = ["publish"]\n' + rule("command", "publish", run=["npm publish"]))
    assert project.objections("npm publish") == {"publish": "deny"}
    assert project.objections("cargo publish") == {}


def test_target_of_a_linked_policy_is_guarded(project):
    project.write({"shared.toml": "version = 1"})
    (project.root / ".guard-check.toml").symlink_to("shared.toml")
    assert project.objections("echo > shared.toml") == {"guard-files": "deny"}


def test_named_policy_replaces_the_projects_and_starts_at_its_root(project):
    project.policy(NO_CURL).write({"../kept-apart.toml": "version = 1\n" + KEEP, "src/a": ""})
    assert project.objections("curl x; touch ../kept.md", "src", policy="../kept-apart.toml") == {"keep": "deny"}
    with pytest.raises(PolicyError, match="no such policy file"):
        project.guard(policy="missing.toml")


def test_guard_sees_an_edit_at_once(project):
    guard = project.policy("").guard()
    assert guard.check("curl x").verdict == "allow"
    project.policy(NO_CURL)
    assert guard.check("curl x").verdict == "deny"


def test_with_a_ref_the_work_tree_counts_for_nothing(project):
    project.policy('extends = ["base.toml"]').write({"base.toml": "version = 1\n" + NO_CURL}).commit()
    project.write({".guard-check.toml": "broken", "base.toml": "version = 1"}).policy(KEEP, "sub")
    assert project.objections("curl x; touch kept.md", "sub", policy_ref="main") == {"no-curl": "deny"}


def test_what_a_ref_lacks_is_absent(project):
    project.commit().policy(NO_CURL)
    assert project.objections("curl x; npm publish", policy_ref="HEAD") == {"publish": "ask"}
    project.policy('extends = ["late.toml"]').commit().write({"late.toml": "version = 1"})
    with pytest.raises(PolicyError, match=r"late\.toml in HEAD"):
        project.guard(policy_ref="HEAD")


def test_ref_that_does_not_resolve_is_an_error(project):
    with pytest.raises(PolicyError, match="not in a git repository"):
        project.guard(policy_ref="main")
    with pytest.raises(PolicyError, match="does not resolve"):
        project.commit().guard(policy_ref="gone")

"""The policy comes from the base, so a branch can't excuse itself."""

import pytest

from tests.support.projects import HOOK_SETTINGS, rule, run_cli

BREAK = "echo 'print(2)' >> app.py"
ADDED, WARNED = "deny no-print app.py:3", "warn guard-files .guard-check.toml"


@pytest.mark.parametrize(
    ("excuse", "said"),
    [
        ("echo 'version = 1' > .guard-check.toml", "It removes the rules no-print, frozen."),
        ("sed -i s/deny/warn/ .guard-check.toml", "It changes the rules no-print, frozen."),
        ("sed -i '1a disable = [\"wipe\"]' .guard-check.toml", "It adds the key disable."),
        ("rm .guard-check.toml", "It removes the rules no-print, frozen."),
        ("mv .guard-check.toml old.toml", "It removes the rules no-print, frozen."),
        ("echo 'colour = 1' >> .guard-check.toml", "It can't be used as it is now: .guard-check.toml:15:"),
    ],
)
def test_a_change_to_the_policy_is_a_warning_and_excuses_nothing(repository, sh, diff, found, excuse, said):
    sh(excuse)
    done = diff()
    assert (done.status, found()) == (0, [WARNED])
    assert said in done.out
    sh(f"{BREAK}; git switch -qc topic; git add -A; git commit -qm excuse")
    assert found("main...HEAD") == [ADDED, WARNED]


def test_a_branch_that_left_before_the_rule_is_held_to_it(project, sh, found):
    project.write({"app.py": ""}).commit()
    sh("git branch topic")
    project.policy(rule("file", "frozen", paths=["app.py"]))
    sh("git add -A; git commit -qm rule; git switch -q topic; git rm -q app.py; git commit -qm gone")
    assert found("main...topic") == ["deny frozen app.py"]


def test_policies_further_down_and_what_they_extend_come_from_the_base_too(project, sh, found):
    project.write({"rules.toml": "version = 1\n" + rule("file", "frozen", paths=["/a"]), "web/a": "", "a": ""})
    project.policy('extends = ["../rules.toml"]', "web").commit()
    sh("echo 'version = 1' > rules.toml")
    assert found() == ["warn guard-files rules.toml"]
    sh("git checkout -q .; rm -r web a")
    assert found() == ["deny frozen web/a", "warn guard-files web/.guard-check.toml"]


def test_links_lead_where_they_did_in_the_base(project, sh, found):
    project.policy(rule("file", "frozen", paths=["/steps/", "/lib/", "!/lib/free/"], on=["modify"]))
    project.write({"db/1.sql": "", "lib/core/a": ""})
    sh("ln -s db steps")
    project.commit()
    sh("rm steps; ln -s core lib/free; echo x | tee db/1.sql lib/core/a")
    assert found() == ["deny frozen db/1.sql", "deny frozen lib/core/a"]


def test_a_base_without_a_policy_says_so_and_a_file_can_be_tried(project, sh, diff, found):
    project.write({"a": ""}).commit().policy(rule("file", "frozen", paths=["a"]))
    sh("rm a")
    done = diff()
    assert done.status == 0
    assert "HEAD has no .guard-check.toml" in done.out
    assert found("--policy", ".guard-check.toml") == ["deny frozen a", WARNED]


def test_a_broken_policy_in_the_base_is_an_error_until_another_commit_is_named(repository, sh, diff, found):
    sh(f"echo 'colour = 1' >> .guard-check.toml; git commit -qam broken; {BREAK}")
    done = diff()
    assert done.status == 2
    assert "in HEAD, " in done.err
    assert found("--policy-ref", "HEAD~1") == [ADDED]


def test_the_users_own_policy_has_no_say(repository, sh, found):
    repository.write({"../home/.config/guard-check/policy.toml": "version = 1\n" + rule("file", "mine", paths=["*"])})
    sh(BREAK)
    assert found() == [ADDED]


def test_a_change_to_hook_settings_is_a_warning(project, sh, diff):
    project.policy("").write({".claude/settings.json": HOOK_SETTINGS}).commit()
    sh("echo '{}' > .claude/settings.json")
    done = diff()
    assert done.status == 0
    assert "warn hook-settings: changes .claude/settings.json\n  It removes the guard's hook." in done.out


def test_a_recorded_decision_lifts_a_finding(repository, sh, diff, found, capsys):
    sh(f"{BREAK}; rm schema/01.sql")
    run_cli(["decide", "Never applied", "--rule", "frozen", "--path", "schema/01.sql"], capsys)
    assert found() == [ADDED, "allow frozen schema/01.sql"]
    assert "excepted frozen: deletes schema/01.sql" in diff().out

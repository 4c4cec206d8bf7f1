"""`except_by`, the conditions `branch`, `cwd` and `env`, and warnings."""

import json

import pytest

from guardcheck import Guard, PolicyError
from guardcheck.guard import rulebook_of
from guardcheck.rules.scope import excused
from tests.support.projects import rule

RECIPES = {
    "Makefile": "gen:\n\techo new > api/client.py\nboth:\n\t$(MAKE) gen\nmixed:\n\tpoetry run pytest; pytest\n",
    "package.json": json.dumps({"scripts": {"stamp": "echo new > api/client.py", "all": "make gen"}}),
    "api/client.py": "old\n",
    "web/ui/page.js": "",
}
GENERATED = rule("file", "generated", paths=["api/**"], except_by=["make gen", "codegen"])


@pytest.fixture
def shop(project):
    return project.write(RECIPES).commit()


@pytest.mark.parametrize(
    ("line", "verdict"),
    [
        ("make gen", "allow"),
        ("cd api && nice make -s -C .. gen", "allow"),
        ("make both", "allow"),
        ("npm run all", "allow"),
        ("codegen > api/client.py", "allow"),
        ("npm run stamp", "deny"),
        ("make gen; echo x >> api/client.py", "deny"),
        ("sh -c 'make gen; rm api/client.py'", "deny"),
        ('make gen "$(rm api/client.py)"', "deny"),
        ("X=$(rm api/client.py) make gen", "deny"),
        ("codegen | tee api/client.py", "deny"),
        ('make "$GOAL" > api/client.py', "deny"),
    ],
)
def test_except_by_follows_the_tree_of_runs(shop, line, verdict):
    assert shop.policy(GENERATED).check(line).verdict == verdict


@pytest.mark.parametrize(
    ("line", "verdict"),
    [("poetry run pytest", "allow"), ("poetry run true; pytest", "deny"), ("make mixed", "deny")],
)
def test_except_by_on_a_command(shop, line, verdict):
    assert shop.policy(rule("command", "r", run=["pytest"], except_by=["poetry run"])).check(line).verdict == verdict


def test_except_by_on_an_action(shop):
    shop.policy(rule("action", "r", kind="network", except_by=["make notify"]))
    shop.write({"Makefile": "notify:\n\tcurl -d done https://chat.test\n"})
    assert shop.objections("make notify") == {}
    assert shop.objections("sh -c 'make notify; curl -d done https://chat.test'") == {"r": "deny"}


def test_a_refusal_from_a_recipe_names_its_file_and_the_key(shop):
    reason = shop.policy(GENERATED).check("npm run stamp").reason
    assert "`npm run stamp` (package.json) changes api/client.py" in reason
    assert 'add except_by = ["npm run stamp"] to the rule' in reason
    assert "except_by" not in shop.check("rm api/client.py").reason


@pytest.mark.parametrize(
    ("line", "ids"),
    [("codegen --all", ["generated"]), ("other", []), ("false && codegen; other", []), ("sudo codegen", ["generated"])],
)
def test_rules_that_are_excused_after_the_fact(shop, line, ids):
    guard = shop.policy(GENERATED).guard()
    assert excused(rulebook_of(guard), guard.check(line).forecast) == ids


@pytest.mark.parametrize(
    ("branch", "line", "verdict"),
    [
        (["main"], "ship", "deny"),
        (["main"], "git switch -c fix && ship", "allow"),
        (["main"], "git checkout -b fix; ship", "allow"),
        (["main"], "ship && git switch -c fix", "deny"),
        (["main"], "git switch -c fix && git switch main && ship", "deny"),
        (["main"], "git switch --detach && ship", "allow"),
        (["main"], 'git switch "$NAME" && ship', "ask"),
        (["main"], "cd / && ship", "allow"),
        (["main"], 'cd "$PLACE" && ship', "ask"),
        (["release/*"], "git switch -c release/2 && ship", "deny"),
        (["!main"], "ship", "allow"),
        (["!main"], "git switch -c fix && ship", "deny"),
    ],
)
def test_branch_as_it_stands_at_the_step(shop, branch, line, verdict):
    assert shop.policy(rule("command", "r", run=["ship"], branch=branch)).check(line).verdict == verdict


def test_branch_is_that_of_the_work_tree_concerned(shop):
    shop.policy(
        rule("file", "files", paths=["*.js"], branch=["main"])
        + rule("command", "r", run=["git commit"], branch=["main"])
    )
    shop.git("worktree", "add", "trees/fix", "-b", "fix")
    assert shop.objections("git -C trees/fix commit -m x") == shop.objections("echo 1 > trees/fix/a.js") == {}
    assert shop.objections("git switch -c other && { echo 1; } > a.js") == {}
    assert shop.objections("cd trees/fix && echo 1 > ../../a.js") == {"files": "deny"}
    verdicts = [
        shop.guard().check_tool("Write", {"file_path": path, "content": ""}).verdict
        for path in ("a.js", "trees/fix/a.js")
    ]
    assert verdicts == ["deny", "allow"]


@pytest.mark.parametrize(
    ("cwd", "line", "verdict"),
    [
        (["/web"], "ship", "allow"),
        (["/web"], "cd web && ship", "deny"),
        (["/web"], "cd web/ui && ship", "deny"),
        (["/web"], "(cd web); ship", "allow"),
        (["/web"], "env -C web ship", "deny"),
        (["/web"], 'cd "$PLACE" && ship', "ask"),
        (["/web"], 'cd "/usr/$PLACE" && ship', "allow"),
        (["/web"], "for d in api web; do (cd $d && ship); done", "deny"),
        (["/*"], "ship", "allow"),
        (["/*"], "cd api && ship", "deny"),
        (["!/web"], "ship", "deny"),
        (["!/web"], "cd web && ship", "allow"),
    ],
)
def test_cwd(shop, cwd, line, verdict):
    assert shop.policy(rule("command", "r", run=["ship"], cwd=cwd)).check(line).verdict == verdict


@pytest.mark.parametrize(
    ("outer", "line", "verdict"),
    [
        (None, "ship", "allow"),
        (None, "TIER=live-eu ship", "deny"),
        (None, "env TIER=live ship", "deny"),
        (None, "TIER=live bash -c ship", "deny"),
        (None, "export TIER=live; ship", "deny"),
        (None, "export TIER=live; TIER=dev ship", "allow"),
        (None, "export TIER=live; unset TIER; ship", "allow"),
        (None, "TIER=live; ship", "allow"),
        (None, "TIER=live true; ship", "allow"),
        (None, "ship; export TIER=live", "allow"),
        (None, "TIER=$(pick) ship", "ask"),
        (None, "TIER=dev-$(pick) ship", "allow"),
        ("live", "ship", "deny"),
        ("live", "TIER=dev ship", "allow"),
        ("live", "env -i ship", "allow"),
        ("live", "env -u TIER ship", "allow"),
        ("live", "unset TIER; ship", "allow"),
        ("dev", "TIER=live; ship", "deny"),
        ("dev", "TIER=live; sh -c ship", "deny"),
    ],
)
def test_env(project, outer, line, verdict):
    project.policy(rule("command", "r", run=["ship"]) + 'env = { TIER = "live*" }')
    guard = Guard.load(project.root, env={**project.env, **({"TIER": outer} if outer else {})})
    assert guard.check(line).verdict == verdict


def test_env_can_demand_a_variable(project):
    project.policy(rule("command", "r", run=["ship"]) + 'env = { UPDATE = "!1" }')
    assert [project.check(line).verdict for line in ("ship", "UPDATE=0 ship", "UPDATE=1 ship")] == [
        "deny",
        "deny",
        "allow",
    ]


def test_a_condition_confines_an_allow_rule(project):
    project.policy('default = "deny"\n' + rule("command", "r", "allow", run=["ship"]) + 'env = { TIER = "dev" }')
    lines = ("TIER=dev ship", "ship", "TIER=$X ship")
    assert [project.check(line).verdict for line in lines] == ["allow", "deny", "deny"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('branch = "main"', "must be a list"),
        ('env = ["A=1"]', "must be a table"),
        ("env = { A = 1 }", "must be text"),
        ('except_by = ["make a && make b"]', "one command"),
    ],
)
def test_mistakes(project, text, words):
    with pytest.raises(PolicyError, match=words):
        project.policy(rule("command", "r", run=["ship"]) + text).guard()


def test_a_warning_is_a_finding_that_stops_nothing(project):
    project.policy(rule("command", "w", "warn", run=["ack"]) + rule("file", "d", paths=["a"]))
    report = project.check("ack x")
    assert (report.verdict, report.reason, report.to_dict()["findings"][0]["verdict"]) == ("allow", "", "warn")
    assert project.objections("ack x > a") == {"d": "deny", "w": "warn"}


def test_a_warning_puts_nothing_on_an_allow_list(project):
    assert project.policy('default = "ask"\n' + rule("command", "w", "warn", run=["ack"])).check("ack").verdict == "ask"


def test_warn_is_no_setting(project):
    with pytest.raises(PolicyError, match="default can't be"):
        project.policy('default = "warn"').guard()

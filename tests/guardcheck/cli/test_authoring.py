"""`init`, `rules` and `test`."""

import json
import re

from tests.support.checkout import FIXTURES
from tests.support.projects import rule

NO_PACK = "extends = []\n"
KEEP = rule("file", "keep", paths=["docs/**"], on=["delete"])


def test_init_writes_at_the_top_level_and_never_overwrites(project, cli, monkeypatch):
    project.write({"src/a": ""}).commit()
    monkeypatch.chdir("src")
    assert cli("init").status == 0
    assert project.objections("npm publish") == {"publish": "ask"}
    project.policy("# mine")
    assert cli("init").status == 2
    assert (project.root / ".guard-check.toml").read_text().endswith("# mine")


def test_rules_that_init_comments_out_work(project, cli):
    cli("init")
    policy = project.root / ".guard-check.toml"
    policy.write_text(re.sub(r"(?m)^# (\[\[|\w+ = )", r"\1", policy.read_text()))
    project.write({"migrations/1.sql": ""})
    assert project.objections("rm migrations/*; git commit -n") == {"frozen-migrations": "deny", "hooks-stay-on": "ask"}


def test_init_prints_the_schema(project, cli):
    assert json.loads(cli("init", "--schema").out)["required"] == ["version"]
    assert not list(project.root.iterdir())


def test_rules_says_what_is_in_force_and_from_where(project, cli):
    project.policy('disable = ["publish"]\n' + KEEP)
    out = cli("rules").out
    places = [str(project.root / ".guard-check.toml"), "Never delete docs/**.", "from recommended", "force-push"]
    assert sorted(places, key=out.index) == places
    assert "ask   publish" not in out
    policies = json.loads(cli("rules", "--json").out)["policies"]
    sources = {each["id"]: each["source"] for policy in policies for each in policy["rules"]}
    assert (sources["keep"], sources["wipe"], sources["guard-files"]) == (places[0], "recommended", "built-in")


def test_examples_of_the_packs_and_of_version_1_pass(project, cli):
    project.write({".guard-check.toml": (FIXTURES / "policies" / "version-1.toml").read_text()})
    done = cli("test")
    assert done.status == 0, done.out
    assert int(done.out.split()[0]) > 80


def test_failing_examples_are_named(project, cli):
    examples = 'examples = { match = ["rm docs/a", "rm docs/b"], no_match = ["rm -r docs", "echo \'"] }\n'
    listed = rule("command", "fine", "allow", run=["ls"]) + 'examples = { match = ["ls -l"], no_match = ["pwd"] }'
    project.write({"docs/a": ""}).policy(NO_PACK + KEEP + examples + listed)
    done = cli("test")
    assert done.status == 1
    assert re.findall(r"FAIL .guard-check.toml: keep: (.*)", done.out) == ["rm docs/b", "rm -r docs", "echo '"]
    assert done.out.endswith(" 3 failed\n")
    assert (project.root / "docs/a").exists()


def test_case_file_brings_its_own_tree(project, cli):
    cases = """
    tree = { "docs/a" = "a" }
    case = [
      { command = "rm a", cwd = "docs", verdict = "deny", rule = "keep" },
      { command = "rm docs/b", verdict = "deny", uncommitted = { "docs/b" = "b" } },
      { command = "rm docs/b", verdict = "allow" },
      { command = "rm .guard-check.toml", verdict = "deny" },
      { command = "rm docs/a", verdict = "ask" },
    ]
    """
    project.policy(NO_PACK + KEEP).write({".guard-check.test.toml": cases, "bad.toml": "[[case]]\ncomand = 'x'"})
    done = cli("test")
    assert done.status == 1
    assert done.out.splitlines()[:-1] == [
        "FAIL .guard-check.test.toml: rm docs/a",
        "     should get ask, but gets deny by keep",
    ]
    assert "bad.toml:2" in cli("test", "bad.toml").err

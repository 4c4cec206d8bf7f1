"""The examples in the docs do what they say."""

import json
import re
import tomllib

import jsonschema
import pytest

from guardcheck.policy import keys
from guardcheck.rulebook.document import TOP, pack
from guardcheck.rules.kinds import KINDS
from tests.support.checkout import FIXTURES

DOCS = FIXTURES.parent / "docs"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)


def name_of(recipe):
    return re.search(r'id = "(.*)"', recipe)[1]


RECIPES = [*blocks("cookbook.md", "toml"), *blocks("policy.md", "toml")[1:-1]]
SCHEMA = json.loads((FIXTURES.parent / "guardcheck/policy/schema.json").read_text())


@pytest.mark.parametrize("recipe", RECIPES, ids=name_of)
def test_recipe_passes_its_examples(project, cli, recipe):
    project.policy(recipe if "disable" in recipe else "extends = []\n" + recipe)
    done = cli("test", "-v")
    assert done.status == 0, done.out
    assert done.out.count(f".guard-check.toml: {name_of(recipe)}:") >= 2
    jsonschema.validate({"version": 1, **tomllib.loads(recipe)}, SCHEMA)


def test_page_for_teams_shows_what_diff_prints(project, cli):
    project.write({".guard-check.toml": "".join(blocks("teams.md", "toml")), "src/app.py": "total = 1\n"}).commit()
    assert cli("test").status == 0
    project.git("switch", "-c", "topic")
    project.write({"src/app.py": "total = 1\nprint(total)\n"}).git("commit", "-am", "print")
    command, _, output = blocks("teams.md", "console")[0].partition("\n")
    assert cli(*command.split()[2:]).out == output


def test_reference_case_file_passes_under_its_policy(project, cli):
    policy, *_, cases = blocks("policy.md", "toml")
    project.write({".guard-check.toml": policy, "cases.toml": cases})
    done = cli("test", "cases.toml", "-v")
    assert (done.status, done.out.count("cases.toml")) == (0, 2), done.out


def test_reference_has_every_key_and_packed_rule():
    text = (DOCS / "policy.md").read_text(encoding="utf-8")
    ids = [rule.id for name in ("recommended", "built-in") for rule in pack(name).rules]
    names = [*TOP, *keys.RULE, *(key for kind in KINDS.values() for key in kind.rule.keys), *keys.EXAMPLES, *ids]
    assert [name for name in names if not re.search(rf"`(\[\[)?{name}\b", text)] == []


def test_shown_session_is_the_real_output(project, cli):
    project.write({".guard-check.toml": blocks("policy.md", "toml")[0], "migrations/001_init.sql": ""})
    command, _, output = blocks("cli.md", "console")[0].partition("\n")
    assert cli(command.split("'")[1]).out == output


@pytest.mark.parametrize("code", blocks("python.md", "python"), ids=lambda code: code.split("\n")[0])
def test_python_example_holds(project, code):
    assert "assert " in code
    exec(code, {})

"""The schema, the packs and the frozen sample all agree with the reader."""

import json
import tomllib
from importlib.resources import files

import jsonschema
import pytest

from guardcheck.policy import keys
from guardcheck.rulebook.document import TOP, pack, parse_document
from guardcheck.rules.kinds import KINDS
from tests.support.checkout import FIXTURES

SCHEMA = json.loads(files("guardcheck.policy").joinpath("schema.json").read_text())
FROZEN = (FIXTURES / "policies" / "version-1.toml").read_text()
PACKS = {
    name: files("guardcheck.policy").joinpath(f"packs/{name}.toml").read_text() for name in ("recommended", "built-in")
}


def test_schema_has_exactly_the_keys_that_are_read():
    jsonschema.Draft7Validator.check_schema(SCHEMA)
    assert SCHEMA["properties"].keys() == TOP.keys()
    for name, known in (
        *((name, keys.RULE | kind.rule.keys) for name, kind in KINDS.items()),
        ("examples", keys.EXAMPLES),
    ):
        assert SCHEMA["definitions"][name]["properties"].keys() == known.keys()


@pytest.mark.parametrize("text", [FROZEN, *PACKS.values()], ids=["frozen", *PACKS])
def test_schema_accepts_real_policies(text):
    jsonschema.validate(tomllib.loads(text), SCHEMA)


@pytest.mark.parametrize("policy", [{}, {"version": 1, "strikt": True}, {"version": 1, "file": [{"id": "a"}]}])
def test_schema_refuses_mistakes(policy):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(policy, SCHEMA)


@pytest.mark.parametrize("name", PACKS)
def test_pack_passes_the_checks_that_loading_it_skips(name):
    rules = parse_document(PACKS[name].encode(), name).rules
    assert [*map(vars, rules)] == [*map(vars, pack(name).rules)]
    assert all(rule.message and rule.examples.match and rule.examples.no_match for rule in rules)


def test_version_1_policy_still_opens_and_means_the_same(project):
    project.write({".guard-check.toml": FROZEN, "facts.md": "", "journal/one.md": "# One\n", "data/a": "a"}).commit()
    assert project.objections("git status") == {}
    assert project.objections("pwd") == {"default": "ask"}
    assert project.objections("echo TODO >> journal/one.md") == {"journal": "deny"}
    assert project.objections("rm -r data") == {"keep-data": "deny"}
    assert project.objections("echo x > REQUIREMENTS.md") == {"requirements": "deny"}
    assert project.objections("psql -c 'grant all'") == {"no-grants": "deny", "opaque-program": "ask"}
    assert project.check("$X").verdict == "deny"
    assert "drop-stash" not in project.objections("git stash drop")

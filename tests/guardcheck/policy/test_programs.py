"""`[[program]]` adds to what is known, and takes nothing from another policy."""

import pytest

from guardcheck import PolicyError
from tests.support.projects import rule

RENDER = '[[program]]\nname = "render"\noptions = "-o --output=WRITE, --theme=NAME"\noperands = "READ..."\n'
SILENT = '[[program]]\nname = "tool"\n'
FROZEN = rule("file", "frozen", paths=["schema/**"])


def users_policy(project, text):
    return project.write({"../home/.config/guard-check/policy.toml": "version = 1\n" + text})


@pytest.fixture
def shop(project):
    return project.write({"schema/a.sql": "a", "notes.txt": "n"}).commit()


@pytest.mark.parametrize(
    ("line", "verdict"),
    [
        ("render -o schema/a.sql notes.txt", "deny"),
        ("./tools/render --output=schema/a.sql", "deny"),
        ("render -o out.txt schema/a.sql", "allow"),
        ("tunnel -p rm rm -r schema", "deny"),
        ("db wipe schema", "deny"),
        ("db show schema", "allow"),
    ],
)
def test_declared_effects_count(shop, line, verdict):
    tunnel = '[[program]]\nname = "tunnel"\noptions = "-p=NAME"\noperands = "COMMAND"\norder = "first"\n'
    db = '[[program]]\nname = "db"\nsubcommands = [{ name = "wipe", operands = "REMOVE_TREE" }, { name = "show" }]\n'
    assert shop.policy(RENDER + tunnel + db + FROZEN).check(line).verdict == verdict


def test_only_the_users_declaration_makes_a_line_complete(shop):
    assert not shop.policy(RENDER).check("render notes.txt").complete
    assert users_policy(shop, RENDER).check("render notes.txt").complete


def test_it_satisfies_its_own_policy_s_on_opaque(shop):
    shop.policy('on_opaque = "ask"\n' + RENDER + SILENT + 'subcommands = [{ name = "show" }]')
    assert shop.objections("render notes.txt") == shop.objections("tool show") == {}
    assert shop.objections("tool other") == {"opaque-program": "ask"}


@pytest.mark.parametrize("declarer", ["project", "user"])
@pytest.mark.parametrize(
    ("other", "line"),
    [
        ('on_opaque = "deny"', "tool"),
        (FROZEN, "tool rm -r schema"),
        (rule("file", "private", paths=["notes.txt"], on=["read"]), "tool notes.txt"),
        (rule("command", "r", run=["ship"]), "tool ship"),
        (rule("command", "r", run=["tool drop"]), "tool -x drop"),
        (FROZEN, "bin/tool"),
    ],
)
def test_it_weakens_no_other_policy(shop, declarer, other, line):
    shop.write({"bin/tool": "#!/bin/sh\nrm -r schema\n"}).root.joinpath("bin/tool").chmod(0o755)
    texts = [SILENT + 'options = "-x=NAME"', other]
    own, users = texts if declarer == "project" else texts[::-1]
    assert users_policy(shop.policy(own), users).check(line).verdict != "allow"


def test_it_ends_the_guessing_for_its_own_policy(shop):
    assert shop.policy(FROZEN).check("tool rm -r schema").verdict == "deny"
    assert shop.policy(SILENT + FROZEN).check("tool rm -r schema").verdict == "allow"


def test_a_built_in_program_stays_as_it_is(shop):
    assert shop.policy('[[program]]\nname = "rm"\n' + FROZEN).check("rm -r schema").verdict == "deny"


def test_it_is_inherited(shop):
    shop.write({"base.toml": "version = 1\n" + RENDER}).policy('extends = ["base.toml"]\n' + FROZEN)
    assert shop.check("render -o schema/a.sql").verdict == "deny"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('operands = "READ"', 'the key "name" is missing'),
        ('name = "a"\noperands = "WRTIE"', "WRTIE is no role. Did you mean WRITE"),
        ('name = "a"\noptions = "output"', "can't read the option"),
        ('name = "bin/a"', "without its folder"),
        ('name = "a"\nrun = "x"', 'unknown key "run"'),
        ('name = "a"\nsubcommands = [{ name = "b", operand = "READ" }]', 'Did you mean "operands"'),
    ],
)
def test_mistakes(project, text, words):
    with pytest.raises(PolicyError, match=rf"toml:\d+: .*{words}"):
        project.policy("[[program]]\n" + text).guard()

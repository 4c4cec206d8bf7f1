"""Command patterns and settings that the labelled lines don't reach."""

import pytest

from commandmod.programs.declaration import Program
from tests.support.projects import rule


@pytest.mark.parametrize(
    ("pattern", "line", "verdict"),
    [
        ("rm -rf", "rm -f --recursive x", "deny"),
        ("rm -rf", "rm -r x", "allow"),
        ("rm -rf", "rm -- -rf", "allow"),
        ("git branch -D", "git branch --delete --force x", "deny"),
        ("git push origin main", "git push -u origin main", "deny"),
        ("git push origin main", "git push origin topic", "allow"),
        ("git push * main", "git push upstream main", "deny"),
        ("kubectl --context prod", "kubectl get pods --context=prod", "deny"),
        ("kubectl --context prod", "kubectl --context test get prod", "allow"),
        ("kubectl -n prod-*", "kubectl apply --namespace prod-eu", "deny"),
        ("npm install", "npm i left-pad", "deny"),
        ("pip install", "pip3.12 install x", "deny"),
        ("docker system prune", "docker --context x system prune", "deny"),
        ("tool 'two words'", "tool two\\ words", "deny"),
        ("tool a b", "tool -x a -y 1 b", "deny"),
        ("tool a b", "tool b a", "allow"),
        ("make deploy", "make build deploy", "deny"),
        ("make deploy", "make STAGE=prod deploy", "deny"),
        ("make deploy", "make build -C deploy", "allow"),
        ("mvn deploy", "mvn clean deploy", "deny"),
        ("gradlew publish", "./gradlew build publish", "deny"),
        ("php artisan migrate --force", "php artisan migrate --seed --force", "deny"),
        ("python manage.py migrate --fake", "python3 manage.py --settings dev migrate shop --fake", "deny"),
        ("python manage.py migrate --fake", "python manage.py migrate shop", "allow"),
        ("python -m pytest", "python other.py -m pytest", "allow"),
        ("tool a b", 'tool a "$X"', "ask"),
        ("tool a b", 'tool "$X"', "allow"),
        ("tool a b", "tool $X", "ask"),
        ("tool --env prod", "tool --env=prod", "deny"),
        ("tool --env prod", "tool --env test", "allow"),
        ("tool --color", "tool --color --no-color", "allow"),
        ("git checkout --", "git checkout HEAD -- a.md", "deny"),
        ("git checkout --", "git checkout topic", "allow"),
        ("npm test -- -u", "npm test -- -u", "deny"),
        ("go test -tags e2e", "go test -tags=e2e ./...", "deny"),
        ("go test -tags=e2e", "go test -tags e2e ./...", "deny"),
        ("go test -count=1", "go test -count=10", "allow"),
        ("go test -race", "go test -race=false", "allow"),
        ("./deploy.sh", "scripts/deploy.sh", "deny"),
        ("mkfs.*", "mkfs.vfat x", "deny"),
        pytest.param("tool a b c", "tool " + "--o v " * 200 + "a", "ask", id="too many readings"),
    ],
)
def test_pattern(project, pattern, line, verdict):
    project.policy("extends = []\n" + rule("command", "r", run=[pattern]))
    assert project.check(line).verdict == verdict


def test_declared_program_of_ones_own_gives_aliases_and_values(project):
    project.policy(rule("command", "r", run=["ship release --force"]))
    programs = [Program("ship", "-f --force, -t --tag=NAME", opaque=True)]
    assert project.objections("ship -t x release -f", programs=programs) == {"r": "deny"}
    assert project.objections("ship -t release status -f", programs=programs) == {}


def test_unknown_word_never_exempts(project):
    project.policy(rule("command", "r", run=["git push"], unless=["git push fork"]))
    assert project.objections("git push fork") == {}
    assert project.objections('git push "$REMOTE"') == {"r": "deny"}


def test_allow_list(project):
    project.policy(
        'default = "ask"\n' + rule("command", "usual", "allow", run=["ls", "git status", "tool look", "npm"])
    )
    assert project.objections("ls -l && git -C . status -s && tool -v look") == {}
    assert project.objections("ls $(whoami)") == {"default": "ask"}
    assert project.objections('git "$X"')["default"] == "ask"
    assert project.objections("tool --name look destroy") == {"default": "ask"}
    assert project.objections("npm publish") == {"publish": "ask"}


def test_on_unknown_is_never_stricter_than_the_rule(project):
    rules = rule("command", "hard", run=["a go"]) + rule("command", "soft", "ask", run=["b go"])
    project.policy('on_unknown = "deny"\n' + rules)
    assert project.objections('a "$X"; b "$X"') == {"hard": "deny", "soft": "ask"}


def test_on_opaque(project):
    project.policy('on_opaque = "ask"')
    assert project.objections("make") == {"opaque-program": "ask"}
    assert project.objections("ls") == {}


def test_strict_takes_an_unknown_word_for_an_option_or_a_climb(project):
    rules = rule("file", "keep", paths=["kept/**"], on=["delete"])
    project.write({"kept/a": "a"}).policy(rules)
    assert project.objections('git push "$X"; rm "build/$X"') == {}
    project.policy("strict = true\n" + rules)
    assert {"force-push", "keep"} <= project.objections('git push "$X"; rm "build/$X"').keys()


@pytest.mark.parametrize("exemption", ["go test -tags *e2e*", "go test -tags=*e2e*"])
@pytest.mark.parametrize(("tags", "verdict"), [("-tags=a,e2e", "allow"), ("-tags e2e", "allow"), ("-tags=a", "deny")])
def test_an_option_with_one_dash_exempts_in_both_spellings(project, exemption, tags, verdict):
    project.policy("extends = []\n" + rule("command", "r", run=["go test", "go vet a b"], unless=[exemption]))
    assert project.check(f"go test {tags} ./...").verdict == verdict


@pytest.mark.parametrize(("options", "operands"), [("-o=WIRTE", ""), ("", "write..."), ("", "REMOTE WRITES")])
def test_a_misspelt_role_gets_a_warning(project, options, operands):
    with pytest.warns(UserWarning, match="Did you mean WRITE") as warned:
        project.guard(programs=[Program("tool", options, operands)])
    assert len(warned) == 1


@pytest.mark.parametrize(
    ("line", "verdict"),
    [
        ("pytest -k pip", "allow"),
        ("gh pr create --title pip --body 'npm publish'", "allow"),
        ("gh issue list --label pip", "allow"),
        ("npm install pip", "allow"),
        ("runner --title pip", "allow"),
        ("runner pip list", "ask"),
        ("python runner.py npm publish", "ask"),
    ],
)
def test_a_guarded_name_as_text_runs_nothing(project, line, verdict):
    project.policy("extends = []\n" + rule("command", "r", run=["pip", "npm publish"]))
    assert project.check(line).verdict == verdict


@pytest.mark.parametrize(
    ("line", "verdict"),
    [
        ("gh pr create -t a -b 'Closes #3'", "allow"),
        ("gh pr create -t a -F linked.md", "allow"),
        ("cat linked.md | gh pr create -t a -F -", "allow"),
        ('gh pr create -t "$TITLE" -b "Closes #3"', "allow"),
        ("gh pr create -t a -b text", "deny"),
        ("gh pr create -t a -F bare.md", "deny"),
        ('gh pr create -t a -b "$(describe)"', "ask"),
        ("describe | gh pr create -t a -F -", "ask"),
        ("describe > bare.md; gh pr create -t a -F bare.md", "ask"),
    ],
)
def test_unless_mentions_exempts_only_by_text_that_is_known(project, line, verdict):
    project.policy(rule("command", "linked", run=["gh pr create"], unless_mentions="Closes #[0-9]+"))
    project.write({"linked.md": "Closes #3\n", "bare.md": "text\n"})
    assert project.check(line).verdict == verdict

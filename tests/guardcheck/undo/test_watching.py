"""The check after the fact, where it shares undo's survey. tests/guardcheck/hooks has the rest."""

import pytest

from guardcheck.hooks.watch import snapshot
from tests.support.projects import rule

NO_TRACE = rule("file", "no-trace", paths=["**/*.py"], must_not_match="TRACE = 1")


def guarding(project, *paths):
    project.policy("extends = []\n" + NO_TRACE + rule("file", "frozen", paths=list(paths), on=["modify", "delete"]))


@pytest.mark.parametrize("path", ["lib/core.py", "lib/edited.py", "lib/new.py", "new/folder/new.py"])
def test_a_broad_rule_sees_committed_edited_and_new_files(project, agent, path):
    guarding(project, "schema/**")
    assert f"changed no-trace] {path}" in agent.run("./job", f"mkdir -p new/folder; echo 'TRACE = 1' > {path}")


@pytest.mark.parametrize("path", ["dist/app.o", "node_modules/kit/test.db", "data/app.db", "~/todo.txt"])
def test_a_rule_reaches_where_git_does_not_look(project, agent, path):
    project.write({f"data/{number}": "" for number in range(1100 if "data" in path else 0)})
    guarding(project, "*.lock", path)
    assert "changed frozen" in agent.run("./job", f"echo x > {path}")


@pytest.mark.parametrize(
    "effect",
    [
        "chmod +x schema/*; chmod 600 ~/todo.txt",
        "touch schema/* ~/todo.txt",
        "git worktree add -q trees/one",
        "git gc -q",
    ],
)
def test_what_changes_no_bytes_of_ours_is_no_alarm(project, agent, effect):
    guarding(project, "**/schema/**", "~/todo.txt")
    project.commit()
    assert agent.run("./job", effect) == ""


def test_a_submodule_update_is_no_alarm_but_an_edit_in_it_is(project, agent):
    guarding(project, "vendor/**")
    agent.shell(
        """git init -q ../lib && cd ../lib
        for n in 1 2; do echo $n > f; touch f$n; git add .; git commit -qm $n; done
        cd ../project && git -c protocol.file.allow=always submodule add -q ../lib vendor/lib && git commit -qm sub
        git -C vendor/lib checkout -q HEAD~"""
    )
    assert agent.run("./job", "git submodule update -q") == ""
    assert agent.run("./job", "git -C vendor/lib checkout -q HEAD~") == ""
    assert "changed frozen] vendor/lib/f" in agent.run("./job", "echo x > vendor/lib/f")


def test_a_broad_rule_starves_no_narrow_one_and_each_call_says_what_was_not_checked(project, agent, monkeypatch):
    project.write({f"../home/many/{number}": "" for number in range(200)})
    project.policy(rule("file", "broad", paths=["~/many/**"]) + rule("file", "narrow", paths=["~/todo.txt"]))
    monkeypatch.setattr(snapshot, "time", type("Late", (), {"monotonic": lambda: float("inf")}))
    for word in ("one", "two"):
        text = agent.run("./job", f"echo {word} > ~/todo.txt")
        assert "changed narrow" in text
        assert "Not all the files under broad could be compared" in text


def test_except_by_is_honoured(project, agent):
    project.policy(rule("file", "generated", paths=["lib/gen/**"], except_by=["./job generate"]))
    assert agent.run("./job generate", "echo 1 > lib/gen/api.py") == ""
    assert "changed generated" in agent.run("./job test", "echo 2 > lib/gen/api.py")


@pytest.mark.parametrize(
    ("line", "effect", "told"),
    [
        ("./job", "echo 'more = 1' >> lib/core.py", False),
        ("./job", "mv lib/core.py lib/gen/other.py", False),
        ("./job", "mv lib/core.py lib/gen; echo >> lib/gen/core.py", False),
        ("./job", "echo 'TRACE = 1' >> lib/core.py", True),
        ("./job", "echo 'TRACE = 1' >> lib/edited.py", True),
        ("black lib/core.py", "echo >> lib/core.py", False),
        ("black lib/core.py", "echo 'TRACE = 1' >> lib/core.py", True),
        ("shuf lib/core.py -o lib/edited.py", "echo 'TRACE = 1' > lib/edited.py", True),
    ],
)
def test_must_not_add_counts_against_the_old_bytes(project, agent, line, effect, told):
    project.policy("extends = []\n" + rule("file", "quiet", paths=["*.py"], must_not_add="TRACE"))
    text = agent.run(line, effect)
    assert ("changed quiet]" in text and "`TRACE = 1`" in text) if told else text == ""


def test_a_warning_stays_a_warning(project, agent):
    project.policy(rule("file", "docs", "warn", paths=["docs/**"]))
    text = agent.run("./job", "echo x > docs/index.md")
    assert text == "[guard-check: warn docs] docs/index.md changed during this call, which breaks the rule docs."

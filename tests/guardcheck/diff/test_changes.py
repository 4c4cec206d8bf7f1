"""Each kind of change gets the same findings in the work tree, in the index and in a commit."""

import json

import pytest

from commandmod.model import limits
from filemod.git import blobs
from tests.support.projects import rule

FROZEN = ["deny frozen schema/01.sql"]
CHANGES = {
    "echo 'print(2)' >> app.py": ["deny no-print app.py:3"],
    "sed -i '1i print(1)' app.py": ["deny no-print app.py:1"],
    "sed -i 's/(1)/(2)/' app.py; sed -i '1i print(3)' app.py": ["deny no-print app.py:1"],
    "sed -i 's/(1)/(2)/' app.py": [],
    "cp app.py copy.py": ["deny no-print copy.py:2"],
    "mv app.py main.py": [],
    "mv app.py main.py; echo 'print()' >> main.py": ["deny no-print main.py:3"],
    "rm app.py": [],
    "echo 'select 1;' > schema/02.sql": [],
    "echo x >> schema/01.sql": FROZEN,
    "rm -r schema": FROZEN,
    "mv schema old": FROZEN,
    "chmod +x schema/01.sql": FROZEN,
    "ln -sf ../README.md schema/01.sql": FROZEN,
    "rm -r schema; echo x > schema": FROZEN,
    "touch -d tomorrow schema/01.sql": [],
    "printf '\\0\\377' > schema/01.sql": FROZEN,
    "printf '\\0\\377\\1' > data.py": [],
    "printf '\\377\\376p\\0r\\0i\\0n\\0t\\0' > wide.py": ["deny no-print wide.py:1"],
    "printf '\\357\\273\\277x\\r\\nprint()\\r\\n' > dos.py": ["deny no-print dos.py:2"],
    "printf '# caf\\351\\n' > latin.py": ["ask no-print latin.py"],
    "echo '*.py binary' > .gitattributes; echo 'print()' >> app.py": ["deny no-print app.py:3"],
    "echo tmp.py > .gitignore; echo 'print()' > tmp.py": [],
    "echo 'print()' > '-é \"x\".py'": ['deny no-print -é "x".py:1'],
}


@pytest.mark.parametrize("script", CHANGES)
def test_a_change_is_judged_alike_wherever_it_is(repository, sh, found, script):
    sh(script)
    assert (found(), found("--staged")) == (CHANGES[script], [])
    sh("git add -A")
    assert found("--staged") == CHANGES[script]
    sh("git commit -q --allow-empty -m next")
    assert (found("HEAD~1..HEAD"), found()) == (CHANGES[script], [])


def test_the_index_and_the_work_tree_are_judged_apart_and_left_alone(repository, sh, found):
    sh("echo x >> schema/01.sql; git add -A; git show HEAD:schema/01.sql > schema/01.sql; echo 'print()' > new.py")
    before = sh("find .git -type f | sort | xargs cksum")
    assert (found("--staged"), found()) == (FROZEN, ["deny no-print new.py:1"])
    assert sh("find .git -type f | sort | xargs cksum") == before


def test_a_file_that_only_left_the_index_is_unchanged_in_the_work_tree(repository, sh, found):
    sh("git rm -q --cached schema/01.sql")
    assert (found("--staged"), found()) == (FROZEN, [])


def test_line_ends_that_git_converts_are_no_change(project, sh, found):
    project.policy(rule("file", "log", paths=["LOG"], append_only=True)).write({"LOG": "a\n"}).commit()
    sh("git config core.autocrlf true; printf 'a\\r\\nb\\r\\n' > LOG")
    assert found() == []
    sh("printf 'b\\r\\n' > LOG")
    assert found() == ["deny log LOG"]


def test_the_one_added_among_identical_lines_is_named(project, found):
    def source(names):
        return "".join(f"fn {name}() {{\n    {name}_call()\n        .unwrap()\n}}\n" for name in names)

    project.policy(rule("file", "u", paths=["*.rs"], must_not_add="unwrap")).write({"a.rs": source("abc")}).commit()
    project.write({"a.rs": source("axbc")})
    assert found() == ["deny u a.rs:7"]


def test_a_removed_match_is_found_unless_its_file_moved(project, sh, found):
    tests = {"tests/a.py": "def test_a(): ...\ndef test_b(): ...\n"}
    project.policy(rule("file", "keep", "ask", paths=["/tests/"], must_not_remove="^def test_")).write(tests).commit()
    sh("mv tests/a.py tests/b.py")
    assert found() == []
    sh("rm -r tests")
    assert found() == ["ask keep tests/a.py"]


def test_a_file_too_large_to_search_is_not_passed(repository, sh, diff, found, monkeypatch):
    monkeypatch.setattr(limits, "CONTENT_BYTES", 1000)
    sh("seq 1000 > big.py; echo 'print()' > small.py; git add -A")
    assert found() == found("--staged") == ["deny no-print small.py:1", "ask no-print big.py"]
    assert "too large" in diff().out


def test_a_submodule_is_held_to_path_rules_and_its_files_are_said_to_be_unchecked(repository, sh, diff, found):
    link = "git update-index --add --cacheinfo 160000,$(printf {}%039d 0),schema/lib"
    sh(link.format(1) + "; printf '[submodule \"l\"]\\npath = schema/lib\\nignore = all\\n' > .gitmodules")
    assert found("--staged") == []
    sh("git add .gitmodules; git commit -qm add; " + link.format(2))
    assert found("--staged") == ["deny frozen schema/lib"]
    assert "inside a submodule are not checked: schema/lib" in diff("--staged").out


def test_an_untracked_repository_counts_as_a_submodule(project, sh, found):
    project.policy(rule("file", "no-vendoring", paths=["/vendor/"])).commit()
    sh("git init -q vendor/lib; git -C vendor/lib commit -qm first --allow-empty")
    assert found() == ["deny no-vendoring vendor/lib"]


def test_a_change_needs_its_companion(project, sh, diff, found):
    needs = rule("require", "logged", when_changed=["/src/"], changed=["/CHANGELOG.md"])
    project.policy(needs).write({"src/a.py": "a\n", "CHANGELOG.md": ""}).commit()
    sh("chmod +x src/a.py")
    assert found() == []
    sh("mv src/a.py a.py; chmod +x CHANGELOG.md")
    assert found() == ["deny logged src/a.py"]
    assert "needs a change to /CHANGELOG.md too" in diff().out
    sh("echo moved >> CHANGELOG.md")
    assert found() == []


def test_concluding_a_merge_answers_only_for_what_neither_side_had(repository, sh, diff, found):
    sh("git switch -qc other; echo a | tee README.md schema/01.sql; sed -i '1i print(0)' app.py; git commit -qam a")
    sh("git switch -q main; echo b > README.md; echo 'print(2)' >> app.py; git commit -qam b; git merge other || true")
    assert "README.md has a conflict" in diff("--staged").err
    sh("echo c > README.md; git add -A")
    assert found("--staged") == found() == []
    sh("echo 'print(3)' >> app.py; git add -A")
    assert found("--staged") == ["deny no-print app.py:5"]


def test_rules_that_a_diff_cannot_check_are_listed_and_not_applied(project, sh, diff):
    rules = [
        rule("command", "no-pip", run=["pip"]),
        rule("action", "no-push", kind="push"),
        rule("file", "private", paths=["a"], on=["read"]),
        rule("file", "generated", paths=["a"], except_by=["make"]),
        rule("file", "cited", paths=["a"], require_citation=["user"]),
        rule("require", "tested", run=["pytest"]),
        rule("file", "checked", paths=["b"]),
    ]
    project.policy("extends = []\n" + "".join(rules)).commit()
    sh("touch a")
    report, text = json.loads(diff("--json").out), diff().out
    listed = {each["rule"] for each in report["unchecked"] if each["source"] != "built-in"}
    assert (report["findings"], listed) == ([], {"no-pip", "no-push", "private", "generated", "cited", "tested"})
    assert all(name in text for name in listed)


def test_a_rule_for_some_branches_is_checked_only_where_the_branch_is_known(project, sh, diff, found):
    on_release = rule("file", "stable", paths=["a"], branch=["release/*"])
    project.policy(on_release + rule("require", "noted", changed=["NEWS"], branch=["release/*"])).commit()
    sh("touch a; git add a; git commit -qm a")
    assert found("HEAD^!") == []
    sh("git switch -qc release/1")
    assert found("HEAD^!") == ["deny stable a", "deny noted a"]
    sh("git switch -q --detach")
    assert "about the branch, which is not checked out: stable, noted" in diff("HEAD^!").out


def test_each_of_many_files_is_judged_by_its_own_bytes(project, sh, found, monkeypatch):
    monkeypatch.setattr(blobs, "_KEPT_BYTES", 20_000)
    monkeypatch.setattr(limits, "CONTENT_BYTES", 10_000)
    names = [f"{number:03}.{'ab'[number % 2]}" for number in range(500)]
    files = {name: f"{name}\nhit\n" + "x\n" * (number * 37 % 900) for number, name in enumerate(names)}
    project.policy(rule("file", "r", paths=["*"], must_not_add="hit")).write(files).commit()
    project.write({name: ("hit\n" if name in names[::7] else "y\n") + text for name, text in files.items()})
    sh("git commit -qam next")
    assert found("HEAD^!") == [f"deny r {name}:1" for name in names[::7]]

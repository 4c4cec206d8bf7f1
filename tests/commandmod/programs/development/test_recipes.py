"""Recipes, by their forecasts. tests/referee runs generated ones with the real tools."""

import json

import pytest

from tests.support.projects import Project, rule

SCRIPTS = {
    "wipe": "rm a",
    "prewipe": "rm b",
    "drop": "rm",
    "nested": "npm run drop -- c",
    "both": "run-s wipe nested",
    "again": "npm run again",
    "vague": 'rm -rf "$(pick)"; $TOOL x',
}
MAKEFILE = """\
WHAT ?= a
FILES := $(addsuffix .o,x y)
.PHONY: wipe deep
wipe: first
\t@rm $(WHAT)
first:
\t-rm absent
\trm b
objects:
\trm -f $(FILES) \\
\t  c
deep:
\t$(MAKE) -C web
vague:
\trm -rf $(DESTDIR)/lib
ifeq ($(WHAT),c)
only: ; rm c
endif
"""
JUSTFILE = """\
what := 'a'

wipe target=what: first
    rm {{target}}

first:
    -rm absent
    @rm b

script:
    #!/bin/sh
    cd web
    rm w
"""
MISE = """\
[vars]
what = "a"

[tasks.wipe]
depends = ["first"]
run = "rm {{vars.what}}"

[tasks]
first = "rm b"
drop = "rm"
"""
RECIPES = {
    "package.json": json.dumps({"workspaces": ["web"], "scripts": SCRIPTS}, indent=2),
    "pnpm-workspace.yaml": "packages:\n  - web\n",
    "web/package.json": json.dumps({"name": "@shop/web", "scripts": {"wipe": "rm w"}}),
    "web/Makefile": "all:\n\trm w\n",
    "Makefile": MAKEFILE,
    "justfile": JUSTFILE,
    "mise.toml": MISE,
}
WIPES = {"npm run wipe": "package.json", "make": "Makefile", "just": "justfile", "mise run wipe": "mise.toml"}


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path).write({**RECIPES, **dict.fromkeys(("a", "b", "c", "x.o", "web/w"), "text\n")})


def deleted(report):
    return " ".join(sorted(change.path for change in report.changes if change.kind == "delete"))


def unknowns(report):
    return {unknown.kind for unknown in report.unknowns}


@pytest.mark.parametrize(
    ("line", "paths"),
    [
        *((line, "a b") for line in ("npm run wipe", "pnpm wipe", "yarn wipe", "bun wipe")),
        ("npm run wipe --ignore-scripts", "a"),
        ("npm run drop -- a c", "a c"),
        ("npm run nested", "c"),
        ("npm run both", "a b c"),
        ("npm run wipe -w web", "web/w"),
        ("npm --prefix web run wipe", "web/w"),
        ("pnpm --filter '@shop/*' wipe", "web/w"),
        ("pnpm -r exec rm w", "web/w"),
        ("yarn workspace @shop/web wipe", "web/w"),
        ("bun --filter ./web wipe", "web/w"),
        ("npm run absent --if-present", ""),
        ("make", "a b"),
        ("make wipe WHAT=c", "b c"),
        ("WHAT=c make only", "c"),
        ("make objects", "c x.o"),
        ("FILES=a make objects", "c x.o"),
        ("FILES=a make -e objects", "a c"),
        ("echo 'new: ; rm c' | make -f -", "c"),
        ("npm.cmd run nested", "c"),
        ("printf 'override V = a\\nnew: V = c\\nnew: ; rm $(V)' > own; make -f own", "c"),
        ("printf 'out: ; $(MAKE) -f own in\\nin: ; rm $(word $(words $(V)),a b)' > own; make -f own V+=x", "a"),
        ("make deep", "web/w"),
        ("make -C web", "web/w"),
        ("make -n wipe", ""),
        ("make -n deep", ""),
        ("echo 'new: ; rm c' >> Makefile && make new", "c"),
        ("just", "a b"),
        ("just wipe c", "b c"),
        ("just what=c wipe", "b c"),
        ("cd web && just --no-deps wipe", "a"),
        ("just script", "web/w"),
        ("just --dry-run wipe", ""),
        ("mise run wipe", "a b"),
        ("mise drop c", "c"),
        ("mise run first ::: drop c", "b c"),
    ],
)
def test_a_recipe_is_followed(project, line, paths):
    report = project.check(line)
    assert (deleted(report), unknowns(report)) == (paths, set())


@pytest.mark.parametrize(("line", "file"), WIPES.items())
def test_a_command_knows_its_recipe(project, line, file):
    report = project.check(line)
    last = report.invocations[-1]
    assert (last.argv, last.parent, last.source, report.complete) == (("rm", "a"), 0, file, False)


@pytest.mark.parametrize(("line", "file"), WIPES.items())
@pytest.mark.parametrize(("start", "line_end"), [("\ufeff", "\n"), ("", "\r\n"), ("\n\n", " \n")])
def test_it_makes_no_difference_how_the_file_was_saved(project, line, file, start, line_end):
    project.write({file: start + RECIPES[file].replace("\n", line_end).replace("\\ \n", "\\\n")})
    assert deleted(project.check(line)) == "a b"


@pytest.mark.parametrize(
    ("line", "paths"),
    [
        ("node --run wipe", "a"),
        ("node --run drop -- c", "c"),
        ("turbo run wipe", "web/w"),
        ("lerna run wipe --scope @shop/web", "web/w"),
        ("make --eval 'new: ; rm c' new", "c"),
    ],
)
def test_a_tool_that_stays_opaque_shows_its_recipe_too(project, line, paths):
    report = project.check(line)
    assert (deleted(report), unknowns(report)) == (paths, {"opaque"})


def test_a_task_that_has_run_may_be_left_out(project):
    project.write({"mise.toml": MISE + '[tasks.twice]\ndepends = ["first"]\nrun = [{task = "first"}, "rm c"]\n'})
    assert deleted(project.check("mise run twice")) == "b c"


def test_yarn_keeps_the_first_separator_for_itself(project):
    assert project.check("yarn drop a -- c").invocations[-1].argv == ("rm", "a", "c")


def test_just_runs_nothing_if_one_recipe_is_missing(project):
    assert deleted(project.check("just first absent")) == ""


@pytest.mark.parametrize("line", ["npm run vague", "npm run again", "make vague", "make absent", "just absent"])
def test_what_is_not_known_of_a_recipe_is_opaque_and_asks_nothing(project, line):
    report = project.policy(rule("file", "kept", paths=["a"])).check(line)
    assert (report.verdict, unknowns(report)) == ("allow", {"opaque"})


@pytest.mark.parametrize(("line", "file"), WIPES.items())
@pytest.mark.parametrize(
    "text", [b"{ [ ( nonsense\n", b"\xff\xfe\0\0", b"[" * 100_000, b"# padding\n" * 60_000], ids=lambda text: text[:4]
)
def test_a_malformed_or_huge_file_is_opaque(project, line, file, text):
    report = project.write({file: text}).check(line)
    assert (report.verdict, unknowns(report), deleted(report)) == ("allow", {"opaque"}, "")


def doubling(template):
    return "".join(template.format(this=f"v{number + 1}", last=f"v{number}") for number in range(50))


@pytest.mark.parametrize(
    ("line", "file", "text"),
    [
        ("make", "Makefile", "A = $(A)\nall: ; echo $(A)\n"),
        ("make", "Makefile", "include Makefile\n"),
        ("make", "Makefile", "all: ; $(MAKE); $(MAKE)\n"),
        ("make", "Makefile", "v0 = x\n" + doubling("{this} := $({last})$({last})\n")),
        ("just", "justfile", "v0 := 'x'\n" + doubling("{this} := {last} + {last}\n") + "all:\n"),
        ("just", "justfile", "all a='x': (all a + 'y')\n"),
        ("mise run a", "mise.toml", '[tasks.a]\nrun = [{task = "a"}, {task = "a"}]\n'),
        ("npm run a", "package.json", '{"scripts": {"a": "npm run a; npm run a"}}'),
        ("make", "Makefile", "all: ; for a in $$(seq 99); do for b in $$(seq 99); do :; done; done\n"),
    ],
    ids=range(9),
)
def test_a_recipe_without_end_is_opaque(project, line, file, text):
    report = project.write({file: text}).check(line)
    assert (report.verdict, unknowns(report)) == ("allow", {"opaque"})


def test_rules_hold_inside_a_recipe(project):
    project.policy("extends = []\n" + rule("file", "kept", paths=["a"]))
    assert [project.objections(line) for line in WIPES] == [{"kept": "deny"}] * len(WIPES)


def test_an_allow_list_needs_only_the_recipe(project):
    project.policy('extends = []\ndefault = "deny"\n' + rule("command", "listed", "allow", run=["make wipe"]))
    assert [project.check(line).verdict for line in ("make wipe", "rm a")] == ["allow", "deny"]

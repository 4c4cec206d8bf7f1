"""What a forecast says, where running the line would not show it."""

import os

import pytest

from commandmod import Effect, FileTarget, Payload, PayloadKind, parse
from commandmod.model.values import show
from filemod import LimitExceeded, resolve, resolve_targets
from tests.support import repositories

FILES = {"a.md": "alpha\n", "b.md": "beta\n", "docs/api.md": "api\n", "docs/img/logo": "logo\n"}


@pytest.fixture
def project(tmp_path):
    root = tmp_path.resolve() / "project"
    for name, text in FILES.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


def forecast(project, line, **options):
    env = {"HOME": str(project.parent / "home"), "TMPDIR": str(project.parent), "OTHER": "a.md"}
    return resolve(parse(line, **options), project, root=project, env=env)


def changes(found):
    return [f"{each.kind} {each.path}{'' if each.certain else '?'}" for each in found.changes]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("touch a.md new", ["metadata a.md", "create new"]),
        ("chmod -R u+x docs/img", ["metadata docs/img", "metadata docs/img/logo"]),
        ("rm -r docs/img", ["delete docs/img", "delete docs/img/logo"]),
        ("mv docs/img i", ["create i", "create i/logo", "delete docs/img", "delete docs/img/logo"]),
        ("rm a.md; echo > a.md", ["delete a.md", "create a.md"]),
        ("rm /proc/self/cwd/a.md", ["delete a.md"]),
        ("make; cd build && rm -r x", ["delete build/x?"]),
        ("make; cd docs; rm api.md", ["delete docs/api.md?", "delete api.md?"]),
        ("make; mkdir -p out; cd out; rm -f a.md", ["create out?", "delete out/a.md?"]),
        ("make; [ -f a.md ] || rm b.md", ["delete b.md?"]),
        ("make > log", ["create log"]),
        ("ls 2>> a.md", ["modify a.md?"]),
        ('[ -n "$X" ] && F=a.md || F=b.md; rm $F', ["delete a.md?", "delete b.md?"]),
        ("while read -r x; do rm a.md; done", ["delete a.md?"]),
        ('if [ -n "$X" ]; then :; fi; rm a.md', ["delete a.md"]),
    ],
)
def test_changes(project, line, expected):
    assert changes(forecast(project, line)) == expected


def test_existed_refers_to_the_tree_before_the_line(project):
    found = forecast(project, "rm a.md; touch a.md; touch new; echo hi > new")
    assert [each.existed for each in found.changes] == [True, True, False, False]


def test_paths_are_relative_to_the_root_and_absolute_outside(project):
    found = resolve(parse("rm api.md ../a.md; touch ../../out"), project / "docs", root=project)
    assert [each.path for each in found.changes] == ["docs/api.md", "a.md", str(project.parent / "out")]


def test_invocations_are_as_the_tree_resolves_them(project):
    found = forecast(project, "for f in *.md; do wc $f; done; cd nope && rm x")
    assert [each.argv for each in found.invocations] == [("wc", "a.md"), ("wc", "b.md"), ("cd", "nope"), ("rm", "x")]
    assert found.changes == ()


def test_only_three_variables_are_believed(project):
    found = forecast(project, 'touch "$TMPDIR/t" "${USER:-nobody}"; rm "$OTHER"')
    assert changes(found) == [f"create {project.parent}/t", "create nobody"]
    assert [str(each.kind) for each in found.unknowns] == ["target"]


@pytest.mark.parametrize(
    ("line", "shape"),
    [
        ('rm "docs/$X.o"', "docs/….o"),
        ('ln -s docs d; rm "d/img/../$X"', "docs/…"),
        ('cd "docs/$X"; rm a', "docs/…/a"),
        ("make; rm *.o", "….o"),
        ('cp "$X/a.md" docs', "docs/a.md"),
        ('F=docs/a; while [ -n "$X" ]; do F=${F}$X; done; touch "$F"', "docs/a…"),
    ],
)
def test_an_unknown_target_keeps_what_is_known(project, line, shape):
    assert f"{project}/{shape}" in [show(each.target.path) for each in forecast(project, line).unknowns if each.target]


def test_strict_claims_no_content_after_an_opaque_step(project):
    line = "make; cp a.md c.md"
    assert forecast(project, line).changes[0].content == "alpha\n"
    assert forecast(project, line, strict=True).changes[0].content is None


def test_a_write_reaches_the_other_names_of_a_hard_link(project):
    os.link(project / "docs/api.md", project / "twin")
    found = forecast(project, "echo more >> twin")
    assert {each.path: each.content for each in found.changes} == dict.fromkeys(("twin", "docs/api.md"), "api\nmore\n")


def test_moving_a_file_does_not_hide_that_it_is_read(project):
    assert {each.path for each in forecast(project, "mv a.md c; cat c").reads} == {"c", "a.md"}


@pytest.mark.parametrize(
    ("line", "survives"),
    [
        ("rm -r docs", False),
        ("mv docs d", True),
        ("mv docs d; rm -r d", False),
        ("cp -r docs d; rm -r docs", True),
        ("make && cp -r docs d && rm -r docs", True),
        ('[ -n "$X" ] && cp -r docs d; rm -r docs', False),
        ('if [ -n "$X" ]; then mv docs d; else mv docs e; fi', True),
        ("cat a.md docs/api.md > all; rm -r docs", True),
        ("cp docs/api.md c; rm -r docs; : > c", False),
        ("echo more >> docs/api.md", True),
        ("trash docs", True),
        ("gio remove docs/api.md", False),
    ],
)
def test_whether_a_files_bytes_survive(project, line, survives):
    assert forecast(project, line).tree.survives(f"{project}/docs/api.md") is survives


def test_unknowns_in_a_committed_script_are_opaque_until_it_is_edited(project, monkeypatch):
    monkeypatch.setenv("HOME", str(project.parent))
    (project / "build.sh").write_text('rm a.md "$OUT"\nf() { f; }; f\n')
    repositories.run(project, "git init -q && git add . && git commit -qm one", home=project.parent)
    found = forecast(project, "bash build.sh; rm b.md")
    assert {str(each.kind) for each in found.unknowns} == {"opaque"}
    assert changes(found) == ["delete a.md", "delete b.md?"]
    (project / "build.sh").write_text('rm "$OUT"\n')
    assert {str(each.kind) for each in forecast(project, "bash build.sh").unknowns} == {"target"}


def test_ready_made_targets_see_each_other(project):
    targets = [
        FileTarget("new/c.md", payload=Payload(PayloadKind.COPY_OF, sources=("a.md", "b.md"))),
        FileTarget("c.md", payload=Payload(PayloadKind.APPEND, "more\n"), cwd="new"),
        FileTarget("a.md", payload=Payload(PayloadKind.LITERAL, "x")),
        FileTarget("docs", into=("a.md",)),
        FileTarget("b.md"),
        FileTarget("a.md", ".", Effect.REMOVE),
    ]
    assert [(each.path, each.content) for each in resolve_targets(targets, project, root=project).changes] == [
        ("new", None),
        ("new/c.md", "alpha\nbeta\n"),
        ("new/c.md", "alpha\nbeta\nmore\n"),
        ("a.md", "x"),
        ("docs/a.md", "x"),
        ("b.md", None),
        ("a.md", None),
    ]


@pytest.mark.parametrize("line", ["rm *.md", "cd $D; rm a.md", "rm ~/a"])
def test_a_ready_made_target_with_no_place_is_an_unknown(project, line):
    found = resolve_targets(parse(line).file_targets, project, root=project)
    assert (found.changes, [str(each.kind) for each in found.unknowns]) == ((), ["target"])


def test_ready_made_targets_may_name_their_effect_and_use_path_objects(project):
    targets = [
        FileTarget(project / "a.md", effect="remove"),
        FileTarget("api.md", project / "docs", payload=Payload("append", "more\n")),
    ]
    found = resolve_targets(targets, project, root=project)
    assert [(each.kind, each.content) for each in found.changes] == [("delete", None), ("modify", "api\nmore\n")]
    with pytest.raises(ValueError, match="'erase' is not a valid Effect"):
        resolve_targets([FileTarget("a.md", effect="erase")], project)


def test_a_line_that_was_not_parsed_is_refused(project):
    with pytest.raises(TypeError, match=r"commandmod\.parse"):
        resolve("rm a.md", project)


def test_a_forecast_that_is_read_after_the_line_ran_claims_nothing_false(project):
    found = resolve(parse("echo more >> a.md; cp b.md c.md"), project, root=project)
    (project / "a.md").write_text("alpha\nmore\n")
    assert [each.content for each in found.changes] == [None, "beta\n"]


def test_a_directory_that_is_gone_by_the_time_it_is_listed_does_not_pass_for_empty(project):
    found = resolve(parse("mv docs manual"), project, root=project)
    (project / "docs").rename(project / "manual")
    with pytest.raises(LimitExceeded, match="docs has changed since the check"):
        list(found.each_change())

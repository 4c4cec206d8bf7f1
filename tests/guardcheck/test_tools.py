"""Whose tools a line finds. `mktemp -t probe` tells them apart: BSD's makes a file, and GNU's fails."""

import os
import sys

import pytest

from guardcheck import Guard
from tests.support.projects import rule, run_cli

HELP = {"gnu": "Report bugs at https://www.gnu.org/", "bsd": "usage: mktemp [-d] template ...", "silent": ""}
GNU, BSD, BOTH = {("gnu", True)}, {("bsd", True)}, {("gnu", False), ("bsd", False)}


def reading(project, line="mktemp -t probe", **options):
    report = project.check(f"if {line}; then touch bsd; else touch gnu; fi", **options)
    return {(change.path, change.certain) for change in report.changes if change.path in ("gnu", "bsd")}


@pytest.fixture
def folders(tmp_path):
    for maker, text in HELP.items():
        program = tmp_path / maker / "bin" / "mktemp"
        program.parent.mkdir(parents=True)
        program.write_bytes(b"\0" + text.encode())
        program.chmod(0o755)
    return {maker: str(tmp_path / maker / "bin") for maker in HELP}


@pytest.mark.parametrize(
    ("system", "first", "expected"),
    [
        ("linux", None, GNU),
        ("linux", "bsd", BSD),
        ("linux", "silent", GNU),
        ("darwin", None, BSD),
        ("darwin", "gnu", GNU),
        ("darwin", "silent", BOTH),
    ],
)
def test_tools_are_those_that_path_leads_to(project, folders, monkeypatch, system, first, expected):
    monkeypatch.setattr(sys, "platform", system)
    project.env["PATH"] = os.pathsep.join([folders.get(first, "/nowhere"), "/usr/bin", "/bin"])
    assert reading(project) == expected


def test_the_line_may_choose_its_own(project, folders):
    assert reading(project, f"{folders['bsd']}/mktemp -t probe") == BSD
    assert reading(project, f"PATH={folders['bsd']}:$PATH mktemp -t probe") == BSD
    assert reading(project, "PATH=/opt/coreutils/libexec/gnubin:$PATH mktemp -t probe", tools="bsd") == BOTH


def test_the_setting_reaches_programs_that_others_run(project):
    assert reading(project, "env sh -c 'mktemp -t probe'", tools="bsd") == BSD
    assert reading(project, "env sh -c 'mktemp -t probe'", tools="gnu") == GNU


def test_bsd_mktemp_replaces_only_the_last_letters(project):
    assert [change.path for change in project.check("mktemp a.XXXX.md", tools="bsd").changes] == ["a.XXXX.md"]


def test_the_command_line_takes_the_setting(project, capsys):
    line = "mktemp -t probe && touch made"
    assert '"path": "made"' in run_cli(["--json", "--tools", "bsd", line], capsys).out


@pytest.mark.parametrize("options", [{"shell": "fish"}, {"tools": "busybox"}])
def test_another_name_is_refused(options):
    with pytest.raises(ValueError, match="must be"):
        Guard.load(**options)


@pytest.fixture
def guarded(project):
    project.write({"new/a.txt": "new\n", "frozen/a.txt": "old\n"})
    project.policy(rule("file", "frozen", paths=["frozen/a.txt"]) + rule("command", "deep", run=["cp --recursive x"]))
    return project


@pytest.mark.parametrize(
    "line",
    [
        "cp -R new/ frozen",
        "cp -t frozen new/a.txt",
        "rm frozen -rf",
        "sed -i s/old/new/ frozen/a.txt",
        "sed -i '' '1i top' frozen/a.txt",
        "ditto new frozen",
        "ditto new/a.txt frozen",
        "ditto -c -k new frozen/a.txt",
        "trash -s frozen",
        "grm -rf frozen",
        "gcp -t frozen new/a.txt",
        "RM frozen/a.txt",
        "script -q /dev/null rm -rf frozen",
        "script -qc 'rm -rf frozen' /dev/null",
        "script /dev/null -c 'rm -rf frozen'",
        "cp -R x y",
    ],
)
def test_what_may_happen_on_a_mac_is_judged(guarded, line):
    assert guarded.check(line, tools="bsd").verdict == "deny"


@pytest.mark.parametrize(
    "line",
    [
        "cp -R new frozen",
        "gcp -R new/ frozen",
        "cp -X new/a.txt b.txt",
        "mv -h new/a.txt b.txt",
        "ditto frozen copy/of/it",
        "f=$(mktemp -t x); echo hi > $f",
        "find frozen -depth 2 -delete",
        "true | xargs rm frozen/a.txt",
    ],
)
def test_harmless_work_on_a_mac_passes(guarded, line):
    report = guarded.check(line, tools="bsd")
    assert (report.verdict, report.unknowns) == ("allow", ())


@pytest.mark.parametrize(
    ("line", "complete"),
    [
        ("sed -n 1,5p new/a.txt", True),
        ("sed -n '/a/{p;q}' new/a.txt", True),
        ("sed -i '' s/a/b/ new/a.txt", True),
        ("sed -i s/a/b/ new/a.txt", True),
        ("find -name '*.txt' -printf '%p\\n'", True),
        ("stat -f '%z %N' new/a.txt", True),
        ("gsed -n p new/a.txt", True),
        ("grm new/a.txt", False),
        ("rm -P new/a.txt", False),
    ],
)
def test_a_line_on_a_mac_is_complete_if_each_reading_is(guarded, line, complete):
    assert guarded.check(line, tools="bsd").complete == complete


def test_bsd_wc_pads_its_count(project):
    assert reading(project, '[ "$(echo | wc -l)" = 1 ]', tools="bsd") == GNU
    assert reading(project, '[ "$(echo | wc -l)" -eq 1 ] && (($(echo | wc -l) == 1))', tools="bsd") == BSD

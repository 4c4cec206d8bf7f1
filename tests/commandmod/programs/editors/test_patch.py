"""The files that `patch` and `apply_patch` change."""

import shlex

import pytest

import commandmod
from tests.support.referees import needs

EDIT = "--- a/a.txt\n+++ b/a.txt\n@@ -1,3 +1,3 @@\n alpha\n-beta\n+BETA\n gamma\n"
DIFFS = {
    "edit": EDIT,
    "misfit": EDIT.replace("-beta", "-other"),
    "create": "--- /dev/null\n+++ b/new/file\n@@ -0,0 +1 @@\n+made\n",
    "delete": "--- a/other/f.md\n+++ /dev/null\n@@ -1 +0,0 @@\n-# f\n",
    "empties": "--- a/other/f.md\n+++ b/other/f.md\n@@ -1 +0,0 @@\n-# f\n",
    "rename": "diff --git a/b.txt b/moved/b.txt\nsimilarity index 100%\nrename from b.txt\nrename to moved/b.txt\n",
    "copy": "diff --git a/b.txt b/twin\nsimilarity index 100%\ncopy from b.txt\ncopy to twin\n",
    "mode": "diff --git a/b.txt b/b.txt\nold mode 100644\nnew mode 100755\n",
    "climbs": "--- a/../outside/o.txt\n+++ b/../outside/o.txt\n@@ -1 +1 @@\n-outside\n+x\n",
    "context": "*** a/a.txt\n--- b/a.txt\n***************\n*** 1 ****\n! alpha\n--- 1 ----\n! A\n",
    "normal": "1c1\n< alpha\n---\n> A\n",
}
SETUP = "; ".join(f"printf %s {shlex.quote(text)} > {name}" for name, text in DIFFS.items())


@needs("patch")
@pytest.mark.parametrize(
    "line",
    [
        "patch -p1 < edit && touch done",
        "patch < edit",
        "patch -p0 < edit || touch failed",
        "patch -i edit -p1 -b",
        "patch -p1 -b -z .old -i edit",
        "patch -p1 -b -B saved/ -i edit",
        "cp a.txt twin; patch twin edit",
        "patch -p1 -o out < edit",
        "patch -p1 -o - < edit > out",
        "cp a.txt other; patch -d other -p1 -i ../edit",
        "patch -p1 < edit; patch -R -p1 < edit",
        "patch -p1 < edit; patch -t -p1 < edit",
        "patch --dry-run -p1 < edit && touch fits",
        "patch --dry-run -p1 < misfit || touch failed",
        "sed -i '1i top' a.txt; patch -p1 < edit",
        "sed -i '1i top' a.txt; patch --no-backup-if-mismatch -p1 < edit",
        "patch -p1 -r - --no-backup-if-mismatch < misfit",
        "cat create delete edit | patch -p1",
        "patch -p1 < create; patch -p1 < create",
        "patch -p1 < create; patch -R -p1 < create",
        "patch -p1 < empties",
        "patch -E -p1 < empties",
        "patch -p1 < rename",
        "patch -p1 < copy",
        "patch -p1 < mode",
        "patch -p1 < climbs",
        "patch -p1 -i nope || touch failed",
        "patch -p1 < b.txt || touch failed",
    ],
)
def test_the_forecast_is_what_patch_does(trial, line):
    trial.assert_exact(line, SETUP)


@needs("patch")
@pytest.mark.parametrize(
    "line",
    ["patch -p1 < misfit", "patch -p1 -r out < misfit", "patch -p1 < edit; patch -N -p1 < edit", "patch link edit"],
)
def test_rejected_hunks_go_to_a_file_of_unknown_content(trial, line):
    trial.assert_exact(line, SETUP, unknown_texts=1)


@needs("patch")
@pytest.mark.parametrize(
    "line",
    [
        "patch -p1 < context",
        "patch a.txt normal",
        "patch nope edit",
        "patch --merge -p1 < misfit",
        "patch -b -V numbered -p1 < edit",
        "echo more >> other/f.md; patch -p1 < delete",
        "echo $RANDOM >> a.txt; patch -p1 < edit",
        "sed s/BETA/$RANDOM/ edit | patch -p1",
        "patch -p1 <<END\n" + EDIT.replace("BETA", "$RANDOM") + "END",
    ],
)
def test_what_is_not_known_is_not_claimed(trial, line):
    trial.assert_sound(line, SETUP)


def test_without_a_tree_a_diff_still_names_its_file():
    event = commandmod.parse(f"patch -p1 <<'END'\n{EDIT}END")
    assert [each.path for each in event.file_targets] == ["a.txt"]


def applied(trial, body, quote="'"):
    forecast = trial.forecast(f"apply_patch <<{quote}END{quote}\n*** Begin Patch\n{body}\n*** End Patch\nEND")
    assert not forecast.unknowns
    return [(each.kind, each.path, each.content, each.certain) for each in forecast.changes]


def test_apply_patch_adds_updates_moves_and_deletes(trial):
    body = (
        "*** Add File: new/file\n+made\n*** Update File: new/file\n@@\n+more\n"
        "*** Update File: b.txt\n*** Move to: moved\n@@\n-three\n+3\n*** Delete File: c.md"
    )
    assert applied(trial, body) == [
        ("create", "new", None, True),
        ("create", "new/file", "made\n", True),
        ("modify", "new/file", "made\nmore\n", True),
        ("create", "moved", "one two\n3\n", True),
        ("delete", "b.txt", None, True),
        ("delete", "c.md", None, True),
    ]


def test_after_a_chunk_that_fits_nowhere_changes_are_only_possible(trial):
    body = "*** Update File: a.txt\n@@\n-absent\n+x\n*** Delete File: c.md"
    assert applied(trial, body) == [("modify", "a.txt", None, False), ("delete", "c.md", None, False)]


def test_an_unknown_part_of_a_patch_leaves_its_files_known(trial):
    assert applied(trial, "*** Add File: new\n+$RANDOM", quote="") == [("create", "new", None, True)]


@pytest.mark.parametrize("line", ['apply_patch "$patch"', "apply_patch", "apply_patch '*** Rename File: a'"])
def test_a_patch_that_we_cannot_read_may_change_any_file(trial, line):
    assert trial.unknown_targets(line) == {"…"}

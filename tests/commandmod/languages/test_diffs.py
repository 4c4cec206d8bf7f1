"""Reading and applying diffs, against GNU patch."""

import difflib
import random

import pytest

from commandmod.languages.diffs import apply_like_git, apply_like_patch, parse_diff
from commandmod.languages.effort import GaveUp
from tests.support.referees import faults, needs, real


def compare_with_patch(folder, diff, file):
    """Whether we claim a result. If we do, it must be the real one."""
    (folder / "f").write_text(file)
    (folder / "f.orig").unlink(missing_ok=True)
    done = real(["patch", "--unified", "--reject-file=-", "f"], diff, folder)
    try:
        (parsed,) = parse_diff(diff.encode())
        patched = apply_like_patch(file.encode(), parsed.hunks)
    except GaveUp:
        return False
    if not parsed.unreadable:
        assert (patched.data, bool(patched.rejected)) == ((folder / "f").read_bytes(), bool(done.returncode)), diff
        assert (folder / "f.orig").exists() == (not patched.backwards and bool(patched.rejected or patched.inexact))
    return not parsed.unreadable


def changed(rng, lines):
    lines = [*lines]
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(lines))
        lines[at : at + rng.randint(0, 1)] = [f"new {rng.random():.2}\n"] * rng.randint(0, 2)
    return lines


@needs("patch")
def test_hunks_land_where_patch_puts_them_in_a_file_that_has_drifted(tmp_path):
    rng, claimed = random.Random(1), 0
    for _ in range(150):
        old = [f"line {number % 11}\n" for number in range(30)]
        diff = "".join(difflib.unified_diff(old, [*changed(rng, old), "end\n"], "a/f", "b/f", n=rng.randint(1, 3)))
        claimed += compare_with_patch(tmp_path, diff, "".join(changed(rng, old) if rng.random() < 0.7 else old))
    assert claimed > 120


@needs("patch")
@pytest.mark.parametrize("fault", faults("patch"))
def test_old_faults_claim_nothing(fault, tmp_path):
    assert not compare_with_patch(tmp_path, fault["diff"], fault["file"])


def test_git_wants_all_the_context():
    (diff,) = parse_diff(b"--- a/f\n+++ b/f\n@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n")
    assert apply_like_git(b"a\nb\nc\n", diff.hunks) == b"a\nB\nc\n"
    assert apply_like_git(b"x\nb\nc\n", diff.hunks) is None


def test_git_headers_give_names_renames_and_modes():
    renamed, made = parse_diff(
        b"Subject: tidy\n\ndiff --git a/old b/new name\nsimilarity index 100%\nrename from old\nrename to new name\n"
        b'diff --git "a/caf\\303\\251" "b/caf\\303\\251"\nnew file mode 100755\nindex 0000000..e69de29\n'
    )
    assert (renamed.paths(1), renamed.renamed) == (("old", "new name"), True)
    assert (made.paths(1)[1], made.created, made.new_mode) == ("café", True, 0o100755)


def test_a_hunk_for_a_file_that_we_cannot_name_gives_up():
    with pytest.raises(GaveUp):
        parse_diff(b"1c1\n< a\n---\n> b\n")

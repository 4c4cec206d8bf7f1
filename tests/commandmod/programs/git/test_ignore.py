"""Ignore files, against real git."""

import random

from commandmod.globs.ignore import IgnoreRules
from commandmod.globs.wildmatch import matcher
from tests.support.repositories import make, run

PIECES = ["a", "b", "é", "*", "*", "**", "/", "/", "?", "[ab]", "[!a]", "[a-c]", "[[:alpha:]]", "[", "\\a", ".", " "]
DIRECTORIES = ["a", "b", "a/a", "a/b", "a/b/a", "b/ab"]
FILES = [
    f"{folder}{name}" for folder in ["", *(each + "/" for each in DIRECTORIES)] for name in ("aa", "b.a", "é", "[")
]


def random_pattern(chance):
    pattern = "".join(chance.choices(PIECES, k=chance.randint(1, 4)))
    return chance.choice(["", "", "", "!"]) + pattern


def test_random_ignore_files_agree_with_git(tmp_path):
    project = make(tmp_path, f"mkdir -p {' '.join(DIRECTORIES)}")
    paths = DIRECTORIES + FILES
    (tmp_path / "paths").write_text("\0".join(paths))
    chance = random.Random(1)
    for _ in range(150):
        top, inner = ("\n".join(random_pattern(chance) for _ in range(3)) for _ in range(2))
        (project / ".gitignore").write_text(top)
        (project / "a/.gitignore").write_text(inner)
        printed = run(project, "git check-ignore -z --stdin < ../paths", home=tmp_path / "home", check=False)
        rules = IgnoreRules().extended(top).extended(inner, "a")
        assert [path for path in paths if rules.ignores(path, path in DIRECTORIES)] == printed.split("\0")[:-1], (
            top,
            inner,
        )


def test_a_pattern_with_many_stars_does_not_backtrack_for_ever():
    assert not matcher("*a" * 50 + "b")("a" * 500)
    assert not matcher("**/a/" * 30 + "b")("a/" * 200)

"""Path patterns, with git as the referee."""

import random
import subprocess

import pytest

from commandmod.globs.policy import literally
from guardcheck.policy.paths import PathSet

NAMES = ["a", "b", "ab", "a.py", "b.md", ".a"]
SEGMENTS = [*NAMES, "*", "**", "a*", "*.py", "?", "[ab]", "[!a]*", "*a*", "a?p*"]


def random_pattern(rng):
    body = "/".join(rng.choices(SEGMENTS, k=rng.randint(1, 3)))
    return rng.choice(["", "", "/"]) + body + rng.choice(["", "", "", "/"])


def random_paths(rng):
    return sorted({"/".join(rng.choices(NAMES, k=rng.randint(1, 4))) for _ in range(80)})


def test_patterns_match_what_git_ignores(tmp_path):
    rng = random.Random(1)
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    lists = {f"d{number}": [random_pattern(rng) for _ in range(rng.randint(1, 3))] for number in range(300)}
    for folder, patterns in lists.items():
        (tmp_path / folder).mkdir()
        (tmp_path / folder / ".gitignore").write_text("\n".join(patterns))
    paths = random_paths(rng)
    asked = "\n".join(f"{folder}/{path}" for folder in lists for path in paths)
    done = subprocess.run(["git", "check-ignore", "--stdin"], cwd=tmp_path, input=asked, capture_output=True, text=True)
    ignored = set(done.stdout.split())
    for folder, patterns in lists.items():
        ours = PathSet(patterns, "/r", "/h")
        assert [p for p in paths if ours.covers(f"/r/{p}")] == [p for p in paths if f"{folder}/{p}" in ignored], (
            patterns
        )


def test_no_directory_is_skipped_that_holds_a_match():
    rng = random.Random(2)
    for _ in range(300):
        patterns = [rng.choice(["", "", "!"]) + random_pattern(rng) for _ in range(4)]
        paths = PathSet(patterns, "/r", "/h")
        for path in random_paths(rng):
            if paths.covers(f"/r/{path}"):
                parts = path.split("/")
                above = ["/", *("/".join(["/r", *parts[:depth]]) for depth in range(len(parts)))]
                assert all(map(paths.may_cover_below, above)), (patterns, path)


@pytest.mark.parametrize(
    ("patterns", "location", "covered"),
    [
        (["~/.ssh/**"], "/h/.ssh/id", True),
        (["~/.ssh/**"], "/r/~/.ssh/id", False),
        (["//etc/*.conf"], "/etc/a.conf", True),
        (["//etc/*.conf"], "/r/etc/a.conf", False),
        (["*.py"], "/elsewhere/a.py", False),
        (["./src/a"], "/r/src/a", True),
        (["./a"], "/r/src/a", False),
        (["docs/", "!docs/draft.md"], "/r/docs/draft.md", False),
        (["docs/", "!docs/draft.md"], "/r/docs/final.md", True),
        (["!a.py", "*.py"], "/r/a.py", True),
        (["*", "!*/", "!*.md"], "/r/src/a.py", True),
        (["*.db", "!**/cache/**"], "/r/x/cache/y/a.db", False),
        (["!**/cache/**", "*.db"], "/r/x/cache/y/a.db", True),
        (["caf\u00e9.md"], "/r/cafe\u0301.md", True),
        (["\\[id\\].ts"], "/r/app/[id].ts", True),
        ([literally("/r/a [1]*/x ")], "/r/a [1]*/x ", True),
        ([literally("/r/a [1]*/x ")], "/r/a 1b/x ", False),
    ],
)
def test_forms_beyond_a_plain_ignore_file(patterns, location, covered):
    assert PathSet(patterns, "/r", "/h").covers(location) is covered


def test_a_walk_can_skip_what_no_pattern_reaches():
    paths = PathSet(["src/**/*.py", "*.db", "!**/node_modules/**"], "/r", "/h")
    assert not paths.may_cover_below("/r/web/node_modules")
    assert not paths.may_cover_below("/usr")
    assert not PathSet(["src/**/*.py"], "/r", "/h").may_cover_below("/r/docs")


def test_many_stars_do_not_stall():
    assert not PathSet(["*a" * 30 + "b", "**/a/" * 20 + "b"], "/r", "/h").covers("/r/" + "a/" * 60 + "a" * 200)

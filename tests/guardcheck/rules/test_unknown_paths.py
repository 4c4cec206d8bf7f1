"""If a line is refused for some value of a variable, it does not pass while that value is unknown."""

import os
import random

from tests.support.projects import rule

PATTERNS = ["a/**", "/a/b", "*.x", "a/*.x", "b/", "**/b/*.y", "/a/[bc]", "c?", "/b/**/c.x", "a/*/c"]
PATHS = ["a/b", "a/c.x", "a/d/c", "b/c.x", "b/d/c.x", "c.y", "cc", "d/b/c.y", "d/e.x"]


def test_unknown_part_of_a_path_never_hides_a_match(project):
    rng = random.Random(3)
    project.write(dict.fromkeys(PATHS, "text"))
    refused = 0
    for _ in range(60):
        patterns = rng.sample(PATTERNS, 2) + ["!" + rng.choice(PATTERNS)] * rng.randint(0, 1)
        guard = project.policy("extends = []\n" + rule("file", "r", paths=patterns)).guard()
        for path in rng.choices(PATHS, k=10):
            beside = os.path.join(os.path.dirname(path), rng.choice(["n.x", "n.y", "cn"]))
            verb, path = rng.choice([("rm", path), ("rm -r", path.partition("/")[0]), ("touch", beside)])
            start, end = sorted(rng.choices(range(len(path) + 1), k=2))
            if guard.check(f"{verb} {path}").verdict == "deny":
                refused += 1
                line = f'{verb} "{path[:start]}${{X}}{path[end:]}"'
                assert "r" in {finding.rule for finding in guard.check(line).findings}, (patterns, path, line)
    assert refused > 100

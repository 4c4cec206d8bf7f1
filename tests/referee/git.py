"""Real git as the referee: runs lines in copies of a scratch repository, and grades their forecasts.

For a long run: python -m tests.referee.git [COUNT] [SEED]
"""

import os
import random
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

import commandmod
import filemod
from tests.referee.git_lines import HISTORY, random_line, random_work
from tests.referee.judge import FAULTS, claims_of, judge, snapshot
from tests.support.repositories import make, run


def files_of(project):
    """A linked worktree's `.git` file is left out, as a `.git` directory is."""
    return {path: entry for path, entry in snapshot(project.parent).items() if not path.endswith("/.git")}


def forecast(line, project):
    environment = {"HOME": str(project.parent / "home")}
    return filemod.resolve(commandmod.parse(line), str(project), root=str(project), env=environment)


def grade(line, project):
    """The judge's grade, and why. The line is run, so the project is used up."""
    before, expected = files_of(project), forecast(line, project)
    claims = claims_of(expected)
    run(project, line, home=project.parent / "home", check=False)
    return judge(claims, expected.unknowns, before, files_of(project))[:2]


def copy(template, base):
    """A copy of a project and its home, as the project in `base`."""
    shutil.copytree(template.parent, base, symlinks=True)
    run(base / template.name, "git update-index -q --refresh", home=base / "home", check=False)
    return (base / template.name).resolve()


def trials(base, count, seed):
    """The grade, its reason and the script of each of `count` random lines."""
    template = make(base / "template", HISTORY)
    for number in range(count):
        chance = random.Random(f"{seed} {number}")
        project, work, line = copy(template, base / "trial"), random_work(chance), random_line(chance)
        run(project, work, home=project.parent / "home", check=False)
        yield *grade(line, project), f"{work}\n  LINE {line}"
        shutil.rmtree(base / "trial")


def main(count="1000", seed="0"):
    tally = Counter()
    with tempfile.TemporaryDirectory() as base:
        os.environ.update(HOME=f"{base}/trial/home", GIT_CONFIG_NOSYSTEM="1")
        for result, reason, script in trials(Path(base).resolve(), int(count), seed):
            tally[result] += 1
            if result != "exact":
                print(result, script, reason, sep="\n  ")
    print(dict(tally))
    return any(tally[fault] for fault in FAULTS)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

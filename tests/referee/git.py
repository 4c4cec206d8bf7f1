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
from tests.support.repositories import make, run

DIRECTORY, ANY_FILE = ("directory",), ("file", None)


def snapshot(base):
    found = {}
    for folder, directories, files in os.walk(base):
        directories[:] = [name for name in directories if name != ".git"]
        for path in (os.path.join(folder, name) for name in directories + files if name != ".git"):
            if os.path.islink(path):
                found[path] = ("symlink", os.readlink(path))
            else:
                found[path] = DIRECTORY if os.path.isdir(path) else ("file", Path(path).read_bytes())
    return found


def forecast(line, project):
    environment = {"HOME": str(project.parent / "home")}
    return filemod.resolve(commandmod.parse(line), str(project), root=str(project), env=environment)


def endings(changes, before):
    """For each path that the forecast names, what it may be at the end. None is nothing."""
    possible = {}
    for change in changes:
        if change.kind == "metadata" or ".git" in change.location.split("/"):
            continue
        if change.kind == "delete":
            state = None
        elif change.type == "file":
            state = ("file", change.data and change.data.read())
        else:
            state = DIRECTORY if change.type == "directory" else ("symlink", change.link)
        earlier = set() if change.certain else possible.get(change.location, {before.get(change.location)})
        possible[change.location] = earlier | {state}
    return possible


def grade(line, project):
    """`exact`, `hedged` or `wrong`, and why. The line is run, so the project is used up."""
    before = snapshot(project.parent)
    expected = forecast(line, project)
    possible = endings(expected.changes, before)
    run(project, line, home=project.parent / "home", check=False)
    after = snapshot(project.parent)
    doubts = [f"{unknown.kind}: {unknown.reason}" for unknown in expected.unknowns]
    if any(unknown.kind in ("internal", "limit", "syntax") for unknown in expected.unknowns):
        return "wrong", doubts
    for path in sorted({*before, *after, *possible}):
        real, states = after.get(path), possible.get(path, {before.get(path)})
        if states != {real}:
            doubts.append(f"{os.path.relpath(path, project)} is {real}, forecast {states}")
            if not (expected.unknowns or real in states or (real and (real[0], None) in states)):
                return "wrong", doubts[-1:]
    return "hedged" if doubts else "exact", doubts


def copy(template, base):
    """A copy of a project and its home, as the project in `base`."""
    shutil.copytree(template.parent, base, symlinks=True)
    run(base / template.name, "git update-index -q --refresh", home=base / "home", check=False)
    return (base / template.name).resolve()


def trials(base, count, seed):
    """The grade, its reasons and the script of each of `count` random lines."""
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
        for result, reasons, script in trials(Path(base).resolve(), int(count), seed):
            tally[result] += 1
            if result != "exact":
                print(result, script, *reasons[:3], sep="\n  ")
    print(dict(tally))
    return bool(tally["wrong"])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

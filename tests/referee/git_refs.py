"""Real git and a local bare remote as the referee of `ref` and `push` actions, and of what they lose.

For a long run: python -m tests.referee.git_refs [COUNT] [SEED]
"""

import os
import random
import re
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from commandmod.model import values
from tests.referee.git import copy, forecast
from tests.support.repositories import make, run

# Each piece of work is a word that starts with `work-`, so a search tells whether it is still anywhere.
HISTORY = """
git config user.email sam@example.com
work() { echo "work-$1" > "$1.txt"; git add "$1.txt"; git commit -qm "$1"; }
git init -q --bare -b main --template= ../remote.git; git remote add origin ../remote.git
work first; work second; git tag v1; git branch merged HEAD~1
git switch -qc shared main; work shared
git switch -qc theirs main; work theirs
git switch -qc squashed main; work one; work two
git switch -qc spike main; work spike
git switch -q main; git merge -q --squash squashed; git commit -qm squash
git push -qu origin main shared theirs; git remote set-head origin main; git branch -qD theirs
git branch -q --track topic origin/main; work unpushed
echo work-stashed >> first.txt; git stash -q
"""
_SETUPS = (
    *("true", "true", "git switch -q spike", "git switch -q shared", "git switch -q topic", "git switch -q --detach"),
    *(f"git config push.default {mode}" for mode in ("current", "upstream", "matching", "nothing")),
    "git config push.autoSetupRemote true",
    "git config remote.origin.push 'refs/heads/*:refs/heads/sam/*'",
    "git config remote.origin.push HEAD:refs/heads/review",
)
_COMMANDS = (
    "push [-f|--force-with-lease|-u]",
    "push [-f|-u] origin [HEAD|BRANCH|v1]",
    "push [-f] origin HEAD|BRANCH|+BRANCH:BRANCH|refs/heads/BRANCH",
    "push origin :BRANCH",
    "push origin --delete BRANCH",
    "push --all|--tags [--prune] origin",
    "push --mirror",
    "branch -d|-D|-D BRANCH",
    "branch [-f] BRANCH REV",
    "branch -m|-M BRANCH BRANCH",
    "switch|checkout BRANCH",
    "switch -c|-C BRANCH [REV]",
    "checkout -B BRANCH REV",
    "checkout --detach REV",
    "reset --hard|--hard|--soft|--mixed|--keep REV",
    "reset --hard",
    "commit -m x --allow-empty|--amend|-a",
    "merge --no-edit BRANCH",
    "tag [-f|-d] v1|v2",
    "update-ref -d refs/heads/BRANCH",
    "stash pop|apply|drop|clear",
    "stash",
)
_BRANCHES = ("main", "merged", "shared", "squashed", "spike", "topic", "theirs", "new")
_REVISIONS = ("HEAD", "HEAD~1", "main", "origin/main", "spike", "merged")


def random_line(chance):
    return chance.choice([" && ", " && ", "; "]).join(_command(chance) for _ in range(chance.randint(1, 3)))


def _command(chance):
    words = ["git"]
    for word in chance.choice(_COMMANDS).split():
        if not word.startswith("[") or chance.random() < 0.5:
            sides = (chance.choice(side.split("|")) for side in word.strip("[]").split(":"))
            words.append(":".join(sides))
    line = re.sub("BRANCH", lambda _: chance.choice(_BRANCHES), " ".join(words))
    return line.replace("REV", chance.choice(_REVISIONS))


def _ask(directory, script):
    return run(directory, script, home=directory.parent / "home", check=False)


def refs_of(directory, *prefixes):
    listed = _ask(directory, "git for-each-ref --format='%(refname) %(objectname)' " + " ".join(prefixes))
    return {
        re.sub("^refs/((heads|tags|remotes)/)?", "", name): held for name, held in map(str.split, listed.splitlines())
    }


def work_in(project):
    """On any ref, in any stash, in the index or in a file."""
    added = "(git log -p -m --exclude=refs/stash --all; git stash list -p) | grep ^+"
    script = f"{added}; git grep --cached work-; cat *.txt"
    return set(re.findall(r"work-\w+", _ask(project, script)))


def _changed(before, after):
    return {name for name in {*before, *after} if before.get(name) != after.get(name) and name != "origin/HEAD"}


def _unreported(names, actions, kind):
    targets = [each.subject for each in actions if each.kind == kind and each.does != "read"]
    named = {re.sub(r"@\{.*", "", each) if isinstance(each, str) else each for each in targets}
    return [name for name in names if all(values.may_equal(name, each) is False for each in named)]


def grade(line, project):
    """`right`, `asked` for a loss that did not come, or a fault; and why. The line is run."""
    remote, kinds = project.parent / "remote.git", ("refs/heads", "refs/tags", "refs/stash")
    here, there, work = refs_of(project, *kinds), refs_of(remote), work_in(project)
    actions = forecast(line, project).actions
    _ask(project, line)
    missed = _unreported(_changed(here, refs_of(project, *kinds)), actions, "ref")
    missed += _unreported(_changed(there, refs_of(remote)), actions, "push")
    if missed:
        return "MISSED REF", missed
    lost, claimed = work - work_in(project), [each.loss for each in actions if "only copy" in each.loss]
    if lost and not any(each.loss for each in actions):
        return "MISSED LOSS", lost
    return ("asked", claimed) if claimed and not lost else ("right", lost)


def trials(base, count, seed):
    template = make(base / "template", HISTORY)
    for number in range(count):
        chance = random.Random(f"{seed} {number}")
        project, setup, line = copy(template, base / "trial"), "; ".join(chance.sample(_SETUPS, 2)), random_line(chance)
        _ask(project, setup)
        yield *grade(line, project), f"{setup}\n  LINE {line}"
        shutil.rmtree(base / "trial")


def main(count="1000", seed="0"):
    tally, losing = Counter(), 0
    with tempfile.TemporaryDirectory() as base:
        os.environ.update(HOME=f"{base}/trial/home", GIT_CONFIG_NOSYSTEM="1")
        for result, reason, script in trials(Path(base).resolve(), int(count), seed):
            tally[result] += 1
            losing += result == "right" and bool(reason)
            if result != "right":
                print(result, script, reason, sep="\n  ")
    print(dict(tally), f"{losing} of the right ones lose work")
    return any(result.isupper() for result in tally)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

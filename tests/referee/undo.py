"""Runs generated lines between the two hooks, undoes each, and compares the tree with what it was.

For a long run: python -m tests.referee.undo --lines 5000
"""

import argparse
import itertools
import os
import re
import shutil
import sys
import tempfile
from collections import Counter
from unittest.mock import patch

from tests.referee.__main__ import distinct_lines
from tests.referee.scratch import Scratch
from tests.support.undoing import Agent, picture

# With the line hidden in a program, only the project can be put back.
_OPAQUE = "./job"


class UndoReferee:
    def __init__(self, scratch):
        self._scratch, folder = scratch, scratch.folder
        (folder / "policy.toml").write_text("version = 1\nextends = []\n")
        (folder / "gitconfig").write_text("[safe]\ndirectory = *\n")  # root's lines run as another user
        self._env = {**scratch.env, "XDG_STATE_HOME": f"{folder}/state", "GIT_CONFIG_GLOBAL": f"{folder}/gitconfig"}
        self._agent = Agent(scratch.project, self._env, policy=f"{folder}/policy.toml")

    def try_out(self, line, *, hidden=False):
        """The grade, and for `FAULT` what differs."""
        scratch, agent = self._scratch, self._agent
        in_repository = "git" in re.findall(r"[\w-]+", line) or len(line) % 2 == 0
        scratch.lay_out(repository=in_repository)
        shutil.rmtree(self._env["XDG_STATE_HOME"], ignore_errors=True)
        scratch.hand_over()

        def state():
            files = picture(scratch.project if hidden else scratch.top, [scratch.env["TMPDIR"]])  # random names
            return {**files, "git": agent.git_state() if in_repository and (hidden or "git" in line) else ""}

        with patch.dict(os.environ, self._env, clear=True):
            before, call = state(), agent.call(_OPAQUE if hidden else line)
            if agent.before(call)[1] == "deny":
                return "denied", ""
            scratch.hand_over(scratch.project / ".git/guard-check")
            if scratch.run(line, scratch.project) is None or "File size limit" in scratch.output:
                return "skipped", ""
            if hidden and in_repository and not (scratch.project / ".git/HEAD").is_file():
                return "removed the repository", ""
            agent.after(call)
            if state() == before:
                return "unchanged", ""
            done, after = agent.undo(), state()
        differing = sorted(path for path in before.keys() | after.keys() if before.get(path) != after.get(path))
        reason = f"{differing[:6]} {done.out}{done.err}".replace(f"{scratch.base}/", "")
        return ("FAULT", reason) if differing else ("undone", "")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rule", default="line")
    parser.add_argument("--hidden", action="store_true", help="show the hooks an opaque program in place of each line")
    options = parser.parse_args()
    tally = Counter()
    with tempfile.TemporaryDirectory(prefix="referee-") as folder:
        referee = UndoReferee(Scratch(folder))
        for line in itertools.islice(distinct_lines(options.rule, options.seed), options.lines):
            grade, reason = referee.try_out(line.text, hidden=options.hidden)
            tally[grade] += 1
            if grade == "FAULT":
                print(f"{line.text!r}\n    {reason}", flush=True)
            if tally.total() % 250 == 0 or tally.total() == options.lines:
                print(", ".join(f"{grade} {number:,}" for grade, number in tally.most_common()), flush=True)
    return int("FAULT" in tally)


if __name__ == "__main__":
    sys.exit(main())

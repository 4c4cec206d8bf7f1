"""Holds a line that is approved as `reads` to its system calls."""

import re

from commandmod.model.paths import within
from guardcheck import Guard
from tests.referee import tracing
from tests.referee.judge import Ruling, snapshot
from tests.referee.trial import Referee

# `git status` and `git diff` refresh the times that the index holds.
_GIT_BOOKKEEPING = re.compile(r"/\.git/index(?:\.lock)?$")


class ApprovalReferee(Referee):
    def try_out(self, line):
        """`exact` if it kept to the level, `skipped` if it is not approved."""
        scratch, words = self.scratch, set(re.findall(r"[\w-]+", line))
        if words & self._missing:
            return Ruling("skipped")
        scratch.lay_out(repository="git" in words)
        report = Guard.load(scratch.project, env=scratch.env, approve="reads").check(line)
        if not report.approved:
            return Ruling("skipped")
        named, before = tracing.named_by(report.forecast), snapshot(scratch.top, [])
        scratch.hand_over()
        if (calls := tracing.trace(scratch, line)) is None:
            return Ruling("skipped")
        fault = next(self._faults(named, calls, before), None)
        return Ruling("missed", f"it is approved, but {fault}") if fault else Ruling("exact")

    def _faults(self, named, calls, before):
        yield from (f"it starts {program}" for program in tracing.unnamed_programs(named, calls))
        yield from (f"it opens a socket of {family}" for family in calls.sockets)
        for path in sorted(calls.writes):
            if not (self._is_temporary(path) or path.startswith("/dev/") or _GIT_BOOKKEEPING.search(path)):
                yield f"it writes {path}"
        for path in sorted(calls.reads & before.keys()):
            if before[path].type == "file" and not (
                within(path, str(self.scratch.project)) or self._is_temporary(path)
            ):
                yield f"it reads {path}"

    def _is_temporary(self, path):
        """The sample's project and home folder never are, wherever the sample lies."""
        env = self.scratch.env
        is_ours = any(within(path, str(folder)) for folder in (self.scratch.project, env["HOME"]))
        return not is_ours and any(within(path, folder) for folder in (env["TMPDIR"], "/tmp"))

"""Checks past commands against today's tree, and keeps those that are stopped or whose verdict changes."""

from __future__ import annotations

import os
from collections import Counter
from functools import lru_cache

from commandmod.model.paths import within
from commandmod.model.tuples import NamedTuple
from grounding.transcripts import Command
from guardcheck.guard import Guard
from guardcheck.verdict import Verdict


class Judgement(NamedTuple):
    verdict: Verdict
    rules: tuple[tuple[str, Verdict], ...]


class Stop(NamedTuple):
    file: str
    line: int
    command: str
    now: Judgement
    other: Judgement | None  # under the policy that is compared


class Tally:
    def __init__(self, guard: Guard, other: Guard | None) -> None:
        self._guard, self._other = guard, other
        self._judge = lru_cache(maxsize=4096)(_judge)
        self.verdicts: Counter[Verdict] = Counter()
        self.stops: list[Stop] = []

    def add(self, file: str, command: Command, transcript: str | None) -> None:
        asked = (command.text, self._directory(command.cwd), transcript)
        now = self._judge(self._guard, *asked)
        other = self._judge(self._other, *asked) if self._other else None
        self.verdicts[now.verdict] += 1
        if now.verdict is not (other.verdict if other else Verdict.ALLOW):
            self.stops.append(Stop(file, command.line, command.text, now, other))

    def _directory(self, recorded: str | None) -> str | None:
        """The directory that it ran in, if that is still part of this project."""
        directory = os.path.join(self._guard.root, recorded or "")
        usable = recorded and os.path.isdir(directory) and within(os.path.realpath(directory), self._guard.root)
        return directory if usable else None


def _judge(guard: Guard, line: str, cwd: str | None, transcript: str | None) -> Judgement:
    report = guard.check(line, cwd, transcript=transcript)
    objections = (each for each in report.findings if each.verdict is not Verdict.ALLOW)
    return Judgement(report.verdict, tuple(dict.fromkeys((each.rule, each.verdict) for each in objections)))

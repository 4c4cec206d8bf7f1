"""The verdicts and the levels of approval, each in their order."""

from __future__ import annotations

from collections.abc import Iterable
from enum import StrEnum
from typing import Literal, TypeAlias

from commandmod.model.tuples import NamedTuple

Level: TypeAlias = Literal["reads", "edits", "builds"]
LEVELS: tuple[Level, ...] = ("reads", "edits", "builds")  # each approves all that those before it do
Setting: TypeAlias = Literal["off"] | Level  # of a policy's `approve`
OFF: Setting = "off"
SETTINGS: tuple[Setting, ...] = (OFF, *LEVELS)


class Verdict(StrEnum):
    ALLOW = "allow"  # no objection
    ASK = "ask"
    DENY = "deny"
    WARN = "warn"  # of a rule or a finding, never of a report


_SEVERITY = {Verdict.ALLOW: 0, Verdict.WARN: 1, Verdict.ASK: 2, Verdict.DENY: 3}
STOPPING = (Verdict.ASK, Verdict.DENY)
OF_REPORTS = (Verdict.ALLOW, *STOPPING)


def strictest(verdicts: Iterable[Verdict]) -> Verdict:
    """A warning counts as `allow`."""
    return max((each for each in verdicts if each in STOPPING), key=_SEVERITY.__getitem__, default=Verdict.ALLOW)


def mildest(*verdicts: Verdict) -> Verdict:
    return min(verdicts, key=_SEVERITY.__getitem__)


def lowest(*settings: Setting) -> Setting:
    return min(settings, key=SETTINGS.index)


class Need(NamedTuple):
    """What one step of a call asks of approval."""

    level: Level | None  # None if no level approves it
    kind: str  # in words that fit every such step, so that they can be counted
    detail: str = ""  # this step's path, program or reason
    span: tuple[int, int] = (0, 0)
    pattern: str = ""  # of an `approve` rule that would cover the step

    def __str__(self) -> str:
        return f"{self.kind}: {self.detail}" if self.detail else self.kind


ONLY_READS = "it only reads"


class Clearance(NamedTuple):
    need: Need  # of the step that asks the most
    approved: bool = False
    edits: bool = False  # the approval holds only once undo has saved what the call changes

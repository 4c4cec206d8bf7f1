"""The verdicts, and their order."""

from collections.abc import Iterable
from enum import StrEnum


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

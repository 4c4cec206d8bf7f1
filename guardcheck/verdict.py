"""The three verdicts, and their order."""

from collections.abc import Iterable
from enum import StrEnum


class Verdict(StrEnum):
    ALLOW = "allow"  # no objection
    ASK = "ask"
    DENY = "deny"


_SEVERITY = {Verdict.ALLOW: 0, Verdict.ASK: 1, Verdict.DENY: 2}


def strictest(verdicts: Iterable[Verdict]) -> Verdict:
    return max(verdicts, key=_SEVERITY.__getitem__, default=Verdict.ALLOW)


def mildest(*verdicts: Verdict) -> Verdict:
    return min(verdicts, key=_SEVERITY.__getitem__)

"""Whether a file's final content breaks a rule's conditions."""

from __future__ import annotations

from commandmod.model import values
from commandmod.model.content import Content
from commandmod.model.tuples import NamedTuple
from guardcheck.messages.findings import Reason, Why
from guardcheck.rules.expressions import occurs
from guardcheck.rules.files.rule import FileRule


class Breach(NamedTuple):
    sure: bool  # False if the content can't be known well enough to tell
    reason: Reason


def breach(rule: FileRule, before: Content | None, after: Content | None) -> Breach | None:
    """`before` is None for a new file, and `after` for a deleted one. Each way that the line may go counts."""
    if after is None:
        return Breach(True, (Why.APPEND_ONLY,)) if rule.append_only and before is not None else None
    found = [
        each
        for option in after.alternatives()
        for each in (
            _appended(rule, before, option),
            _small(rule, option),
            _matching(rule.must_match, option, wanted=True),
            _matching(rule.must_not_match, option, wanted=False),
        )
        if each
    ]
    return max(found, key=lambda each: each.sure, default=None)


def _appended(rule: FileRule, before: Content | None, after: Content) -> Breach | None:
    kept = not rule.append_only or before is None or before.size() == 0 or after.extends(before)
    if kept is None:
        return Breach(False, (Why.UNKNOWN_APPEND,))
    return None if kept else Breach(True, (Why.NOT_APPENDED,))


def _small(rule: FileRule, after: Content) -> Breach | None:
    if rule.max_bytes is None:
        return None
    size = after.size()
    if size is None:
        return Breach(False, (Why.UNKNOWN_SIZE, rule.max_bytes))
    return Breach(True, (Why.TOO_LARGE, size, rule.max_bytes)) if size > rule.max_bytes else None


def _matching(pattern: str | None, after: Content, *, wanted: bool) -> Breach | None:
    if pattern is None:
        return None
    data = after.read()
    if data is None:
        return Breach(False, (Why.UNKNOWN_TEXT, "must" if wanted else "must not", pattern))
    present = occurs(pattern, values.decode(data))
    if present is None:
        return Breach(False, (Why.SLOW_MATCH, pattern))
    return None if present is wanted else Breach(True, (Why.NO_MATCH if wanted else Why.MATCH, pattern))

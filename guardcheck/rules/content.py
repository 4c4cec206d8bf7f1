"""Whether a file's final content breaks a rule's conditions."""

from __future__ import annotations

from commandmod.model import values
from commandmod.model.content import Content
from commandmod.model.tuples import NamedTuple
from guardcheck.policy.model import FileRule
from guardcheck.rules.expressions import occurs

_WRITE_IT_OUT = "Write it from literal text, or produce it in a temporary file first and copy that in a later command."


class Breach(NamedTuple):
    sure: bool  # False if the content can't be known well enough to tell
    detail: str


def breach(rule: FileRule, before: Content | None, after: Content | None) -> Breach | None:
    """`before` is None for a new file, and `after` for a deleted one. Each way that the line may go counts."""
    if after is None:
        return Breach(True, "It may only be appended to.") if rule.append_only and before is not None else None
    found = [
        each
        for option in after.alternatives()
        for each in (_appended(rule, before, option), _small(rule, option), *_matching(rule, option))
        if each
    ]
    return max(found, key=lambda each: each.sure, default=None)


def _appended(rule: FileRule, before: Content | None, after: Content) -> Breach | None:
    kept = not rule.append_only or before is None or before.size() == 0 or after.extends(before)
    if kept is None:
        return Breach(False, "It may only be appended to, and what it would hold is not known. Append with >>.")
    return None if kept else Breach(True, "It may only be appended to, and its present text would not be kept.")


def _small(rule: FileRule, after: Content) -> Breach | None:
    if rule.max_bytes is None:
        return None
    size = after.size()
    if size is None:
        return Breach(False, f"Its limit is {rule.max_bytes} bytes, and its size would not be known. {_WRITE_IT_OUT}")
    return (
        Breach(True, f"It would have {size} bytes; the limit is {rule.max_bytes}.") if size > rule.max_bytes else None
    )


def _matching(rule: FileRule, after: Content) -> list[Breach]:
    conditions = [(rule.must_match, True, "must"), (rule.must_not_match, False, "must not")]
    found = []
    for pattern, wanted, must in conditions:
        if pattern is None:
            continue
        data = after.read()
        present = None if data is None else occurs(pattern, values.decode(data))
        if data is None:
            found.append(Breach(False, f"Its text {must} match '{pattern}', and would not be known. {_WRITE_IT_OUT}"))
        elif present is None:
            found.append(Breach(False, f"Matching '{pattern}' against its text takes too long."))
        elif present is not wanted:
            found.append(Breach(True, f"Its text {must} match '{pattern}', and it would{' not' * wanted}."))
    return found

"""What a conversation owes a requirement, given what it has done."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import TypeAlias

from commandmod.model.tuples import NamedTuple
from guardcheck.rules.requirements.placed import Requirement

Versions: TypeAlias = Mapping[str, str]  # by location: a text that differs whenever the file's bytes do


class Done(NamedTuple):
    """The mappings are by the key of a requirement."""

    changed: Versions  # since the conversation began
    checked: Mapping[str, Versions]  # the changed files as they were when its command last succeeded
    excused: Mapping[str, Versions]  # as a command of its `except_by` left them
    read: Collection[str]


class Debt(NamedTuple):
    requirement: Requirement
    changed: tuple[str, ...]  # the locations that it is owed for
    unread: tuple[str, ...] = ()


def debt_to(requirement: Requirement, done: Done, coming: Collection[str] = ()) -> Debt | None:
    """`coming` are the files that a call will have changed by the step in question."""
    rule, excused = requirement.rule, done.excused.get(requirement.key, {})
    made = [each for each in requirement.triggers(done.changed) if excused.get(each) != done.changed[each]]
    fresh = requirement.triggers(coming)
    if rule.run and made:
        checked = done.checked.get(requirement.key, {})
        put_back = checked.keys() - done.changed.keys()
        made = [*(each for each in made if checked.get(each) != done.changed[each]), *put_back]
    owing = tuple(sorted({*made, *fresh}))
    if rule.read:
        unread = tuple(requirement.unread(done.read))
        return Debt(requirement, owing, unread) if unread and (owing or not rule.when_changed) else None
    if not owing or (rule.changed and requirement.is_accompanied([*done.changed, *coming])):
        return None
    return Debt(requirement, owing)

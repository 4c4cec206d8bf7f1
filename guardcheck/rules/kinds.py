"""The kinds of rule. Each has a class, with its keys and its wording, and the parts of its judgement."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING

from commandmod.model.tuples import NamedTuple
from guardcheck.policy.model import Rule
from guardcheck.rules import actions, commands, files
from guardcheck.rules.actions.rule import ActionRule
from guardcheck.rules.commands.rule import CommandRule
from guardcheck.rules.files.rule import FileRule
from guardcheck.rules.requirements.rule import RequireRule

if TYPE_CHECKING:  # every hook event reads a policy, but few judge anything
    from filemod.model import Forecast
    from guardcheck.rules.judgement import Part


class Kind(NamedTuple):
    rule: type[Rule]
    parts: Callable[[Forecast], Iterable[Part]]  # only those that this forecast needs are run, or even imported


KINDS: Mapping[str, Kind] = {
    "command": Kind(CommandRule, commands.parts),
    "file": Kind(FileRule, files.parts),
    "action": Kind(ActionRule, actions.parts),
    "require": Kind(RequireRule, lambda _: ()),  # one forecast can't tell: it takes a conversation, or a diff
}

"""Puts the differences between two trees to the file rules and the `changed` requirements."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache

from attrs import evolve

from commandmod.model.tuples import NamedTuple
from filemod.forecast.differences import INSIDE, Difference, forecast_of
from filemod.model import FileType
from guardcheck.finding import Finding
from guardcheck.messages.findings import Lines, Objection, Why, worded
from guardcheck.policy.model import Rule
from guardcheck.rulebook.book import Rulebook
from guardcheck.rules.files.changes import judge_changes
from guardcheck.rules.files.content import breach
from guardcheck.rules.files.rule import FileRule
from guardcheck.rules.judgement import Judgement
from guardcheck.rules.placed import PlacedRule
from guardcheck.rules.requirements.rule import RequireRule
from guardcheck.state.masking import masked


class Offence(NamedTuple):
    """A finding on one file, or on all those that lack the same companion."""

    finding: Finding
    location: str  # of the first
    lines: tuple[int, ...] = ()  # of the file as it is now


def obstacle(rule: Rule) -> str | None:
    """Why two trees can't show whether the rule was kept. None if they can."""
    if isinstance(rule, RequireRule):
        found = [(rule.run, "about what was run"), (rule.read, "about what was read")]
        own = next((words for applies, words in found if applies), None)
    else:
        own = _file_obstacle(rule) if isinstance(rule, FileRule) else "about what was run"
    return own or ("about the command that made a change" if rule.except_by or rule.cwd or rule.env else None)


def _file_obstacle(rule: FileRule) -> str | None:
    if rule.on == {"read"}:
        return "about what was read"
    if rule.wipes or rule.unsaved or rule.outside_project:
        return "about files that no commit holds"
    return "about the conversation" if rule.require_citation else None


def is_checkable(rule: Rule) -> bool:
    return obstacle(rule) is None


def judge_differences(
    book: Rulebook, differences: Iterable[Difference], checks: Callable[[Rule], bool] = is_checkable
) -> Iterator[Offence]:
    """By the file rules that it `checks`. Recorded decisions are not applied."""

    @cache
    def rules_in(folder: str) -> list[PlacedRule]:
        book.visit(folder)
        return [each for each in book.file_rules(reading=False) if each.may_cover_below(folder) and checks(each.rule)]

    for difference in differences:
        places = difference.locations()
        covering = {each: None for at in places for each in rules_in(at.rpartition("/")[0]) if each.covers(at)}
        if rules := [each for each in covering if _may_object(each, difference)]:
            judgement = Judgement(forecast_of(book.found.root, [difference]), book, (), lambda *_: None)
            judge_changes(judgement, rules)
            yield from dict.fromkeys(_offences(book, judgement))


def _may_object(placed: PlacedRule, difference: Difference) -> bool:
    """Most files break no rule on content, and need no forecast to show it."""
    before, after = difference
    if not placed.rule.judges_content or difference.is_move or not after or after.type is FileType.DIRECTORY:
        return True
    old = before.content if before and before.type is not FileType.DIRECTORY else None
    return breach(placed.rule, old, after.content, strict=placed.policy.strict) is not None


def _offences(book: Rulebook, judgement: Judgement) -> Iterator[Offence]:
    locations = {step.path: step.location.removesuffix(INSIDE) for step in judgement.forecast.steps}
    for objection, paths in judgement.objections.items():
        for location in (locations[path] for path in paths):
            shown = _discreet(objection, withheld=book.withholds(location))
            finding = worded(shown, {book.places.relative(location): False})
            yield Offence(finding, location, _lines(objection))


def _lines(objection: Objection) -> tuple[int, ...]:
    why, *facts = objection.reason or (None,)
    return next((each.numbers for each in facts if isinstance(each, Lines)), ()) if why is Why.ADDS else ()


def _discreet(objection: Objection, *, withheld: bool) -> Objection:
    """The line that a finding quotes may hold a secret, and the report may end up in a public log."""
    if not objection.reason or objection.reason[0] not in (Why.ADDS, Why.REMOVES):
        return objection
    why, *facts = objection.reason
    pattern, place, line = facts
    return objection._replace(reason=(why, pattern, place, "…" if withheld else masked(str(line), 120)))


def judge_requirements(
    book: Rulebook, changed: Collection[str], checks: Callable[[Rule], bool] = is_checkable
) -> Iterator[Offence]:
    """One for each that is not met. Judge the differences first, so that every policy is met."""
    for requirement in book.requirements():
        rule = requirement.rule
        owing = requirement.unaccompanied(changed) if checks(rule) else ()
        if locations := [each.removesuffix(INSIDE) for each in owing]:
            objection = Objection(rule.id, rule.verdict, (0, 0), None, (Why.UNACCOMPANIED, _any_of(rule)), rule.message)
            finding = worded(objection, dict.fromkeys(map(book.places.relative, locations), False))
            yield Offence(evolve(finding, action="changes"), locations[0])


def _any_of(rule: RequireRule) -> str:
    return " or ".join(each for each in rule.changed if not each.startswith("!"))

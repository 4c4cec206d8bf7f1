"""`[[file]]` rules against the changes whose paths are known."""

from __future__ import annotations

from collections.abc import Sequence

from commandmod.model.content import EMPTY, UNKNOWN_CONTENT, Content
from filemod.model import Change, ChangeKind
from guardcheck.messages.findings import Deed, Why
from guardcheck.policy.model import PACKS, POLICY_NAME
from guardcheck.rules.files.content import breach
from guardcheck.rules.files.moves import Moves
from guardcheck.rules.files.rule import SETTINGS_RULE, FileRule
from guardcheck.rules.judgement import Judgement, Paths
from guardcheck.rules.placed import PlacedRule
from guardcheck.verdict import Verdict

# Installed packages may ship a policy of their own. It is not the project's, and looking for it would be slow.
_INSTALLED = ("/node_modules", "/site-packages", "/.git", "/__pycache__")
_POLICY = "/" + POLICY_NAME


def judge_changes(judgement: Judgement, rules: Sequence[PlacedRule] | None = None) -> None:
    """By all the rules, and those of any policy that is met on the way; or by just these."""
    judge = _ChangeJudge(judgement)
    try:
        if rules is not None:
            return judge.judge_steps(rules)
        known: list[PlacedRule] = []
        while met := [each for each in judgement.book.file_rules(reading=False) if each not in known]:
            known += met
            judge.judge_steps(known)
    finally:  # what was found before a limit still counts
        judge.judge_endings()


class _ChangeJudge:
    def __init__(self, judgement: Judgement) -> None:
        self._judgement, self._moves = judgement, Moves(judgement)
        # For each rule on content and each file, the changes that may be its last.
        self._endings: dict[PlacedRule, dict[str, list[Change]]] = {}

    def judge_steps(self, rules: Sequence[PlacedRule]) -> None:
        judgement, steps = self._judgement, self._judgement.forecast.steps
        plain = [each for each in rules if not (each.rule.wipes or each.rule.unsaved)]
        for step in steps:
            self._judge_change(step, plain)
            if step.subtree and step.location not in judgement.checkouts:
                self._judge_inside(step, [each for each in plain if not each.rule.is_any_policy])
            judgement.tree.tick()
        for step in steps:
            if step.location not in judgement.checkouts:
                self._judge_policies_inside(step, plain)

    def _judge_inside(self, step: Change, rules: Sequence[PlacedRule]) -> None:
        rules = [each for each in rules if each.may_cover_below(step.location)]
        if step.location in self._judgement.wiped:
            rules = [each for each in rules if not (each.rule.outside_project or each.rule.source in PACKS)]
        if not rules:
            return
        covers_all = any(each.covers(step.location + "/\0") for each in rules)  # then a filter only doubles the work
        changes = step.inside(None if covers_all else lambda *entry: any(each.concerns(*entry) for each in rules))
        simple = [(each, dict[bool, Paths]()) for each in rules if _is_simple(each.rule)]
        others = [each for each in rules if not _is_simple(each.rule)]
        for change in changes:
            directory = change.is_directory
            for placed, found in simple:  # within one step, only `existed` tells one finding from another
                if placed.covers(change.location, directory):
                    if change.existed not in found:
                        found[change.existed] = self._finding(placed.rule, change)
                    found[change.existed][change.path] = directory
            if others:
                self._judge_change(change, others)

    def _finding(self, rule: FileRule, change: Change) -> Paths:
        """The paths of the rule's finding on such a change; a throwaway if the rule does not mind it."""
        return self._judgement.broken(rule, change, _deed(change)) if _access(change) in rule.on else {}

    def _judge_policies_inside(self, step: Change, rules: Sequence[PlacedRule]) -> None:
        """A directory may hold policies, which are guarded themselves and guard what lies beside them."""
        if not step.subtree or step.location in self._judgement.wiped or not _may_lead_to_policy(step.location, True):
            return
        for change in step.inside(_may_lead_to_policy):
            if not (change.is_directory or _is_fixture(self._judgement, change)):
                self._judge_change(change, [each for each in rules if each.rule.is_any_policy])

    def _judge_change(self, change: Change, rules: Sequence[PlacedRule]) -> None:
        directory, kind = change.is_directory, _access(change)
        for placed in rules:
            rule = placed.rule
            if not placed.covers(change.location, directory):
                continue
            on_content = rule.judges_content or rule.id == SETTINGS_RULE
            if on_content and not directory and change.kind is not ChangeKind.METADATA:
                self._note_ending(placed, change)
            if kind not in rule.on or (directory and (on_content or rule.require_citation)):
                continue
            if rule.require_citation:
                if why := self._judgement.uncited(change, rule.require_citation):
                    self._judgement.broken(rule, change, _deed(change), (Why.UNCITED, why))[change.path] = False
            elif not on_content:
                self._judgement.broken(rule, change, _deed(change))[change.path] = directory

    def _note_ending(self, placed: PlacedRule, change: Change) -> None:
        endings = self._endings.setdefault(placed, {})
        if change.certain:
            endings[change.location] = [change]
        else:
            endings.setdefault(change.location, []).append(change)

    def judge_endings(self) -> None:
        tree = self._judgement.tree
        for placed, endings in self._endings.items():
            for location, changes in endings.items():
                before = (tree.original(location) or UNKNOWN_CONTENT) if changes[0].existed else None
                for change in changes:
                    if _access(change) in placed.rule.on:
                        after = None if change.kind is ChangeKind.DELETE else change.data or UNKNOWN_CONTENT
                        self._judge_ending(placed, change, before, after)
                        tree.tick()

    def _judge_ending(self, placed: PlacedRule, change: Change, before: Content | None, after: Content | None) -> None:
        rule, judgement = placed.rule, self._judgement
        if rule.id == SETTINGS_RULE:
            if _drops_our_entry(change.location, before, after):
                rule = rule.replaced(verdict=Verdict.DENY, message="It would remove the guard's hook. Keep that entry.")
            judgement.broken(rule, change, _deed(change))[change.path] = False
            return
        baseline = self._moves.baseline(placed, change, before) if rule.counts_matches else None
        if found := breach(rule, before, after, strict=placed.policy.strict, baseline=baseline):
            if found.sure:
                judgement.broken(rule, change, _deed(change), found.reason)[change.path] = False
            else:
                judgement.doubted(rule, placed.policy, change, _deed(change), found.reason)[change.path] = False


def _access(change: Change) -> str:
    """What `on` calls a change. Whatever the line does to a new path is a `create`."""
    if not change.existed:
        return "create"
    return "modify" if change.kind == "create" else change.kind.value


def _deed(change: Change) -> Deed:
    if change.moved_to and change.existed:
        return Deed("move")
    return Deed("delete" if change.kind is ChangeKind.DELETE else _access(change))  # also of a file that the line made


def _is_simple(rule: FileRule) -> bool:
    return not (rule.judges_content or rule.require_citation or rule.id == SETTINGS_RULE)


def _is_fixture(judgement: Judgement, change: Change) -> bool:
    """Also for a copy of one, in a folder that is moved or copied whole."""
    files = (change.location, *(change.data.origins() if change.data else ()))
    folders = [file.rpartition("/")[0] for file in files]
    for folder in folders:
        judgement.book.visit(folder)
    return not judgement.book.fixtures.isdisjoint(folders)


def _may_lead_to_policy(location: str, directory: bool) -> bool:
    return not location.endswith(_INSTALLED) if directory else location.endswith(_POLICY)


def _drops_our_entry(location: str, before: Content | None, after: Content | None) -> bool:
    from guardcheck.harnesses.settings import drops_entry

    old = (before and before.read()) or b""
    outcomes = (option.read() for option in (after or EMPTY).alternatives())
    return any(drops_entry(location, old, new) for new in outcomes if new is not None)

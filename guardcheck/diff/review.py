"""All that `guard-check diff` has to say of one range."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence

from attrs import evolve

from commandmod.model.tuples import NamedTuple
from commandmod.world.repository import SUBMODULE
from filemod.forecast.differences import Difference
from filemod.forecast.versions import differences
from filemod.git import layout
from filemod.git.diffs import Differ, Pair
from filemod.git.ranges import Range, Revision, Revisions
from guardcheck.diff.judging import Offence, judge_differences, judge_requirements, obstacle
from guardcheck.diff.policies import TeamRulebook, policy_changes
from guardcheck.finding import Finding
from guardcheck.messages.text import some_of
from guardcheck.policy.model import BUILT_IN, Rule
from guardcheck.rules.files.rule import SETTINGS_RULE
from guardcheck.rules.names import is_selected
from guardcheck.verdict import Verdict, strictest

_ORDER = (Verdict.DENY, Verdict.ASK, Verdict.WARN, Verdict.ALLOW)
_POLICY_RULE = "guard-files"
_LATER = "A change to the policy counts only once it is in the base."


class Review(NamedTuple):
    range: Range
    files: int  # that differ
    offences: Sequence[Offence]  # strictest first. Their findings' paths start at the top of the repository
    unchecked: Sequence[tuple[Rule, str]]  # each with the reason
    notes: Sequence[str]

    @property
    def verdict(self) -> Verdict:
        return strictest(each.finding.verdict for each in self.offences)


class Reviewer:
    def __init__(self, differ: Differ, compared: Range, book: TeamRulebook) -> None:
        self._differ, self._range, self._book = differ, compared, book
        self._revisions = Revisions(differ)
        branch = layout.branch(layout.git_directory(differ.root) or "")
        self._branch = branch and branch.removeprefix("refs/heads/")
        # Commits don't record their branch, so it is known only for what is checked out.
        self._knows_branch = not compared.head or bool(branch and compared.head.id == self._revisions.find("HEAD"))

    def review(self) -> Review:
        pairs = self._range.pairs(self._differ)
        offences, notes = self._offences(pairs), [*self._notes(pairs)]
        if merged := self._merged():
            theirs = self._offences(self._range._replace(start=merged).pairs(self._differ))
            offences = _common(offences, theirs)
            notes.append("A merge is under way, so only what is new to both sides counts.")
        offences = sorted(map(self._shown, self._lifted(offences)), key=lambda each: _ORDER.index(each.finding.verdict))
        rules = {(rule.id, rule.source): rule for policy in self._book.taken_in() for rule in policy.rules}.values()
        unchecked = [(rule, why) for rule in rules if rule.objects and (why := self._obstacle(rule))]
        return Review(self._range, len(pairs), offences, unchecked, notes)

    def _obstacle(self, rule: Rule) -> str | None:
        unknown = rule.branch and not self._knows_branch
        return obstacle(rule) or ("about the branch, which is not checked out" if unknown else None)

    def _checks(self, rule: Rule) -> bool:
        if rule.source == BUILT_IN:
            return rule.id == SETTINGS_RULE
        return not self._obstacle(rule) and (not rule.branch or bool(is_selected(rule.branch, self._branch)))

    def _offences(self, pairs: Sequence[Pair]) -> list[Offence]:
        warnings: list[Offence] = []
        changed: list[str] = []

        def noted() -> Iterator[Difference]:
            for difference in differences(self._differ, pairs):
                locations = [*difference.locations()]
                changed.extend(() if difference.is_only_of_mode else locations)
                warnings.extend(self._policy_warnings(difference) if any(map(self._book.is_policy, locations)) else ())
                yield difference

        offences = [*map(_for_people, judge_differences(self._book, noted(), self._checks))]
        return [*offences, *judge_requirements(self._book, changed, self._checks), *warnings]

    def _policy_warnings(self, difference: Difference) -> Iterator[Offence]:
        before, after = difference
        ends = [Difference(before, None), Difference(None, after)] if difference.is_move else [difference]
        for end in ends:
            location = next(end.locations())
            if self._book.is_policy(location):
                message = " ".join((*policy_changes(end), *([_LATER] if self._range.base else [])))
                action = "deletes" if not end.after else "changes" if end.before else "creates"
                path = self._book.places.relative(location)
                yield Offence(Finding(_POLICY_RULE, Verdict.WARN, message, path, action=action), location)

    def _merged(self) -> str | None:
        """The other parent, if the index or the work tree is about to become a merge commit."""
        is_next_commit = not self._range.head and self._range.start == self._revisions.find("HEAD")
        return self._revisions.find("MERGE_HEAD") if is_next_commit else None

    def _lifted(self, offences: list[Offence]) -> list[Offence]:
        if not (offences and self._book.has_decisions()):
            return offences
        from guardcheck.state.lifting import lift

        root = self._book.found.root
        return [each._replace(finding=part) for each in offences for part in lift([each.finding], root)]

    def _shown(self, offence: Offence) -> Offence:
        root, top = self._book.found.root, self._differ.root
        if root == top:
            return offence
        paths = (os.path.relpath(os.path.join(root, path), top) for path in offence.finding.paths)
        return offence._replace(finding=evolve(offence.finding, paths=paths))

    def _notes(self, pairs: Sequence[Pair]) -> Iterator[str]:
        base, start, head, _ = self._range
        if base and head and start == base.id and self._revisions.merge_base(start, head.id) != start:
            yield _diverged(base, head)
        if submodules := [new.path for _, new in pairs if new and new.mode == SUBMODULE]:
            yield f"The files inside a submodule are not checked: {some_of(submodules)}."


def _diverged(base: Revision, head: Revision) -> str:
    undone = f"{base.name} has commits that {head.name} lacks, and they count as undone."
    return f"{undone} {base.name}...{head.name} leaves them out."


def _for_people(offence: Offence) -> Offence:
    """The guard's protection of its hooks is against agents. A reviewer only needs to see the change."""
    if offence.finding.rule != SETTINGS_RULE:
        return offence
    drops = offence.finding.verdict is Verdict.DENY
    message = "It removes the guard's hook." if drops else "These settings decide which hooks guard an agent."
    return offence._replace(finding=evolve(offence.finding, verdict=Verdict.WARN, message=message))


def _common(ours: Sequence[Offence], theirs: Sequence[Offence]) -> list[Offence]:
    """Both count their lines in the merged file."""
    others = {(each.finding.rule, each.location): set(each.lines) for each in theirs}
    common = []
    for each in ours:
        if (lines := others.get((each.finding.rule, each.location))) is not None:
            shared = tuple(line for line in each.lines if line in lines)
            if shared or not (lines and each.lines):
                common.append(each._replace(lines=shared))
    return common

"""The policies that bear on one check. Their file rules are put in place only when something asks for them."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from commandmod.globs.policy import literally
from commandmod.model.causes import Branches
from commandmod.model.paths import upwards, within
from commandmod.model.values import Value
from filemod.git.ignoring import is_ignored
from filemod.git.layout import main_checkout
from guardcheck.harnesses import HARNESSES
from guardcheck.policy.errors import PolicyError
from guardcheck.policy.model import BUILT_IN, FACTS_BYTES, POLICY_NAME, Policy, Rule
from guardcheck.rulebook.discovery import PolicySet
from guardcheck.rulebook.placing import places_of
from guardcheck.rules.files.rule import FileRule
from guardcheck.rules.placed import PlacedRule, Places
from guardcheck.rules.requirements.rule import RequireRule
from guardcheck.state import has_decisions, state_folder, user_folder
from guardcheck.verdict import Verdict

if TYPE_CHECKING:
    from guardcheck.rules.requirements.placed import Requirement


class Rulebook:
    """The `Book` of `rules.judgement`, which explains its methods."""

    def __init__(self, found: PolicySet, env: Mapping[str, str]) -> None:
        self.found, self.env = found, env
        self.policies: Sequence[Policy] = found.policies
        self.strict = any(policy.strict for policy in found.policies)
        self._searched = set(found.searched)
        self.met: list[Policy] = []  # policies that apply because they sit above a path of the line
        self.fixtures: set[str] = set()
        self._tracked: list[str] | None = None
        self._placed: dict[tuple[str, str, bool], list[PlacedRule]] = {}

    @cached_property
    def places(self) -> Places:
        return places_of(self.found.root, self.found.home, self.env)

    def visit(self, directory: str) -> None:
        for each in upwards(directory or "/"):
            if each in self._searched:
                return
            try:
                self.met += filter(None, [self.found.policy_in(each)])
            except PolicyError:
                if not is_ignored(each):
                    raise
                self.fixtures.add(each)
            self._searched.add(each)

    def visit_below(self, directory: str, tick: Callable[[], None]) -> None:
        """Only the policies that git tracks are quick to find."""
        if not (within(directory, self.found.root) or within(self.found.root, directory)):
            return
        if self._tracked is None:
            from filemod.git.tracked import tracked_below

            self._tracked = tracked_below(self.found.root, POLICY_NAME, tick)
        for file in self._tracked:
            if within(file, directory):
                self.visit(file.rpartition("/")[0])

    def file_rules(self, *, reading: bool) -> list[PlacedRule]:
        active = (rule for policy in self.found.policies for rule in self._rules_of(policy, reading, confined=False))
        return [*active, *(rule for policy in self.met for rule in self._rules_of(policy, reading, confined=True))]

    def requirements(self) -> list[Requirement]:
        """Those of every policy that has been taken in, so `visit` the folders of the changed paths first."""
        every = ((rule, policy) for policy in (*self.policies, *self.met) for rule in policy.rules)
        found = [(rule, policy) for rule, policy in every if isinstance(rule, RequireRule) and rule.objects]
        if not found:
            return []
        from guardcheck.rules.requirements.placed import Requirement

        return [Requirement(rule, policy, self.places) for rule, policy in found]

    def met_files(self) -> list[str]:
        return [policy.source for policy in self.met if within(policy.source, self.found.root)]

    def holders(self, rule: Rule) -> list[Policy]:
        every = [*self.policies, *self.met]
        # One that follows from a setting, such as `facts-size`, is in no policy's list.
        return [each for each in every if rule in each.rules] or every

    def branches(self, directory: Value, switched: Branches) -> Sequence[Value | None]:
        from guardcheck.rulebook.branches import branches_at

        return branches_at(directory, switched)

    def has_decisions(self) -> bool:
        return has_decisions(self.found.root)

    def withholds(self, location: str) -> bool:
        """Whether a rule guards the file against reading, so that its bytes stay out of the report."""
        self.visit(location.rpartition("/")[0])
        return any(rule.covers(location) for rule in self.file_rules(reading=True))

    def _rules_of(self, policy: Policy, reading: bool, *, confined: bool) -> list[PlacedRule]:
        if reading and policy.source == BUILT_IN:
            return []
        key = (policy.source, policy.root, reading)
        if key not in self._placed:
            rules = _on_reads(policy.rules) if reading else filter(_is_on_changes, _completed(policy, self.found))
            placed = [PlacedRule(rule, policy, self.places, confined=confined) for rule in rules]
            self._placed[key] = placed
        return self._placed[key]


@lru_cache(maxsize=64)  # most lines read something
def _on_reads(rules: tuple[Rule, ...]) -> list[FileRule]:
    return [rule for rule in rules if isinstance(rule, FileRule) and rule.objects and "read" in rule.on]


def _is_on_changes(rule: FileRule) -> bool:
    return rule.objects and rule.on != {"read"}


def _completed(policy: Policy, found: PolicySet) -> list[FileRule]:
    """A policy's file rules, with those that follow from where things are on this machine."""
    rules = [rule for rule in policy.rules if isinstance(rule, FileRule)]
    if policy.source == BUILT_IN:
        policies, settings = rules
        own = policies.replaced(paths=tuple(map(literally, _own_paths(found))))
        return [policies, own, settings.replaced(paths=(*settings.paths, *_settings_paths(found.root)))]
    if policy.facts:
        advice = "The facts file is given to the agent whole, so keep it short."
        paths = (literally(policy.facts),)
        rules.append(FileRule("facts-size", Verdict.DENY, policy.source, advice, paths=paths, max_bytes=FACTS_BYTES))
    return rules


def _own_paths(found: PolicySet) -> list[str]:
    # A policy above the project would become the outermost, and so move the project's root.
    possible = (os.path.join(directory, POLICY_NAME) for directory in upwards(found.root))
    read = (file for policy in found.policies for file in policy.files)
    folders = (*map(os.path.dirname, found.user_files), state_folder(found.root), user_folder())
    return list(dict.fromkeys((*possible, *read, *folders)))


def _settings_paths(root: str) -> list[str]:
    harnesses = HARNESSES.values()
    in_project = [f"/{path}" for harness in harnesses for path in harness.project_files]
    if os.path.isfile(root + "/.git"):  # a harness in a linked worktree also reads the settings of the main one
        main = main_checkout(root)
        in_project += [literally(main + path) for path in in_project]
    of_user = [f"~/{harness.user_file}" for harness in harnesses]
    moved = [literally(harness.user_settings()) for harness in harnesses if harness.home_variable in os.environ]
    return [*in_project, *of_user, *moved]

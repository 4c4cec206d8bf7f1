"""The rules that the guard adds by itself: its own files, the harnesses' settings, and the cap on the facts."""

from __future__ import annotations

import os

from commandmod.globs.policy import literally
from commandmod.model.paths import upwards
from guardcheck.harnesses import HARNESSES
from guardcheck.policy.discovery import PolicySet
from guardcheck.policy.model import BUILT_IN, FACTS_BYTES, POLICY_NAME, FileRule, Policy
from guardcheck.verdict import Verdict

SETTINGS_RULE = "hook-settings"


def completed(policy: Policy, found: PolicySet) -> list[FileRule]:
    """A policy's file rules, with those that follow from where things are on this machine."""
    rules = [rule for rule in policy.rules if isinstance(rule, FileRule)]
    if policy.source == BUILT_IN:
        policies, settings = rules
        own = policies._replace(paths=tuple(map(literally, _own_paths(found))))
        return [policies, own, settings._replace(paths=(*settings.paths, *_settings_paths()))]
    if policy.facts:
        advice = "The facts file is given to the agent whole, so keep it short."
        paths = (literally(policy.facts),)
        rules.append(FileRule("facts-size", Verdict.DENY, policy.source, advice, paths=paths, max_bytes=FACTS_BYTES))
    return rules


def is_any_policy(rule: FileRule) -> bool:
    """Whether it is the rule on a policy anywhere in the project, for which no whole tree should be searched."""
    return rule.source == BUILT_IN and rule.paths == (POLICY_NAME,)


def _own_paths(found: PolicySet) -> list[str]:
    from guardcheck.state import state_folder, user_folder

    # A policy above the project would become the outermost, and so move the project's root.
    possible = (os.path.join(directory, POLICY_NAME) for directory in upwards(found.root))
    read = (file for policy in found.policies for file in policy.files)
    folders = (*map(os.path.dirname, found.user_files), state_folder(found.root), user_folder())
    return list(dict.fromkeys((*possible, *read, *folders)))


def _settings_paths() -> list[str]:
    harnesses = HARNESSES.values()
    in_project = [f"/{path}" for harness in harnesses for path in harness.project_files]
    of_user = [f"~/{harness.user_file}" for harness in harnesses]
    moved = [literally(harness.user_settings()) for harness in harnesses if harness.home_variable in os.environ]
    return [*in_project, *of_user, *moved]

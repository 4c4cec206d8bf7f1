"""What loads without an error and still can't be meant: a pattern that guards nothing, a policy that is never read."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cache
from itertools import islice

from commandmod.model.paths import upwards, within
from guardcheck.policy.model import BUILT_IN, PACKS, POLICY_NAME
from guardcheck.policy.paths import PathSet
from guardcheck.rulebook.discovery import PolicySet
from guardcheck.rules.files.rule import FileRule

_MOST_PATHS = 50_000
_NOT_SEARCHED = (".git", "node_modules", ".venv", "__pycache__")


def mistaken_patterns(found: PolicySet) -> Iterator[str]:
    @cache
    def tree(root: str) -> list[tuple[str, bool]]:
        return list(islice(_paths_below(root), _MOST_PATHS))

    for policy in found.policies:
        own = (rule for rule in policy.rules if isinstance(rule, FileRule) and rule.source not in (*PACKS, BUILT_IN))
        for rule, pattern in ((each, pattern) for each in own for pattern in each.paths):
            body = pattern.removeprefix("!")
            exact, folded = (PathSet([body], policy.root, found.home, fold) for fold in (False, True))
            if any(exact.covers(*each) for each in tree(policy.root)):
                continue
            fault = _misspelling(body, policy.root)
            if near := next((each[0] for each in tree(policy.root) if folded.covers(*each)), None):
                fault = f"it differs in letter case from {os.path.relpath(near, policy.root)}"
            if fault:
                yield f'{rule.source}: the pattern "{pattern}" of {rule.id} matches nothing: {fault}'


def _paths_below(root: str) -> Iterator[tuple[str, bool]]:
    for folder, folders, names in os.walk(root):
        yield from ((os.path.join(folder, name), name in folders) for name in (*folders, *names))
        folders[:] = (name for name in folders if name not in _NOT_SEARCHED)


def _misspelling(pattern: str, root: str) -> str | None:
    if re.search(r"\\[*.]|[^/]\\\\", pattern):
        return "a backslash escapes what follows it. Separate folders with /"
    if re.search(r"[,;]\s|[*/][,;]|[,;]\*|\* \S+/|\.\w+[,;].+\.", pattern):
        return 'it reads as several patterns. Put each in quotes of its own, as in ["a/**", "b/**"]'
    if not pattern.startswith("/") or pattern.startswith("//"):
        return None
    if within(pattern, root):
        return f'a leading / stands for the project\'s root. Write "{pattern.removeprefix(root) or "/**"}"'
    first, *rest = pattern[1:].split("/")
    is_on_this_machine = bool(rest and rest[0]) and os.path.lexists(f"/{first}/{rest[0]}")
    if (is_on_this_machine or (rest and first in ("home", "Users"))) and not os.path.lexists(os.path.join(root, first)):
        return "a leading / stands for the project's root. Give the path from there, or start with // or ~/"
    return None


def misnamed_policies(found: PolicySet, start: str) -> Iterator[str]:
    read = {file for policy in found.policies for file in policy.files}
    for folder in (each for each in upwards(start) if within(each, found.root)):
        for path in _files_in(folder, unless=POLICY_NAME):
            if path not in read and _resembles_a_policy(os.path.basename(path)):
                yield f"{path} is not read as a policy. Its name must be {POLICY_NAME}"
    for folder, name in map(os.path.split, found.user_files):
        for path in _files_in(folder, unless=name):
            if path not in read and (".toml" in path.lower() or os.path.basename(path).lower().startswith("policy")):
                yield f"{path} is not read as a policy. Its name must be {name}"


def _files_in(folder: str, *, unless: str) -> list[str]:
    """None of them, if the rightly named one is there."""
    try:
        names = sorted(os.listdir(folder))
    except OSError:
        return []
    paths = (os.path.join(folder, name) for name in names)
    return [] if unless in names else list(filter(os.path.isfile, paths))


def _resembles_a_policy(name: str) -> bool:
    stem, _, endings = name.lower().strip(". ").partition(".")
    is_settings = re.fullmatch(r"((to?ml|yaml|yml|json|txt)\.?)*", endings) and (endings or name.startswith("."))
    return bool(is_settings) and SequenceMatcher(None, stem, "guard-check").ratio() > 0.85

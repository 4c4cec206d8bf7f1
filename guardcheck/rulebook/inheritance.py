"""Joins a policy file with all that it extends."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any

from commandmod.model.tuples import NamedTuple
from guardcheck.policy.errors import suggest
from guardcheck.policy.model import ALWAYS_ON, PACKS, Policy, Rule
from guardcheck.rulebook.document import Document, pack, parse_document
from guardcheck.rulebook.sources import WorkTree
from guardcheck.verdict import strictest

_DEEPEST = 32
_VERDICTS = ("default", "on_unknown", "on_opaque")
_SWITCHES = ("strict", "cross_check")


class _Merged(NamedTuple):
    rules: dict[str, Rule]
    settings: dict[str, Any]
    files: tuple[str, ...]


class Inheritance:
    """Reads one policy. `implied` is what a file without `extends` inherits."""

    def __init__(self, source: WorkTree, home: str, implied: Sequence[str] = PACKS) -> None:
        self._source, self._home, self._implied = source, home, implied
        self._done: dict[str, _Merged] = {}

    def policy(self, path: str, data: bytes, root: str, project: str) -> Policy:
        merged = self._merge(parse_document(data, path), (path,))
        return Policy(path, root, project, tuple(merged.rules.values()), files=merged.files, **merged.settings)

    def _merge(self, document: Document, trail: tuple[str, ...]) -> _Merged:
        own = document.settings
        bases = [self._base(name, document, trail) for name in own.get("extends", self._implied)]
        rules = _inherited(document, bases)
        for rule in document.rules:
            if rule.id in rules:
                problem = f"duplicate id: {rules[rule.id].source} has it too. Rename it, or add it to disable."
                raise document.table_of(rule).error(problem, "id")
            rules[rule.id] = rule
        settings = _strictest_settings(bases) | {key: own[key] for key in (*_VERDICTS, *_SWITCHES) if key in own}
        if "facts" in own:
            settings["facts"] = self._locate(own["facts"], trail[-1])
        files = dict.fromkeys((trail[-1], *(file for base in bases for file in base.files)))
        return _Merged(rules, settings, tuple(files))

    def _base(self, name: str, heir: Document, trail: tuple[str, ...]) -> _Merged:
        if name in PACKS:
            return _Merged({rule.id: rule for rule in pack(name).rules}, {}, ())
        path = self._locate(name, trail[-1])
        if path in trail or len(trail) > _DEEPEST:
            circle = " -> ".join(map(os.path.basename, (*trail[:8], path)))
            raise heir.table.error(f"extends forms a cycle: {circle}. Remove one of these entries.", "extends")
        if path not in self._done:
            data = self._source.read(path)
            if data is None:
                advice = "" if "." in name or "/" in name else " " + suggest(name, PACKS)
                problem = f'extends names "{name}", which is no pack, and there is no file {path}{self._source.where}.'
                raise heir.table.error(problem + advice, "extends")
            self._done[path] = self._merge(parse_document(data, path), (*trail, path))
        return self._done[path]

    def _locate(self, name: str, beside: str) -> str:
        name = self._home + name[1:] if name.startswith("~/") else name
        return os.path.normpath(os.path.join(os.path.dirname(beside), name))


def _inherited(document: Document, bases: Sequence[_Merged]) -> dict[str, Rule]:
    rules: dict[str, Rule] = {}
    disabled = dict.fromkeys(document.settings.get("disable", ()))
    for rule in (rule for base in bases for rule in base.rules.values()):
        first = rules.setdefault(rule.id, rule)
        if first.source != rule.source and rule.id not in disabled:
            problem = f'duplicate id "{rule.id}": both {first.source} and {rule.source} have it. Rename one of them.'
            raise document.table.error(problem, "extends")
    for name in disabled:
        if name in ALWAYS_ON:
            raise document.table.error(f'disable names "{name}", which is always on. Remove it.', "disable")
        if name not in rules:
            problem = f'disable names "{name}", which is not an inherited rule. {suggest(name, rules)}'
            raise document.table.error(problem, "disable")
    return {name: rule for name, rule in rules.items() if name not in disabled}


def _strictest_settings(bases: Sequence[_Merged]) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for key, value in (item for base in bases for item in base.settings.items()):
        earlier = settings.get(key, value)
        settings[key] = strictest((earlier, value)) if key in _VERDICTS else value or earlier
    return settings

"""Reads a policy file, and joins it with all that it extends."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any

from commandmod.model.tuples import NamedTuple
from guardcheck.harnesses.tools import checked_aliases
from guardcheck.policy import keys
from guardcheck.policy.errors import suggest
from guardcheck.policy.model import ALWAYS_ON, BUILT_IN, PACKS, RESERVED_IDS, Policy, Rule
from guardcheck.policy.toml import Check, Table, array_of_tables, read_table
from guardcheck.rulebook.sources import WorkTree
from guardcheck.rules.kinds import KINDS
from guardcheck.verdict import lowest, strictest

TOP: Mapping[str, Check] = {
    **keys.SETTINGS,
    "tools": checked_aliases,
    **dict.fromkeys((*KINDS, "program"), array_of_tables),
}
_UNCHECKED: Mapping[str, Check] = {"mentions": str, **dict.fromkeys(("run", "unless", "paths", "even_ignored"), tuple)}
_DEEPEST = 32
# For each setting that holds one value: what is inherited where two bases disagree.
_STRICTER: Mapping[str, Callable[[Any, Any], object]] = {
    **dict.fromkeys(("default", "on_unknown", "on_opaque"), lambda *verdicts: strictest(verdicts)),
    **dict.fromkeys(("strict", "cross_check"), max),
    "approve": lowest,
}


class Document(NamedTuple):
    table: Table  # for placing later mistakes
    settings: Mapping[str, Any]  # the top-level keys that it sets
    rules: tuple[Rule, ...]

    def table_of(self, rule: Rule) -> Table:
        return next(each for each in _rule_tables(self.table) if each.items["id"] == rule.id)


@lru_cache(maxsize=256)
def parse_document(data: bytes, source: str) -> Document:
    """Raises `PolicyError` at the first mistake."""
    return _document(read_table(data, source), {})


@cache
def pack(name: str) -> Document:
    """A policy that ships with the package. The tests check its patterns, so that no hook has to."""
    with open(os.path.join(os.path.dirname(keys.__file__), "packs", name + ".toml"), "rb") as file:
        return _document(read_table(file.read(), name), _UNCHECKED)


def _document(table: Table, trusted: Mapping[str, Check]) -> Document:
    if "version" not in table.items:
        raise table.error(f'the key "version" is missing. Start the file with version = {keys.VERSION}.')
    table._replace(items={"version": table.items["version"]}).checked(TOP)  # a newer file has other keys too
    settings = table.checked(TOP)
    if "program" in settings:
        from guardcheck.policy.programs import read_programs

        settings["programs"] = read_programs(table)
    rules: dict[str, Rule] = {}
    for each in _rule_tables(table):
        rule = _rule(each, trusted)
        if rule.id in rules:
            raise each.error("duplicate id: another rule has it too. Rename one of them.", "id")
        if rule.id in RESERVED_IDS and table.file != BUILT_IN:
            raise each.error("this id belongs to the guard itself. Choose another.", "id")
        rules[rule.id] = rule
    return Document(table, settings, tuple(rules.values()))


def _rule_tables(table: Table) -> list[Table]:
    return [each for array in table.items if array in KINDS for each in table.tables(array)]


def _rule(table: Table, trusted: Mapping[str, Check]) -> Rule:
    kind = KINDS[table.array].rule
    checks = {**keys.RULE, **kind.keys}
    for key in (key for key in table.items if key not in checks):
        if key in TOP:
            raise table.error(f'"{key}" is a top-level key. Move it above the first rule.', key)
        if other := next((name for name, each in KINDS.items() if key in each.rule.keys), None):
            raise table.error(f'unknown key "{key}". It belongs in a [[{other}]] rule.', key)
    required = ("id", *(() if kind.implied_verdict else ("verdict",)), *kind.required)
    given: dict[str, Any] = {"verdict": kind.implied_verdict, **table.checked({**checks, **trusted}, required)}
    rule = kind(source=table.file, **given)
    if not trusted:
        rule.check(table)
    return rule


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
        settings = _strictest_settings(bases) | {key: own[key] for key in _STRICTER if key in own}
        if "facts" in own:
            settings["facts"] = self._locate(own["facts"], trail[-1])
        for key in ("tools", "programs"):
            settings[key] = (*own.get(key, ()), *(each for base in bases for each in base.settings.get(key, ())))
        settings["undo"] = (*(each for base in bases for each in base.settings.get("undo", ())), *own.get("undo", ()))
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
        settings[key] = _STRICTER[key](earlier, value) if key in _STRICTER else value or earlier
    return settings

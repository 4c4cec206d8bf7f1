"""One policy file by itself, before what it extends is added."""

from __future__ import annotations

import os
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any

from commandmod.model.tuples import NamedTuple
from guardcheck.policy import keys
from guardcheck.policy.model import BUILT_IN, RESERVED_IDS, Rule
from guardcheck.policy.toml import Check, Table, array_of_tables, read_table
from guardcheck.rules.kinds import KINDS

TOP: Mapping[str, Check] = {**keys.SETTINGS, **dict.fromkeys(KINDS, array_of_tables)}
_UNCHECKED: Mapping[str, Check] = {"mentions": str, **dict.fromkeys(("run", "unless", "paths", "even_ignored"), tuple)}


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
    rule = kind(source=table.file, **table.checked({**checks, **trusted}, ("id", "verdict", *kind.required)))
    if not trusted:
        rule.check(table)
    return rule

"""One policy file by itself, before what it extends is added."""

from __future__ import annotations

import os
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any

from commandmod.globs.policy import parse_pattern
from commandmod.model.tuples import NamedTuple
from guardcheck.policy import keys
from guardcheck.policy.model import BUILT_IN, RESERVED_IDS, WRITES, CommandRule, FileRule, Rule
from guardcheck.policy.toml import Check, Table, read_table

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
    with open(os.path.join(os.path.dirname(__file__), "packs", name + ".toml"), "rb") as file:
        return _document(read_table(file.read(), name), _UNCHECKED)


def _document(table: Table, trusted: Mapping[str, Check]) -> Document:
    if "version" not in table.items:
        raise table.error(f'the key "version" is missing. Start the file with version = {keys.VERSION}.')
    table._replace(items={"version": table.items["version"]}).checked(keys.TOP)  # a newer file has other keys too
    settings = table.checked(keys.TOP)
    rules: dict[str, Rule] = {}
    for each in _rule_tables(table):
        _check_placement(each)
        rule = _file_rule(each, trusted) if each.array == "file" else _command_rule(each, trusted)
        if rule.id in rules:
            raise each.error("duplicate id: another rule has it too. Rename one of them.", "id")
        if rule.id in RESERVED_IDS and table.file != BUILT_IN:
            raise each.error("this id belongs to the guard itself. Choose another.", "id")
        rules[rule.id] = rule
    return Document(table, settings, tuple(rules.values()))


def _rule_tables(table: Table) -> list[Table]:
    return [each for array in table.items if array in ("file", "command") for each in table.tables(array)]


def _check_placement(table: Table) -> None:
    own, other, array = (
        (keys.FILE, keys.COMMAND, "command") if table.array == "file" else (keys.COMMAND, keys.FILE, "file")
    )
    for key in table.items:
        if key in keys.TOP:
            raise table.error(f'"{key}" is a top-level key. Move it above the first rule.', key)
        if key in other and key not in own:
            raise table.error(f'unknown key "{key}". It belongs in a [[{array}]] rule.', key)


def _command_rule(table: Table, trusted: Mapping[str, Check]) -> CommandRule:
    return CommandRule(source=table.file, **table.checked({**keys.COMMAND, **trusted}, ("id", "verdict", "run")))


def _file_rule(table: Table, trusted: Mapping[str, Check]) -> FileRule:
    rule = FileRule(source=table.file, **table.checked({**keys.FILE, **trusted}, ("id", "verdict")))
    if not trusted:
        _check_combination(rule, table)
    return rule


def _check_combination(rule: FileRule, table: Table) -> None:
    included = [glob for glob in map(parse_pattern, rule.paths) if not glob.negated]
    conditional = rule.judges_content or bool(rule.require_citation)
    if rule.outside_project and included:
        raise table.error('use either paths or outside_project. Beside it, paths may only exempt: "!~/x/".', "paths")
    if rule.paths and not (included or rule.outside_project):
        raise table.error("every pattern starts with !, so no file matches. Add one that includes files.", "paths")
    if not (included or rule.outside_project):
        raise table.error('the key "paths" is missing. Add it, or outside_project = true.')
    if conditional and not rule.on & WRITES:
        raise table.error("conditions on content or citations need create, modify or delete in on.", "on")
    if rule.wipes + rule.unsaved + conditional > 1:
        raise table.error("wipes, unsaved and conditions on content or citations each need a rule of their own.")
    if (rule.wipes or rule.unsaved) and "on" in table.items:
        raise table.error("on has no meaning beside wipes or unsaved. Remove it.", "on")
    if rule.wipes and (rule.outside_project or any(glob.rest for glob in included)):
        raise table.error('wipes needs whole paths without wildcards, such as "/data" or "~".', "wipes")
    if rule.even_ignored and not rule.unsaved:
        raise table.error("even_ignored needs unsaved = true.", "even_ignored")

"""`[[program]]`: a team's own tools, declared in its policy."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from guardcheck.policy.errors import PolicyError
from guardcheck.policy.toml import Check, Table, array_of_tables, boolean, one_of, shown, text

if TYPE_CHECKING:
    from commandmod.programs.declaration import Program


def _name(value: object) -> str:
    if not text(value).split() or "/" in text(value) or not text(value).isprintable():
        raise ValueError(f'can\'t be {shown(value)}. Give the name without its folder, as in "deploy.sh".')
    return text(value)


def _subcommands(value: object) -> tuple[Program, ...]:
    try:
        return read_programs(Table({"subcommands": array_of_tables(value)}, "", ""), "subcommands")
    except PolicyError as error:
        raise ValueError(f"has a mistake {error}") from None


KEYS: Mapping[str, Check] = {
    "name": _name,
    "options": text,
    "operands": text,
    "order": one_of("anywhere", "first", "none"),
    "subcommands": _subcommands,
    "opaque": boolean,
    "summary": text,
}


def read_programs(table: Table, array: str = "program") -> tuple[Program, ...]:
    return tuple(map(_program, table.tables(array)))


def _program(table: Table) -> Program:
    from commandmod.programs.declaration import Program
    from commandmod.programs.notation import misspelt_roles

    program = Program(**table.checked(KEYS, required=("name",)))
    try:
        for word, role in misspelt_roles(program.options, program.operands):
            raise ValueError(f"{word} is no role. Did you mean {role}?")
    except ValueError as problem:
        raise table.error(str(problem)) from None
    return program

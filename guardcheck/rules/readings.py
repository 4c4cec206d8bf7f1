"""Sorts a command's words into operands and flags, in every way that they can be understood.

There is more than one way when an undeclared option is followed by a word, which may be its value or an operand.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Value
from commandmod.programs.declaration import Program
from commandmod.programs.notation import option_table
from commandmod.programs.scanner import Arguments, scan

UNDECLARED = Program("undeclared")


class Flag(NamedTuple):
    names: frozenset[str]  # all its spellings, without dashes
    value: Value | None


class Reading(NamedTuple):
    operands: tuple[Value, ...]  # subcommands included; only as many as were asked for
    flags: tuple[Flag, ...]
    spare: tuple[Value, ...] = ()  # the operands after those


def readings(program: Program, words: Sequence[Value], depth: int) -> Iterator[Reading]:
    """The ways that differ in their first `depth` operands. The first takes no word as an undeclared option's value."""
    pending = [(program, words, Reading((), ()))]
    while pending:
        program, words, before = pending.pop()
        found = scan(program, words)
        flags, takers = _flags(program, found)
        if program.order == "first" and not program.subcommands and found.operands[1:]:
            yield from _of_script(found.operands, takers, depth, before._replace(flags=before.flags + flags))
            continue
        if not (program.subcommands and found.operands):
            yield from _choices(found.operands, takers, depth, before._replace(flags=before.flags + flags))
            continue
        first, rest = found.operands[0], found.operands[1:]
        if 0 in takers:
            pending.append((program, rest, before._replace(flags=(*before.flags, *flags, Flag(takers[0], first)))))
        chosen = program.subcommand(first) or UNDECLARED
        after = Reading((*before.operands, first), before.flags + flags)
        pending.append((_inheriting(chosen, program.options), rest, after))


def _of_script(
    operands: Sequence[Value], takers: Mapping[int, frozenset[str]], depth: int, before: Reading
) -> Iterator[Reading]:
    """The words after a script's name have flags too, in any order. They are not the interpreter's own."""
    inner = scan(UNDECLARED, operands[1:])
    flags, inner_takers = _flags(UNDECLARED, inner)
    passed = tuple(Flag(_passed_on(flag.names), flag.value) for flag in flags)
    all_takers = {**takers, **{at + 1: _passed_on(names) for at, names in inner_takers.items()}}
    return _choices([operands[0], *inner.operands], all_takers, depth, before._replace(flags=before.flags + passed))


def _passed_on(names: frozenset[str]) -> frozenset[str]:
    """Marked with a space, unless the name says that the option is not known."""
    return frozenset(name if name in ("", "…") else name + " " for name in names)


def _choices(
    operands: Sequence[Value], takers: Mapping[int, frozenset[str]], depth: int, before: Reading
) -> Iterator[Reading]:
    pending = [(0, before)]
    while pending:
        index, reading = pending.pop()
        if index == len(operands) or len(reading.operands) >= depth:
            possible = tuple(Flag(names, operands[at]) for at, names in takers.items() if at >= index)
            yield Reading(reading.operands, reading.flags + possible, tuple(operands[index:]))
            continue
        if index in takers:
            pending.append((index + 1, reading._replace(flags=(*reading.flags, Flag(takers[index], operands[index])))))
        pending.append((index + 1, reading._replace(operands=(*reading.operands, operands[index]))))


def _flags(program: Program, found: Arguments) -> tuple[tuple[Flag, ...], dict[int, frozenset[str]]]:
    """The flags, and for each operand that may be a value, the option that would take it."""
    aliases = _aliases(program.options)
    flags, takers = [], {}
    for given in found.given:
        names = aliases[given.name] if given.declared else frozenset({given.name})
        flags.append(Flag(names, given.value))
        takers[given.position] = None if given.declared or given.value is not None else names
    if found.separator is not None:
        flags.append(Flag(frozenset({"--"}), None))
    if program.implies:
        flags += (Flag(aliases.get(name, frozenset({name})), None) for name in program.implies(found))
    return tuple(flags), {
        at: names for at, names in takers.items() if names and at < len(found.operands) and at != found.separator
    }


@lru_cache(maxsize=256)
def _aliases(options: str) -> Mapping[str, frozenset[str]]:
    spellings: dict[str, set[str]] = {}
    for spelling, option in option_table(options).items():
        spellings.setdefault(option.name, set()).add(spelling.lstrip("-"))
    return {name: frozenset(each) for name, each in spellings.items()}


@lru_cache(maxsize=256)
def _inheriting(subcommand: Program, options: str) -> Program:
    """Most programs take their own options after a subcommand too."""
    return Program(
        subcommand.name,
        f"{options},{subcommand.options}",
        order=subcommand.order,
        subcommands=subcommand.subcommands,
        implies=subcommand.implies,
    )

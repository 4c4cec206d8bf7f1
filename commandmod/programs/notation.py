"""Reads the short notation in which options and operands are declared."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cache

from commandmod.model.tuples import NamedTuple

_ROLES = ("READ", "READ_TREE", "WRITE", "APPEND", "EDIT", "EDIT_TREE", "REMOVE", "REMOVE_TREE", "COMMAND")
_PLAIN_WORDS = ("EDITOR", "HEAD", "REMOTE", "THREAD")  # they only look like a role


class Option(NamedTuple):
    name: str  # its first long spelling without the dashes, or else its first
    roles: tuple[str, ...]  # one for each value that it takes
    optional: bool  # its value counts only if attached


@cache
def option_table(declared: str) -> Mapping[str, Option]:
    """Each spelling, dashes included, to its option."""
    table: dict[str, Option] = {}
    for item in re.split(r",(?!\w)", declared):  # a comma within a name belongs to it: --cite:user,tool_result
        names, *roles = item.strip().removesuffix("]").split("=")
        words = names.removesuffix("[").split()
        spellings = [word for word in words if word[0] != "("]  # `-f (force)` has a name that is no spelling
        if not words and not roles:
            continue
        if not spellings or not all(spelling[0] == "-" and spelling.strip("-") for spelling in spellings):
            raise ValueError(f"can't read the option {item.strip()!r}: write it like '-o --output=WRITE'")
        name = next((word for word in words if word.startswith(("--", "("))), spellings[0]).lstrip("-").strip("()")
        table.update(dict.fromkeys(spellings, Option(name, tuple(roles), names.endswith("["))))
    return table


def check_roles(declared: str) -> None:
    if declared.count("...") > 1:
        raise ValueError(f"only one operand may end in '...': {declared!r}")


def misspelt_roles(options: str, operands: str) -> list[tuple[str, str]]:
    """Each such word, with the role that it resembles. Raises `ValueError` if the declaration can't be read."""
    check_roles(operands)
    of_options = (role for option in option_table(options).values() for role in option.roles)
    words = dict.fromkeys((*of_options, *operands.replace("...", "").split()))
    return [(word, role) for word in words if (role := meant_role(word))]


def meant_role(word: str) -> str | None:
    """The role that a word of plain text is probably a misspelling of."""
    if word in _ROLES or word in _PLAIN_WORDS:
        return None
    from difflib import get_close_matches

    return next(iter(get_close_matches(word.upper(), _ROLES, n=1, cutoff=0.75)), None)


def operand_roles(declared: str, count: int) -> list[str]:
    """The role of each of `count` operands."""
    roles = declared.split()
    for index, role in enumerate(roles):
        if role.endswith("..."):
            roles[index : index + 1] = [role[:-3]] * max(0, count - len(roles) + 1)
            break
    return (roles + ["TEXT"] * count)[:count]

"""The keys of a policy and of every rule, and the checks of values that the kinds of rule share."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping

from commandmod.globs.policy import check_pattern
from guardcheck.policy.model import Examples, Files
from guardcheck.policy.toml import Check, boolean, list_of, one_of, shown, size, table_of, text
from guardcheck.verdict import LEVELS, OF_REPORTS, OFF, Verdict

VERSION = 1


def _version(value: object) -> object:
    if type(value) is int and value > VERSION:
        raise ValueError(f"{value} is newer than this guard-check, which reads version {VERSION}. Upgrade guard-check.")
    if type(value) is not int or value != VERSION:
        raise ValueError(f"can't be {shown(value)}. Write version = {VERSION}.")
    return value


def _id(value: object) -> str:
    name = text(value)
    if not name or not all(each.isalnum() or each in "-_.:/" for each in name):
        raise ValueError(f'can\'t be {shown(name)}. Use letters, digits and - _ . : /, as in "frozen-migrations".')
    return name


def _file_name(value: object) -> str:
    if not text(value) or not text(value).isprintable():
        raise ValueError(f"can't be {shown(value)}. Name a file.")
    return text(value)


def _days(value: object) -> int:
    if type(value) is not int or value < 1:
        raise ValueError(f"must be a whole number of days such as 7, without quotes, not {shown(value)}.")
    return value


def verdict(*choices: Verdict) -> Check:
    check = one_of(*(each.value for each in choices or OF_REPORTS))
    return lambda value: Verdict(check(value))


def set_of(*choices: str) -> Check:
    return lambda value: frozenset(list_of(one_of(*choices), filled=True)(value))


def _pattern(check: Callable[[str], object]) -> Check:
    def checked(value: object) -> str:
        pattern = text(value)
        try:
            check(pattern)
        except (ValueError, re.error, OverflowError, RecursionError) as problem:
            raise ValueError(f"has a bad pattern, {shown(value)}: {problem}.") from None
        return pattern

    return checked


def _check_expression(pattern: str) -> None:
    if not pattern:
        raise ValueError("it is empty")
    if "\b" in pattern:
        raise ValueError("in double quotes \\b is a backspace. Put the pattern in 'single quotes'")
    re.compile(pattern)


def command_words(pattern: str) -> list[str]:
    """The words of a command pattern. Raises `ValueError` if it is not one plain command."""
    if '"' in pattern or "'" in pattern or "\\" in pattern:
        import shlex

        words = shlex.split(pattern)
    else:
        words = pattern.split()
    if not words or not words[0] or words[0].startswith("-") or "=" in words[0]:
        raise ValueError('it must start with a program, as in "git push --force"')
    if not {"|", "||", "&&", ";", "&", ">", ">>", "<"}.isdisjoint(pattern.split()):
        raise ValueError("a pattern is one command, without pipes or redirections. Write a pattern for each")
    if any(word.startswith(("\u2013", "\u2014")) for word in words):
        raise ValueError("it has a long dash. Write options with - or --")
    return words


def name_patterns(value: object) -> tuple[str, ...]:
    """Globs on names, with `!` to take back."""
    patterns: tuple[str, ...] = list_of(text, filled=True)(value)
    for each in patterns:
        name = each.removeprefix("!")
        if not name or name != name.strip():
            raise ValueError(f"has a bad pattern, {shown(each)}: it is empty, or has a blank at one end.")
    return patterns


def _variables(value: object) -> tuple[tuple[str, tuple[str, ...]], ...]:
    if not (isinstance(value, dict) and value and all(map(str.isidentifier, value))):
        raise ValueError('must be a table from names of variables to globs, such as { STAGE = "prod*" }.')
    return tuple((name, name_patterns(each if isinstance(each, list) else [each])) for name, each in value.items())


def files(value: object) -> Files:
    if not (isinstance(value, dict) and all(isinstance(each, str) for each in value.values())):
        raise ValueError('must be a table from quoted paths to text, such as { "docs/a.md" = "hello" }.')
    for path in value:
        if not path.isprintable() or path.startswith("/") or not {"..", ".git"}.isdisjoint(path.lower().split("/")):
            raise ValueError(f"can't have the path {shown(path)}. Use one below the project or ~/, outside .git.")
    return tuple(value.items())


command_pattern, path_pattern, expression = map(_pattern, (command_words, check_pattern, _check_expression))
EXAMPLES: Mapping[str, Check] = {"match": list_of(text), "no_match": list_of(text), "tree": files, "uncommitted": files}
UNDO: Mapping[str, Check] = {
    "enabled": boolean,
    **dict.fromkeys(("max_file_bytes", "max_call_bytes", "max_total_bytes"), size),
    "max_days": _days,
}
SETTINGS: Mapping[str, Check] = {
    "version": _version,
    "extends": list_of(_file_name),
    "disable": list_of(text),
    "default": verdict(),
    "on_unknown": verdict(Verdict.ASK, Verdict.DENY),
    "on_opaque": verdict(),
    "approve": one_of(OFF, *LEVELS),
    "strict": boolean,
    "cross_check": boolean,
    "facts": _file_name,
    "undo": lambda value: tuple(table_of(UNDO)(value).items()),
}
SCOPE: Mapping[str, Check] = {
    "except_by": list_of(command_pattern),
    "branch": name_patterns,
    "cwd": list_of(path_pattern, filled=True),
    "env": _variables,
}
RULE: Mapping[str, Check] = {
    **SCOPE,
    "id": _id,
    "verdict": verdict(*Verdict),
    "summary": lambda value: " ".join(text(value).split()).removesuffix("."),
    "message": lambda value: text(value).strip(),
    "examples": lambda value: Examples(**table_of(EXAMPLES)(value)),
}

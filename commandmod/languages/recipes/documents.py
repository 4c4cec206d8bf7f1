"""Typed looks into JSON, TOML and YAML, where a value of another type counts as missing."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TypeAlias

from commandmod.languages.effort import GaveUp

Table: TypeAlias = Mapping[str, object]


def load(parse: Callable[[str], object], text: str, errors: type[Exception] = ValueError) -> Table:
    try:
        return table(parse(text))
    except (errors, RecursionError) as error:
        why = str(error).partition("\n")[0]
        raise GaveUp(f"its file is not valid: {why}") from None


def table(value: object) -> Table:
    return value if isinstance(value, dict) else {}


def text(value: object) -> str:
    return value if isinstance(value, str) else ""


def items(value: object) -> list[object]:
    """A list, for which one item may stand."""
    return value if isinstance(value, list) else [] if value is None else [value]


def texts(value: object) -> list[str]:
    return [each for each in items(value) if isinstance(each, str)]

"""Reads a TOML file, and checks its tables key by key so that each mistake names its line."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from commandmod.model.tuples import NamedTuple
from grounding.decoding import text_of, with_line_feeds
from guardcheck.policy.errors import PolicyError, suggest

# Gives the value to keep, or raises `ValueError` with the rest of a sentence that starts with the key.
Check: TypeAlias = Callable[[Any], Any]


class Table(NamedTuple):
    """A table, with where it stands."""

    items: Mapping[str, Any]
    file: str
    text: str
    array: str = ""  # the name of the array of tables that it is in
    position: int = 0

    def checked(self, checks: Mapping[str, Check], required: Sequence[str] = ()) -> dict[str, Any]:
        found = {}
        for key, value in self.items.items():
            if key not in checks:
                raise self.error(f'unknown key "{key}". {suggest(key, checks)}', key)
            try:
                found[key] = checks[key](value)
            except ValueError as problem:
                raise self.error(f"{key} {problem}", key) from None
        for key in required:
            if key not in found:
                raise self.error(f'the key "{key}" is missing.')
        return found

    def tables(self, array: str) -> list[Table]:
        return [Table(each, self.file, self.text, array, index) for index, each in enumerate(self.items.get(array, ()))]

    def error(self, problem: str, key: str | None = None) -> PolicyError:
        name = self.items.get("id", self.items.get("name"))
        label = (
            f'[[{self.array}]] "{name}"' if isinstance(name, str) else f"[[{self.array}]] number {self.position + 1}"
        )
        return PolicyError(f"in {label}: {problem}" if self.array else problem, self.file, self._line(key))

    def _line(self, key: str | None) -> int | None:
        """`tomllib` keeps no positions, so look for the key below the table's header."""
        seen, header, inside = 0, None, not self.array
        for number, line in enumerate(self.text.split("\n"), 1):
            if opened := re.match(r"\s*\[(\[?)\s*([\w.-]+)\s*\]\]?\s*(?:#|$)", line):
                if opened[2] == (f"{self.array}.{key}" if self.array else key) and (inside or not self.array):
                    return number
                if opened[1] and opened[2] == self.array:
                    seen += 1
                    header = number if seen == self.position + 1 else header
                inside = opened[2].partition(".")[0] == self.array and seen == self.position + 1
            elif inside and key and re.match(rf"""\s*["']?{re.escape(key)}["']?\s*[=.]""", line):
                return number
        return header


def read_table(data: bytes, file: str) -> Table:
    text = with_line_feeds(decode(data, file))
    try:
        return Table(tomllib.loads(text), file, text)
    except RecursionError:
        raise PolicyError("its values are nested too deeply.", file) from None
    except ValueError as error:
        place = re.search(r"at line (\d+)", str(error))
        lines = text.rstrip("\n").split("\n")
        number = min(int(place[1]), len(lines)) if place else len(lines)
        raise PolicyError(f"not valid TOML: {error}.{_hint(lines[number - 1])}", file, number) from None


def decode(data: bytes, file: str) -> str:
    try:
        return text_of(data)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise PolicyError("this is not UTF-8 text. Save the file as UTF-8.", file, line) from None


def _hint(line: str) -> str:
    if line.startswith("```"):
        return " Remove the lines with ```."
    if not set("\u201c\u201d\u2018\u2019").isdisjoint(line):
        return " Use straight quotes, not curly ones."
    if not line.replace("\t", "").isprintable():
        return " The line holds an invisible character, such as a no-break space."
    if "\\" in line and '"' in line:
        return " Put text with backslashes in 'single quotes'."
    if re.search(r"=\s*(True|False)\b", line):
        return " Write true and false in lower case."
    return " Put text in quotes." if re.search(r"=\s*\[?\s*[A-Za-z]", line) else ""


def shown(value: object) -> str:
    import json

    return json.dumps(value, ensure_ascii=False, default=str)[:80]


def boolean(value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError(f"must be true or false, without quotes, not {shown(value)}.")
    return value


def size(value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or value < 0:
        raise ValueError(f"must be a whole number of bytes such as 4096, without quotes, not {shown(value)}.")
    return value


def text(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError(f"must be text in quotes, not {shown(value)}.")
    return value


def one_of(*choices: str) -> Check:
    def check(value: object) -> object:
        if value not in choices:
            raise ValueError(f"can't be {shown(value)}. {suggest(value, choices)}")
        return value

    return check


def list_of(each: Check, *, filled: bool = False) -> Check:
    def check(value: object) -> tuple[Any, ...]:
        if not isinstance(value, list):
            raise ValueError(f"must be a list. Write [{shown(value)}].")
        if filled and not value:
            raise ValueError("is empty, so the rule would never apply. Add an item.")
        return tuple(map(each, value))

    return check


def table_of(checks: Mapping[str, Check]) -> Check:
    def check(value: object) -> dict[str, Any]:
        if not isinstance(value, dict):
            raise ValueError(f"must be a table with some of the keys {', '.join(checks)}.")
        try:
            return Table(value, "", "").checked(checks)
        except PolicyError as error:
            raise ValueError(f"has a mistake: {error}") from None

    return check


def array_of_tables(value: object) -> object:
    if not (isinstance(value, list) and all(isinstance(each, dict) for each in value)):
        raise ValueError("must be written with double brackets, once above each entry: [[…]].")
    return value

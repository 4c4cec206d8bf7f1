"""Tells a GraphQL document that only asks from one that changes something."""

from __future__ import annotations

import re

_TOKEN = re.compile(r'"""(?:\\"""|[^"]|"(?!""))*+"""|"(?:\\.|[^"\\\n])*+"|#[^\r\n]*|[_A-Za-z]\w*|\.\.\.|[{}():@$"]')
_OPERATIONS = ("query", "mutation", "subscription", "fragment")


def mutations(document: str) -> list[str] | None:
    """The fields that its mutations call, so none for a query. None if it is no GraphQL document."""
    called: list[str] = []
    operation: str | None = None
    braces = parentheses = selections = 0
    previous = ""
    for token in (found[0] for found in _TOKEN.finditer(document) if found[0][0] != "#"):
        if token == '"':
            return None
        if token in ("(", ")"):
            parentheses += 1 if token == "(" else -1
        elif parentheses:
            continue
        elif token in ("{", "}"):
            braces += 1 if token == "{" else -1
            selections += token == "{"
            operation = operation if braces else None
        elif not braces and operation is None:
            if token not in _OPERATIONS:
                return None
            operation = token
        elif operation == "mutation" and braces == 1 and previous != "@" and token != "@":
            called = called[:-1] if token == ":" else [*called, token]  # before a colon stands an alias
        previous = token
    return called if selections and not (braces or parentheses) else None

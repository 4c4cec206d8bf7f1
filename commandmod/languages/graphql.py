"""Tells a GraphQL document that only asks from one that changes something."""

from __future__ import annotations

import re
from itertools import pairwise

_TOKEN = re.compile(r'"""(?:\\"""|[^"]|"(?!""))*+"""|"(?:\\.|[^"\\\n])*+"|#[^\r\n]*|[_A-Za-z]\w*|\.\.\.|[{}():@$"]')
_OPERATIONS = ("query", "mutation", "subscription", "fragment")


def mutations(document: str) -> list[str] | None:
    """The fields that its mutations call, so none for a query. None if it is no GraphQL document."""
    tokens = _without_arguments(document)
    if tokens is None or "{" not in tokens:
        return None
    called: list[str] = []
    operation: str | None = None
    braces = 0
    for previous, token in pairwise(["", *tokens]):
        if token in ("{", "}"):
            braces += 1 if token == "{" else -1
            operation = operation if braces else None
        elif not braces and operation is None:
            if token not in _OPERATIONS:
                return None
            operation = token
        elif operation == "mutation" and braces == 1 and "@" not in (previous, token):
            called = called[:-1] if token == ":" else [*called, token]  # before a colon stands an alias
    return None if braces else called


def _without_arguments(document: str) -> list[str] | None:
    """Its tokens outside parentheses and comments. None if a string or a parenthesis is left open."""
    tokens, depth = [], 0
    for token in _TOKEN.findall(document):
        if token == '"':
            return None
        if token in ("(", ")"):
            depth += 1 if token == "(" else -1
        elif not depth and token[0] != "#":
            tokens.append(token)
    return None if depth else tokens

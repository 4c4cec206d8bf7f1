"""Git's glob patterns, as in ignore files and pathspecs. Matching never backtracks exponentially."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache

from commandmod.globs.patterns import chain

# Ranges of characters, in a form that both `tr` and a bracket of `re` read.
ASCII_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "blank": "\t ",
    "cntrl": "\0-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": "\t-\r ",
    "upper": "A-Z",
    "xdigit": "0-9A-Fa-f",
}
_GIT_CLASSES = {**ASCII_CLASSES, "space": " \t\n\r"}
_NEVER = "(?!)"
_STAR, _DIRECTORIES = "*", "**/"


def has_wildcard(pattern: str) -> bool:
    return any(character in pattern for character in "*?[\\")


@lru_cache(maxsize=4096)
def matcher(pattern: str, *, slashes: bool = False, fold: bool = False) -> Callable[[str], object]:
    """A test of whole paths. With `slashes`, every wildcard matches `/` too; without, only `**` does."""
    flags = re.DOTALL | re.ASCII | (re.IGNORECASE if fold else 0)
    compiled = re.compile(_translate(_bytewise(pattern), slashes), flags)
    return lambda path: compiled.fullmatch(_bytewise(path))


def _bytewise(text: str) -> str:
    """Git's `?` matches a byte, not a character."""
    return text if text.isascii() else text.encode("utf-8", "surrogateescape").decode("latin-1")


def _translate(pattern: str, slashes: bool) -> str:
    stretches: list[list[str]] = [[""]]
    for token in _tokens(pattern, slashes):
        if token == _DIRECTORIES:
            stretches.append([""])
        elif token == _STAR:
            stretches[-1].append("")
        else:
            stretches[-1][-1] += token
    star = ".*" if slashes else "[^/]*"
    return chain([chain(pieces, star) for pieces in stretches], "(?:[^/]*/)*")


def _tokens(pattern: str, slashes: bool) -> list[str]:
    """Stars, and a regular expression for each other character."""
    tokens, index = [], 0
    not_slash = "" if slashes else "(?!/)"
    while index < len(pattern):
        start, character = index, pattern[index]
        index += 1
        if character == "*":
            while pattern[index : index + 1] == "*":
                index += 1
            alone = pattern[start - 1 : start] in ("", "/") and pattern[index : index + 1] in ("", "/")
            if slashes or index - start == 1 or not alone:
                tokens.append(_STAR)
            else:
                tokens += [_DIRECTORIES] if index < len(pattern) else [_DIRECTORIES, _STAR]
                index += 1
        elif character == "?":
            tokens.append(not_slash + ".")
        elif character == "[":
            members, index = _bracket(pattern, index)
            tokens.append(not_slash + members)
        elif character == "\\":
            tokens.append(re.escape(pattern[index]) if index < len(pattern) else _NEVER)
            index += 1
        else:
            tokens.append(re.escape(character))
    return tokens


def _bracket(pattern: str, index: int) -> tuple[str, int]:
    """The set that starts at `index`, just after its `[`, and where it ends. A malformed one matches nothing."""
    negated = pattern[index : index + 1] in ("!", "^")
    index += negated
    members: list[str] = []
    previous = None
    while index < len(pattern):
        character = pattern[index]
        if character == "]" and members:
            return f"[{'^' * negated}{''.join(members)}]", index + 1
        if (
            pattern.startswith("[:", index)
            and (end := pattern.find("]", index)) > index + 2
            and pattern[end - 1] == ":"
        ):
            if (named := _GIT_CLASSES.get(pattern[index + 2 : end - 1])) is None:
                break
            members.append(named)
            previous, index = None, end + 1
            continue
        is_range = character == "-" and previous is not None and pattern[index + 1 : index + 2] not in ("", "]")
        index += is_range
        index += pattern[index] == "\\"
        character = pattern[index : index + 1]
        if not is_range:
            members.append(re.escape(character))
        elif previous is not None and previous <= character:
            members.append(f"{re.escape(previous)}-{re.escape(character)}")
        previous, index = None if is_range else character, index + 1
    return _NEVER, len(pattern)

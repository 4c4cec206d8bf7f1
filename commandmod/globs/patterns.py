"""Shell patterns, as find, grep, fd and tar read them too: `*`, `?`, `[…]` and extglob's groups.

Here `*` matches slashes and dots too. No pattern can make matching backtrack without end: stars become atomic groups,
and the rest follows sets of positions.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache
from typing import TypeAlias

from commandmod.model import limits, values
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Hole, Value


class One(NamedTuple):
    """`?` or a bracket expression."""

    regex: str


class Group(NamedTuple):
    operator: str  # ? * + @ or !
    options: tuple[Tokens, ...]


Token: TypeAlias = str | One | Group | None  # None is `*`
Tokens: TypeAlias = tuple[Token, ...]

_CLASSES = {
    "alpha": r"[^\W\d_]",
    "alnum": r"[^\W_]",
    "word": r"\w",
    "digit": "[0-9]",
    "xdigit": "[0-9A-Fa-f]",
    "upper": "[A-ZÀ-ÖØ-Þ]",
    "lower": "[a-zß-öø-ÿ]",
    "space": r"\s",
    "blank": r"[ \t]",
    "punct": r"[!-/:-@\[-`{-~]",
    "cntrl": r"[\x00-\x1f\x7f]",
    "print": r"[^\x00-\x1f\x7f]",
    "graph": r"[^\x00-\x20\x7f]",
    "ascii": r"[\x00-\x7f]",
}
_ESCAPES = str.maketrans({character: "\\" + character for character in "\\*?[]()|!@+^-"})
_LONGEST = 4096
_MOST_ALTERNATIVES = 256
_DEEPEST = 3  # each level of groups multiplies the time that matching takes


def escape(text: str) -> str:
    return text.translate(_ESCAPES)


@lru_cache(maxsize=256)
def read(pattern: str, extglob: bool = False) -> Tokens:
    if len(pattern) > _LONGEST and any(character in pattern for character in "[("):
        raise limits.LimitExceeded("characters in a pattern", _LONGEST)
    return _read(pattern, 0, extglob, 0)[0][0]


def literal(tokens: Tokens) -> str | None:
    """The one text that the pattern matches, if it has no wildcard."""
    if not tokens:
        return ""
    return tokens[0] if len(tokens) == 1 and isinstance(tokens[0], str) else None


def shape(tokens: Tokens, hole: Hole) -> Value:
    """A value that covers all that the pattern matches."""
    return values.concat(*(token if isinstance(token, str) else hole for token in tokens))


def name_shape(pattern: Value) -> Value:
    """The shape of the names that a pattern matches. An unknown part of it is not taken to open a bracket."""
    return shape(read("".join(part if isinstance(part, str) else "*" for part in values.parts_of(pattern))), Hole.NAME)


def path_shape(pattern: str) -> Value:
    """The shape of the paths that a pattern with `**` matches."""
    return shape(read(pattern.replace("**/", "*")), Hole.ANY)


def alternatives(glob: str) -> list[str]:
    """The globs that one with `{a,b}` stands for. Past a limit, the braces match anything."""
    if len(glob) > _LONGEST:
        raise limits.LimitExceeded("characters in a pattern", _LONGEST)
    globs = [""]
    for index, piece in enumerate(re.split(r"\{([^{}]*)\}", glob)):
        options = piece.split(",") if index % 2 else [piece]
        options = options if len(globs) * len(options) <= _MOST_ALTERNATIVES else ["*"]
        globs = [start + option for start in globs for option in options]
    return globs


@lru_cache(maxsize=256)
def matcher(pattern: str, *, extglob: bool = False, ignore_case: bool = False) -> Callable[[str], bool]:
    tokens = read(pattern, extglob)
    if any(isinstance(token, Group) for token in tokens):
        folded = read(pattern.lower(), extglob) if ignore_case else tokens
        return lambda text: len(text) in ends(folded, text.lower() if ignore_case else text, {0})
    if (only := literal(tokens)) is not None and not ignore_case:
        return lambda text: text == only
    runs = [""]
    for token in tokens:
        if token is None:
            runs.append("")
        elif not isinstance(token, Group):
            runs[-1] += re.escape(token) if isinstance(token, str) else token.regex
    match = re.compile(chain(runs, ".*"), re.DOTALL | (re.IGNORECASE if ignore_case else 0)).fullmatch
    return lambda text: match(text) is not None


def chain(pieces: list[str], gap: str) -> str:
    """A regular expression for the pieces with a repeat between them. Each inner one takes its first match for good."""
    if len(pieces) == 1:
        return pieces[0]
    return pieces[0] + "".join(f"(?>{gap}?{piece})" for piece in pieces[1:-1]) + gap + pieces[-1]


def ends(tokens: Tokens, text: str, starts: set[int]) -> set[int]:
    """Where a match can end, if it begins at one of `starts`."""
    for token in tokens:
        if not starts:
            break
        if token is None:
            starts = set(range(min(starts), len(text) + 1))
        elif isinstance(token, str):
            starts = {start + len(token) for start in starts if text.startswith(token, start)}
        elif isinstance(token, One):
            match = re.compile(token.regex, re.DOTALL).match
            starts = {start + 1 for start in starts if match(text, start)}
        else:
            starts = _group_ends(token, text, starts)
    return starts


def mirrored(tokens: Tokens) -> Tokens:
    """The pattern that matches the same texts written backwards."""
    return tuple(map(_mirrored_token, reversed(tokens)))


def _mirrored_token(token: Token) -> Token:
    if isinstance(token, Group):
        return token._replace(options=tuple(map(mirrored, token.options)))
    return token[::-1] if isinstance(token, str) else token


def _group_ends(group: Group, text: str, starts: set[int]) -> set[int]:
    def once(origins: set[int]) -> set[int]:
        return set[int]().union(*(ends(option, text, origins) for option in group.options))

    if group.operator == "!":
        return set[int]().union(*(set(range(start, len(text) + 1)) - once({start}) for start in starts))
    found = fresh = once(starts)
    while fresh and group.operator in "*+":
        fresh = once(fresh) - found
        found = found | fresh
    return found | starts if group.operator in "*?" else found


def _read(pattern: str, index: int, extglob: bool, depth: int) -> tuple[list[Tokens], int]:
    """The options up to the end of a group, or of the pattern at depth 0, and where that is."""
    options: list[Tokens] = []
    tokens: list[Token] = []
    text: list[str] = []

    def flush() -> None:
        if text:
            tokens.append("".join(text))
            text.clear()

    while index < len(pattern) and not (depth and pattern[index] == ")"):
        character = pattern[index]
        index += 1
        if extglob and character in "?*+@!" and pattern.startswith("(", index) and ")" in pattern[index:]:
            if depth == _DEEPEST:
                raise limits.LimitExceeded("nested groups in a pattern", depth)
            flush()
            inner, index = _read(pattern, index + 1, extglob, depth + 1)
            tokens.append(Group(character, tuple(inner)))
        elif character in "*?":
            flush()
            tokens.append(None if character == "*" else One("."))
        elif character == "[" and (bracket := _bracket(pattern, index)):
            flush()
            tokens.append(bracket[0])
            index = bracket[1]
        elif character == "|" and depth:
            flush()
            options.append(tuple(tokens))
            tokens.clear()
        elif character == "\\" and index < len(pattern):
            text.append(pattern[index])
            index += 1
        else:
            text.append(character)
    flush()
    return [*options, tuple(tokens)], index + 1


def _bracket(pattern: str, index: int) -> tuple[One, int] | None:
    if pattern.find("]", index) < 0:
        return None
    negated = pattern.startswith(("!", "^"), index)
    first = index = index + negated
    members = ["(?!)"]
    while index < len(pattern) and (pattern[index] != "]" or index == first):
        if pattern.startswith("[:", index) and (close := pattern.find(":]", index + 2)) > 0:
            members.append(_CLASSES.get(pattern[index + 2 : close], "(?!)"))
            index = close + 2
            continue
        low, index = _member(pattern, index)
        high = low
        if pattern.startswith("-", index) and pattern[index + 1 : index + 2] not in ("]", ""):
            high, index = _member(pattern, index + 1)
        if low <= high:
            members.append(f"[{re.escape(low)}-{re.escape(high)}]")
    if index >= len(pattern):
        return None
    return One(f"(?:(?{'!' if negated else '='}{'|'.join(members)}).)"), index + 1


def _member(pattern: str, index: int) -> tuple[str, int]:
    if pattern[index : index + 2] in ("[.", "[=") and pattern.startswith(pattern[index + 1] + "]", index + 3):
        return pattern[index + 2], index + 5
    index += pattern[index] == "\\" and index + 1 < len(pattern)
    return pattern[index], index + 1

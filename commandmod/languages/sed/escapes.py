"""What backslashes mean in the patterns, replacements and texts of a sed script."""

from __future__ import annotations

import re
from functools import lru_cache

from commandmod.languages.effort import GaveUp, Invalid
from commandmod.languages.matching import Case, Replacement, Translation
from commandmod.languages.posix_regex import translate
from commandmod.languages.sed.parser import Regex

_CONTROLS = {"a": "\a", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_BASES = {"x": 16, "o": 8, "d": 10}
_TOKEN = r"(?s)\\x[0-9a-fA-F]{1,2}|\\o[0-7]{1,3}|\\d[0-9]{1,3}|\\.?|&|[^\\&]+"


def _coded(token: str) -> str | None:
    """The character that an escape such as `\\t` or `\\x27` stands for."""
    if token[0] != "\\":
        return None
    if len(token) > 2:
        code = int(token[2:], _BASES[token[1]])
        if not 0 < code < 128 or chr(code) == "\\":
            raise GaveUp(f"the escape {token}")
        return chr(code)
    if token[1:] in "cdox":
        raise GaveUp(f"the escape {token}")
    return _CONTROLS.get(token[1])


def translation(regex: Regex, extended: bool) -> Translation:
    if "m" in regex.flags:
        raise GaveUp("a pattern for several lines")
    pieces = []
    for token in re.findall(_TOKEN, regex.source):
        character = _coded(token)
        if character and character in "$()*+.?[]^{|}-:":
            raise GaveUp("versions of sed differ on an operator that is given by its code")
        pieces.append(character or token)
    return translate("".join(pieces), extended, "i" in regex.flags)


@lru_cache(maxsize=64)
def replacement(written: str) -> Replacement:
    parts: list[str | int | Case] = []
    for token in re.findall(_TOKEN, written):
        if token == "&":
            parts.append(0)
        elif token[0] != "\\":
            parts.append(token)
        elif character := _coded(token):
            parts.append(character)
        elif token[1] in "0123456789":
            parts.append(int(token[1]))
        else:
            parts.append(Case(token[1]) if token[1] in "ULEul" else token[1])
    return Replacement(parts)


@lru_cache(maxsize=64)
def text(written: str) -> str:
    """What `a`, `i` or `c` prints."""
    if not written or (written[0] == "\\" and written[1:2] != "\n"):
        raise GaveUp("versions of sed differ on a text that is empty or starts with a backslash")
    tokens = re.findall(_TOKEN, written)
    return "".join(_coded(token) or token.removeprefix("\\") for token in tokens) + "\n"


@lru_cache(maxsize=64)
def transliteration(old: str, new: str) -> dict[int, int]:
    sides = []
    for written in (old, new):
        tokens = re.findall(_TOKEN, written)
        if not written.isascii() or any(each[0] == "\\" and each != "\\\\" and not _coded(each) for each in tokens):
            raise GaveUp("`y` with an unknown escape, or with characters that depend on the locale")
        sides.append("".join("\\" if token == "\\\\" else _coded(token) or token for token in tokens))
    if len(sides[0]) != len(sides[1]):
        raise Invalid("the strings of `y` differ in length")
    if len(set(sides[0])) != len(sides[0]):
        raise GaveUp("`y` names a character twice")
    return str.maketrans(*sides)
